"""An outcome as thresholds on the roll, which Roll20 can count while using the roll only once."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from exporters.compiler.arithmetic import Fork, Reaches
from exporters.compiler.terms import NotArithmeticError, Rolled, Term, choose, is_not_negative, larger, smaller
from hybor_core.frozen import frozen

ALWAYS, NEVER = Term(-9999), Term(9999)


@frozen
class Bands:
    """An outcome as thresholds.

    The number that the roll reaches or, if not `rising`, stays under, is an index into `members`.
    """

    thresholds: tuple[Term, ...]
    rising: bool
    members: tuple[int, ...]


def bands_of(outcome: Any, values: Sequence[int]) -> Bands:
    """The thresholds of a result of `arithmetic.evaluate`. `values` are those of its enum, from low to high."""
    outcome = _possible(outcome, (), ())
    for rising in (True, False):
        with suppress(NotArithmeticError):
            return Bands(tuple(_first_roll(outcome, value, rising) for value in values[1:]), rising, tuple(values))
    # The enum is not in the order of the rolls, so its members are numbered as they come.
    members = tuple(dict.fromkeys(_from_low_to_high(outcome)))
    ranked = _ranked(outcome, members)
    return Bands(tuple(_first_roll(ranked, rank, True) for rank in range(1, len(members))), True, members)


def _possible(outcome: Any, reached: tuple[Term, ...], missed: tuple[Term, ...]) -> Any:
    """An outcome without the tests that earlier ones have settled. A test for equality leaves such tests behind."""
    if not isinstance(outcome, Fork):
        return outcome
    split = (outcome.test.threshold,) if isinstance(outcome.test, Reaches) else ()
    if split and any(_surely_at_least(each, split[0]) for each in reached):
        return _possible(outcome.then, reached, missed)
    if split and any(_surely_at_least(split[0], each) for each in missed):
        return _possible(outcome.otherwise, reached, missed)
    then = _possible(outcome.then, reached + split, missed)
    return Fork(outcome.test, then, _possible(outcome.otherwise, reached, missed + split))


def _unsteady() -> NotArithmeticError:
    return NotArithmeticError("its outcome does not rise or fall steadily with the roll")


def _from_low_to_high(outcome: Any) -> list[int]:
    if isinstance(outcome, Fork):
        return _from_low_to_high(outcome.otherwise) + _from_low_to_high(outcome.then)
    if not (isinstance(outcome, Term) and outcome.is_constant):
        raise _unsteady()
    return [outcome.constant]


def _ranked(outcome: Any, members: tuple[int, ...]) -> Any:
    if isinstance(outcome, Fork):
        return Fork(outcome.test, _ranked(outcome.then, members), _ranked(outcome.otherwise, members))
    return Term(members.index(outcome.constant))


def _first_roll(outcome: Any, value: int, at_least: bool) -> Term:
    """The roll from which the outcome is at least `value` (or else under it), and stays so."""
    if isinstance(outcome, Term) and outcome.rolled:
        if abs(outcome.rolled) != 1 or (outcome.rolled > 0) != at_least:
            raise _unsteady()
        rest = outcome - Term.of(Rolled()) * outcome.rolled
        return Term(value) - rest if at_least else rest - value + 1
    if isinstance(outcome, Term):
        holds = is_not_negative(outcome - value if at_least else Term(value - 1) - outcome)
        return choose(holds, ALWAYS, NEVER)
    if not isinstance(outcome, Fork):
        raise _unsteady()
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
    raise _unsteady()


def _surely_at_least(left: Term, right: Term) -> bool:
    return (left - right).span[0] >= 0
