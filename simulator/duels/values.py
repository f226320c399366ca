"""Values as a scenario writes them, where a fighter goes by its name."""

from collections.abc import Sequence
from typing import Any

from hybor_core.engine.kinds import Kind
from hybor_core.files.problems import Problems
from hybor_core.files.spelling import not_among
from hybor_core.language import tr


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


def check_written(kind: Kind, written: Any, names: Sequence[str], key: str, problems: Problems) -> None:
    if kind.tag in ("fighter", "enum"):
        known = names if kind.tag == "fighter" else [member.name.lower() for member in kind.cls]
        if written not in known:
            problems.add(key, not_among(str(written), known))
    elif kind.tag == "bool" and not isinstance(written, bool):
        problems.add(key, tr("true or false is needed", "il faut true ou false"))
    elif kind.tag == "int" and type(written) is not int:
        problems.add(key, tr("a whole number is needed", "il faut un nombre entier"))
