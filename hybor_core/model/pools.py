"""Pools of dice and what they roll. `runtime/pool.js` and `runtime/formulas.js` are the same in JavaScript.

A table throws only simple pools: dice of one kind, once. Any other pool is thrown as a sequence of those.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import KW_ONLY, dataclass, replace
from itertools import chain, product, zip_longest
from operator import index
from typing import Any

from pydantic_core import core_schema

from hybor_core.locale import msg
from hybor_core.model.fields import LARGEST_EXACT, LARGEST_NUMBER

MAX_DICE = 100
MAX_SIDES = 1000
MAX_EXPLOSIONS = 10
MAX_TERMS = 20
DIE_NAME = "[A-Za-zÀ-ÖØ-öø-ÿ]{1,20}"
FATE_FACES = (-1, 0, 1)


@dataclass(frozen=True, slots=True)
class Dice:
    """A rolled pool: every face in the order rolled, the kept ones from low to high, and their total.

    In a sum of pools, the faces and the kept dice of each pool follow those of the one before.
    """

    faces: tuple[int, ...]
    kept: tuple[int, ...]
    total: int


@dataclass(frozen=True, slots=True)
class Pool:
    """`count` dice with `sides` sides. A count below 0 is an empty pool, whose total is 0.

    Pools and numbers add up, as in `Pool(2, 6) + Pool(1, 4) + 3`. `pool * 2` has twice the dice, and the same number.

    Args:
        keep_highest: Keep this many dice; 0 keeps them all.
        keep_lowest: The same, from the other end.
        success_on: Above 0, the total is the number of kept dice that reach it.
        faces: The value of each side, where they are not 1 to `sides`.
        explode_on: Above 0, a die that reaches it is thrown again and adds to itself, 10 times at most.
        name: What stands for the sides where it is printed, as in `4dF`.
    """

    count: int
    sides: int
    _: KW_ONLY
    keep_highest: int = 0
    keep_lowest: int = 0
    success_on: int = 0
    faces: tuple[int, ...] = ()
    explode_on: int = 0
    name: str = ""

    def __post_init__(self) -> None:
        if self.count < 0:
            object.__setattr__(self, "count", 0)
        # Rules may give a bool for a number, and a list that they go on changing for the faces.
        for name in ("count", "sides", "keep_highest", "keep_lowest", "success_on", "explode_on"):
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
        if self.explode_on < 0:
            raise ValueError(msg("`explode_on` cannot be below 0"))
        if self.name and not re.fullmatch(DIE_NAME, self.name):
            raise ValueError(msg("the name of a die is one word, of 20 letters at most"))
        if self.explode_on:
            _check_size(self.faces)

    @classmethod
    def __get_pydantic_core_schema__(cls, source: Any, handler: Any) -> core_schema.CoreSchema:
        written = core_schema.plain_serializer_function_ser_schema(lambda pool: pool.formula(), when_used="json")
        return core_schema.is_instance_schema(cls, serialization=written)

    def __str__(self) -> str:
        return self.formula(short=True) or "0"

    def __add__(self, other: "Pool | int") -> "Pool":
        return _sum((1, self), (1, other))

    def __radd__(self, other: int) -> "Pool":
        return _sum((1, other), (1, self))

    def __sub__(self, other: "Pool | int") -> "Pool":
        return _sum((1, self), (-1, other))

    def __rsub__(self, other: int) -> "Pool":
        return _sum((1, other), (-1, self))

    def __mul__(self, times: int) -> "Pool":
        times = max(index(times), 0)
        if self.keep_highest or self.keep_lowest:
            return _sum(*[(1, self)] * min(times, MAX_TERMS + 1))
        return replace(self, count=self.count * times)

    def __rmul__(self, times: int) -> "Pool":
        return self * times

    def __bool__(self) -> bool:
        return self.count > 0

    @property
    def is_simple(self) -> bool:
        return not (self.explode_on or self.name)

    @property
    def groups(self) -> tuple["Pool", ...]:
        """Its pools of one kind of die, in order."""
        return (self,) if self.count else ()

    @property
    def first_throw(self) -> "Pool":
        """The simple pool that a group starts with."""
        return Pool(self.count, self.sides, faces=self.faces) if self.explode_on else replace(self, name="")

    @property
    def notation(self) -> str:
        """The dice to throw, such as `3d6kh2`. A simple pool's custom faces and successes are read afterwards."""
        return f"{self.count}d{self.sides}{self._keep}" if self.is_simple else str(self)

    @property
    def _keep(self) -> str:
        return f"kh{self.keep_highest}" if self.keep_highest else f"kl{self.keep_lowest}" if self.keep_lowest else ""

    @property
    def values(self) -> Sequence[int]:
        return self.faces or range(1, self.sides + 1)

    def formula(self, short: bool = False) -> str:
        """The pool as users write it, such as `2d6+3`. If `short`, a named die does not list its faces."""
        is_known = self.name and (short or (self.name, self.faces) == ("F", FATE_FACES))
        listed = f"{{{','.join(map(str, self.values))}}}" if self.faces or self.name else self.sides
        on = "" if self.explode_on == max(self.values) else self.explode_on
        marks = (f"!{on}" if self.explode_on else "", self._keep, f">={self.success_on}" if self.success_on else "")
        return f"{self.count}d{self.name}{'' if is_known else listed}{''.join(marks)}" if self.count else ""

    def read(self, thrown: Sequence[int]) -> Dice:
        """Read thrown sides, each from 1 to `sides`, in the order in which `throw` asks for them."""
        if not self.is_simple:
            sides = iter(thrown)
            return self.throw(lambda simple: simple.read([next(sides) for _ in range(simple.count)]))
        return self._read(tuple(self.faces[side - 1] for side in thrown) if self.faces else tuple(thrown))

    def _read(self, faces: tuple[int, ...]) -> Dice:
        kept = self.keep(sorted(faces))
        total = sum(face >= self.success_on for face in kept) if self.success_on else sum(kept)
        return Dice(faces, tuple(kept), total)

    def keep(self, ranked: list[Any]) -> list[Any]:
        return ranked[-self.keep_highest :] if self.keep_highest else ranked[: self.keep_lowest or None]

    def read_runs(self, runs: Sequence[Sequence[int]]) -> Dice:
        """Read the faces that each die of a group has shown. Where successes are counted, each is a die of its own."""
        faces = tuple(face for wave in zip_longest(*runs) for face in wave if face is not None)
        if self.success_on:
            return self._read(faces)
        kept = sorted(chain.from_iterable(self.keep(sorted(runs, key=sum))))
        return Dice(faces, tuple(kept), sum(kept))

    def throw(self, roll: Callable[["Pool"], Dice]) -> Dice:
        """Throw it as simple pools: each group once, then the dice of each that explode."""
        firsts = [roll(group.first_throw) for group in self.groups]
        return self.joined(group._exploded(first, roll) for group, first in zip(self.groups, firsts, strict=True))

    def _exploded(self, first: Dice, roll: Callable[["Pool"], Dice]) -> Dice:
        if not self.explode_on:
            return first
        runs = going = [[face] for face in first.faces]
        for _ in range(MAX_EXPLOSIONS):
            if going := [run for run in going if run[-1] >= self.explode_on]:
                for run, face in zip(going, roll(Pool(len(going), self.sides, faces=self.faces)).faces, strict=True):
                    run.append(face)
        return self.read_runs(runs)

    def told(self, dice: Dice) -> dict[str, Any]:
        """Its throw as players read it. Fate dice show their signs."""
        is_fate = all((group.name, group.faces) == ("F", FATE_FACES) for group in self.groups)
        faces, kept = (["−0+"[face + 1] if is_fate else face for face in each] for each in (dice.faces, dice.kept))
        return {"pool": self.notation, "faces": faces, "kept": kept, "total": dice.total}

    def joined(self, rolled: Iterator[Dice]) -> Dice:
        """Its dice, from those of its `groups`."""
        return next(rolled) if self.count else Dice((), (), 0)

    def throws(self) -> Iterator[tuple[int, ...]]:
        """Every way a simple pool can fall, all equally likely. The last die varies fastest."""
        return product(range(1, self.sides + 1), repeat=self.count)


@dataclass(frozen=True, slots=True, kw_only=True)
class Mixed(Pool):
    """A sum of pools, each with its sign, and of a number. If `is_best`, the pool of highest total counts alone."""

    terms: tuple[tuple[int, Pool], ...]
    plus: int = 0
    is_best: bool = False

    def __post_init__(self) -> None:
        if max(len(self.terms), len(self.groups)) > MAX_TERMS:
            raise ValueError(msg("a formula has at most {max_terms} pools", max_terms=MAX_TERMS))
        _check_size([self.plus, *(face for group in self.groups for face in group.faces)])

    def __mul__(self, times: int) -> Pool:
        if self.is_best:
            return _sum(*[(1, self)] * min(index(times), MAX_TERMS + 1))
        return _sum(*((sign, each * times) for sign, each in self.terms), (1, self.plus))

    def __bool__(self) -> bool:
        return bool(self.terms or self.plus)

    @property
    def is_simple(self) -> bool:
        return False

    @property
    def groups(self) -> tuple[Pool, ...]:
        return tuple(group for _, each in self.terms for group in each.groups)

    def formula(self, short: bool = False) -> str:
        if self.is_best:
            return f"max({','.join(each.formula(short) or '0' for _, each in self.terms)})"
        dice = "".join(("+" if sign > 0 else "-") + each.formula(short) for sign, each in self.terms)
        return (dice + (f"{self.plus:+}" if self.plus else "")).removeprefix("+")

    def joined(self, rolled: Iterator[Dice]) -> Dice:
        return self.of_terms([each.joined(rolled) for _, each in self.terms])

    def of_terms(self, parts: Sequence[Dice]) -> Dice:
        """Its dice, from those of its first terms."""
        faces = tuple(face for dice in parts for face in dice.faces)
        if self.is_best:
            return replace(max(parts, key=lambda dice: dice.total), faces=faces)
        total = sum(sign * dice.total for (sign, _), dice in zip(self.terms, parts, strict=False))
        return Dice(faces, tuple(face for dice in parts for face in dice.kept), total + self.plus)


def _check_size(numbers: Sequence[int]) -> None:
    if max(map(abs, numbers), default=0) > LARGEST_NUMBER:
        raise ValueError(msg("the numbers of a formula are at most {largest}", largest=LARGEST_NUMBER))


def _sum(*signed: tuple[int, Pool | int]) -> Pool:
    terms: list[tuple[int, Pool]] = []
    plus = 0
    for sign, each in signed:
        if not isinstance(each, Pool):
            plus += sign * index(each)
        elif isinstance(each, Mixed) and not each.is_best:
            terms += [(sign * inner, pool) for inner, pool in each.terms]
            plus += sign * each.plus
        elif each:
            terms.append((sign, each))
    is_alone = len(terms) == 1 and terms[0][0] > 0 and not plus
    return terms[0][1] if is_alone else Mixed(0, 1, terms=tuple(terms), plus=plus)


NOTHING = _sum()


def best_of(first: Pool, second: Pool) -> Pool:
    """Both pools are thrown, and the higher total counts. On a tie, the first does."""
    return Mixed(0, 1, terms=((1, _sum((1, first))), (1, _sum((1, second)))), is_best=True)
