"""The pydantic bases of a game's models. They validate files; fights run on plain copies (see `RecordKind`)."""

from collections.abc import Iterator
from functools import cache
from itertools import pairwise
from typing import Any, Self, cast

from pydantic import BaseModel, ConfigDict, ValidationInfo, field_validator
from pydantic.fields import FieldInfo

from hybor_core.locale import msg
from hybor_core.model.fields import Declared, memory, resolve, seat, track, trait
from hybor_core.model.in_force import InForce


def declaration_of(info: FieldInfo) -> Declared:
    return next((entry for entry in info.metadata if isinstance(entry, Declared)), Declared())


@cache
def _declarations(model: type[BaseModel]) -> dict[str, Declared]:
    return {name: declaration_of(info) for name, info in model.model_fields.items()}


def numbers_in(value: Any) -> Iterator[int]:
    if type(value) is int:
        yield value
    elif isinstance(value, dict | list | tuple):
        for entry in value.values() if isinstance(value, dict) else value:
            yield from numbers_in(entry)


class Record(BaseModel):
    """A group of fields: a weapon, a talent, the flags of a scene."""

    model_config = ConfigDict(extra="forbid", defer_build=True)

    @field_validator("*")
    @classmethod
    def _within_bounds(cls, value: Any, info: ValidationInfo) -> Any:
        for number in numbers_in(value):
            declared = _declarations(cls)[str(info.field_name)]
            least, most = resolve(declared.least), resolve(declared.most)
            if not least <= number <= most:
                raise ValueError(
                    msg("{number} is not between {least} and {most}", number=number, least=least, most=most)
                )
        return value


class Combatant(Record):
    """What every game's fighter has."""

    name: str = trait()
    player: bool = trait(False)

    index: int = seat(0)
    side: int = seat(0)
    agent: int = seat(0)
    arrives: int = seat(0)
    leader: bool = seat(False)
    quarry: set[Self] = seat(set())

    present: bool = track(False)
    yielded: bool = track(False)
    turn_ended_by_hand: bool = track(False)
    lot: int = track(0)
    target: Self | None = memory(None)


class Side(Record):
    """Fighters who win together. With `yields_after` at 0, losses alone never make it yield."""

    name: str = trait("")
    yields_after: int = trait(0, least=0)
    yields_with_leader: bool = trait(False)
    focus_fire: bool = trait(False)


class HouseRules(Record):
    """Every number and switch of a game, each declared with `setting`."""

    model_config = ConfigDict(frozen=True)

    @classmethod
    def in_force(cls) -> Self:
        """What rules read: the values of whichever house rules are being played."""
        return cast(Self, InForce("rules"))

    def require_order(self, *settings: str) -> None:
        """For a model validator: none of these settings may be above the next."""
        for lower, upper in pairwise(settings):
            if getattr(self, lower) > getattr(self, upper):
                low, high = f"{lower} ({getattr(self, lower)})", f"{upper} ({getattr(self, upper)})"
                raise ValueError(msg("{low} is above {high}", low=low, high=high))

    def warnings(self) -> list[str]:
        """What is allowed but probably not meant, in the current language."""
        return []
