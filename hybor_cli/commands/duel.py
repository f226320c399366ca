"""`hybor duel`."""

from typing import TYPE_CHECKING, Annotated

import typer

from hybor_cli.options import GameOption, RulesOption, ScenarioArgument, SeedOption

if TYPE_CHECKING:
    from simulator.duels.play import Duel


def duel(
    scenario: ScenarioArgument,
    seed: SeedOption = None,
    fight: Annotated[int, typer.Option(min=0, max=2**31 - 1, help="Replay this fight of a simulation.")] = 0,
    game: GameOption = None,
    rules: RulesOption = None,
) -> None:
    """Play and narrate one fight. It is scripted if the scenario has a script."""
    from simulator.duels.play import duel as play

    played = play(scenario, seed=seed, fight=fight, game=game, rules=rules)
    show_duel(played)
    if not played.ok:
        raise typer.Exit(1)


def show_duel(played: "Duel") -> None:
    from hybor_core.language import tr

    typer.echo("\n".join(played.narrate()))
    if not played.scenario.script:
        again = f"--seed {played.seed}" + (f" --fight {played.fight}" if played.fight else "")
        typer.echo(tr(f"To see this fight again: {again}", f"Pour revoir ce combat : {again}"))
    if played.missed:
        typer.echo("\n".join(played.missed))
    elif played.scenario.expect:
        typer.echo(tr("Every expectation is met.", "Toutes les attentes sont remplies."))
