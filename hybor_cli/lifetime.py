"""How the command's process starts and ends."""

import gc
import io
import os
import sys
from contextlib import suppress
from itertools import compress
from pathlib import Path
from types import ModuleType, TracebackType
from typing import Any

_OURS = [Path(__file__).parents[1] / name for name in ("hybor", "hybor_cli", "hybor_core", "exporters", "simulator")]
_INSTALLED = tuple(f"{folder}{os.sep}" for folder in (sys.prefix, sys.base_prefix, *_OURS))
_FILES = {io.TextIOWrapper, io.BufferedWriter, io.BufferedRandom}


def set_up_process() -> None:
    # Loading makes many objects that last, which the collector would scan again and again. Its first pass comes later.
    gc.set_threshold(400_000)
    gc.callbacks.append(lambda *_: gc.set_threshold(100_000))
    # Pydantic would otherwise look through every installed package for plugins.
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "__all__")
    if sys.excepthook is sys.__excepthook__:
        sys.excepthook = _report_unless_interrupted


def _report_unless_interrupted(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
    """Ctrl-C may come while the command is still loading, before Typer is there to catch it."""
    if kind is not KeyboardInterrupt:
        sys.__excepthook__(kind, error, trace)


def leave_memory_to_the_system() -> None:
    """Python would free each object as it exits, but not those that a frozen cycle holds."""
    kept: list[Any] = [vars(each).copy() for each in list(sys.modules.values()) if isinstance(each, ModuleType)]
    if not all(map(_is_installed, (names.get("__file__") for names in kept))):
        _flush_open_files()
    kept.append(kept)
    gc.freeze()


def _is_installed(file: object) -> bool:
    return not isinstance(file, str) or file.startswith(_INSTALLED)


def _flush_open_files() -> None:
    """A user's agent or game may have left one for Python to close."""
    objects = gc.get_objects()
    for file in compress(objects, map(_FILES.__contains__, map(type, objects))):
        with suppress(OSError, ValueError):
            file.flush()
