"""`hybor simulate`."""

from typing import TYPE_CHECKING, Annotated

import typer

from hybor_cli.options import GameOption, JsonOption, RulesOption, ScenarioArgument, SeedOption, print_json

if TYPE_CHECKING:
    from simulator.sampling.simulation import Simulation


def simulate(
    scenario: ScenarioArgument,
    fights: Annotated[int, typer.Option("-n", "--fights", help="How many fights to play.")] = 100_000,
    seed: SeedOption = None,
    workers: Annotated[int, typer.Option("--workers", help="How many cores to use.")] = 1,
    as_json: JsonOption = False,
    game: GameOption = None,
    rules: RulesOption = None,
) -> None:
    """Play many fights, and print each side’s share of wins."""
    from simulator.sampling.simulation import simulate as sample

    simulation = sample(scenario, fights, seed=seed, workers=workers, game=game, rules=rules)
    if as_json:
        print_json(simulation.as_json())
    else:
        show_simulation(simulation)


def show_simulation(simulation: "Simulation") -> None:
    from hybor_core.language import tr

    fights, seed = simulation.fights, simulation.seed
    typer.echo(
        tr(f"{fights} fights, seed {seed}; 95% intervals", f"{fights} combats, graine {seed} ; intervalles à 95 %")
    )
    shares = [*simulation.wins.items(), (tr("Draw", "Match nul"), simulation.draw)]
    width = max(len(name) for name, _ in shares)
    for name, share in shares:
        typer.echo(f"  {name:<{width}}  {share.value:7.2%}  ({share.low:.2%} – {share.high:.2%})")
    typer.echo(tr("  Mean rounds: ", "  Rounds en moyenne : ") + f"{simulation.mean_rounds:.2f}")
