"""The list of commands."""

import sys
from importlib import import_module
from pkgutil import iter_modules
from typing import Annotated, cast

import typer

from hybor_cli import commands
from hybor_cli.console import spell_plainly_where_needed
from hybor_cli.running import LangOption, as_command
from hybor_cli.usage import Command, Commands
from hybor_core.version import __version__

# Each module of `commands` has a function of its own name. These lead in `--help`.
_FIRST = ("demo", "export", "verify", "duel", "simulate", "init", "check")
COMMANDS = tuple(dict.fromkeys([*_FIRST, *(module.name for module in iter_modules(commands.__path__))]))

app = typer.Typer(cls=Commands, add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
for name in COMMANDS:
    app.command(name, cls=Command)(as_command(getattr(import_module(f"hybor_cli.commands.{name}"), name)))


@app.callback(invoke_without_command=True)
def hybor(
    context: typer.Context,
    lang: LangOption = None,
    version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False,
) -> None:
    """Write a game’s rules once, in Python. Export them to Foundry VTT and Roll20, play duels, and verify.

    With no command, a terminal gets a guided menu.
    """
    if version:
        typer.echo(f"hybor {__version__}")
        raise typer.Exit
    if context.invoked_subcommand is not None:
        return
    if sys.stdin is not None and sys.stdin.isatty() and sys.stdout.isatty():
        from hybor_cli.menu import Menu

        Menu(cast(Commands, context.command).run).show()
    else:
        typer.echo(context.get_help())


def main() -> None:
    spell_plainly_where_needed()
    app()
