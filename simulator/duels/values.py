"""Values as a scenario writes them, where a fighter goes by its name."""

from collections.abc import Sequence
from typing import Any

from hybor_core.files.toml_writing import NO_VALUE
from hybor_core.model import Kind


def as_written(kind: Kind, plain: Any, names: Sequence[str]) -> Any:
    return kind.map_fighters(plain, names.__getitem__)


def as_plain(kind: Kind, written: Any, names: Sequence[str]) -> Any:
    known = kind.convert(written, lambda node: None if node.kind.optional and node.value == NO_VALUE else node.value)
    return kind.map_fighters(known, names.index)


def as_expected(kind: Kind, plain: Any, names: Sequence[str]) -> Any:
    """The same as `as_written`, with None as `[expect]` holds it."""
    return kind.convert(as_written(kind, plain, names), lambda node: NO_VALUE if node.value is None else node.value)
