"""Moved to `hybor_core.model`."""

from hybor_core.model import (
    BOOL,
    DICE,
    FIGHTER,
    INT,
    NONE,
    POOL,
    TABLE,
    TEXT,
    FieldSpec,
    Kind,
    fields_of,
    kind_of,
    place_of_field,
    why_no_kind,
)

__all__ = [
    "BOOL",
    "DICE",
    "FIGHTER",
    "INT",
    "NONE",
    "POOL",
    "TABLE",
    "TEXT",
    "FieldSpec",
    "Kind",
    "fields_of",
    "kind_of",
    "place_of_field",
    "why_no_kind",
]
