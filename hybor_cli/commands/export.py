"""`hybor export`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from hybor_cli.options import GameArgument, RulesOption

if TYPE_CHECKING:
    from exporters.export import Export


def export(
    game: GameArgument,
    out: Annotated[Path, typer.Option("--out", metavar="DIR", help="Where to write.")],
    to: Annotated[Literal["foundry", "roll20"] | None, typer.Option("--to", help="One target alone.")] = None,
    rules: RulesOption = None,
    roster: Annotated[Path | None, typer.Option("--roster", metavar="FILE", help="Your own characters.")] = None,
) -> None:
    """Write a game’s Foundry VTT system and its Roll20 files."""
    from exporters.export import export as export_game

    show_export(export_game(game, out, to=to, rules=rules, roster=roster))


def show_export(export: "Export") -> None:
    """Where the files are, and what to do with them."""
    from hybor_core.language import current_language, tr

    if export.foundry:
        typer.echo(f"Foundry VTT: {export.foundry}, {export.foundry_zip}")
        typer.echo(
            tr(
                "  Copy that folder into Foundry’s Data/systems, restart Foundry, and create a world with it.",
                "  Copiez ce dossier dans Data/systems de Foundry, relancez Foundry, puis créez un monde avec lui.",
            )
        )
    if export.roll20:
        typer.echo(f"Roll20: {export.roll20 / f'install-{current_language()}.html'}")
        typer.echo(tr("  Open that page and follow its steps.", "  Ouvrez cette page et suivez ses étapes."))
