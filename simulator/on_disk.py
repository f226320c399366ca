"""What the compiler gives, kept between runs, so that most runs never load it."""

import linecache
import os
import sys
from collections.abc import Callable, Iterator
from functools import partial, wraps
from pathlib import Path
from typing import Concatenate, ParamSpec, TypeVar

from pydantic import VERSION

from hybor_core.cache import cache_folder, cached, is_settled
from hybor_core.engine.game import Game
from hybor_core.errors import code_warnings
from hybor_core.locale import message_language
from simulator.fingerprints import Fingerprint

P = ParamSpec("P")
ValueT = TypeVar("ValueT")
SOURCES = [Path(__file__).parents[1] / name for name in ("hybor_core", "exporters", "simulator")]


def on_disk(work: Callable[Concatenate[Game, P], ValueT]) -> Callable[Concatenate[Game, P], ValueT]:
    """Keep what a function gives. It must depend on its arguments alone, and give what JSON can carry.

    A refusal is never kept, and nor is anything once a game's code has drawn a warning: so each is said every time.
    """

    @wraps(work)
    def kept(game: Game, /, *arguments: P.args, **named: P.kwargs) -> ValueT:
        make = partial(work, game, *arguments, **named)
        if cache_folder() is None:
            return make()
        try:
            with game.in_force():
                fingerprint = Fingerprint(work.__module__, work.__qualname__, game, arguments, named)
            ours = _our_files()
        except Exception:  # it ran a game's own code; if that matters, the compiler says so
            return make()

        def may_keep() -> bool:
            files = fingerprint.files
            return (
                not code_warnings
                and _our_files() == ours
                and all(linecache.getlines(file) == lines for file, lines in files.items())
                and all(is_settled(each.stat()) for each in map(Path, files) if each.is_file())
            )

        return cached(
            f"{sys.version} {VERSION} {message_language()} {ours!a} {fingerprint.digest}".encode(), make, may_keep
        )

    return kept


def _our_files() -> list[tuple[str, int, int, int]]:
    """An editable install changes with no new version. Raises `OSError` if it has while this process ran."""
    found = [(each.path, each.stat()) for folder in SOURCES for each in _files_in(folder)]
    if not all(is_settled(status) for _, status in found):
        raise OSError
    return sorted((path, status.st_size, status.st_mtime_ns, status.st_ctime_ns) for path, status in found)


def _files_in(folder: str | Path) -> Iterator[os.DirEntry[str]]:
    with os.scandir(folder) as entries:
        for each in entries:
            if each.name.endswith((".py", ".js")):
                yield each
            elif each.name != "__pycache__" and each.is_dir():
                yield from _files_in(each.path)
