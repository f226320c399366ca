"""Numbers that JavaScript would round, where Python keeps them whole."""

from dataclasses import astuple, is_dataclass
from enum import EnumType
from typing import Any

from hybor_core.errors import hinted
from hybor_core.locale import msg
from hybor_core.model.fields import LARGEST_EXACT as LARGEST_EXACT


def is_exact(value: Any) -> bool:
    """Whether JavaScript can hold each number in a value, an enum or a pool."""
    if isinstance(value, int):
        return abs(value) <= LARGEST_EXACT
    if is_dataclass(value) and not isinstance(value, type):
        return is_exact(astuple(value))
    if isinstance(value, dict):
        return is_exact(list(value.values()))
    return all(map(is_exact, list(value))) if isinstance(value, list | tuple | EnumType) else True


def too_large(place: str, name: str) -> str:
    cause = msg("`{name}` has a number too large for JavaScript, which would round it", name=name)
    return hinted(place, cause, msg("stay between -2**53 and 2**53"))
