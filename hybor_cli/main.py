"""The list of commands."""

import atexit
import errno
import os
import sys
from collections.abc import Iterator, Mapping
from importlib import import_module
from pkgutil import iter_modules
from typing import Annotated, Any, cast

import typer

import hybor
from hybor import display
from hybor.display import msg
from hybor_cli import commands
from hybor_cli.console import spell_plainly_where_needed, tolerate_errors
from hybor_cli.lifetime import leave_memory_to_the_system
from hybor_cli.running import LangOption, as_command
from hybor_cli.usage import Command, Commands, language_in

# Each module of `commands` has a function of its own name. These lead in `--help`.
_FIRST = ("studio", "demo", "export", "verify", "duel", "simulate", "init", "check")
COMMANDS = tuple(dict.fromkeys([*_FIRST, *(module.name for module in iter_modules(commands.__path__))]))
_STYLE: dict[str, Any] = {"add_completion": False, "pretty_exceptions_enable": False, "rich_markup_mode": None}


class _OnDemand(Mapping[str, Command]):
    """The commands by name. Each is built when it is asked for, since a run needs only one."""

    def __getitem__(self, name: str) -> Command:
        if name not in COMMANDS:
            raise KeyError(name)
        alone = typer.Typer(**_STYLE)
        alone.command(name, cls=Command)(as_command(getattr(import_module(f"hybor_cli.commands.{name}"), name)))
        return cast(Command, typer.main.get_command(alone))

    def __iter__(self) -> Iterator[str]:
        return iter(COMMANDS)

    def __len__(self) -> int:
        return len(COMMANDS)


class _AllCommands(Commands):
    def __init__(self, **settings: Any) -> None:
        super().__init__(**settings)
        self.commands = cast(Any, _OnDemand())


app = typer.Typer(cls=_AllCommands, **_STYLE)


@app.callback(invoke_without_command=True)
def without_command(
    context: typer.Context,
    lang: LangOption = None,
    version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False,
) -> None:
    """Write a game’s rules once, in Python. Export them to Foundry VTT and Roll20, play duels, and verify.

    With no command, a terminal gets a guided menu.
    """
    if version:
        typer.echo(f"hybor {hybor.__version__}")
        raise typer.Exit
    if context.invoked_subcommand is not None:
        return
    if sys.stdin is not None and sys.stdin.isatty() and sys.stdout.isatty():
        from hybor_cli.menu import Menu

        Menu(cast(Commands, context.command).run).show()
    else:
        typer.echo(context.get_help())


def main() -> None:
    os.environ.setdefault("HYBOR_CACHE", "on")
    atexit.register(leave_memory_to_the_system)
    spell_plainly_where_needed()
    tolerate_errors("stderr")
    output = tolerate_errors("stdout")
    try:
        app()
    finally:
        if output:
            sys.stdout.flush()
        if output and output.error:
            with hybor.speaking(language_in(sys.argv[1:])):
                _report_lost_output(output.error)


def _report_lost_output(error: OSError) -> None:
    """Say that output was lost. A closed pipe keeps the exit code, since a reader such as `head` may leave early."""

    is_closed = error.errno in (errno.EPIPE, errno.EINVAL)  # Windows gives the second.
    cause = msg("its reader has closed it") if is_closed else display.system_cause(error)
    message = msg("The output was cut short: {cause}. The command still ran to its end.", cause=cause)
    typer.echo(message, err=True)
    if not is_closed:
        sys.exit(2)
