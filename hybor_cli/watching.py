"""`hybor export --watch`."""

import os
import subprocess
import sys
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import typer

from exporters.export import checked_request
from exporters.provenance import TARGETS
from hybor_core.language import current_language, tr
from hybor_core.loading import built_in_game, built_in_games, load_game

_POLL_SECONDS = 0.3
_LONGEST_EXPORT_SECONDS = 120
# Python's caches, and the lock and swap files of editors and spreadsheets.
_NOT_SOURCES = (".", "~", "#", "__pycache__")

_Stamps = dict[Path, tuple[int, int]]


def export_on_each_save(game: str, options: Mapping[str, Any]) -> None:
    """Runs until Ctrl+C. `options` are those of `export`; an error in them, which no save can mend, is raised."""
    checked_request(options)
    folder = built_in_game(game).folder if game in built_in_games() else Path(game)
    if game not in built_in_games() and not folder.is_dir():
        load_game(game)  # It says what a game may be.
    watched = [folder, *(options[name] for name in ("rules", "roster", "assets") if options[name])]
    written = [options["out"] / target for target in TARGETS if options["out"]]
    arguments, seen = dict(options), None
    with suppress(KeyboardInterrupt):
        while True:
            seen = _next_change(watched, written, seen)
            typer.secho(time.strftime("[%H:%M:%S]"), bold=True)
            if _export(game, arguments):
                # Later saves raise the version from this one.
                arguments["version"] = None
            else:
                typer.echo(
                    tr(
                        "Nothing was exported: mend that, and save.",
                        "Rien n’a été exporté : corrigez, puis enregistrez.",
                    )
                )
            typer.echo(tr("Waiting for a save. Ctrl+C stops.", "En attente d’un enregistrement. Ctrl+C pour arrêter."))


def _export(game: str, options: Mapping[str, Any]) -> bool:
    """In a new process, so that nothing is left of the game's earlier code, and an endless loop in it can be ended."""
    given = [f"--{name.replace('_', '-')}={value}" for name, value in options.items() if value is not None]
    # With -P, a user's file in this folder cannot stand in for a library.
    hybor = [sys.executable, "-P", "-m", "hybor_cli"]
    command = [*hybor, "export", f"--lang={current_language()}", *given, "--", game]
    try:
        return subprocess.run(command, timeout=_LONGEST_EXPORT_SECONDS, check=False).returncode == 0
    except subprocess.TimeoutExpired:
        typer.echo(
            tr("The export did not end: is there an endless loop?", "L’export n’en finit pas : une boucle sans fin ?")
        )
        return False


def _next_change(watched: Sequence[Path], written: Sequence[Path], seen: _Stamps | None) -> _Stamps:
    """Waits until the files differ from `seen` and have stopped changing, as an editor saves in several steps."""
    last = dict(_stamps(watched, written))
    while seen is not None:
        time.sleep(_POLL_SECONDS)
        now = dict(_stamps(watched, written))
        if now == last != seen:
            break
        last = now
    return last


def _stamps(watched: Sequence[Path], written: Sequence[Path]) -> Iterator[tuple[Path, tuple[int, int]]]:
    files, skipped = [path for path in watched if not path.is_dir()], {path.resolve() for path in written}
    for top in watched:
        for parent, folders, names in os.walk(top.resolve()):
            folders[:] = [name for name in folders if _is_source(name) and Path(parent, name) not in skipped]
            files += [Path(parent, name) for name in names if _is_source(name)]
    for file in files:
        with suppress(OSError):
            status = file.stat()
            yield file, (status.st_mtime_ns, status.st_size)


def _is_source(name: str) -> bool:
    return not name.startswith(_NOT_SOURCES) and not name.endswith(("~", ".log"))
