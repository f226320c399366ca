"""The typed parameters of a rule function."""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any, get_type_hints

from hybor_core.engine.kinds import Kind, kind_of
from hybor_core.errors import GameError, place_of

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
    what = "the result" if name == "return" else f"`{name}`"
    try:
        hint = get_type_hints(function, include_extras=True)[name]
        return kind_of(hint), hint
    except KeyError:
        raise GameError(f"{place_of(function)}: {what} has no type. Hint: annotate it, as in `int`.") from None
    except (TypeError, NameError) as error:
        hint = "use int, bool, str, an IntEnum, a fighter, a record, or a list of these"
        raise GameError(f"{place_of(function)}: {what}: {error}. Hint: {hint}.") from None


@cache
def parameters_of(function: Rule) -> tuple[Parameter, ...]:
    found = []
    for name, parameter in inspect.signature(function).parameters.items():
        if parameter.kind in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD):
            raise GameError(f"{place_of(function)}: `*{name}` is not allowed. Hint: name each parameter.")
        kind, hint = _kind(function, name)
        bounds = next((entry for entry in getattr(hint, "__metadata__", ()) if isinstance(entry, Input)), Input())
        required = parameter.default is parameter.empty
        found.append(Parameter(name, kind, required, None if required else parameter.default, bounds))
    return tuple(found)


@cache
def result_of(function: Rule) -> Kind:
    return _kind(function, "return")[0]


def call_by_name(function: Rule, values: Mapping[str, Any]) -> Any:
    """Call a function with those of the values that its parameters name."""
    return function(**{each.name: values[each.name] for each in parameters_of(function) if each.name in values})
