"""V8's library takes a while to load, which another core can do as the rules are compiled."""

import ctypes
import os
import sys
from contextlib import suppress
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from threading import Thread


@cache
def load_v8_meanwhile() -> None:
    """Any failure is left for mini-racer to report, when it opens the same library."""
    spec = find_spec("py_mini_racer")
    if spec and spec.origin and "py_mini_racer" not in sys.modules:
        Thread(target=_load, args=[Path(spec.origin).parent]).start()


def _load(folder: Path) -> None:
    with suppress(OSError, AttributeError):
        if sys.platform == "win32":
            ctypes.CDLL(str(folder / "mini_racer.dll"))
        else:
            # Here `CDLL` would keep the interpreter's lock.
            name = "libmini_racer.dylib" if sys.platform == "darwin" else "libmini_racer.so"
            ctypes.CDLL(None).dlopen(os.fsencode(folder / name), os.RTLD_NOW | os.RTLD_LOCAL)
