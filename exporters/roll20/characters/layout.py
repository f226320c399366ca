"""Which attribute holds which field. Flat names are those that the free macros read."""

import json
import re
import warnings
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from exporters.compiler.terms import Attribute
from exporters.roll20.attributes import attribute_name, name_of
from exporters.roll20.macros import attributes_read
from hybor_core.engine.game import Game
from hybor_core.engine.names import Name, clashes, field_name, names_no_table_takes, refuse
from hybor_core.errors import HyborWarning
from hybor_core.locale import msg
from hybor_core.model import (
    BOOL,
    GAME_IN_FORCE,
    LARGEST_NUMBER,
    TEXT,
    Bounds,
    FieldSpec,
    Kind,
    Record,
    RecordKind,
    Role,
    blank_record,
    fields_of,
)
from hybor_core.model.formulas import tidied

# A character with no version was made by hand, for the macros. Raising this takes a migration in
# runtime/characters.js and in values.py, and a new kept sample in the tests.
VERSION = 1
# That of a game with rows whose entries hold lists or maps. Version 1 had no place for those.
_WITH_JSON_COLUMNS = 2
VERSION_ATTRIBUTE = "sheet_version"
STORED_ROLES = (Role.TRAIT, Role.STATE, Role.RECORD)


Path = tuple[str, ...]


@dataclass(frozen=True)
class Cell:
    """One attribute, or one column of a repeating section. `path` leads to its value, and `label` is a text's key."""

    name: str
    path: Path
    kind: Kind
    default: Any
    label: str
    least: int = -LARGEST_NUMBER
    most: int = LARGEST_NUMBER
    link: str | None = None
    """For a text, the fighter's map whose keys it holds."""
    is_long: bool = False

    @property
    def widget(self) -> str:
        return _STORAGE[self.kind.tag].widget

    @property
    def limits(self) -> Bounds:
        return Bounds(self.least, self.most)

    def read(self, text: str | None) -> Any:
        """The plain value of an attribute. What cannot be read takes the default."""
        return self.default if text is None else _STORAGE[self.kind.tag].read(self, text)


def number_in(text: str) -> int | None:
    """The whole number that a text starts with, as JavaScript's `parseInt` reads it."""
    found = re.match(r"\s*[+-]?[0-9]+", text)
    return int(found[0]) if found else None


def _read_number(cell: Cell, text: str) -> Any:
    return cell.default if (number := number_in(text)) is None else cell.limits.clamp(number)


def _read_switch(cell: Cell, text: str) -> Any:
    return cell.default if (number := number_in(text)) is None else number != 0


def _read_member(cell: Cell, text: str) -> Any:
    return {cell.kind.decode(each): each for each in cell.kind.choices}.get(number_in(text), cell.default)


def _read_json(cell: Cell, text: str) -> Any:
    try:
        plain = json.loads(text)
    except ValueError:
        return cell.default
    return plain if cell.kind.accepts(plain, cell.limits) else cell.default


class _Storage(NamedTuple):
    widget: str
    read: Callable[[Cell, str], Any]


# The kinds that one attribute holds. runtime/cells.js has the same table.
_STORAGE = {
    "int": _Storage("number", _read_number),
    "bool": _Storage("checkbox", _read_switch),
    "enum": _Storage("select", _read_member),
    "text": _Storage("text", lambda cell, text: text),
    "pool": _Storage("text", lambda cell, text: cell.default if (plain := tidied(text)) is None else plain),
    "list": _Storage("text", _read_json),
    "map": _Storage("text", _read_json),
}


@dataclass(frozen=True)
class Rows:
    """A repeating section: a list's entries, the items carried, or the keys of a map that have no cell of their own.

    `default` is what the field holds on a new character, and for an item when no row is equipped. A record that may be
    None has no flat attributes: it is the row that is in use.
    """

    name: str
    path: Path
    shape: Literal["list", "item", "optional", "map"]
    columns: tuple[Cell, ...]
    default: Any
    label: str
    since: int = VERSION
    """The first version with these rows. An older character who has none holds the default."""

    @property
    def has_switch(self) -> bool:
        """Whether the player says which one row counts."""
        return self.shape in ("item", "optional")


@dataclass(frozen=True)
class MapLookup:
    """A map's entry under the key that a text holds. Macros cannot look it up, so it is kept as an attribute."""

    name: str
    map: Path
    key: Path


@dataclass
class Layout:
    cells: list[Cell] = field(default_factory=list)
    sections: list[Rows] = field(default_factory=list)
    lookups: list[MapLookup] = field(default_factory=list)

    @property
    def version(self) -> int:
        return max((each.since for each in self.sections), default=VERSION)

    def cells_under(self, path: Path) -> list[Cell]:
        return [cell for cell in self.cells if cell.path[: len(path)] == path]


# Set on every row that is written: a row with nothing but defaults would not exist. On an item, it means equipped.
IN_USE = Cell("in_use", (), BOOL, False, "sheet.equipped")
TICKED = Cell("ticked", (), BOOL, False, "sheet.ticked")
_SHEETS_OWN = re.compile(r"sheet_(version|whisper|pending|shared|(call|in|is|scene|fighter)_.+)")


def _cell(path: Path, kind: Kind, default: Any, label: str, spec: FieldSpec) -> Cell:
    link = GAME_IN_FORCE.get().linked_map(spec) if kind.is_free_text else None
    return Cell(name_of(*path) or "value", path, kind, default, label, *spec.limits, link, spec.declared.long)


def _walk(
    model: type[Record], id: str, defaults: dict[str, Any], path: Path = ()
) -> Iterator[tuple[Path, FieldSpec, Any, str]]:
    """Every stored field, with its default and its label, through the records that hold it."""
    for name, spec in fields_of(model).items():
        if spec.role in STORED_ROLES and not spec.kind.only_fighters:
            yield (*path, name), spec, defaults[name], f"field.{id}.{name}"
            if spec.kind.fields and not spec.kind.optional:
                yield from _walk(spec.kind.cls, spec.kind.id, defaults[name], (*path, name))


def _columns(kind: Kind, *, with_json: bool = False) -> tuple[Cell, ...]:
    return tuple(
        _cell(path, spec.kind, default, label, spec)
        for path, spec, default, label in _walk(kind.cls, kind.id, blank_record(kind.cls))
        if spec.kind.is_scalar or (with_json and not (spec.kind.fields or spec.kind.holds_fighters))
    )


def _list_columns(spec: FieldSpec, label: str) -> tuple[Cell, ...]:
    """The columns of a list's rows. There are none if a row cannot hold an entry."""
    entry = spec.kind.element
    if entry.fields:
        inner = _walk(entry.cls, entry.id, blank_record(entry.cls))
        is_flat = all(each.kind.is_scalar or each.kind.fields for _, each, _, _ in inner)
        # What rules change needs rows, so a list or a map inside an entry is then a column of JSON.
        return _columns(entry, with_json=True) if is_flat or spec.may_change else ()
    return (_cell((), entry, entry.blank(spec.limits), label, spec),) if entry.is_scalar else ()


def _usual_keys(game: Game, path: Path) -> list[str]:
    """The keys of a map that get an attribute of their own: those that have a label, or that a macro reads."""
    labelled = game.usual_keys().get(str(path[-1]), [])
    read = (each.path[-1] for each in attributes_read(game) if each.path[:-1] == path)
    return list(dict.fromkeys([*labelled, *(key for key in read if isinstance(key, str))]))


def _lookups(game: Game) -> list[MapLookup]:
    # Finding them means writing every macro, which is slow.
    if not any(kind.has_keys for kind in RecordKind(game.fighter).nested()):
        return []
    return [
        MapLookup(attribute_name(read), tuple(map(str, read.path[:-1])), tuple(map(str, key.path)))
        for read in attributes_read(game)
        if isinstance(key := read.path[-1], Attribute)
    ]


def _is_kept_by_the_mod(path: Path, spec: FieldSpec) -> bool:
    """A list that rows cannot hold is one attribute of JSON. If rules change it, it is in the Mod's state instead."""
    return len(path) == 1 and spec.changes_in_play


def _add(layout: Layout, game: Game, path: Path, spec: FieldSpec, default: Any, label: str) -> None:
    # Roll20 reads a section's name up to the next underscore.
    name, kind = "repeating_" + name_of(*path).replace("_", "-"), spec.kind
    if path == ("name",):
        layout.cells.append(Cell("character_name", path, TEXT, "", label))
    elif kind.is_scalar:
        # Most characters that get a sheet are the players'.
        layout.cells.append(_cell(path, kind, True if path == ("player",) else default, label, spec))
    elif kind.has_keys:
        for key in _usual_keys(game, path):
            layout.cells.append(_cell((*path, key), kind.element, default.get(key, 0), f"key.{spec.name}.{key}", spec))
        columns = (
            Cell("key", ("key",), TEXT, "", "sheet.key"),
            _cell(("value",), kind.element, 0, "sheet.value", spec),
        )
        layout.sections.append(Rows(name, path, "map", columns, default, label))
    elif kind.optional:
        layout.sections.append(Rows(name, path, "optional", _columns(kind, with_json=True), default, label))
    elif not kind.is_sequence:
        if spec.declared.item:
            layout.sections.append(Rows(name, path, "item", _columns(kind), default, label))
    elif entry := _list_columns(spec, label):
        since = _WITH_JSON_COLUMNS if any(cell.kind.is_mutable for cell in entry) else VERSION
        layout.sections.append(Rows(name, path, "list", entry, default, label, since))
    elif not _is_kept_by_the_mod(path, spec):
        layout.cells.append(_cell(path, kind, default, label, spec))
    else:
        message = msg(
            "a Roll20 character has no place for `{spec}` ({kind}): in the Mod it starts from its default",
            spec=spec.name,
            kind=kind,
        )
        warnings.warn(message, HyborWarning, stacklevel=2)


def fields_without_place(game: Game) -> list[Path]:
    """The stored lists that no attribute holds."""
    with game.in_force():
        found = _walk(game.fighter, "fighter", blank_record(game.fighter))
        lists = ((path, spec, label) for path, spec, _, label in found if spec.kind.is_sequence)
        return [
            path for path, spec, label in lists if _is_kept_by_the_mod(path, spec) and not _list_columns(spec, label)
        ]


def layout_of(game: Game) -> Layout:
    layout = Layout(lookups=_lookups(game))
    with game.in_force():
        for found in _walk(game.fighter, "fighter", blank_record(game.fighter)):
            _add(layout, game, *found)
    refuse(_taken_names(game, layout))
    return layout


def _name_at(model: type[Record], path: Path) -> Name:
    """The field that a path leads to. A key of a map has the line of its map."""
    kind = fields_of(model)[path[0]].kind
    if kind.fields and path[1:]:
        return _name_at(kind.cls, path[1:])
    return field_name(model, path[0])._replace(text=path[-1])


def _taken_names(game: Game, layout: Layout) -> Iterator[str]:
    """Roll20 ignores case, and our names for its attributes drop accents and join a path with underscores."""
    yield from names_no_table_takes(game)
    names = [(each.name, _name_at(game.fighter, each.path)) for each in layout.cells]
    for rows in layout.sections:
        names.append((rows.name, _name_at(game.fighter, rows.path)))
        kind: Kind = RecordKind(game.fighter)
        for step in rows.path:
            kind = kind.fields[step].kind
        if (entry := kind.item or kind).fields:
            names += [(f"{rows.name}_{cell.name}", _name_at(entry.cls, cell.path)) for cell in rows.columns]
    for shared, first, name in clashes(names):
        yield name.refusal(
            msg(
                "`{text}` and `{other_text}` would share the Roll20 attribute `{shared}`",
                text=first.text,
                other_text=name.text,
                shared=shared,
            )
        )
    ticked = [(tick.field,) for tick in game.sheet.ticks]
    own = {f"{rows.name}_{IN_USE.name}" for rows in layout.sections}
    own |= {f"{rows.name}_{TICKED.name}" for rows in layout.sections if rows.path in ticked}
    for taken, name in names:
        if taken in own or _SHEETS_OWN.fullmatch(taken):
            yield name.refusal(msg("the Roll20 sheet keeps the attribute `{taken}` for itself", taken=taken))
