"""Sampled odds."""

from collections.abc import Collection, Mapping
from dataclasses import field, replace
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar, Unpack

from hybor_core.engine.loop import NOBODY, UNDECIDED
from hybor_core.files.scenario import Scenario
from hybor_core.frozen import frozen
from simulator.duels.evening import PARTY
from simulator.sampling.arrivals import Arrival, arrivals_in
from simulator.sampling.engine import Engine
from simulator.sampling.intervals import Estimate, mean, share
from simulator.sampling.runner import MAX_FIGHTS, Options, Runner, open_scenario
from simulator.sampling.tally import Notable, Tally
from simulator.sampling.verdict import Verdict

KeyT = TypeVar("KeyT")
JSON_VERSION = 1
_USUAL_FIGHTS = 100_000
_SEARCHED_FOR_TYPICAL = 200
# A win is an upset when its side wins less than this part of what the favourite does.
_UNDERDOG = 0.8


@frozen
class Fate:
    """What becomes of one fighter. `health_left` is None in a game with no health gauge."""

    side: str
    player: bool
    out: Estimate
    risks: dict[str, Estimate]
    health_left: Estimate | None

    def as_json(self) -> dict[str, Any]:
        return {
            "side": self.side,
            "player": self.player,
            "out": self.out.as_json(),
            "risks": {id: risk.as_json() for id, risk in self.risks.items()},
            "health_left": self.health_left and self.health_left.as_json(),
        }


@frozen
class EncounterResult:
    """One encounter of an evening. `reached`, `won` and `ends_here` are shares of all the evenings.

    Args:
        ends_here: The party reaches it, and does not win it.
        simulation: This fight alone, over the evenings that reach it. None if there are none.
        party: The state in which each member arrives, by name.
    """

    name: str
    reached: Estimate
    won: Estimate
    ends_here: Estimate
    simulation: "Simulation | None" = field(repr=False)
    party: dict[str, Arrival] = field(repr=False)

    @property
    def verdict(self) -> Verdict | None:
        """How hard it is for the party as it arrives."""
        return self.simulation.verdict if self.simulation else None

    @property
    def went_wrong(self) -> int | None:
        """The first evening that ends here."""
        return _first_not_won(self.simulation.tally, PARTY) if self.simulation else None

    def summary(self) -> dict[str, Any]:
        shares = {"reached": self.reached, "won": self.won, "ends_here": self.ends_here}
        return {
            "name": self.name,
            **{key: each.value for key, each in shares.items()},
            "intervals": {key: _bounds(each) for key, each in shares.items()},
            "verdict": self.verdict and self.verdict.as_json(),
        }

    def as_json(self) -> dict[str, Any]:
        fight = self.simulation
        return self.summary() | {
            "went_wrong": self.went_wrong,
            "party": {name: arrival.as_json() for name, arrival in self.party.items()},
            "mean_rounds": fight and fight.mean_rounds,
            "fighters": {name: fate.as_json() for name, fate in fight.fighters.items()} if fight else {},
        }


@frozen
class Simulation:
    """Fights 0 to `fights` - 1 of one seed. `why_reference` is empty where they ran compiled, in V8.

    For an evening, each of the `fights` is a whole evening. A side of foes wins those that it ends, and `fighters` has
    the party, each `out` if it ends any encounter so.
    """

    scenario: Scenario = field(repr=False, compare=False)
    seed: int
    tally: Tally = field(repr=False)
    why_reference: str = ""
    precision: float | None = None
    interrupted: bool = False

    @property
    def fights(self) -> int:
        return self.tally.fights

    @property
    def engine(self) -> str:
        return "reference" if self.why_reference else "v8"

    @property
    def verdict(self) -> Verdict:
        return Verdict.of(self.scenario.world, self.tally)

    @property
    def wins(self) -> dict[str, Estimate]:
        return {side: self._share(won) for side, won in zip(self.scenario.sides, self.tally.wins, strict=True)}

    @property
    def draw(self) -> Estimate:
        """The fights that nobody won: all out, or unfinished."""
        return self._share(self.tally.all_out + self.tally.unfinished)

    @property
    def all_out(self) -> Estimate:
        return self._share(self.tally.all_out)

    @property
    def unfinished(self) -> Estimate:
        return self._share(self.tally.unfinished)

    @property
    def hero_falls(self) -> Estimate | None:
        """The fights that put some player character out. None where there is no player character."""
        return self._share(self.tally.player_out) if hero_side(self.scenario) else None

    @property
    def rounds(self) -> Estimate:
        total, squares = (sum(rounds**power * n for rounds, n in self.tally.rounds.items()) for power in (1, 2))
        return mean(total, squares, self.fights)

    @property
    def mean_rounds(self) -> float:
        return self.rounds.value

    @property
    def lengths(self) -> dict[int, Estimate]:
        """The share of fights that lasted each number of rounds."""
        return {rounds: self._share(count) for rounds, count in sorted(self.tally.rounds.items())}

    @property
    def fighters(self) -> dict[str, Fate]:
        tally, has_health = self.tally, bool(self.scenario.game.sheet.health_gauges)
        return {
            fighter["name"]: Fate(
                self.scenario.sides[fighter["side"]],
                fighter["player"],
                self._share(tally.out[at]),
                {id: self._share(counts[at]) for id, counts in tally.risks.items()},
                mean(*tally.health[at], self.fights) if has_health else None,
            )
            for at, fighter in enumerate(self.scenario.world["fighters"])
        }

    @property
    def events(self) -> dict[str, Estimate]:
        """How many times each event happens in a fight."""
        return {id: mean(*sums, self.fights) for id, sums in self.tally.events.items()}

    @property
    def shortest(self) -> Notable:
        return self.tally.shortest

    @property
    def longest(self) -> Notable:
        return self.tally.longest

    @property
    def upset(self) -> tuple[str, int] | None:
        """The weakest side that ever won, if it is clearly not the favourite, and the first fight that it won."""
        results = zip(self.tally.wins, self.scenario.sides, self.tally.first_wins, strict=True)
        upsets = [
            (won, side, fight)
            for won, side, fight in results
            if fight is not None and won < _UNDERDOG * max(self.tally.wins)
        ]
        return min(upsets)[1:] if upsets else None

    @cached_property
    def encounters(self) -> tuple[EncounterResult, ...]:
        """Each encounter of an evening. Empty for a single fight."""
        found = []
        for each, tally in zip(self.scenario.encounters, self.tally.encounters, strict=True):
            reached, won = (tally.fights, tally.wins[PARTY]) if tally else (0, 0)
            fight = replace(self, scenario=each.fight, tally=tally, precision=None) if tally else None
            shares = (self._share(reached), self._share(won), self._share(reached - won))
            found.append(
                EncounterResult(each.name, *shares, fight, dict(arrivals_in(self.scenario, tally) if tally else ()))
            )
        return tuple(found)

    @property
    def went_wrong(self) -> int | None:
        """The first fight that the party does not win. For an evening, the first that ends where most do."""
        if self.encounters:
            return max(self.encounters, key=lambda each: each.ends_here.value).went_wrong
        return _first_not_won(self.tally, self.scenario.sides.index(self.verdict.party))

    @cached_property
    def typical(self) -> int:
        """One of the first fights, which are played again to find it: it has the usual result, toll and length."""
        count, tally = min(self.fights, _SEARCHED_FOR_TYPICAL), self.tally
        fights = Engine(self.scenario, count).play(self.seed, 0, count, each_fight=True).each_fight
        results = dict(enumerate(tally.wins)) | {NOBODY: tally.all_out, UNDECIDED: tally.unfinished}
        falls, rounds = 2 * tally.player_out > tally.fights, self.mean_rounds
        return min(
            fights,
            key=lambda at: (
                -results[fights[at].result],
                fights[at].player_out != falls,
                abs(fights[at].rounds - rounds),
            ),
        )

    @property
    def precise(self) -> bool:
        """Whether the precision asked for, if any, was reached."""
        return self.precision is None or widest_reach(self.tally) <= self.precision

    def summary(self) -> dict[str, Any]:
        """The main figures, as JSON."""
        hero_falls = self.hero_falls
        return {
            "verdict": self.verdict.as_json(),
            "fights": self.fights,
            "engine": self.engine,
            "why_reference": self.why_reference or None,
            "wins": {side: estimate.value for side, estimate in self.wins.items()},
            "draw": self.draw.value,
            "mean_rounds": self.mean_rounds,
            "hero_falls": hero_falls and hero_falls.value,
            "intervals": {
                "wins": {side: _bounds(estimate) for side, estimate in self.wins.items()},
                "draw": _bounds(self.draw),
                "mean_rounds": _bounds(self.rounds),
                "hero_falls": hero_falls and _bounds(hero_falls),
            },
            **({"encounters": [each.summary() for each in self.encounters]} if self.encounters else {}),
        }

    def as_json(self) -> dict[str, Any]:
        events, upset = self.scenario.game.events, self.upset
        return {
            **json_heading(self, self.interrupted),
            **self.summary(),
            **({"encounters": [each.as_json() for each in self.encounters]} if self.encounters else {}),
            "precision": self.precision and {"wanted": self.precision, "reached": self.precise},
            "all_out": self.all_out.as_json(),
            "unfinished": self.unfinished.as_json(),
            "rounds": {str(rounds): estimate.as_json() for rounds, estimate in self.lengths.items()},
            "fighters": {name: fate.as_json() for name, fate in self.fighters.items()},
            "events": {
                id: {"rules": list(events[id].rules), "per_fight": estimate.as_json()}
                for id, estimate in self.events.items()
            },
            "notable": {
                "shortest": self.shortest._asdict(),
                "longest": self.longest._asdict(),
                "upset": upset and {"fight": upset[1], "winner": upset[0]},
            },
        }

    def _share(self, count: int) -> Estimate:
        return share(count, self.fights)


def simulate(scenario: str | Path | Scenario, fights: int | None = None, **options: Unpack[Options]) -> Simulation:
    """Play many fights: 100,000 unless told, or 10,000 in Python. See `Options` for the rest.

    The result depends on the seed, and not on the workers or the executor. Ctrl-C raises `Interrupted`.
    """
    runner, loaded = Runner(fights, options, _USUAL_FIGHTS), open_scenario(scenario, options)
    with runner:
        simulation = sample(runner, loaded)
    return runner.deliver(simulation)


def sample(
    runner: Runner, scenario: Scenario, at_most: int = MAX_FIGHTS, alongside: Collection[str] = ()
) -> Simulation:
    """Simulate a scenario. A run that `at_most` cuts short is a first look, and is not held to the precision.

    `alongside` are the agents of the question's other variants.
    """
    engine = Engine(scenario, min(at_most, runner.expected_fights), alongside)
    tally = runner.run(engine.play, widest_reach, in_python=bool(engine.why_reference), at_most=at_most)
    precision = runner.precision if at_most == MAX_FIGHTS else None
    return Simulation(scenario, runner.seed, tally, engine.why_reference, precision, runner.interrupted)


def sample_each(runner: Runner, variants: Mapping[KeyT, Scenario]) -> dict[KeyT, Simulation]:
    """Simulate all the variants, or those that are reached before Ctrl-C."""
    agents, found = {id for variant in variants.values() for id in variant.agents}, {}
    with runner:
        runner.runs_left = len(variants)
        for key, variant in variants.items():
            found[key] = sample(runner, variant, alongside=agents)
    return found


def widest_reach(tally: Tally) -> float:
    """The largest `Estimate.reach` among the shares of each result and of each fighter's fate."""
    risks = (count for counts in tally.risks.values() for count in counts)
    counts = {*tally.wins, tally.all_out + tally.unfinished, tally.player_out, *tally.out, *risks}
    counts |= {each.wins[PARTY] for each in tally.encounters if each}
    return max(share(count, tally.fights).reach for count in counts)


def _first_not_won(tally: Tally, party: int) -> int | None:
    firsts = (tally.first_draw, *(fight for side, fight in enumerate(tally.first_wins) if side != party))
    return min((fight for fight in firsts if fight is not None), default=None)


def hero_side(scenario: Scenario) -> str | None:
    """The side of the first player character."""
    return next((scenario.sides[each["side"]] for each in scenario.world["fighters"] if each["player"]), None)


def json_heading(simulation: Simulation, interrupted: bool) -> dict[str, Any]:
    game = simulation.scenario.game.id
    return {"version": JSON_VERSION, "game": game, "seed": simulation.seed, "interrupted": interrupted}


def _bounds(estimate: Estimate) -> list[float]:
    return [estimate.low, estimate.high]
