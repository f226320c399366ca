"""A table on which the Python rules follow one path through their dice, with its exact chance."""

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from typing import Any, TypeVar, cast

from hybor_core.engine.declarations import Event
from hybor_core.engine.dice import Dice, Pool, check_draw
from hybor_core.engine.game import Game
from hybor_core.engine.generator import Generator
from hybor_core.engine.seeded import SeededTable
from hybor_core.locale import msg
from hybor_core.model import Plain
from simulator.exact.lazy_dice import LazyDice
from simulator.exact.limits import MOST_PATHS, OverBudgetError
from simulator.paths import ForkPath, every_path

ValueT = TypeVar("ValueT")


class PathTable(SeededTable):
    def __init__(self, game: Game, world: Plain, path: ForkPath) -> None:
        super().__init__(game, world, Generator(0))
        self.path = path
        self.chance = Fraction(1)
        self.told: set[str] = set()
        self.values: list[tuple[Event[...], tuple[Any, ...]]] = []

    def fork(self, ways: Sequence[tuple[ValueT, Fraction]]) -> ValueT:
        if len(ways) == 1:
            return ways[0][0]
        value, chance = ways[self.path.choose(len(ways))]
        self.chance *= chance
        return value

    def roll(self, who: Any, pool: Pool) -> Dice:
        return cast(Dice, LazyDice(self, pool))

    def draw(self, among: int) -> int:
        check_draw(among := int(among))
        if among > MOST_PATHS:
            raise OverBudgetError(msg("a draw among {among} has too many results", among=among))
        return self.fork([(drawn, Fraction(1, among)) for drawn in range(among)])

    def tell(self, event: Event[...], /, *values: Any, **_: Any) -> None:
        self.told.add(event.id)
        self.values.append((event, values))


def every_play(game: Game, world: Plain, play: Callable[[PathTable], object]) -> Iterator[PathTable]:
    """The table after each way that `play` can go. Their chances add up to 1. Needs the game in force."""
    for path in every_path():
        table = PathTable(game, world, path)
        play(table)
        yield table
