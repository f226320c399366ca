"""Pools of dice and what they roll."""

from collections.abc import Iterator, Sequence
from dataclasses import KW_ONLY, dataclass
from itertools import product
from typing import ClassVar

from hybor_core.language import tr
from hybor_core.model import DICE, POOL, Kind

MAX_DICE = 100
MAX_SIDES = 1000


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
        if self.count > MAX_DICE or not 1 <= self.sides <= MAX_SIDES:
            raise ValueError(
                tr(
                    f"a pool has at most {MAX_DICE} dice of 1 to {MAX_SIDES} sides",
                    f"un `Pool` compte au plus {MAX_DICE} dés, de 1 à {MAX_SIDES} faces",
                )
            )
        if min(self.keep_highest, self.keep_lowest) != 0:
            raise ValueError(
                tr(
                    "a pool keeps its highest dice or its lowest, and not fewer than 0",
                    "un `Pool` garde ses plus hauts dés ou ses plus bas, et pas moins de 0",
                )
            )
        if self.faces and len(self.faces) != self.sides:
            raise ValueError(
                tr(
                    f"a die with {self.sides} sides needs {self.sides} faces",
                    f"un dé à {self.sides} faces demande {self.sides} valeurs dans `faces`",
                )
            )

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
