"""The list of commands."""

import io
import sys
from importlib import import_module
from pkgutil import iter_modules

import typer

from hybor_cli import commands
from hybor_cli.running import as_command

# Each module of `commands` has a function of its own name. These lead in `--help`.
_FIRST = ("demo", "export", "verify", "duel", "simulate")
COMMANDS = tuple(dict.fromkeys([*_FIRST, *(module.name for module in iter_modules(commands.__path__))]))

app = typer.Typer(
    help="Write a game’s rules once, in Python. Export them to Foundry VTT and Roll20, play duels, and verify.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
for name in COMMANDS:
    app.command(name)(as_command(getattr(import_module(f"hybor_cli.commands.{name}"), name)))


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # A Windows pipe may have an encoding that lacks some of our characters.
            stream.reconfigure(errors="replace")
    app()
