"""What Roll20 does with the dice of one term, such as `4d6r1kh3`."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from hybor_core.locale import msg
from simulator.platforms.roll20_macros.errors import MAX_DICE, MacroError, past_limit

Number = int | float
Throw = Callable[[int, int], Sequence[int]]
"""`throw(count, sides)` gives that many faces, each from 1 to `sides`."""
_MAX_SIDES = 9_999_999


@dataclass(frozen=True)
class Point:
    """A compare point. In dice, `>` means at least and `<` at most."""

    symbol: str
    number: int

    def holds(self, value: Number) -> bool:
        if self.symbol == "=":
            return value == self.number
        return value >= self.number if self.symbol == ">" else value <= self.number


@dataclass
class Modifiers:
    """What follows dice or a group. `keep` is `kh`, `kl`, `dh` or `dl`, and `explode` is `!`, `!!` or `!p`."""

    keep: tuple[str, int] | None = None
    success: Point | None = None
    failure: Point | None = None
    explode: str = ""
    explode_on: Point | None = None
    reroll: list[Point] = field(default_factory=list)
    reroll_once: list[Point] = field(default_factory=list)
    critical: list[Point] = field(default_factory=list)
    fumble: list[Point] = field(default_factory=list)

    def dropped(self, values: Sequence[Number]) -> tuple[int, ...]:
        """The places of the values that are left out."""
        if not self.keep:
            return ()
        how, count = self.keep
        order = sorted(range(len(values)), key=values.__getitem__, reverse=how[1] == "h")
        return tuple(sorted(order[count:] if how[0] == "k" else order[:count]))

    def total(self, kept: Sequence[Number]) -> Number:
        if not self.success:
            return sum(kept)
        return sum(map(self.success.holds, kept)) - (sum(map(self.failure.holds, kept)) if self.failure else 0)


@dataclass(slots=True)
class Thrown:
    """One term's dice. `dropped` has places in `faces`. Chat colours a `critical` green and a `fumble` red."""

    sides: int
    faces: tuple[int, ...]
    dropped: tuple[int, ...]
    modifiers: Modifiers

    @property
    def kept(self) -> list[int]:
        return [face for at, face in enumerate(self.faces) if at not in self.dropped]

    @property
    def critical(self) -> bool:
        points = self.modifiers.critical or [Point("=", self.sides)]
        return any(point.holds(face) for point in points for face in self.kept)

    @property
    def fumble(self) -> bool:
        return any(point.holds(face) for point in self.modifiers.fumble or [Point("=", 1)] for face in self.kept)


def throw_term(count: int, sides: int, fudge: bool, modifiers: Modifiers, throw: Throw) -> Thrown:
    """Throw one term's dice.

    A `fudge` die has three sides, worth -1, 0 and 1. A die that is rolled again is replaced.
    """
    if count > MAX_DICE:
        raise past_limit(MAX_DICE, msg("dice in one term"))
    if count < 0 or not 0 <= sides <= _MAX_SIDES:
        raise MacroError(msg("{count}d{sides} cannot be rolled", count=count, sides=sides))
    shift = 2 if fudge else 0
    faces = [face - shift for face in throw(count, sides)] if count and sides else [0] * count
    if sides and (modifiers.explode or modifiers.reroll or modifiers.reroll_once):
        left = iter(range(MAX_DICE))

        def another() -> int:
            if next(left, None) is None:
                raise past_limit(MAX_DICE, msg("dice rolled again in one term"))
            return throw(1, sides)[0] - shift

        faces = [each for face in faces for each in _follow(face, sides - shift, modifiers, another)]
    return Thrown(sides, tuple(faces), modifiers.dropped(faces), modifiers)


def _follow(face: int, highest: int, modifiers: Modifiers, another: Callable[[], int]) -> list[int]:
    if any(point.holds(face) for point in modifiers.reroll_once):
        face = another()
    while any(point.holds(face) for point in modifiers.reroll):
        face = another()
    faces, explodes = [face], modifiers.explode_on or Point("=", highest)
    while modifiers.explode and explodes.holds(face):
        face = another()
        faces.append(face - (modifiers.explode == "!p"))
    return [sum(faces)] if modifiers.explode == "!!" else faces
