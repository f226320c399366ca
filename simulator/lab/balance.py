"""The value that gives a wanted win share, or a wanted risk that a hero falls."""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Sequence
from dataclasses import astuple
from itertools import pairwise
from pathlib import Path
from typing import Any, Unpack

from hybor_core.engine.difficulty import LEVELS, level_in_words
from hybor_core.errors import InputError
from hybor_core.files.scenario import Scenario
from hybor_core.frozen import frozen
from hybor_core.language import LANGUAGES, speaking
from hybor_core.locale import msg
from hybor_core.parsing.spelling import Spelling, Words, quoted
from simulator.lab.sweep import side_to_follow
from simulator.lab.variables import Value, Variable, allowed_range, named, values_in, variable_of, varied
from simulator.sampling.intervals import Estimate
from simulator.sampling.runner import MAX_FIGHTS, Options, Runner, open_scenario
from simulator.sampling.simulation import Simulation, hero_side, json_heading, sample
from simulator.sampling.verdict import Verdict

_USUAL_FIGHTS, _SCOUTING_FIGHTS = 50_000, 2000


@frozen
class Goal:
    """A wanted share: of wins for `side`, or with no side, of fights in which a hero falls.

    With a `level`, it is instead the middle of that level, on a scale from 0 to 1 that gives each an equal part.
    With an `encounter`, it is that fight's, over the evenings that reach it.
    """

    wanted: float
    side: str | None
    level: str | None = None
    encounter: str | None = None

    def subject(self, simulation: Simulation) -> Simulation:
        """What the goal is measured on."""
        found = next((each.simulation for each in simulation.encounters if each.name == self.encounter), simulation)
        if found is None:
            cause = msg("the party never gets as far as {name}; ease what comes first", name=quoted(self.encounter))
            raise InputError(f"{simulation.scenario.source}: {cause}")
        return found

    def measure(self, simulation: Simulation) -> Estimate:
        simulation = self.subject(simulation)
        if self.level:
            return _place_on_the_scale(simulation.verdict)
        measured = simulation.hero_falls if self.side is None else simulation.wins[self.side]
        assert measured is not None
        return measured

    def lies_among(self, simulations: Iterable[Simulation]) -> bool:
        shares = list(map(self.measure, simulations))
        return min(each.low for each in shares) <= self.wanted <= max(each.high for each in shares)


@frozen
class Balance:
    """The result of `balance`.

    `points` has every value tried, in rising order, and `value` is the one nearest to the goal.
    """

    base: Scenario
    variable: Variable
    goal: Goal
    value: int
    points: dict[int, Simulation]
    searched: tuple[int, int]
    interrupted: bool

    @property
    def measured(self) -> Estimate:
        return self.goal.measure(self.points[self.value])

    @property
    def reached(self) -> bool:
        """Whether the goal lies within the shares that were measured. Whole numbers may still step over it.

        A level is reached only by a value that has it.
        """
        if self.goal.level:
            verdict = self.goal.subject(self.points[self.value]).verdict
            return verdict.level == verdict.level_at_worst == self.goal.level
        return self.goal.lies_among(self.points.values())

    @property
    def steady(self) -> bool:
        """False where the share was seen both to rise and to fall, so that another value may do as well."""
        steps = list(pairwise(self.goal.measure(each) for each in self.points.values()))
        return not (any(a.high < b.low for a, b in steps) and any(a.low > b.high for a, b in steps))

    def as_json(self) -> dict[str, Any]:
        side, level, encounter = self.goal.side, self.goal.level, self.goal.encounter
        goal = {"measure": "hero_falls" if side is None else "wins", "side": side, "wanted": self.goal.wanted}
        goal |= {"measure": "level", "level": level} if level else {}
        return {
            **json_heading(self.points[self.value], self.interrupted),
            "variable": self.variable.name,
            "goal": goal | ({"encounter": encounter} if encounter else {}),
            "value": self.value,
            "measured": self.measured.as_json(),
            "reached": self.reached,
            "steady": self.steady,
            "points": [{"value": value, **simulation.summary()} for value, simulation in self.points.items()],
        }


def balance(
    scenario: str | Path | Scenario,
    vary: str,
    fights: int | None = None,
    *,
    win: float | None = None,
    hero_falls: float | None = None,
    target: str | None = None,
    encounter: str | None = None,
    side: str | None = None,
    among: str | Sequence[int] | None = None,
    **options: Unpack[Options],
) -> Balance:
    """Search for the number that brings a share nearest to what is wanted.

    Args:
        vary: The number's name, such as `Guard.count`.
        fights: For the values near the answer: 50,000 unless told. Those on the way get 2,000 at most.
        win: The wanted share of wins for `side`, which is that of the player characters unless told.
        hero_falls: Or the wanted share of fights that put a player character out. With neither, half the wins.
        target: Or a level of difficulty, such as "hard". The value found is the nearest to the middle of that level.
        encounter: In an evening, the name of the one fight that the goal is for. By default, it is for the evening.
        among: The numbers to choose from, or a text such as "1..12". By default, all that the game accepts.
    """
    runner, base = Runner(fights, options, _USUAL_FIGHTS), open_scenario(scenario, options)
    variable, goal = variable_of(base, vary), _goal(base, win, hero_falls, target, encounter, side)
    values = _candidates(base, variable, among)
    scouted: dict[int, Simulation] = {}
    settled: dict[int, Simulation] = {}

    def measurer(found: dict[int, Simulation], at_most: int) -> Callable[[int], Estimate]:
        def measure(at: int) -> Estimate:
            if values[at] not in found:
                found[values[at]] = sample(runner, varied(base, [(variable, values[at])]), at_most)
            return goal.measure(found[values[at]])

        return measure

    start = min(bisect_left(values, variable.current), len(values) - 1)
    with runner:
        rough = nearest(measurer(scouted, _SCOUTING_FIGHTS), goal.wanted, start, len(values))
        if goal.lies_among(scouted.values()):
            nearest(measurer(settled, MAX_FIGHTS), goal.wanted, rough, len(values))
        else:
            measurer(settled, MAX_FIGHTS)(rough)
    choice = scouted | settled if runner.interrupted else settled
    value = min(choice, key=lambda each: abs(goal.measure(choice[each]).value - goal.wanted))
    points = dict(sorted((scouted | settled).items()))
    return runner.deliver(Balance(base, variable, goal, value, points, (values[0], values[-1]), runner.interrupted))


def nearest(measure: Callable[[int], Estimate], wanted: float, start: int, count: int) -> int:
    """The place, of `count`, whose measure is nearest: stride out from `start` until it is passed, then halve.

    A direction that is clearly worse than the start is given up, so a fight is not tried with 200 foes for nothing.
    """
    tried = {start: measure(start)}
    below = tried[start].value < wanted

    def miss(at: int) -> float:
        if at not in tried:
            tried[at] = measure(at)
        return wanted - tried[at].value if below else tried[at].value - wanted

    ends = {1: start, -1: start}
    while ends and miss(start) > 0:
        # A share that is stuck at 0 or 1 gives no clue: then the two directions take turns.
        way = min(
            ends, key=lambda each: (miss(ends[each]) if start not in ends.values() else 0, abs(ends[each] - start))
        )
        near = ends.pop(way)
        far = min(max(near + way * max(1, abs(near - start)), 0), count - 1)
        if miss(far) <= 0:
            while abs(far - near) > 1:
                middle = (near + far) // 2
                near, far = (near, middle) if miss(middle) <= 0 else (middle, far)
            break
        if far != near and miss(far) - miss(start) <= tried[far].reach + tried[start].reach:
            ends[way] = far
    return min(tried, key=lambda at: (abs(miss(at)), abs(at - start)))


def _place_on_the_scale(verdict: Verdict) -> Estimate:
    """From 0 to 1, by whichever of its two figures is the worse. An unfinished fight counts as lost."""

    def place(figure: float, bounds: Iterable[float | None]) -> float:
        steps = pairwise([0.0, *(bound or 1.0 for bound in bounds)])
        return sum(min(max((figure - low) / (high - low), 0), 1) for low, high in steps) / len(LEVELS)

    def worse(defeat: float, down: float) -> float:
        by_defeat = place(defeat + verdict.unfinished.value, (each.defeat for each in LEVELS))
        return max(by_defeat, place(down / len(verdict.heroes), (each.down for each in LEVELS)))

    return Estimate(*map(worse, astuple(verdict.defeat), astuple(verdict.heroes_down)))


def _level_named(word: str) -> str:
    spellings: dict[str, tuple[str, ...]] = {each.id: () for each in LEVELS}
    for language in LANGUAGES:
        with speaking(language):
            spellings = {id: (*others, Spelling.of(level_in_words(id), language)) for id, others in spellings.items()}
    return named(word, Words(spellings), "target")


def _goal(
    scenario: Scenario,
    win: float | None,
    hero_falls: float | None,
    target: str | None,
    encounter: str | None,
    side: str | None,
) -> Goal:
    if encounter is not None:
        if not (fights := {each.name: each.fight for each in scenario.encounters}):
            raise InputError(f"{scenario.source}: " + msg("it has no [[encounters]] to choose from"))
        encounter = named(encounter, fights, "encounter")
        scenario = fights[encounter]
    if target is not None:
        if (win, hero_falls, side) != (None, None, None):
            raise InputError(msg("--target is the party’s difficulty: give it no --win, --hero-falls or --side."))
        level = _level_named(target)
        return Goal(([each.id for each in LEVELS].index(level) + 0.5) / len(LEVELS), None, level, encounter)
    wanted = [each for each in (win, hero_falls) if each is not None] or [0.5]
    if len(wanted) != 1 or not 0 <= wanted[0] <= 1:
        raise InputError(msg("Give one goal, between 0 and 100%: --win 50%, or --hero-falls 20%."))
    if hero_falls is not None and hero_side(scenario) is None:
        cause = msg("no fighter has `player = true`, so no hero can fall")
        raise InputError(f"{scenario.source}: {cause}")
    followed = side_to_follow(scenario, side)
    return Goal(wanted[0], followed if hero_falls is None else None, encounter=encounter)


def _candidates(scenario: Scenario, variable: Variable, among: str | Sequence[int] | None) -> Sequence[int]:
    given: Sequence[Value] | None = values_in(among) if isinstance(among, str) else among
    listed = [] if given is None or isinstance(given, range) else [variable.read(each) for each in given]
    if any(type(each) is not int for each in (variable.current, *listed)) or (given is not None and not given):
        cause = msg("balance searches among numbers; use sweep")
        raise InputError(f"{variable.name}: {cause}")
    if given is None:
        return allowed_range(scenario, variable)
    values = given[:: 1 if given.step > 0 else -1] if isinstance(given, range) else sorted(set(map(int, listed)))
    for end in (values[0], values[-1]):
        varied(scenario, [(variable, end)])
    return values
