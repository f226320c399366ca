"""Live values, which rules work on, and their plain form, which is stored, compared and sent to JavaScript.

In plain data an enum is its lower-case name and a fighter is its index. A world is
`{"round", "scene", "sides", "fighters"}`.
"""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any

from hybor_core.engine.fields import resolve
from hybor_core.engine.game import Game
from hybor_core.engine.kinds import FieldSpec, Kind, fields_of
from hybor_core.engine.records import Record, Side
from hybor_core.engine.table import Table

Plain = dict[str, Any]


@cache
def _live_class(model: type[Record]) -> type[Any]:
    return type(model.__name__, (), {"__slots__": tuple(fields_of(model))})


@cache
def _converted_fields(model: type[Record]) -> list[tuple[str, Kind]]:
    """Those whose live and plain forms differ."""
    return [
        (name, spec.kind) for name, spec in fields_of(model).items() if spec.kind.tag not in ("int", "bool", "text")
    ]


def encode(kind: Kind, value: Any) -> Any:
    """The plain form of a live or validated value."""
    if value is None:
        return None
    match kind.tag:
        case "enum":
            return kind.cls(value).name.lower()
        case "fighter":
            return value.index
        case "record":
            return encode_record(kind.cls, value)
        case "list":
            return [encode(kind.element, entry) for entry in value]
        case "set":
            return sorted(fighter.index for fighter in value)
        case "map":
            return dict(value)
        case "int":
            return int(value)
    return value


def encode_record(model: type[Record], value: Any) -> Plain:
    plain = {name: getattr(value, name) for name in fields_of(model)}
    for name, kind in _converted_fields(model):
        plain[name] = encode(kind, plain[name])
    return plain


def decode(kind: Kind, plain: Any, fighters: Sequence[Any] = ()) -> Any:
    """The live form of a plain value."""
    if plain is None:
        return None
    match kind.tag:
        case "enum":
            return next(member for member in kind.cls if member.name.lower() == plain)
        case "fighter":
            return fighters[plain]
        case "record":
            return decode_record(kind.cls, plain, fighters)
        case "list":
            return (tuple if kind.fixed else list)(decode(kind.element, entry, fighters) for entry in plain)
        case "set":
            return {fighters[index] for index in plain}
        case "map":
            return dict(plain)
    return plain


def decode_record(model: type[Record], plain: Mapping[str, Any], fighters: Sequence[Any] = (), live: Any = None) -> Any:
    live = live or _live_class(model)()
    for name in fields_of(model):
        setattr(live, name, plain[name])
    for name, kind in _converted_fields(model):
        setattr(live, name, decode(kind, plain[name], fighters))
    return live


def blank_value(model: type[Record], spec: FieldSpec) -> Any:
    """What a field holds on a new sheet: its plain default, where it has one. Needs a game in force."""
    if spec.declared.in_a_vtt is not None:
        return spec.declared.in_a_vtt
    if not spec.required:
        return encode(spec.kind, model.model_fields[spec.name].get_default(call_default_factory=True))
    match spec.kind.tag:
        case "int":
            return min(max(0, resolve(spec.declared.least)), resolve(spec.declared.most))
        case "enum":
            return encode(spec.kind, next(iter(spec.kind.cls)))
        case "record":
            return blank_record(spec.kind.cls)
    return {"bool": False, "text": "", "list": [], "map": {}}[spec.kind.tag]


def blank_record(model: type[Record]) -> Plain:
    return {name: blank_value(model, spec) for name, spec in fields_of(model).items()}


def lay_table(table: Table, game: Game, world: Mapping[str, Any]) -> None:
    """Put a fresh live copy of a world on a table."""
    table.round = world["round"]
    table.fighters = [_live_class(game.fighter)() for _ in world["fighters"]]
    for live, plain in zip(table.fighters, world["fighters"], strict=True):
        decode_record(game.fighter, plain, table.fighters, live)
    table.sides = [decode_record(Side, side) for side in world["sides"]]
    table.scene = decode_record(game.scene, world["scene"], table.fighters)


def world_on(table: Table, game: Game) -> Plain:
    """The world as it now stands on a table."""
    return {
        "round": table.round,
        "scene": encode_record(game.scene, table.scene),
        "sides": [encode_record(Side, side) for side in table.sides],
        "fighters": [encode_record(game.fighter, fighter) for fighter in table.fighters],
    }
