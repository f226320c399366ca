"""Two versions of a fight, on the same dice."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, Unpack

from hybor_core.engine.loop import NOBODY, UNDECIDED
from hybor_core.errors import InputError
from hybor_core.files.scenario import Scenario
from hybor_core.frozen import frozen
from hybor_core.locale import msg
from simulator.lab.variables import Value, variable_of, varied
from simulator.lab.versions import Version, differences, versions_of
from simulator.sampling.engine import Engine
from simulator.sampling.intervals import Estimate, mean, paired_change, unpaired_change
from simulator.sampling.runner import Options, Runner
from simulator.sampling.simulation import Simulation, json_heading
from simulator.sampling.tally import Tally

_USUAL_FIGHTS = 100_000
# A batch holds each of its fights until they are paired.
_LARGEST_BATCH = 20_000


@frozen
class Paired:
    """Both tallies, and the fights counted by their two results, by whether a hero fell, and by rounds gained."""

    before: Tally
    after: Tally
    results: Counter[tuple[int, int]]
    falls: Counter[tuple[bool, bool]]
    rounds_gained: Counter[int]

    @property
    def fights(self) -> int:
        return self.before.fights

    def __add__(self, other: "Paired") -> "Paired":
        return Paired(*(mine + theirs for mine, theirs in zip(vars(self).values(), vars(other).values(), strict=True)))

    def change_in(self, *results: int) -> Estimate:
        """The change in the share of fights that end with one of these results."""
        moves = [(was in results, now in results, count) for (was, now), count in self.results.items()]
        gained, lost = sum(n for was, now, n in moves if now > was), sum(n for was, now, n in moves if now < was)
        return paired_change(gained, lost, self.fights)

    @property
    def wins(self) -> list[Estimate]:
        return [self.change_in(side) for side in range(len(self.before.wins))]

    @property
    def draw(self) -> Estimate:
        return self.change_in(NOBODY, UNDECIDED)

    @property
    def hero_falls(self) -> Estimate:
        return paired_change(self.falls[False, True], self.falls[True, False], self.fights)

    @property
    def rounds(self) -> Estimate:
        total, squares = (sum(gain**power * n for gain, n in self.rounds_gained.items()) for power in (1, 2))
        return mean(total, squares, self.fights, signed=True)


@frozen
class Change:
    before: Estimate
    after: Estimate
    difference: Estimate

    @property
    def clear(self) -> bool:
        """Whether the interval leaves out zero."""
        return not self.difference.low <= 0 <= self.difference.high


@frozen
class Comparison:
    """The result of `compare`. `changes` gives, by name, the old and new value of all that differs."""

    before: Simulation
    after: Simulation
    paired: Paired
    changes: dict[str, tuple[Any, Any]]
    threshold: float | None
    precision: float | None

    @property
    def wins(self) -> dict[str, Change]:
        rows = zip(self.before.wins.values(), self.after.wins.values(), self.paired.wins, strict=True)
        return {side: Change(*row) for side, row in zip(self.before.scenario.sides, rows, strict=True)}

    @property
    def draw(self) -> Change:
        return Change(self.before.draw, self.after.draw, self.paired.draw)

    @property
    def hero_falls(self) -> Change | None:
        before, after = self.before.hero_falls, self.after.hero_falls
        return Change(before, after, self.paired.hero_falls) if before and after else None

    @property
    def rounds(self) -> Change:
        return Change(self.before.rounds, self.after.rounds, self.paired.rounds)

    @property
    def out(self) -> dict[str, Change]:
        """How the chance to end out changes, for each fighter in both versions. It is not paired fight by fight."""
        before, after = self.before.fighters, self.after.fighters
        outs = {name: (before[name].out, after[name].out) for name in before if name in after}
        return {name: Change(*pair, unpaired_change(*pair)) for name, pair in outs.items()}

    @property
    def encounters(self) -> dict[str, Change]:
        """How the share of evenings that win each encounter changes. It is not paired either."""
        pairs = zip(self.before.encounters, self.after.encounters, strict=True)
        return {was.name: Change(was.won, now.won, unpaired_change(was.won, now.won)) for was, now in pairs}

    @property
    def watched(self) -> list[Change]:
        """The shares that the threshold applies to."""
        return [*self.wins.values(), self.draw, *filter(None, [self.hero_falls])]

    @property
    def precise(self) -> bool:
        """Whether the differences are known as closely as was asked."""
        return self.precision is None or _reach(self.paired) <= self.precision

    @property
    def ok(self) -> bool:
        """False where a share moved by more than the threshold."""
        return self.threshold is None or all(abs(each.difference.value) <= self.threshold for each in self.watched)

    def as_json(self) -> dict[str, Any]:
        encounters = [{"name": name, "won": each.difference.as_json()} for name, each in self.encounters.items()]
        return {
            **json_heading(self.before, self.before.interrupted),
            "fights": self.before.fights,
            "ok": self.ok,
            "threshold": self.threshold,
            "changes": {name: {"before": was, "after": now} for name, (was, now) in self.changes.items()},
            "before": _with_fighters(self.before),
            "after": _with_fighters(self.after),
            "differences": {
                "wins": {side: change.difference.as_json() for side, change in self.wins.items()},
                "draw": self.draw.difference.as_json(),
                "hero_falls": self.hero_falls and self.hero_falls.difference.as_json(),
                "mean_rounds": self.rounds.difference.as_json(),
                "out": {name: change.difference.as_json() for name, change in self.out.items()},
                **({"encounters": encounters} if encounters else {}),
            },
        }


def compare(
    scenario: str | Path | Scenario,
    after: Version = None,
    fights: int | None = None,
    *,
    before: Version = None,
    changes: Mapping[str, Value] | None = None,
    threshold: float | None = None,
    **options: Unpack[Options],
) -> Comparison:
    """Play each fight twice, from the same seed, and measure what differs.

    Args:
        after: The house-rules file of the second version, or its game: a folder, a built-in id or a `Game`.
        before: That of the first. Left out, the scenario is played as it is.
        changes: Further values for the second version, by names such as `Guard.agent` or `rules.dice`.
        threshold: The largest change in a share that is still `ok`: 0.02 for two points.
    """
    runner = Runner(fights, options, _USUAL_FIGHTS)
    old, new = versions_of(scenario, before, after, options, list(changes or ()))
    if after is None and not changes:
        raise InputError(msg("Say what changes: give a house-rules file, a game, or --set NAME=VALUE."))
    if threshold is not None and not 0 <= threshold < 1:
        raise InputError(msg("threshold: give a share under 100%, as in 2%"))
    variables = [variable_of(new, name) for name in changes or {}]
    settings = [(each, each.read(value)) for each, value in zip(variables, (changes or {}).values(), strict=True)]
    new = varied(new, settings) if settings else new
    differing = differences(old.game, new.game)
    differing |= {each.name: (each.current, value) for each, value in settings if each.place != ("rules",)}
    engines = [Engine(each, runner.expected_fights) for each in (old, new)]
    with runner:
        in_python = any(engine.why_reference for engine in engines)
        paired = runner.run(
            partial(_pair, engines[0], engines[1]), _reach, in_python=in_python, largest_batch=_LARGEST_BATCH
        )
    first, second = (
        Simulation(played, runner.seed, tally, engine.why_reference, interrupted=runner.interrupted)
        for played, tally, engine in zip((old, new), (paired.before, paired.after), engines, strict=True)
    )
    changed = {name: pair for name, pair in differing.items() if pair[0] != pair[1]}
    return runner.deliver(Comparison(first, second, paired, changed, threshold, runner.precision))


def _with_fighters(simulation: Simulation) -> dict[str, Any]:
    return simulation.summary() | {"fighters": {name: fate.as_json() for name, fate in simulation.fighters.items()}}


def _pair(old: Engine, new: Engine, seed: int, first: int, count: int) -> Paired:
    before, after = old.play(seed, first, count, True), new.play(seed, first, count, True)
    results, falls, rounds_gained = Counter[tuple[int, int]](), Counter[tuple[bool, bool]](), Counter[int]()
    alike = Counter((was, after.each_fight[fight]) for fight, was in before.each_fight.items())
    for (was, now), fights in alike.items():
        results[was.result, now.result] += fights
        falls[was.player_out, now.player_out] += fights
        rounds_gained[now.rounds - was.rounds] += fights
    return Paired(replace(before, each_fight={}), replace(after, each_fight={}), results, falls, rounds_gained)


def _reach(paired: Paired) -> float:
    return max(each.reach for each in (*paired.wins, paired.draw, paired.hero_falls))
