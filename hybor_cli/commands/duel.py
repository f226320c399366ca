"""`hybor duel`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from hybor_cli.options import AgentsOption, GameOption, RulesOption, ScenarioArgument, SeedOption

if TYPE_CHECKING:
    from simulator.duels.play import Duel


def duel(
    scenario: ScenarioArgument,
    seed: SeedOption = None,
    fight: Annotated[int | None, typer.Option(min=0, max=2**31 - 1, help="Replay this fight of a simulation.")] = None,
    on: Annotated[
        Literal["foundry", "roll20", "sheet", "macros"] | None,
        typer.Option(
            "--on", help="Also play it in our stand-in: the Foundry system, or Roll20’s Mod, sheet or macros."
        ),
    ] = None,
    export: Annotated[
        Path | None, typer.Option("--export", metavar="PATH", help="With --on: the export to use, not a fresh one.")
    ] = None,
    game: GameOption = None,
    rules: RulesOption = None,
    agents: AgentsOption = None,
) -> None:
    """Play and narrate one fight. It is scripted if the scenario has a script."""
    from hybor_core.errors import InputError
    from hybor_core.files.scenario import load_scenario
    from hybor_core.language import tr
    from simulator.duels.play import duel as play

    if export and not on:
        raise InputError(
            tr("--export needs --on, as in --on foundry", "--export demande --on, comme dans --on foundry")
        )
    if fight is not None and seed is None:
        raise InputError(tr("--fight needs the --seed of its simulation", "--fight demande le --seed de sa simulation"))
    if on is None:
        played, difference = play(scenario, seed=seed, fight=fight, game=game, rules=rules, agents=agents), None
    else:
        from simulator.verify.through import duel_through

        loaded = load_scenario(scenario, game=game, rules=rules, agents=agents)
        played, difference = duel_through(loaded, on, path=export, seed=seed, fight=fight)
    show_duel(played)
    if difference:
        from simulator.verify.labels import as_shown

        typer.echo("\n".join(as_shown(difference).lines()))
    elif on:
        typer.echo(
            tr(
                f"The {on} export did the same at every step, in our stand-in.",
                f"L’export {on} a fait de même à chaque étape, dans notre doublure.",
            )
        )
    if difference or not played.ok:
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
