"""Every way that rules can run on the Python reference."""

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from typing import Any, TypeVar, cast

from hybor_core.engine.declarations import Event
from hybor_core.engine.dice import Dice, Pool, check_draw
from hybor_core.engine.game import Game
from hybor_core.engine.generator import Generator
from hybor_core.engine.reference import SeededTable
from hybor_core.engine.world import Plain
from hybor_core.language import tr
from simulator.exact.limits import MOST_PATHS, OverBudgetError
from simulator.exact.veiled import VeiledDice

ValueT = TypeVar("ValueT")


class PathTable(SeededTable):
    """Takes the `given` ways at its first forks, and the first way at the others."""

    def __init__(self, game: Game, world: Plain, given: Sequence[int]) -> None:
        super().__init__(game, world, Generator(0))
        self._given = given
        self.taken: list[tuple[int, int]] = []
        """At each fork, the way taken and how many there were."""
        self.chance = Fraction(1)
        self.told: set[str] = set()

    def fork(self, ways: Sequence[tuple[ValueT, Fraction]]) -> ValueT:
        if len(ways) == 1:
            return ways[0][0]
        way = self._given[len(self.taken)] if len(self.taken) < len(self._given) else 0
        self.taken.append((way, len(ways)))
        self.chance *= ways[way][1]
        return ways[way][0]

    def roll(self, who: Any, pool: Pool) -> Dice:
        return cast(Dice, VeiledDice(self, pool))

    def draw(self, among: int) -> int:
        check_draw(among := int(among))
        if among > MOST_PATHS:
            raise OverBudgetError(
                tr(f"a draw among {among} has too many results", f"un tirage parmi {among} a trop de résultats")
            )
        return self.fork([(drawn, Fraction(1, among)) for drawn in range(among)])

    def tell(self, event: Event[...], /, *values: Any, **_: Any) -> None:
        self.told.add(event.id)


def every_path(game: Game, world: Plain, play: Callable[[PathTable], object]) -> Iterator[PathTable]:
    """The table after each way that `play` can go. Their chances add up to 1. Needs the game in force."""
    given: list[int] = []
    while True:
        table = PathTable(game, world, given)
        play(table)
        yield table
        open_forks = [at for at, (way, ways) in enumerate(table.taken) if way + 1 < ways]
        if not open_forks:
            return
        given = [way for way, _ in table.taken[: open_forks[-1] + 1]]
        given[-1] += 1
