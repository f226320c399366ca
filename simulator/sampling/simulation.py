"""Sampled odds."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from hybor_core.engine.game import Game
from hybor_core.errors import GameError, InputError
from hybor_core.files.scenario import Scenario, load_scenario
from hybor_core.language import tr
from simulator.sampling.intervals import Estimate, share
from simulator.sampling.sampler import sampler_source
from simulator.seeds import choose_seed
from simulator.v8 import V8, ScriptError

MAX_FIGHTS = 2**31 - 1
_BATCH = 20_000


@dataclass(frozen=True)
class Simulation:
    """`draw` is the share of fights that nobody won: all out, or unfinished."""

    fights: int
    seed: int
    wins: dict[str, Estimate]
    draw: Estimate
    mean_rounds: float

    def as_json(self) -> dict[str, Any]:
        return {
            "fights": self.fights,
            "seed": self.seed,
            "wins": {side: estimate.value for side, estimate in self.wins.items()},
            "draw": self.draw.value,
            "mean_rounds": self.mean_rounds,
            "intervals": {
                "wins": {side: [estimate.low, estimate.high] for side, estimate in self.wins.items()},
                "draw": [self.draw.low, self.draw.high],
            },
        }


def simulate(
    scenario: str | Path | Scenario,
    fights: int = 100_000,
    *,
    seed: int | None = None,
    workers: int = 1,
    game: str | Path | Game | None = None,
    rules: str | Path | None = None,
) -> Simulation:
    """Play many fights on the compiled rules. The result depends on the seed, and not on the workers."""
    if not 1 <= fights <= MAX_FIGHTS or workers < 1:
        raise InputError(
            tr(
                f"simulate takes 1 to {MAX_FIGHTS} fights, and 1 worker or more",
                f"simulate demande de 1 à {MAX_FIGHTS} combats, et au moins 1 tâche",
            )
        )
    loaded, seed = load_scenario(scenario, game=game, rules=rules), choose_seed(seed)
    source, starts = sampler_source(loaded), range(0, fights, _BATCH)

    def work(share_of_starts: range) -> list[dict[str, Any]]:
        with V8(source) as v8:
            batches = ((first, min(_BATCH, fights - first)) for first in share_of_starts)
            return [v8.call("sample", loaded.world, loaded.max_rounds, seed, *batch) for batch in batches]

    workers = min(workers, len(starts))
    try:
        with ThreadPoolExecutor(workers) as pool:
            tallies = [each for part in pool.map(work, (starts[at::workers] for at in range(workers))) for each in part]
    except ScriptError as error:
        raise GameError(f"{loaded.source}: {error}") from None
    unfinished, all_out, *wins = (sum(column) for column in zip(*(each["results"] for each in tallies), strict=True))
    return Simulation(
        fights,
        seed,
        {side: share(count, fights) for side, count in zip(loaded.sides, wins, strict=True)},
        share(unfinished + all_out, fights),
        sum(each["rounds"] for each in tallies) / fights,
    )
