"""The typed parameters of a rule function."""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import replace
from enum import StrEnum
from functools import cache
from typing import Annotated, Any, TypeAlias, TypeVar, get_args, get_type_hints

from hybor_core.engine.exactness import is_exact, too_large
from hybor_core.errors import GameError, hinted, place_of
from hybor_core.frozen import frozen
from hybor_core.locale import msg
from hybor_core.model import FIGHTER, Bounds, Kind, kind_of, link_of, why_no_kind

Rule = Callable[..., Any]
T = TypeVar("T")


class Party(StrEnum):
    """A fighter's role in an action or a roll. The value is its key among the inputs, and its usual name."""

    ACTOR = "me"
    TARGET = "foe"


Actor: TypeAlias = Annotated[T, Party.ACTOR]
"""Marks the fighter who acts, as in `attacker: Actor[Fighter]`. A parameter named `me` needs no mark."""
Target: TypeAlias = Annotated[T, Party.TARGET]
"""Marks the fighter aimed at, as in `defender: Target[Fighter]`. A parameter named `foe` needs no mark.

A dialog offers the one who acts as a marked target, and not as a `foe`.
"""
Targets: TypeAlias = list[T]
"""The fighters that an action is aimed at, as in `targets: Targets[Fighter]`: any number of them, each once."""


@frozen
class Input:
    """Bounds for a number that a player gives, as in `Annotated[int, Input(-20, 20)]`.

    Args:
        measured: A VTT fills it in with the distance between the two tokens.
        dragged: A VTT starts the action when a token is dragged in a fight, and fills this in with the metres.
        turns_off: The bool input that a VTT turns off when one of the linked map's keys is chosen for this one.
    """

    least: int = -20
    most: int = 20
    measured: bool = False
    dragged: bool = False
    turns_off: str = ""


@frozen
class Parameter:
    """One parameter of a rule.

    Args:
        party: The role that its annotation declares.
        link: The name of the fighter's map that it is tied to, if the fighter has one. See `Link`.
    """

    name: str
    kind: Kind
    required: bool
    default: Any
    bounds: Input
    party: Party | None = None
    link: str = ""

    @property
    def key(self) -> str:
        """Its name among an action's or a roll's inputs, where the actor is always `me` and the target `foe`."""
        return self.party.value if self.party else self.name

    @property
    def is_targets(self) -> bool:
        return self.kind.is_sequence and self.kind.element == FIGHTER

    @property
    def limits(self) -> Bounds:
        return Bounds(self.bounds.least, self.bounds.most)

    def blank(self) -> Any:
        """Its plain value when it is left out."""
        if self.required:
            return None if self.kind.optional else self.kind.blank(self.limits)
        return self.kind.encode(self.default)


@cache
def hints_of(function: Rule) -> dict[str, Any]:
    return get_type_hints(function, include_extras=True)


def _kind(function: Rule, name: str) -> tuple[Kind, Any]:
    what = msg("the result") if name == "return" else f"`{name}`"
    try:
        hint = hints_of(function)[name]
        return kind_of(hint), hint
    except KeyError:
        if function.__name__ == "<lambda>":
            cause = msg("this is not a plain function")
            raise GameError(hinted(place_of(function), cause, msg("write it with `def`"))) from None
        cause = msg("{what} has no type", what=what)
        hint = msg("annotate it, as in `int`")
        raise GameError(hinted(place_of(function), cause, hint)) from None
    except (TypeError, NameError) as error:
        hint = msg("use int, bool, str, an IntEnum, a fighter, a record, or a list of these")
        raise GameError(hinted(place_of(function), why_no_kind(what, error), hint)) from None


@cache
def parameters_of(function: Rule) -> tuple[Parameter, ...]:
    found = []
    for name, parameter in inspect.signature(function).parameters.items():
        if parameter.kind in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD):
            cause = msg("`*{name}` is not allowed", name=name)
            raise GameError(hinted(place_of(function), cause, msg("name each parameter")))
        kind, hint = _kind(function, name)
        # `Target[Fighter] | None` has its mark one level down.
        marks = [mark for each in (hint, *get_args(hint)) for mark in getattr(each, "__metadata__", ())]
        bounds = next((mark for mark in getattr(hint, "__metadata__", ()) if isinstance(mark, Input)), Input())
        if not is_exact((parameter.default, bounds.least, bounds.most, kind.cls)):
            raise GameError(too_large(place_of(function), name))
        required = parameter.default is parameter.empty
        party = next((mark for mark in marks if isinstance(mark, Party)), None)
        default = None if required else parameter.default
        found.append(Parameter(name, kind, required, default, bounds, party, link_of(name, marks)))
    return tuple(found)


@cache
def inputs_of(function: Rule) -> tuple[Parameter, ...]:
    """The parameters of an action, a refusal or a part of a roll, each named by its `key`."""
    return tuple(replace(each, name=each.key) for each in parameters_of(function))


@cache
def result_of(function: Rule) -> Kind:
    return _kind(function, "return")[0]


def call_by_name(function: Rule, values: Mapping[str, Any]) -> Any:
    """Call a function with those of the values that its parameters name."""
    return function(**{each.name: values[each.key] for each in parameters_of(function) if each.key in values})
