"""Pools of dice and what they roll."""

from collections.abc import Iterator, Sequence
from dataclasses import KW_ONLY, dataclass
from itertools import product
from operator import index
from typing import ClassVar

from hybor_core.engine.exactness import LARGEST_EXACT
from hybor_core.locale import msg
from hybor_core.model import DICE, POOL, Kind

MAX_DICE = 100
MAX_SIDES = 1000
# The generator's words have 32 bits.
MOST_DRAWN = 2**32


@dataclass(frozen=True, slots=True)
class Dice:
    """A rolled pool: every face in the order rolled, the kept ones from low to high, and their total."""

    KIND: ClassVar[Kind] = DICE
    faces: tuple[int, ...]
    kept: tuple[int, ...]
    total: int


@dataclass(frozen=True, slots=True)
class Pool:
    """`count` dice with `sides` sides. A count below 0 is an empty pool, whose total is 0.

    Args:
        keep_highest: Keep this many dice; 0 keeps them all.
        keep_lowest: The same, from the other end.
        success_on: Above 0, the total is the number of kept dice that reach it.
        faces: The value of each side, where they are not 1 to `sides`.
    """

    KIND: ClassVar[Kind] = POOL
    count: int
    sides: int
    _: KW_ONLY
    keep_highest: int = 0
    keep_lowest: int = 0
    success_on: int = 0
    faces: tuple[int, ...] = ()

    def __post_init__(self) -> None:
        if self.count < 0:
            object.__setattr__(self, "count", 0)
        # Rules may give a bool for a number, and a list that they go on changing for the faces.
        for name in ("count", "sides", "keep_highest", "keep_lowest", "success_on"):
            if type(getattr(self, name)) is not int:
                object.__setattr__(self, name, index(getattr(self, name)))
        if self.faces != ():
            object.__setattr__(self, "faces", tuple(map(index, self.faces)))
        if self.count > MAX_DICE or not 1 <= self.sides <= MAX_SIDES:
            raise ValueError(
                msg(
                    "a pool has at most {max_dice} dice of 1 to {max_sides} sides",
                    max_dice=MAX_DICE,
                    max_sides=MAX_SIDES,
                )
            )
        if min(self.keep_highest, self.keep_lowest) != 0:
            raise ValueError(msg("a pool keeps its highest dice or its lowest, and not fewer than 0"))
        if self.faces and len(self.faces) != self.sides:
            raise ValueError(msg("a die with {sides} sides needs {sides} faces", sides=self.sides))
        if self.faces and self.count * max(map(abs, self.faces)) > LARGEST_EXACT:
            raise ValueError(msg("the total of these faces is too large"))

    @property
    def notation(self) -> str:
        """The dice to throw, such as `3d6kh2`. Custom faces and successes are read afterwards."""
        keep = f"kh{self.keep_highest}" if self.keep_highest else f"kl{self.keep_lowest}" if self.keep_lowest else ""
        return f"{self.count}d{self.sides}{keep}"

    def read(self, thrown: Sequence[int]) -> Dice:
        """Read thrown sides, each from 1 to `sides`."""
        faces = tuple(self.faces[side - 1] for side in thrown) if self.faces else tuple(thrown)
        kept = sorted(faces)
        if self.keep_highest:
            kept = kept[-self.keep_highest :]
        elif self.keep_lowest:
            kept = kept[: self.keep_lowest]
        total = sum(face >= self.success_on for face in kept) if self.success_on else sum(kept)
        return Dice(faces, tuple(kept), total)

    def throws(self) -> Iterator[tuple[int, ...]]:
        """Every way the dice can fall, all equally likely. The last die varies fastest."""
        return product(range(1, self.sides + 1), repeat=self.count)


def check_draw(among: int) -> None:
    if not 1 <= among <= MOST_DRAWN:
        raise ValueError(
            msg("`table.draw` needs a number from 1 to {most_drawn}, not {among}", most_drawn=MOST_DRAWN, among=among)
        )
