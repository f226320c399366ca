"""`hybor duel`."""

from pathlib import Path
from typing import Annotated, Any, Literal

import typer

import hybor
from hybor import display
from hybor.display import message_language, msg
from hybor_cli.console import quoted
from hybor_cli.options import (
    AgentsOption,
    GameOption,
    JsonOption,
    RulesOption,
    ScenarioArgument,
    SeedOption,
    print_json,
)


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
    html: Annotated[
        Path | None, typer.Option("--html", metavar="FILE", help="Also write a page with each sum and its rule.")
    ] = None,
    sums: Annotated[bool, typer.Option("--sums/--no-sums", help="Show how the rules came to each number.")] = True,
    as_json: JsonOption = False,
    game: GameOption = None,
    rules: RulesOption = None,
    agents: AgentsOption = None,
) -> None:
    """Play and narrate one fight. It is scripted if the scenario has a script."""
    if export and not on:
        raise hybor.InputError(msg("--export needs --on, as in --on foundry"))
    if fight is not None and seed is None:
        raise hybor.InputError(msg("--fight needs the --seed of its simulation"))
    if html:
        display.check_destinations(html=html)
    options: dict[str, Any] = {"seed": seed, "fight": fight, "game": game, "rules": rules, "agents": agents}
    if on is None:
        played, difference = hybor.duel(scenario, **options), None
    else:
        played, difference = hybor.duel_on(scenario, on, export=export, **options)
    differs = display.difference_lines(difference) if difference else []
    if as_json:
        print_json(played.as_json() | {"ok": played.ok and not difference, "difference": list(differs) or None})
    else:
        show_duel(played, sums=sums)
        if on:
            typer.echo("\n".join(differs) or msg("The {on} export did the same at every step, in our stand-in.", on=on))
    if html:
        hybor.save_report(played, html=html, duel_command=duel_command(scenario, game, rules, agents))
        typer.echo(msg("Written: {path}", path=html), err=as_json)
    if difference or not played.ok:
        raise typer.Exit(1)


def duel_command(scenario: Path, game: str | None, rules: Path | None, agents: Path | None) -> str:
    """The start of the command that plays a fight of this scenario again."""
    files = {"--game": game, "--rules": rules, "--agents": agents}
    options = "".join(f" {name} {quoted(path)}" for name, path in files.items() if path)
    language = "" if message_language() == "en" else f" --lang {message_language()}"
    return f"hybor duel {quoted(scenario)}{options}{language}"


def show_duel(played: "hybor.Duel", *, sums: bool = True) -> None:
    typer.echo("\n".join(played.narrate(sums=sums)))
    if not played.scenario.script:
        again = f"--seed {played.seed}" + (f" --fight {played.fight}" if played.fight else "")
        typer.echo(msg("To see this fight again: {again}", again=again))
    if played.missed:
        typer.echo("\n".join(played.missed))
    elif played.scenario.expect:
        typer.echo(msg("Every expectation is met."))
