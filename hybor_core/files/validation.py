"""From what a user wrote to a validated model."""

from collections.abc import Iterable, Mapping
from difflib import get_close_matches
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from hybor_core.engine.fields import WRITTEN_BY_USERS
from hybor_core.engine.kinds import FieldSpec, Kind, fields_of
from hybor_core.engine.records import Record
from hybor_core.engine.world import decode
from hybor_core.files.documents import Problems
from hybor_core.language import tr

ModelT = TypeVar("ModelT", bound=BaseModel)


def join(key: str, part: str | int) -> str:
    """A key's path, counting from 1 as people do."""
    return f"{key}[{part + 1}]" if isinstance(part, int) else f"{key}.{part}" if key else part


def not_among(word: str, known: Iterable[str]) -> str:
    """Says that a word is unknown, and what may have been meant."""
    known = list(known)
    if nearest := get_close_matches(word, known, n=1):
        return tr(
            f"“{word}” is unknown; did you mean “{nearest[0]}”?", f"« {word} » est inconnu ; est-ce « {nearest[0]} » ?"
        )
    listed = ", ".join(known)
    return tr(f"“{word}” is unknown; use one of: {listed}", f"« {word} » est inconnu ; au choix : {listed}")


def user_fields(model: type[Record]) -> dict[str, FieldSpec]:
    return {name: spec for name, spec in fields_of(model).items() if spec.role in WRITTEN_BY_USERS}


def validate(model: type[ModelT], written: Any, key: str, problems: Problems) -> ModelT | None:
    """The model, or None with its problems noted. A game's model needs that game in force."""
    before = len(problems.found)
    if isinstance(written, Mapping):
        known = user_fields(model) if issubclass(model, Record) else model.model_fields
        written = _known_keys(written, known, key, problems)
    try:
        validated = model.model_validate(written)
    except ValidationError as error:
        for each in error.errors():
            place = key
            for part in each["loc"]:
                place = join(place, part)
            missing = each["type"] == "missing"
            cause = tr("this key is needed", "cette clé est obligatoire") if missing else each["msg"]
            problems.add(place, cause.removeprefix("Value error, "))
        return None
    return validated if len(problems.found) == before else None


def _known_keys(written: Mapping[str, Any], known: Mapping[str, Any], key: str, problems: Problems) -> dict[str, Any]:
    kept = {}
    for name, value in written.items():
        if name not in known:
            problems.add(join(key, name), not_among(name, known))
        elif isinstance(spec := known[name], FieldSpec) and not spec.declared.tally:
            kept[name] = _prepared(spec.kind, value, join(key, name), problems)
        else:
            kept[name] = value
    return kept


def _prepared(kind: Kind, value: Any, key: str, problems: Problems) -> Any:
    """Settle what pydantic would not: enums are written by name, and `true` is no number."""
    if kind.tag == "record" and isinstance(value, Mapping):
        return _known_keys(value, user_fields(kind.cls), key, problems)
    if kind.tag == "list" and isinstance(value, list):
        return [_prepared(kind.element, item, join(key, at), problems) for at, item in enumerate(value)]
    if kind.tag == "int" and isinstance(value, bool):
        problems.add(key, tr("a whole number is needed", "il faut un nombre entier"))
    if kind.tag == "enum":
        names = [member.name.lower() for member in kind.cls]
        if value not in names:
            problems.add(key, not_among(str(value), names))
        return decode(kind, value if value in names else names[0])
    return value
