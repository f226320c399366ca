"""`hybor demo`."""

from pathlib import Path
from typing import Annotated

import typer

import hybor
from hybor import display
from hybor.display import msg
from hybor_cli.commands.duel import show_duel
from hybor_cli.commands.export import show_export
from hybor_cli.commands.verify import show_verification

_SEED, _FIGHTS = 7, 100_000


def demo(
    out: Annotated[Path, typer.Option("--out", metavar="DIR", help="Where to write.")] = Path("hybor-demo"),
) -> None:
    """Export each built-in game, play a duel, simulate it, and verify the exports."""
    games = [hybor.load_game(id) for id in hybor.built_in_games()]
    duels = {game.texts()["title"]: game.folder / "scenarios" / "demo.toml" for game in games}
    for title, scenario in duels.items():
        _heading(msg("{title}: a duel", title=title))
        show_duel(hybor.duel(scenario, seed=_SEED))
    _heading(msg("The exports, checked on a sample of rolls"))
    exports = [hybor.export(id, out) for id in hybor.built_in_games()]
    verification = hybor.verify(out, quick=True)
    show_verification(verification, in_detail=False)
    typer.echo(msg("To check every roll: ") + f'hybor verify "{out}"')
    # This comes last, so that V8 is not in memory here while verify's workers have theirs.
    for title, scenario in duels.items():
        _heading(msg("{title}: the same duel, many times", title=title))
        display.print_wins(hybor.simulate(scenario, _FIGHTS, seed=_SEED))
    _heading(msg("Your files"))
    for export in exports:
        show_export(export)
    if not verification.ok:
        raise typer.Exit(1)


def _heading(title: str) -> None:
    typer.secho(f"\n== {title} ==", bold=True)
