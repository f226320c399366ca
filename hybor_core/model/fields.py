"""How a game declares a field: who may change it, and between which bounds."""

from dataclasses import replace
from enum import StrEnum
from typing import Any, NamedTuple

from pydantic import Field
from pydantic_core import PydanticUndefined

from hybor_core.frozen import frozen
from hybor_core.model.in_force import InForce

# Far inside the range where JavaScript's numbers are exact.
LARGEST_NUMBER = 1_000_000
LARGEST_EXACT = 2**53 - 1
_rules = InForce("rules")


class Role(StrEnum):
    TRAIT = "trait"
    STATE = "state"
    RECORD = "record"
    TRACK = "track"
    MEMORY = "memory"
    SEAT = "seat"
    SETTING = "setting"


WRITTEN_BY_USERS = frozenset({Role.TRAIT, Role.STATE, Role.RECORD, Role.SETTING})
CHANGED_IN_PLAY = frozenset({Role.STATE, Role.RECORD, Role.TRACK, Role.MEMORY})


@frozen
class FromRules:
    """A default or a bound that the named house rule gives."""

    name: str


Bound = int | FromRules


def resolve(value: Any) -> Any:
    return getattr(_rules, value.name) if isinstance(value, FromRules) else value


class Bounds(NamedTuple):
    """The range of a number, with both ends in it."""

    least: int = -LARGEST_NUMBER
    most: int = LARGEST_NUMBER

    def clamp(self, number: int) -> int:
        return min(max(number, self.least), self.most)


NO_BOUNDS = Bounds()


@frozen
class Link:
    """Ties a value to one of the fighter's maps, as in `talent: Annotated[str, Link("abilities")]`.

    A text holds one of that map's keys, and a number input can be filled in with one of its values. With no `Link`,
    a value is tied to the map that has its name and an "s", as `skill` is to `skills`.
    """

    map: str


@frozen
class Declared:
    """What a field's declaration says, kept in its pydantic metadata."""

    role: Role = Role.TRAIT
    least: Bound = -LARGEST_NUMBER
    most: Bound = LARGEST_NUMBER
    item: bool = False
    tally: bool = False
    rule: str = ""
    in_a_vtt: Any = None
    default_from: FromRules | None = None
    blank_is_no: bool = False
    of_item: str = ""
    ends_with_fight: bool = False
    of_abilities: bool = False
    long: bool = False


def declared_field(default: Any, declared: Declared) -> Any:
    info: Any = Field(default_factory=lambda: resolve(default)) if isinstance(default, FromRules) else Field(default)
    info.metadata.append(replace(declared, default_from=default) if isinstance(default, FromRules) else declared)
    return info


def trait(
    default: Any = PydanticUndefined,
    *,
    least: Bound = -LARGEST_NUMBER,
    most: Bound = LARGEST_NUMBER,
    item: bool = False,
    blank_is_no: bool = False,
    long: bool = False,
) -> Any:
    """What users write and rules only read.

    Args:
        item: It is a record that can be carried, such as a weapon.
        blank_is_no: In a roster that has this switch's column, an empty cell is a no, and any other word a yes.
        long: A text that sheets give several lines.
    """
    return declared_field(default, Declared(Role.TRAIT, least, most, item=item, blank_is_no=blank_is_no, long=long))


def state(
    default: Any,
    *,
    least: Bound = -LARGEST_NUMBER,
    most: Bound = LARGEST_NUMBER,
    item: bool = False,
    tally: bool = False,
    of_item: str = "",
    ends_with_fight: bool = False,
    long: bool = False,
) -> Any:
    """What rules change, sheets show and a scenario may set.

    Args:
        item: It is a record that can be carried, or a list of them.
        tally: It counts uses, and takes `true` for 1.
        of_item: It describes the item in this field, so a sheet keeps one value for each item that is carried.
        ends_with_fight: A VTT puts it back to its default when the fighter's fight ends.
        long: A text that sheets give several lines.
    """
    declared = Declared(
        Role.STATE, least, most, item, tally, of_item=of_item, ends_with_fight=ends_with_fight, long=long
    )
    return declared_field(default, declared)


def switch(default: bool, *, in_a_vtt: bool) -> Any:
    """A `state` that starts one way in a scenario and the other way in a VTT."""
    return declared_field(default, Declared(Role.STATE, in_a_vtt=in_a_vtt))


def record(default: Any) -> Any:
    """What rules write down and never read, so that exact odds can leave it out."""
    return declared_field(default, Declared(Role.RECORD))


def track(default: Any) -> Any:
    """The rules' own bookkeeping during a fight. It is in no file and on no sheet."""
    return declared_field(default, Declared(Role.TRACK))


def memory(default: Any) -> Any:
    """What an agent remembers between two questions."""
    return declared_field(default, Declared(Role.MEMORY))


def seat(default: Any) -> Any:
    """A fighter's place in one fight, which the scenario or the VTT gives."""
    return declared_field(default, Declared(Role.SEAT))


def setting(default: Any, rule: str, *, least: int = 0, most: int = 1000) -> Any:
    """A number, switch or table of the named rule that house rules may replace."""
    return declared_field(default, Declared(Role.SETTING, least, most, rule=rule))
