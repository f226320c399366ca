"""Values as a scenario writes them, where a fighter goes by its name."""

from collections.abc import Sequence
from typing import Any

from hybor_core.model import Kind


def as_written(kind: Kind, plain: Any, names: Sequence[str]) -> Any:
    return kind.map_fighters(plain, names.__getitem__)


def as_plain(kind: Kind, written: Any, names: Sequence[str]) -> Any:
    return kind.map_fighters(written, names.index)
