"""`hybor preview`."""

from pathlib import Path
from typing import Annotated

import typer

import hybor
from hybor.display import msg
from hybor_cli.options import GameArgument, RulesOption


def preview(
    game: GameArgument,
    rules: RulesOption = None,
    roster: Annotated[Path | None, typer.Option("--roster", metavar="FILE", help="Your own characters.")] = None,
    out: Annotated[
        Path | None, typer.Option("--out", metavar="FILE", help="Write the page here, and do not open it.")
    ] = None,
) -> None:
    """Click through a fight in your browser, on a stand-in for Foundry VTT."""
    import webbrowser

    page = hybor.preview(game, out, rules=rules, roster=roster).resolve()
    typer.echo(msg("Preview: {page}", page=page))
    typer.echo(msg("  It is a stand-in, not Foundry VTT, and needs no network."))
    if out or not webbrowser.open(page.as_uri()):
        typer.echo(msg("  Open that file in a browser."))
