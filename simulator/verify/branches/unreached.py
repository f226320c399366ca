"""The lines and branches of the rules that no compared case ran."""

from collections.abc import Iterable, Iterator, Set
from dataclasses import dataclass
from itertools import groupby

from hybor_core.locale import msg
from simulator.verify.branches.recorder import CoverageGoal, Outcome


@dataclass(frozen=True)
class Unreached:
    """A line that never ran, or a branch that was never taken.

    Args:
        condition: Empty for a line. For a branch, the condition or the list that decides it.
        never: `run` for a line. For a branch, `true`, `false`, or `loop` for a list that was always empty.
        excuse: The condition that the house rules settle against it, or the author's pragma.
    """

    file: str
    line: int
    function: str
    never: str
    condition: str = ""
    excuse: str = ""


def measured(goals: Iterable[CoverageGoal], reached: Set[Outcome]) -> Iterator[tuple[Unreached, bool]]:
    """Each line and branch, and whether it ran.

    A branch is left out if its condition never ran, since the line or the branch that leads to it is listed.
    """
    evaluated = {condition for condition, _ in reached}
    for goal in goals:
        rule = goal.outcome[0].function
        if goal.wanted == "run" or goal.outcome[0] in evaluated:
            place = rule.__code__.co_filename, goal.line, rule.__name__
            yield Unreached(*place, goal.wanted, goal.source, goal.excuse), goal.outcome in reached


def in_words(unreached: Iterable[Unreached]) -> Iterator[str]:
    """A sentence for each branch, and one for each run of lines in a function."""
    for (file, function, never, condition), group in groupby(
        unreached, lambda each: (each.file, each.function, each.never, each.condition)
    ):
        lines = [each.line for each in group]
        listed = ", ".join(map(str, lines))
        words = {
            "run": msg("lines {listed} never ran", listed=listed) if lines[1:] else msg("this line never ran"),
            "true": msg("`{condition}` was never true", condition=condition),
            "false": msg("`{condition}` was never false", condition=condition),
            "loop": msg("`{condition}` was always empty", condition=condition),
        }
        for line in lines[:1] if never == "run" else lines:
            yield f"{file}:{line}: {words[never]} ({function})"
