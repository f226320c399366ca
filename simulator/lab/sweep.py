"""One or two values of a scenario, over a range."""

from collections.abc import Mapping, Sequence
from itertools import product
from math import prod
from pathlib import Path
from typing import Any, Unpack

from hybor_core.errors import InputError
from hybor_core.files.scenario import Scenario
from hybor_core.frozen import frozen
from hybor_core.locale import msg
from simulator.lab.variables import Value, Variable, named, values_in, variable_of, varied
from simulator.sampling.runner import Options, Runner, open_scenario
from simulator.sampling.simulation import Simulation, hero_side, json_heading, sample_each

USUAL_FIGHTS = 20_000
MOST_VARIANTS = 2500


@frozen
class Sweep:
    """The result of `sweep`. `points` has a simulation for each combination. Charts follow the wins of `side`."""

    base: Scenario
    variables: tuple[Variable, ...]
    side: str
    points: dict[tuple[Value, ...], Simulation]
    interrupted: bool

    def as_json(self) -> dict[str, Any]:
        names = [variable.name for variable in self.variables]
        return {
            **json_heading(next(iter(self.points.values())), self.interrupted),
            "variables": names,
            "points": [
                {"values": dict(zip(names, values, strict=True)), **simulation.summary()}
                for values, simulation in self.points.items()
            ],
        }


def sweep(
    scenario: str | Path | Scenario,
    vary: Mapping[str, str | Sequence[Value]],
    fights: int | None = None,
    *,
    side: str | None = None,
    **options: Unpack[Options],
) -> Sweep:
    """Simulate every combination of one or two values, each on the same seed.

    Args:
        vary: For each name, such as `Guard.count` or `rules.dice`, its values or a text such as "2..10".
        fights: For each combination: 20,000 unless told.
    """
    runner, base = Runner(fights, options, USUAL_FIGHTS), open_scenario(scenario, options, vary)
    variables = tuple(variable_of(base, name) for name in vary)
    if not 1 <= len({variable.name for variable in variables}) == len(variables) <= 2:
        raise InputError(msg("vary: give one value to vary, or two"))
    typed = [values_in(values) if isinstance(values, str) else values for values in vary.values()]
    check_size(prod(map(len, typed)))
    axes = [dict.fromkeys(map(variable.read, values)) for variable, values in zip(variables, typed, strict=True)]
    # All are validated before any is played, so that a bad last value wastes no time.
    variants = {values: varied(base, zip(variables, values, strict=True)) for values in product(*axes)}
    followed, points = side_to_follow(base, side), sample_each(runner, variants)
    return runner.deliver(Sweep(base, variables, followed, points, runner.interrupted))


def side_to_follow(scenario: Scenario, side: str | None) -> str:
    """The side named, or else that of the player characters, or else the first."""
    return named(side, scenario.sides, "side") if side else hero_side(scenario) or scenario.sides[0]


def check_size(variants: int) -> None:
    if not 1 <= variants <= MOST_VARIANTS:
        raise InputError(
            msg(
                "That makes {variants} variants; it takes 1 to {most_variants}.",
                variants=variants,
                most_variants=MOST_VARIANTS,
            )
        )
