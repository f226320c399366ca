"""The exact chances of a pool. `runtime/chances.js` is the same in JavaScript."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import lru_cache
from typing import Any, TypeVar

from hybor_core.engine.dice import Dice, Mixed, Pool
from hybor_core.locale import msg
from hybor_core.model.pools import MAX_EXPLOSIONS
from simulator.exact.limits import OverBudgetError

_MOST_HANDS = 300_000
ValueT = TypeVar("ValueT")
_Chances = Sequence[tuple[Any, Fraction]]
# What each way of reading dice tells apart.
_READINGS: dict[str, Callable[[Dice], Any]] = {
    "total": lambda dice: dice.total,
    "kept": lambda dice: (dice.kept, dice.total),
    "sorted": lambda dice: (tuple(sorted(dice.faces)), dice.kept, dice.total),
    "faces": lambda dice: (dice.faces, dice.kept, dice.total),
}


@lru_cache(maxsize=64)
def chances_of(pool: Pool, reading: str = "total") -> tuple[tuple[Dice, Fraction], ...]:
    """One throw for each different `reading`, from low to high, and its chance."""
    seen, keeps = _READINGS[reading], pool.keep_highest or pool.keep_lowest
    # Dice are added one at a time. A die that is dropped later changes the total, so until then the kept ones count.
    so_far = _READINGS["kept"] if keeps and reading == "total" else seen
    read: Callable[[Any], Dice]
    options: list[_Chances]
    if isinstance(pool, Mixed):
        read, options = pool.of_terms, [chances_of(term, reading) for _, term in pool.terms]
    elif pool.explode_on:
        read, options = pool.read_runs, [tuple(_runs(pool, so_far))] * pool.count
    else:
        sides = tuple((side, Fraction(1, pool.sides)) for side in range(1, pool.sides + 1))
        read, options = pool.first_throw.read, [sides] * pool.count

    def key(hand: tuple[Any, ...]) -> Hashable:
        runs = pool.keep(sorted(hand, key=sum)) if keeps and pool.explode_on and not pool.success_on else ()
        return so_far(read(hand)), *runs

    hands: _Chances = [((), Fraction(1))]
    for each in options:
        hands = _extended(pool, hands, each, key)
    return tuple(sorted(_merged(seen, ((read(hand), chance) for hand, chance in hands)), key=lambda it: seen(it[0])))


def _runs(pool: Pool, seen: Callable[[Dice], Any]) -> _Chances:
    """The faces that one exploding die can show in a row."""
    die, faces = replace(pool, keep_highest=0, keep_lowest=0), [(face, Fraction(1, pool.sides)) for face in pool.values]
    ended: list[tuple[Any, Fraction]] = []
    going: _Chances = [((), Fraction(1))]
    for _ in range(MAX_EXPLOSIONS + 1):
        runs = _extended(pool, going, faces, lambda run: (seen(die.read_runs([run])), run[-1] >= pool.explode_on))
        going = [each for each in runs if each[0][-1] >= pool.explode_on]
        ended += [each for each in runs if each[0][-1] < pool.explode_on]
    return [*ended, *going]


def _extended(pool: Pool, hands: _Chances, options: _Chances, key: Callable[[Any], Hashable]) -> _Chances:
    if len(hands) * len(options) > _MOST_HANDS:
        raise OverBudgetError(msg("{notation} can fall in too many ways", notation=pool.notation))
    return _merged(key, (((*hand, option), first * then) for hand, first in hands for option, then in options))


def _merged(
    key: Callable[[ValueT], Hashable], pairs: Iterable[tuple[ValueT, Fraction]]
) -> list[tuple[ValueT, Fraction]]:
    found: dict[Hashable, tuple[ValueT, Fraction]] = {}
    for value, chance in pairs:
        first, before = found.get(seen := key(value), (value, 0))
        found[seen] = first, before + chance
    return list(found.values())
