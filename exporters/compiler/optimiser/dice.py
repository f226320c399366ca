"""The total of a roll whose pools are known, read from one table with no look at the pool itself."""

from collections.abc import Callable, Iterator

from exporters.compiler.javascript import is_fixed
from exporters.compiler.tree import Expr, known_value
from hybor_core.model import INT

_MOST_WAYS = 1296


def _ways(pool: Expr) -> int:
    """0 unless it is fixed, has plain faces and can fall few ways."""
    if pool.op != "pool" or not is_fixed(pool) or pool.args[-1].value:
        return 0
    count, sides = (max(known_value(each) or 0, 0) for each in pool.args[:2])
    return ways if (ways := int(sides**count)) <= _MOST_WAYS else 0


class Totals:
    def __init__(self) -> None:
        self.starts: dict[Expr, int] = {}
        """Where each pool's totals start in `$totals`."""

    def of_a_roll(self, pool: Expr) -> Expr:
        op, args = pool.op, pool.args
        if op == "then":
            return Expr(op, INT, (args[0], self.of_a_roll(args[1])))
        if op == "choice" and args[0].kind.is_switch and all(map(_ways, args[1:])):
            return Expr("written", INT, args[:1], f"$either({{}} | 0, {', '.join(map(self._place, args[1:]))})")
        if op == "choice":
            return Expr(op, INT, (args[0], *map(self.of_a_roll, args[1:])))
        if _ways(pool):
            return Expr("written", INT, (), f"$totalAt($nextWord(), {self._place(pool)})")
        return Expr("written", INT, (pool,), "$total({})")

    def _place(self, pool: Expr) -> str:
        return f"{self.starts.setdefault(pool, sum(map(_ways, self.starts)))}, {_ways(pool)}"

    def source(self, write: Callable[[Expr], str]) -> Iterator[str]:
        """Both totals are read before one is picked, so that reading them need not wait for the test."""
        yield f"const $totals = $totalsOf([{', '.join(map(write, self.starts))}]);"
        yield "const $totalAt = (word, start, ways) => $totals[start + $scaled(word, ways)];"
        yield "const $either = (bit, start, ways, otherStart, otherWays) => {"
        yield "  const word = $nextWord(), other = $totalAt(word, otherStart, otherWays);"
        yield "  return other ^ (($totalAt(word, start, ways) ^ other) & (0 - bit));"
        yield "};"
