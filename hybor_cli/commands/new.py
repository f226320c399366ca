"""`hybor new`."""

from pathlib import Path
from typing import Annotated

import typer

import hybor
from hybor.display import msg
from hybor_cli.console import command_line


def new(
    name: Annotated[Path, typer.Argument(metavar="NAME", help="The folder to write. Its name is the game’s.")],
    based_on: Annotated[str | None, typer.Option("--from", metavar="GAME", help="A built-in game to copy.")] = None,
    keep_id: Annotated[
        bool, typer.Option("--keep-id", help="With --from: keep its system id, so that existing worlds still open.")
    ] = False,
) -> None:
    """Write a small working game of your own, with a scenario and a test."""
    folder = hybor.new_game(name, based_on=based_on, keep_id=keep_id)
    typer.echo(msg("Your game is in {folder}. Try:", folder=folder))
    # Not `out`, where `verify --game` would stop at another game's export.
    out = f"{folder.name}-export"
    for arguments in (
        ["duel", folder / "scenarios" / "demo.toml", "--game", folder],
        ["export", folder, "--out", out],
        ["verify", out, "--game", folder],
    ):
        typer.echo(f"  {command_line(arguments)}")
