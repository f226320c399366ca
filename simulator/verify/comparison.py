"""Compares what an export did with what the rules did, and words the difference."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from hybor_core.engine.game import Game
from hybor_core.model import Plain, fields_of
from simulator.duels.rolls import LoneRoll
from simulator.platforms.errors import BrokenError
from simulator.verify.findings import Difference
from simulator.verify.moves import Case
from simulator.verify.platform import is_compared
from simulator.verify.scenarios import scenario_of, scenario_of_roll
from simulator.verify.shrinking import shrink, shrink_roll


@dataclass(frozen=True)
class Mismatch:
    """What differs in a case. `step` is the first of the rules' steps that differs, if known, and `move` its move."""

    what: str
    expected: Any = None
    got: Any = None
    step: Plain | None = None
    move: int = 0

    @classmethod
    def of(cls, error: BrokenError) -> "Mismatch":
        return cls(str(error), error.expected, error.got)


def state_mismatches(game: Game, expected: Sequence[Plain], got: Sequence[Plain]) -> Iterator[Mismatch]:
    for wanted, fighter in zip(expected, got, strict=True):
        for name, spec in fields_of(game.fighter).items():
            if is_compared(spec) and wanted[name] != fighter.get(name):
                yield Mismatch(f"{wanted['name']}: {name}", wanted[name], fighter.get(name))


def smallest_difference(
    game: Game, part: str, case: Case, found: Mismatch, mismatch_in: Callable[[Case], Mismatch | None]
) -> Difference:
    """The difference to report for a case in which a mismatch was `found`."""

    def still_fails(smaller: Case) -> bool:
        nonlocal found
        mismatch = mismatch_in(smaller)
        if mismatch and mismatch.move == len(smaller.moves) - 1:
            found = mismatch
        return found is mismatch

    case = shrink(game, replace(case, moves=case.moves[: found.move + 1]), still_fails)
    return difference_at(game, part, case, replace(found, move=len(case.moves) - 1))


def difference_at(game: Game, part: str, case: Case, found: Mismatch) -> Difference:
    move, scenario = case.moves[found.move], scenario_of(game, replace(case, moves=case.moves[: found.move + 1]))
    step = found.step or {}
    declared = game.events.get(step.get("event", "")) or game.questions.get(step.get("question", ""))
    rules = (declared.rules if declared else ()) or (game.turns if move.inputs is None else game.actions[move.id]).rules
    inputs = {name: value for name, value in scenario["script"]["moves"][-1].items() if name != "action"}
    return Difference(part, move.id, found.what, found.expected, found.got, rules, inputs, move.dice, scenario)


def smallest_roll_difference(
    game: Game, part: str, made: LoneRoll, found: Mismatch, mismatch_in: Callable[[LoneRoll], Mismatch | None]
) -> Difference:
    """The same as `smallest_difference`, for a lone roll."""
    smallest = shrink_roll(game, made, lambda each: mismatch_in(each) is not None)
    return roll_difference(game, part, smallest, mismatch_in(smallest) or found)


def roll_difference(game: Game, part: str, made: LoneRoll, found: Mismatch) -> Difference:
    scenario, dice = scenario_of_roll(game, made), made.dice
    inputs = {name: value for name, value in scenario["script"]["rolls"][0].items() if name != "roll"}
    rules = game.rolls[made.id].rules
    return Difference(part, made.id, found.what, found.expected, found.got, rules, inputs, dice, scenario)
