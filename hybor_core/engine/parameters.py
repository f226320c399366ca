"""The typed parameters of a rule function."""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any, get_type_hints

from hybor_core.engine.exactness import is_exact, too_large
from hybor_core.engine.kinds import Kind, kind_of, why_no_kind
from hybor_core.errors import GameError, hinted, place_of
from hybor_core.language import tr

Rule = Callable[..., Any]


@dataclass(frozen=True)
class Input:
    """Bounds for a number that a player gives, as in `Annotated[int, Input(-20, 20)]`.

    A VTT fills in a `measured` one with the distance between the two tokens.
    """

    least: int = -20
    most: int = 20
    measured: bool = False


@dataclass(frozen=True)
class Parameter:
    name: str
    kind: Kind
    required: bool
    default: Any
    bounds: Input


def _kind(function: Rule, name: str) -> tuple[Kind, Any]:
    what = tr("the result", "le résultat") if name == "return" else f"`{name}`"
    try:
        hint = get_type_hints(function, include_extras=True)[name]
        return kind_of(hint), hint
    except KeyError:
        cause = tr(f"{what} has no type", f"{what} n’a pas de type")
        hint = tr("annotate it, as in `int`", "indiquez-en un, comme `int`")
        raise GameError(hinted(place_of(function), cause, hint)) from None
    except (TypeError, NameError) as error:
        hint = tr(
            "use int, bool, str, an IntEnum, a fighter, a record, or a list of these",
            "utilisez int, bool, str, un IntEnum, un combattant, un Record, ou une liste de l’un d’eux",
        )
        raise GameError(hinted(place_of(function), why_no_kind(what, error), hint)) from None


@cache
def parameters_of(function: Rule) -> tuple[Parameter, ...]:
    found = []
    for name, parameter in inspect.signature(function).parameters.items():
        if parameter.kind in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD):
            cause = tr(f"`*{name}` is not allowed", f"`*{name}` est interdit")
            raise GameError(hinted(place_of(function), cause, tr("name each parameter", "nommez chaque paramètre")))
        kind, hint = _kind(function, name)
        bounds = next((entry for entry in getattr(hint, "__metadata__", ()) if isinstance(entry, Input)), Input())
        if not is_exact((parameter.default, bounds.least, bounds.most, kind.cls)):
            raise GameError(too_large(place_of(function), name))
        required = parameter.default is parameter.empty
        found.append(Parameter(name, kind, required, None if required else parameter.default, bounds))
    return tuple(found)


@cache
def result_of(function: Rule) -> Kind:
    return _kind(function, "return")[0]


def call_by_name(function: Rule, values: Mapping[str, Any]) -> Any:
    """Call a function with those of the values that its parameters name."""
    return function(**{each.name: values[each.name] for each in parameters_of(function) if each.name in values})
