"""`hybor export --watch`."""

import subprocess
import sys
import time
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

import typer

import hybor
from hybor.display import message_language, msg

_LONGEST_EXPORT_SECONDS = 120


def export_on_each_save(game: str, options: Mapping[str, Any]) -> None:
    """Export at each save, until Ctrl+C. `options` are those of `export`."""
    arguments = dict(options)
    with suppress(KeyboardInterrupt):
        for _ in hybor.watch(game, **options):
            typer.secho(time.strftime("[%H:%M:%S]"), bold=True)
            if _export(game, arguments):
                # Later saves raise the version from this one.
                arguments["version"] = None
            else:
                typer.echo(msg("Nothing was exported: mend that, and save."))
            typer.echo(msg("Waiting for a save. Ctrl+C stops."))


def _export(game: str, options: Mapping[str, Any]) -> bool:
    """Export in a new process, so that nothing is left of the game's earlier code, and an endless loop in it can be
    ended.
    """
    given = [f"--{name.replace('_', '-')}={value}" for name, value in options.items() if value is not None]
    # With -P, a user's file in this folder cannot stand in for a library.
    program = [sys.executable, "-P", "-m", "hybor_cli"]
    command = [*program, "export", f"--lang={message_language()}", *given, "--", game]
    try:
        return subprocess.run(command, timeout=_LONGEST_EXPORT_SECONDS, check=False).returncode == 0
    except subprocess.TimeoutExpired:
        typer.echo(msg("The export did not end: is there an endless loop?"))
        return False
