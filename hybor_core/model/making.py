"""The records that rules make."""

from collections.abc import Mapping
from typing import Any, TypeVar, cast

from hybor_core.locale import msg
from hybor_core.model.annotations import fields_of, live_class
from hybor_core.model.collections import LiveMap
from hybor_core.model.records import Combatant, Record

RecordT = TypeVar("RecordT", bound=Record)


def new_record(model: type[Record], values: Mapping[str, Any]) -> Any:
    """A live record that holds these very values, and the defaults of its other fields."""
    specs, live = fields_of(model), live_class(model)()
    for name in values.keys() - specs.keys():
        raise TypeError(msg("{kind} has no field `{attr}`", kind=model.__name__, attr=name))
    for name, spec in specs.items():
        if spec.required and name not in values:
            raise TypeError(msg("`{name}` has no default, so it must be given", name=name))
        setattr(live, name, values[name] if name in values else spec.kind.decode(spec.blank()))
    return live


def copy_of(original: RecordT) -> RecordT:
    """A new record with the same values, which shares no list, map or record with the original."""
    return cast(RecordT, _copied(original))


def _model_of(value: Any) -> type[Record] | None:
    return type(value) if issubclass(type(value), Record) else getattr(value, "__model__", None)


def _copied(value: Any) -> Any:
    if isinstance(value, list | tuple | set):
        return type(value)(map(_copied, value))
    if isinstance(value, dict):
        return LiveMap(value)
    model = _model_of(value)
    if model is None or issubclass(model, Combatant):
        return value
    return new_record(model, {name: _copied(getattr(value, name)) for name in fields_of(model)})
