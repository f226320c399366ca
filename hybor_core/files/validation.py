"""From canonical values to a game's pydantic model, which adds the defaults and the game's own checks."""

from collections.abc import Mapping
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from hybor_core.engine.in_force import GAME_IN_FORCE
from hybor_core.engine.kinds import Kind, fields_of
from hybor_core.engine.records import Record
from hybor_core.engine.world import decode
from hybor_core.files.problems import Problems, join
from hybor_core.files.vocabulary import shape_of
from hybor_core.language import tr
from hybor_core.model import RecordKind

ModelT = TypeVar("ModelT", bound=BaseModel)

# Shapes settle types and bounds. These are left for a game that adds pydantic's own constraints.
_FRENCH = {
    "missing": "cette clé est obligatoire",
    "extra_forbidden": "cette clé est inconnue",
    "greater_than": "il faut plus de {gt}",
    "greater_than_equal": "il faut au moins {ge}",
    "less_than": "il faut moins de {lt}",
    "less_than_equal": "il faut au plus {le}",
    "multiple_of": "il faut un multiple de {multiple_of}",
    "too_short": "il faut au moins {min_length} éléments",
    "too_long": "il faut au plus {max_length} éléments",
    "string_too_short": "il faut au moins {min_length} caractères",
    "string_too_long": "il faut au plus {max_length} caractères",
    "string_pattern_mismatch": "le texte doit suivre le motif {pattern}",
}


def validate(model: type[ModelT], written: Any, key: str, problems: Problems) -> ModelT | None:
    """Like `build`, from values as a user wrote them."""
    before = len(problems.found)
    if issubclass(model, Record):
        written = shape_of(GAME_IN_FORCE.get(), model).read(written, key, problems)
    return build(model, written, key, problems) if len(problems.found) == before else None


def build(model: type[ModelT], values: Mapping[str, Any], key: str, problems: Problems) -> ModelT | None:
    """The model, or None with its problems noted. Its game must be in force."""
    try:
        return model.model_validate(_with_members(RecordKind(model), values) if issubclass(model, Record) else values)
    except ValidationError as error:
        for each in error.errors():
            place = key
            for part in each["loc"]:
                place = join(place, part)
            problems.add(place, _cause(each))
        return None


def _cause(error: ErrorDetails) -> str:
    if error["type"] in ("value_error", "assertion_error"):
        return str(error["ctx"]["error"])
    french = _FRENCH.get(error["type"], "cette valeur ne convient pas").format_map(error.get("ctx", {}))
    return tr("this key is needed" if error["type"] == "missing" else error["msg"], french)


def _with_members(kind: Kind, value: Any) -> Any:
    """Files name an enum's members, which pydantic knows by number."""
    if kind.tag == "record":
        specs = fields_of(kind.cls)
        return {name: _with_members(specs[name].kind, each) for name, each in value.items()}
    if kind.tag == "list":
        return [_with_members(kind.element, each) for each in value]
    return decode(kind, value) if kind.tag == "enum" else value
