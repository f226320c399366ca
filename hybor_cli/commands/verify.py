"""`hybor verify`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from hybor_cli.options import GameOption, JsonOption, RulesOption, print_json

if TYPE_CHECKING:
    from simulator.verify.verification import Verification


def verify(
    path: Annotated[Path, typer.Argument(metavar="PATH", help="An export’s folder, one target’s folder, or a zip.")],
    rules: RulesOption = None,
    game: GameOption = None,
    as_json: JsonOption = False,
) -> None:
    """Run exported files in our stand-ins for the VTTs, and compare what they do with the rules."""
    from simulator.verify.verification import verify as verify_export

    verification = verify_export(path, game=game, rules=rules)
    if as_json:
        print_json(verification.as_json())
    else:
        show_verification(verification)
    if not verification.ok:
        raise typer.Exit(1)


def show_verification(verification: "Verification") -> None:
    from hybor_core.language import tr

    for part, subjects in verification.covered.items():
        typer.echo(f"  {part}: {', '.join(f'{subject} {cases}' for subject, cases in subjects.items())}")
    for difference in verification.differences:
        typer.echo("\n".join(difference.lines()))
    if verification.ok:
        typer.echo(
            tr(
                "In all these cases the files do what the rules do. They ran in our stand-ins, not in a real VTT.",
                "Dans tous ces cas, les fichiers suivent les règles. Testé dans nos doublures, pas dans un VTT.",
            )
        )
