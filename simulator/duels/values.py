"""Values as a scenario writes them, where a fighter goes by its name."""

from collections.abc import Sequence
from typing import Any

from hybor_core.engine.kinds import Kind


def as_written(kind: Kind, plain: Any, names: Sequence[str]) -> Any:
    if kind.tag == "fighter" and plain is not None:
        return names[plain]
    if kind.tag in ("list", "set"):
        return [as_written(kind.element, item, names) for item in plain]
    return plain


def as_plain(kind: Kind, written: Any, names: Sequence[str]) -> Any:
    if kind.tag in ("list", "set"):
        return [as_plain(kind.element, item, names) for item in written]
    return names.index(written) if kind.tag == "fighter" else written
