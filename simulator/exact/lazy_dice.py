"""Dice that are decided only as far as the rules look at them.

Asked whether it reaches 5, a die forks two ways rather than six. Rerolls and counts of successes then stay small.
"""

import operator
from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import Any, Protocol, TypeVar

from hybor_core.engine.dice import Dice, Pool
from simulator.exact.dice import chances_of

ValueT = TypeVar("ValueT")
# Each settles those before it.
_READINGS = ("total", "kept", "faces")
_ARITHMETIC = ("add", "sub", "mul", "floordiv", "mod")


class Forking(Protocol):
    def fork(self, ways: Sequence[tuple[ValueT, Fraction]]) -> ValueT: ...


class LazyFace:
    """A die's face that is not yet decided. It stands for a whole number: any of `faces`, all equally likely."""

    def __init__(self, table: Forking, faces: Sequence[int]) -> None:
        self._table, self._faces = table, faces

    def learn(self, seen: Callable[[int], ValueT]) -> ValueT:
        """Fork on what `seen` gives, and keep the faces that agree."""
        groups: dict[ValueT, list[int]] = {}
        for face in self._faces:
            groups.setdefault(seen(face), []).append(face)
        found = self._table.fork([(key, Fraction(len(faces), len(self._faces))) for key, faces in groups.items()])
        self._faces = groups[found]
        return found

    def __index__(self) -> int:
        return self.learn(int)

    def __hash__(self) -> int:
        return hash(int(self))

    def __bool__(self) -> bool:
        return self.learn(bool)


def _comparison(compare: Callable[[Any, Any], bool]) -> Callable[[LazyFace, Any], bool]:
    def method(face: LazyFace, other: Any) -> bool:
        known = int(other) if isinstance(other, LazyFace) else other
        return face.learn(lambda each: compare(each, known))

    return method


def _deciding(name: str) -> Callable[..., Any]:
    def method(face: LazyFace, *others: Any) -> Any:
        return getattr(int(face), name)(*(int(each) if isinstance(each, LazyFace) else each for each in others))

    return method


for _name in ("eq", "ne", "lt", "le", "gt", "ge"):
    setattr(LazyFace, f"__{_name}__", _comparison(getattr(operator, _name)))
for _name in ("neg", "pos", "abs", *_ARITHMETIC, *(f"r{each}" for each in _ARITHMETIC)):
    setattr(LazyFace, f"__{_name}__", _deciding(f"__{_name}__"))


class LazyDice:
    """Rolled `Dice` whose faces are decided only as the rules read them."""

    def __init__(self, table: Forking, pool: Pool) -> None:
        self._table, self._pool = table, pool
        self._sides = pool.faces or range(1, pool.sides + 1)
        self._faces: tuple[LazyFace, ...] | None = None
        self._known: dict[str, Any] = {}

    @property
    def total(self) -> Any:
        return self._read("total")

    @property
    def kept(self) -> Any:
        return self._read("kept")

    @property
    def faces(self) -> Any:
        if self._faces is None and not self._known and self._pool.is_simple:
            self._faces = tuple(LazyFace(self._table, self._sides) for _ in range(self._pool.count))
        return self._read("faces") if self._faces is None else self._faces

    def _read(self, reading: str) -> Any:
        if self._faces is not None:
            return getattr(self._pool.read([self._sides.index(int(face)) + 1 for face in self._faces]), reading)
        if reading not in self._known:
            ways = [(dice, chance) for dice, chance in chances_of(self._pool, reading) if self._agrees(dice)]
            if self._known:
                whole = sum(chance for _, chance in ways)
                ways = [(dice, chance / whole) for dice, chance in ways]
            dice = self._table.fork(ways)
            self._known = {name: getattr(dice, name) for name in _READINGS[: _READINGS.index(reading) + 1]}
        return self._known[reading]

    def _agrees(self, dice: Dice) -> bool:
        return all(getattr(dice, name) == value for name, value in self._known.items())
