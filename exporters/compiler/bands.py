"""An outcome as thresholds on the roll, which Roll20 can count while using the roll only once."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from exporters.compiler.arithmetic import Fork, Reaches
from exporters.compiler.terms import NotArithmeticError, Term, choose, is_not_negative, larger, smaller

ALWAYS, NEVER = Term(-9999), Term(9999)


@dataclass(frozen=True)
class Bands:
    """The outcome's rank is the number of thresholds that the roll reaches or, if not `rising`, stays under."""

    thresholds: tuple[Term, ...]
    rising: bool


def bands_of(outcome: Any, values: Sequence[int]) -> Bands:
    """`outcome` is a result of `arithmetic.evaluate`, and `values` are its enum's, from low to high."""
    with suppress(NotArithmeticError):
        return Bands(tuple(_first_roll(outcome, value, True) for value in values[1:]), True)
    return Bands(tuple(_first_roll(outcome, value, False) for value in values[1:]), False)


def _first_roll(outcome: Any, value: int, at_least: bool) -> Term:
    """The roll from which the outcome is at least `value` (or else under it), and stays so."""
    if isinstance(outcome, Term):
        holds = is_not_negative(outcome - value if at_least else Term(value - 1) - outcome)
        return choose(holds, ALWAYS, NEVER)
    assert isinstance(outcome, Fork)
    above, below = (_first_roll(branch, value, at_least) for branch in (outcome.then, outcome.otherwise))
    if not isinstance(outcome.test, Reaches):
        return choose(outcome.test, above, below)
    split = outcome.test.threshold
    if above == below:
        return above
    if below == NEVER or _surely_at_least(below, split):
        return split if above == ALWAYS else NEVER if above == NEVER else larger(split, above)
    if above == ALWAYS or _surely_at_least(split, above):
        return ALWAYS if below == ALWAYS else smaller(split, below)
    raise NotArithmeticError("its outcome does not rise or fall steadily with the roll")


def _surely_at_least(left: Term, right: Term) -> bool:
    return (left - right).is_constant and (left - right).constant >= 0
