"""The exact chances of a pool."""

from collections import Counter
from fractions import Fraction
from functools import lru_cache
from operator import attrgetter

from hybor_core.engine.dice import Dice, Pool
from hybor_core.locale import msg
from simulator.exact.limits import OverBudgetError

_MOST_HANDS = 300_000


@lru_cache(maxsize=64)
def chances_of(pool: Pool, reading: str = "total") -> tuple[tuple[Dice, Fraction], ...]:
    """One throw for each different `reading` (`total`, `kept` or `faces`), from low to high, and its chance."""
    # Dice are added one at a time. A die that is dropped later changes the total, so until then the kept ones count.
    drops = pool.keep_highest or pool.keep_lowest
    hands: dict[tuple[int, ...], int] = {(): 1}
    for _ in range(pool.count):
        if len(hands) * pool.sides > _MOST_HANDS:
            raise OverBudgetError(msg("{notation} can fall in too many ways", notation=pool.notation))
        larger = {(*thrown, side): ways for thrown, ways in hands.items() for side in range(1, pool.sides + 1)}
        hands = _merged(pool, larger, "kept" if drops and reading == "total" else reading)
    throws = pool.sides**pool.count
    found = [(pool.read(thrown), Fraction(ways, throws)) for thrown, ways in _merged(pool, hands, reading).items()]
    return tuple(sorted(found, key=lambda each: attrgetter(reading)(each[0])))


def _merged(pool: Pool, hands: dict[tuple[int, ...], int], reading: str) -> Counter[tuple[int, ...]]:
    first: dict[object, tuple[int, ...]] = {}
    merged: Counter[tuple[int, ...]] = Counter()
    for thrown, ways in hands.items():
        merged[first.setdefault(getattr(pool.read(thrown), reading), thrown)] += ways
    return merged
