"""The total of a roll whose pools are known, read from one table with no look at the pool itself."""

from collections.abc import Callable

from exporters.compiler.javascript import is_fixed
from exporters.compiler.optimiser.folding import is_harmless
from exporters.compiler.tree import Expr, known_value
from hybor_core.model import INT

_MOST_WAYS = 1296


def _ways(pool: Expr) -> int:
    """0 unless it is fixed, has plain faces and can fall few ways."""
    if pool.op != "pool" or not is_fixed(pool) or pool.args[-1].args or pool.args[-1].value not in (None, tuple, ()):
        return 0
    count, sides = (max(known_value(each) or 0, 0) for each in pool.args[:2])
    return ways if (ways := int(sides**count)) <= _MOST_WAYS else 0


def _pools_in(choice: Expr) -> list[Expr]:
    return [*_pools_in(choice.args[1]), *_pools_in(choice.args[2])] if choice.op == "choice" else [choice]


class Totals:
    def __init__(self) -> None:
        self.starts: dict[Expr, int] = {}
        """Where each pool's totals start in `$totals`."""

    def of_a_roll(self, pool: Expr) -> Expr | None:
        if pool.op == "then":
            total = self.of_a_roll(pool.args[1])
            return total and Expr("then", INT, (pool.args[0], total))
        # A test is written twice.
        if not all(map(_ways, _pools_in(pool))) or not _has_plain_tests(pool):
            return None
        for each in _pools_in(pool):
            self.starts.setdefault(each, sum(map(_ways, self.starts)))
        start, ways = _numbers(pool, self.starts.__getitem__), _numbers(pool, _ways)
        return Expr("written", INT, (start, ways), "$totalAt({} + $below({}))")


def _has_plain_tests(choice: Expr) -> bool:
    return choice.op != "choice" or (is_harmless(choice.args[0]) and all(map(_has_plain_tests, choice.args[1:])))


def _numbers(choice: Expr, number_of: Callable[[Expr], int]) -> Expr:
    """The same choice, with a number in place of each pool."""
    if choice.op != "choice":
        return Expr("const", INT, value=number_of(choice))
    return Expr("choice", INT, (choice.args[0], *(_numbers(each, number_of) for each in choice.args[1:])))
