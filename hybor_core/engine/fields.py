"""Moved to `hybor_core.model`."""

from hybor_core.model import (
    CHANGED_IN_PLAY,
    LARGEST_NUMBER,
    NO_BOUNDS,
    WRITTEN_BY_USERS,
    Bound,
    Bounds,
    Declared,
    FromRules,
    Link,
    Role,
    resolve,
)

__all__ = [
    "CHANGED_IN_PLAY",
    "LARGEST_NUMBER",
    "NO_BOUNDS",
    "WRITTEN_BY_USERS",
    "Bound",
    "Bounds",
    "Declared",
    "FromRules",
    "Link",
    "Role",
    "resolve",
]
