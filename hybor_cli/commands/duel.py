"""`hybor duel`."""

from pathlib import Path
from typing import Annotated, Any, Literal

import typer

import hybor
from hybor import display
from hybor.display import msg
from hybor_cli.options import AgentsOption, GameOption, RulesOption, ScenarioArgument, SeedOption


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
    if export and not on:
        raise hybor.InputError(msg("--export needs --on, as in --on foundry"))
    if fight is not None and seed is None:
        raise hybor.InputError(msg("--fight needs the --seed of its simulation"))
    options: dict[str, Any] = {"seed": seed, "fight": fight, "game": game, "rules": rules, "agents": agents}
    if on is None:
        played, difference = hybor.duel(scenario, **options), None
    else:
        played, difference = hybor.duel_on(scenario, on, export=export, **options)
    show_duel(played)
    if difference:
        typer.echo("\n".join(display.difference_lines(difference)))
    elif on:
        typer.echo(msg("The {on} export did the same at every step, in our stand-in.", on=on))
    if difference or not played.ok:
        raise typer.Exit(1)


def show_duel(played: "hybor.Duel") -> None:
    typer.echo("\n".join(played.narrate()))
    if not played.scenario.script:
        again = f"--seed {played.seed}" + (f" --fight {played.fight}" if played.fight else "")
        typer.echo(msg("To see this fight again: {again}", again=again))
    if played.missed:
        typer.echo("\n".join(played.missed))
    elif played.scenario.expect:
        typer.echo(msg("Every expectation is met."))
