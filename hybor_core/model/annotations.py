"""Records, and how the kinds of their fields are read from Python's annotations."""

import inspect
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from enum import IntEnum
from functools import cache, partial
from types import NoneType, UnionType
from typing import Annotated, Any, Self, TypeVar, Union, get_args, get_origin

from hybor_core.errors import GameError, hinted, warn_of_code
from hybor_core.locale import msg
from hybor_core.model.base import Definitions, FieldSpec, Kind, Labels, Node, Plain, Sampler, Slot
from hybor_core.model.collections import ListKind, MapKind, SetKind
from hybor_core.model.fields import NO_BOUNDS, WRITTEN_BY_USERS, Bounds, Link
from hybor_core.model.formulas import POOL
from hybor_core.model.pools import Dice, Pool
from hybor_core.model.records import Combatant, Record, declaration_of
from hybor_core.model.scalars import BOOL, DICE, FIGHTER, INT, NONE, TEXT, EnumKind, FighterKind, id_of

_BUILT_IN = {int: INT, bool: BOOL, str: TEXT, None: NONE, NoneType: NONE, Self: FIGHTER, Pool: POOL, Dice: DICE}


class RecordKind(Kind):
    """Named fields. A live record is a plain object with slots, much faster than its pydantic model."""

    tag = "record"
    is_mutable = may_be_optional = True

    @property
    def id(self) -> str:
        return id_of(self.cls)

    @property
    def fields(self) -> Mapping[str, FieldSpec]:
        return fields_of(self.cls)

    def accepts(self, plain: Any, bounds: Bounds | None = None) -> bool:
        if plain is None:
            return self.optional
        has_each = isinstance(plain, dict) and plain.keys() == self.fields.keys()
        return has_each and all(spec.kind.accepts(plain[name], spec.limits) for name, spec in self.fields.items())

    def encode(self, live: Any) -> Any:
        return None if live is None else encode_record(self.cls, live)

    def decode(self, plain: Any, fighters: Sequence[Any] = ()) -> Any:
        return None if plain is None else decode_record(self.cls, plain, fighters)

    def blank(self, bounds: Bounds = NO_BOUNDS) -> Any:
        return blank_record(self.cls)

    def examples(self, bounds: Bounds = NO_BOUNDS) -> list[Any]:
        blank = self.blank()
        other = {name: spec.kind.other(blank[name], spec.limits) for name, spec in self.fields.items()}
        return [blank, other, *[None] * self.optional]

    def sample(self, sampler: Sampler, slot: Slot) -> Any:
        if self.optional and sampler.random.random() < 0.3:
            return None
        return {name: sampler.value(spec) for name, spec in self.fields.items()}

    def word(self, plain: Any, labels: Labels, names: Sequence[str] = ()) -> str:
        """A record in words: its `name`, or else its first text, its `kind` or its values. “…” is no name."""
        if plain is None:
            return ""
        words = {name: spec.kind.word(plain[name], labels, names) for name, spec in self.fields.items()}
        texts = (words[name] for name, spec in self.fields.items() if spec.kind.is_free_text)
        name = words.get("name") or next(texts, "")
        return (name != "…" and name) or words.get("kind") or name or ", ".join(filter(None, words.values()))

    def label_keys(self) -> Iterator[str]:
        yield from (f"record.{self.id}", *field_label_keys(self.id, self.cls))

    def describe(self, definitions: Definitions, bounds: Bounds | None = None) -> Plain:
        define_record(definitions, self.id, self.cls)
        return super().describe(definitions) | {"id": self.id}

    def children(self, node: Node) -> Iterator[Node]:
        """The fields that the value has. A file may leave some out."""
        fields, given = self.fields, node.value if isinstance(node.value, Mapping) else {}
        return (Node((*node.path, name), fields[name], fields[name].kind, each) for name, each in given.items())

    def assemble(self, children: Sequence[Node]) -> Any:
        return {each.path[-1]: each.value for each in children}


@cache
def live_class(model: type[Record]) -> type[Any]:
    members: dict[str, Any] = {"__slots__": tuple(fields_of(model)), "__model__": model}
    if classes := tuple(vars(model).get("ACTORS", {}).values()):
        # `isinstance` falls back on `__class__`. Pydantic 2.11 first looks for the second name.
        members |= {"__class__": property(lambda live: classes[live.kind]), "__pydantic_decorators__": None}
    return type(model.__name__, (), members)


@cache
def _converters(model: type[Record]) -> dict[str, Any]:
    """A record's `encode` and `decode`, written out field by field, since `verify` spends much of its time in them."""
    scope: dict[str, Any] = {"new": live_class(model)}
    encoded, decoded = [], []
    for at, (name, spec) in enumerate(fields_of(model).items()):
        live, plain = f"live.{name}", f"plain[{name!r}]"
        scope |= {f"encode{at}": spec.kind.encode, f"decode{at}": spec.kind.decode}
        decoded.append(f"{live} = {plain if spec.kind.is_plain else f'decode{at}({plain}, fighters)'}")
        if spec.kind.has_bounds and (spec.changes_in_play or not issubclass(model, Combatant)):
            # A rule may have stored a bool, which JavaScript would not take for a number.
            live = f"int({live})"
        encoded.append(f"{name!r}: {live if spec.kind.is_plain else f'encode{at}({live})'}")
    exec(f"def encode(live): return {{{', '.join(encoded)}}}", scope)
    exec(f"def decode(plain, fighters, live): {'; '.join(['live = live or new()', *decoded, 'return live'])}", scope)
    return scope


def encode_record(model: type[Record], live: Any) -> Plain:
    plain: Plain = _converters(model)["encode"](live)
    return plain


def decode_record(model: type[Record], plain: Mapping[str, Any], fighters: Sequence[Any] = (), live: Any = None) -> Any:
    return _converters(model)["decode"](plain, fighters, live)


def blank_record(model: type[Record]) -> Plain:
    """A record as a new sheet has it, under the house rules in force."""
    return {name: spec.blank() for name, spec in fields_of(model).items()}


def define_record(definitions: Definitions, id: str, model: type[Record]) -> None:
    if definitions.models.setdefault(id, model) is not model:
        cause = msg("two records would have the id `{id}`", id=id)
        hint = msg("rename `{model}`", model=model.__name__)
        raise GameError(hinted(f"{inspect.getsourcefile(model)}:{inspect.getsourcelines(model)[1]}", cause, hint))
    definitions.records[id] = {
        name: spec.kind.describe(definitions, spec.limits)
        | {"role": spec.role.value, "default": spec.blank()}
        | ({} if spec.declared.in_a_vtt is None else {"has_two_defaults": True})
        | {key: value for key in ("of_item", "ends_with_fight", "long") if (value := getattr(spec.declared, key))}
        for name, spec in fields_of(model).items()
    }


def field_label_keys(id: str, model: type[Record]) -> Iterator[str]:
    for name, spec in fields_of(model).items():
        if spec.role in WRITTEN_BY_USERS:
            yield from (f"field.{id}.{name}", *spec.kind.label_keys())


def kind_of(annotation: Any) -> Kind:
    """An annotation's kind.

    Raises `TypeError` for a type that rules may not use. A class of Hybor's own names its kind in `KIND`.
    """
    origin, arguments = get_origin(annotation), get_args(annotation)
    if origin is Annotated:
        return kind_of(arguments[0])
    if isinstance(annotation, TypeVar):
        return kind_of(annotation.__bound__)
    if origin in (Union, UnionType) and len(others := [each for each in arguments if each is not NoneType]) > 1:
        kinds = [kind for kind in map(kind_of, others) if isinstance(kind, FighterKind)]
        if len(kinds) == len(others):
            return FighterKind(optional=NoneType in arguments, classes=sum((each.classes for each in kinds), ()))
    elif origin in (Union, UnionType) and NoneType in arguments:
        inner = kind_of(next(argument for argument in arguments if argument is not NoneType))
        if inner.may_be_optional:
            return replace(inner, optional=True)
    elif origin in (list, Sequence) or (origin is tuple and len(set(arguments) - {...}) == 1):
        return ListKind(item=kind_of(arguments[0]), fixed=origin is not list)
    elif origin is set and kind_of(arguments[0]) == FIGHTER:
        return SetKind(item=kind_of(arguments[0]))
    elif origin is dict and arguments == (str, int):
        return MapKind(item=INT)
    elif origin is None and annotation in _BUILT_IN:
        return _BUILT_IN[annotation]
    elif isinstance(cls := origin or annotation, type):
        if isinstance(own := vars(cls).get("KIND"), Kind):
            return own
        if issubclass(cls, Record):
            return FighterKind(classes=(cls,)) if issubclass(cls, Combatant) else RecordKind(cls)
        if issubclass(cls, IntEnum):
            return EnumKind(cls)
    name = annotation if origin else getattr(annotation, "__name__", annotation)
    raise TypeError(msg("rules cannot use the type {name}", name=name))


def why_no_kind(what: str, error: TypeError | NameError) -> str:
    """Why the annotation of `what` could not be read."""
    if isinstance(error, NameError):
        return msg("{what}: `{error}` is not defined", what=what, error=error.name)
    return msg("{what}: {error}", what=what, error=error)


def link_of(name: str, metadata: Sequence[object]) -> str:
    """The name of the map that a field or an input is tied to, should the fighter have one."""
    return next((each.map for each in metadata if isinstance(each, Link)), f"{name}s")


@cache
def fields_of(model: type[Record]) -> dict[str, FieldSpec]:
    """A model's fields, in the order declared."""
    model.model_rebuild()
    specs = {}
    for name, info in model.model_fields.items():
        try:
            kind = kind_of(info.annotation)
        except TypeError as error:
            hint = msg("use int, bool, str, Pool, an IntEnum, a record, a list of these, or dict[str, int]")
            raise GameError(hinted(place_of_field(model, name), why_no_kind(f"`{name}`", error), hint)) from None
        if _leads_to(model, info.annotation, set()):
            cause = msg("through `{name}`, a `{model}` would hold its own kind", name=name, model=model.__name__)
            hint = msg("keep them all in one list; for a fighter, write `Combatant | None`")
            raise GameError(hinted(place_of_field(model, name), cause, hint))
        declared = declaration_of(info)
        if _names_self(info.annotation) and not issubclass(model, Combatant):
            cause = msg("`Self` in `{name}` is read as a fighter, not as a `{model}`", name=name, model=model.__name__)
            warn_of_code(place_of_field(model, name), cause, msg("write `{code}`", code="Combatant"))
        if declared.item and issubclass(model, Combatant) and not isinstance(kind.item or kind, RecordKind):
            cause, declared = msg("`{name}` cannot be an item", name=name), replace(declared, item=False)
            warn_of_code(place_of_field(model, name), cause, msg("`item=True` goes on a record or a list of records"))
        default = None if info.is_required() else partial(info.get_default, call_default_factory=True)
        specs[name] = FieldSpec(name, kind, declared, link_of(name, info.metadata), default)
    return specs


def _names_self(annotation: Any) -> bool:
    return annotation is Self or any(map(_names_self, get_args(annotation)))


def _leads_to(model: type[Record], annotation: Any, seen: set[Any]) -> bool:
    """Whether a type holds this record, at any depth. A fighter is only pointed at."""
    if get_args(annotation) or not (isinstance(annotation, type) and issubclass(annotation, Record)):
        return any(_leads_to(model, each, seen) for each in get_args(annotation))
    if issubclass(annotation, Combatant) or annotation in seen:
        return False
    seen.add(annotation)
    annotation.model_rebuild()
    return annotation is model or any(
        _leads_to(model, each.annotation, seen) for each in annotation.model_fields.values()
    )


def place_of_field(model: type[Any], name: str) -> str:
    """Where a field or an enum's member is written, as `file:line`. It may be in a base class."""
    if actors := list(vars(model).get("ACTORS", {}).values()):
        model = next((each for each in actors if name in fields_of(each)), actors[0])
    owner = next((each for each in model.__mro__ if name in inspect.get_annotations(each)), model)
    lines, first = inspect.getsourcelines(owner)
    line = first + next((at for at, text in enumerate(lines) if re.match(rf"\s*{name}\s*[:=]", text)), 0)
    return f"{inspect.getsourcefile(owner)}:{line}"
