"""`hybor init`."""

from pathlib import Path
from typing import Annotated

import typer

from hybor_cli.options import KindArgument, StartingGameOption


def init(
    kind: KindArgument = "scenario",
    file: Annotated[
        Path | None, typer.Argument(metavar="FILE", help="Where to write. A roster may end in .csv or .xlsx.")
    ] = None,
    game: StartingGameOption = "hybor",
) -> None:
    """Write a commented scenario, house-rules file or roster, ready to edit."""
    from hybor_cli.console import command_line
    from hybor_core.files.templates import write_template
    from hybor_core.language import tr
    from hybor_core.loading import built_in_games, load_game

    path, *schemas = write_template(load_game(game), kind, file or Path(f"{kind}.toml"))
    typer.echo(tr(f"Wrote {path}", f"Fichier écrit : {path}"))
    for schema in schemas:
        typer.echo(
            tr(f"Wrote {schema}, for an editor’s completion", f"Et {schema}, pour la complétion dans un éditeur")
        )
    own = [] if game in built_in_games() else ["--game", game]
    use = ["simulate", path, *own] if kind == "scenario" else ["export", game, "--out", "dist", f"--{kind}", path]
    typer.echo(tr("Edit it, then:", "Modifiez-le, puis :"))
    for arguments in (["check", path, *own], use):
        typer.echo(f"  {command_line(arguments)}")
