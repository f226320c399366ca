"""The kinds that have no parts."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import field
from functools import cache
from typing import Any

from hybor_core.frozen import frozen
from hybor_core.locale import msg
from hybor_core.model.base import Definitions, Kind, Labels, Plain, Sampler, Slot
from hybor_core.model.collections import ListKind
from hybor_core.model.fields import NO_BOUNDS, Bounds


@cache
def id_of(cls: type[Any]) -> str:
    """A class's name in snake case."""
    return re.sub(r"(?<=[a-z0-9])(?=[A-Z])", "_", cls.__name__).lower()


class NumberKind(Kind):
    tag, python_type = "int", int
    is_plain = is_scalar = is_numeric = has_bounds = True

    def accepts(self, plain: Any, bounds: Bounds | None = None) -> bool:
        return super().accepts(plain) and (bounds is None or plain == bounds.clamp(plain))

    def encode(self, live: Any) -> Any:
        return None if live is None else int(live)

    def blank(self, bounds: Bounds = NO_BOUNDS) -> Any:
        return bounds.clamp(0)

    def options(self, bounds: Bounds, fighters: Sequence[Any]) -> list[Any]:
        return list(range(bounds.least, bounds.most + 1))

    def examples(self, bounds: Bounds = NO_BOUNDS) -> list[Any]:
        return list(dict.fromkeys(map(bounds.clamp, (0, 1, -1, *bounds))))

    def other(self, plain: Any, bounds: Bounds = NO_BOUNDS) -> Any:
        return bounds.least if plain is None or plain >= bounds.most else plain + 1

    def sample(self, sampler: Sampler, slot: Slot) -> Any:
        return sampler.number(slot)

    def describe(self, definitions: Definitions, bounds: Bounds | None = None) -> Plain:
        return super().describe(definitions) | (bounds._asdict() if bounds else {})


class BoolKind(Kind):
    tag, python_type = "bool", bool
    is_plain = is_scalar = is_numeric = is_switch = True

    @property
    def members(self) -> list[Any]:
        return [False, True]

    def blank(self, bounds: Bounds = NO_BOUNDS) -> Any:
        return False

    def word(self, plain: Any, labels: Labels, names: Sequence[str] = ()) -> str:
        return labels["word.yes" if plain else "word.no"]


class TextKind(Kind):
    tag, python_type = "text", str
    is_plain = is_scalar = is_free_text = True

    def noun(self) -> str:
        return msg("text")

    def blank(self, bounds: Bounds = NO_BOUNDS) -> Any:
        return ""

    def examples(self, bounds: Bounds = NO_BOUNDS) -> list[Any]:
        return [' <b>"{who}" ', ""]

    def sample(self, sampler: Sampler, slot: Slot) -> Any:
        return sampler.text(slot)


@cache
def _members_by_id(cls: type[Any]) -> Plain:
    return {member.name.lower(): member for member in cls}


@cache
def _id_of_member(cls: type[Any], number: int) -> str:
    return str(cls(number).name.lower())


class EnumKind(Kind):
    tag = "enum"
    is_scalar = is_numeric = is_choice = may_be_optional = True

    @property
    def id(self) -> str:
        return id_of(self.cls)

    @property
    def members(self) -> list[Any]:
        return list(self.cls)

    def encode(self, live: Any) -> Any:
        return None if live is None else _id_of_member(self.cls, live)

    def decode(self, plain: Any, fighters: Sequence[Any] = ()) -> Any:
        return None if plain is None else _members_by_id(self.cls)[plain]

    def blank(self, bounds: Bounds = NO_BOUNDS) -> Any:
        return self.choices[0]

    def word(self, plain: Any, labels: Labels, names: Sequence[str] = ()) -> str:
        return "" if plain is None else labels[f"enum.{self.id}.{plain}"]

    def label_keys(self) -> Iterator[str]:
        return (f"enum.{self.id}.{self.encode(member)}" for member in self.cls)

    def describe(self, definitions: Definitions, bounds: Bounds | None = None) -> Plain:
        """The enum as JavaScript reads it.

        Enums of two modules may have one name. They share their texts, and the second carries its own numbers.
        """
        numbers = {self.encode(member): member.value for member in self.cls}
        is_first = list(definitions.enums.setdefault(self.id, numbers).items()) == list(numbers.items())
        return super().describe(definitions) | {"id": self.id} | ({} if is_first else {"numbers": numbers})


@frozen
class FighterKind(Kind):
    """A fighter of the table. In a game with several kinds of actor, `classes` say which it may be.

    With none, it is of any kind that fights. Unless they are `exact`, their subclasses count.
    """

    classes: tuple[type[Any], ...] = field(default=(), compare=False)
    exact: bool = field(default=False, compare=False)

    tag = "fighter"
    is_reference = may_be_optional = True

    @property
    def names_actors(self) -> bool:
        return bool(self.classes)

    def covers(self, model: type[Any]) -> bool:
        return not self.classes or (model in self.classes if self.exact else issubclass(model, self.classes))

    def admits(self, live: Any) -> bool:
        return live.__class__ is type(live) or self.covers(live.__class__)

    def describe(self, definitions: Definitions, bounds: Bounds | None = None) -> Plain:
        actors = getattr(definitions.models.get("fighter"), "ACTORS", {})
        kinds = [id for id, model in actors.items() if self.covers(model)]
        return super().describe(definitions) | ({"kinds": kinds} if len(kinds) < len(actors) else {})

    def noun(self) -> str:
        return msg("fighter")

    def encode(self, live: Any) -> Any:
        return None if live is None else live.index

    def decode(self, plain: Any, fighters: Sequence[Any] = ()) -> Any:
        return None if plain is None else fighters[plain]

    def options(self, bounds: Bounds, fighters: Sequence[Any]) -> list[Any]:
        return list(filter(self.admits, fighters))

    def sample(self, sampler: Sampler, slot: Slot) -> Any:
        return sampler.random.choice([*range(sampler.fighters), *[None] * self.optional] or [None])

    def word(self, plain: Any, labels: Labels, names: Sequence[str] = ()) -> str:
        return names[plain] if names and plain is not None else super().word(plain, labels)


# Only rules hold values of the next three kinds: nothing stores or shows them.


class DiceKind(Kind):
    tag = "dice"

    @property
    def attributes(self) -> Mapping[str, Kind]:
        faces = ListKind(item=INT, fixed=True)
        return {"total": INT, "faces": faces, "kept": faces}


class TableKind(Kind):
    tag = "table"


class NoneKind(Kind):
    tag = "none"


INT, BOOL, TEXT, FIGHTER = NumberKind(), BoolKind(), TextKind(), FighterKind()
DICE, TABLE, NONE = DiceKind(), TableKind(), NoneKind()
