"""The list of commands."""

import io
import sys
from importlib import import_module

import typer

from hybor_cli.running import as_command

# In the order of `--help`. Each is the function of that name in the module of that name.
COMMANDS = ("demo", "export", "rules", "duel", "simulate", "verify")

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
