"""From a spreadsheet's rows to a roster's entries: which row is the header, and which key each column holds."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product
from typing import Any

from hybor_core.engine.game import Game
from hybor_core.engine.world import Plain
from hybor_core.errors import InputError
from hybor_core.files.decoding import empty_file_cause
from hybor_core.files.formats import HEADING, character_shape, check_format, check_game
from hybor_core.files.limits import MAX_FILLED_ROWS
from hybor_core.files.problems import Problems, too_many
from hybor_core.files.shapes import Group, ListOf, MapOf, Shape, whole_number
from hybor_core.files.spelling import Words, fold, quoted
from hybor_core.files.spreadsheets import Sheet
from hybor_core.files.toml_text import parse_toml
from hybor_core.language import tr

_FIRST_ROWS = 50
_LONGEST_TITLE = 200
_SPREADSHEET_ERROR = re.compile(r"#(NULL!|NUL!|DIV/0!|VALUE!|VALEUR!|REF!|NAME\?|NOM ?\?|NUM!|NOMBRE!|N/A)")
_RULER = re.compile(r"[-=_—–+:| ]+")


@dataclass(frozen=True)
class Column:
    """`path` is a key, or a key and one of its own: `weapon`, `bonus`."""

    title: str
    path: tuple[str, ...]
    shape: Shape


class Columns:
    """Every title that a column of this game's rosters may have."""

    def __init__(self, game: Game) -> None:
        self.shape = character_shape(game)
        self._shapes: dict[str, Shape] = {}
        full: dict[str, list[str]] = {}
        short: dict[str, list[str]] = {}
        for id, key in self.shape.keys.items():
            spellings, inner = [id, *key.spellings], list(_inside(key.shape))
            if not isinstance(key.shape, Group):
                self._shapes[id], full[id] = key.shape, spellings
            for name, others, shape in inner:
                path, names = f"{id}.{name}", [name, *others]
                self._shapes[path], short[path] = shape, names
                full[path] = [f"{a} {b}" for a, b in product(spellings, names)]
                full[path] += [f"{b} {of}{a}" for a, b, of in product(spellings, names, ("", "d’", "de ", "de l’"))]
                if name == "name" and isinstance(key.shape, Group):
                    full[path] += spellings
        self._full, self._short = Words(full), Words(short)
        self._all = Words({path: [*full[path], *short.get(path, ())] for path in full})

    def find(self, title: str) -> Column | None:
        """A short title, such as `bonus`, serves where no key of the character itself has it."""
        if path := (self._full if self._full.meanings(title) else self._short).find(title):
            return Column(title, tuple(path.split(".", 1)), self._shapes[path])
        outer, *inner = re.split(r"\s*[.:]\s*", title, maxsplit=1)
        id = self.shape.words.find(outer)
        if id and any(inner) and isinstance(shape := self.shape.keys[id].shape, MapOf):
            return Column(title, (id, inner[0]), shape.item)
        return None

    def why_not(self, title: str) -> str:
        hint = tr(" (a column whose title starts with # is left out)", " (une colonne titrée #… est laissée de côté)")
        return self._all.why_not(title) + hint

    def header_of(self, sheet: Sheet) -> int | None:
        """The first of the rows that name the most keys."""
        counts = self._keys_by_row(sheet)
        return counts.index(max(counts)) if any(counts) else None

    def keys_named(self, sheet: Sheet) -> int:
        return max(self._keys_by_row(sheet), default=0)

    def _keys_by_row(self, sheet: Sheet) -> list[int]:
        """A key that stands alone is a title's word, unless it is `name`."""
        rows = (cells for _, cells in sheet.rows[:_FIRST_ROWS])
        named = ({found.path for cell in cells if (found := self.find(str(cell)[:_LONGEST_TITLE]))} for cells in rows)
        return [len(paths) if len(paths) > 1 or ("name",) in paths else 0 for paths in named]


def _inside(shape: Shape) -> Iterator[tuple[str, tuple[str, ...], Shape]]:
    if isinstance(shape, Group):
        yield from ((id, key.spellings, key.shape) for id, key in shape.keys.items())
    elif isinstance(shape, MapOf):
        yield from ((id, others, shape.item) for id, others in shape.known.spellings.items())


def entries_of_sheets(game: Game, sheets: list[Sheet], problems: Problems) -> list[tuple[str, Plain]]:
    """Each character's place and canonical entry, with None for a value that is wrong. Needs the game in force."""
    sheets = [sheet for sheet in sheets if sheet.rows and not sheet.name.startswith("#")]
    if not sheets:
        raise problems.fatal("", empty_file_cause())
    if sum(len(sheet.rows) for sheet in sheets) > MAX_FILLED_ROWS:
        raise problems.fatal("", too_many(MAX_FILLED_ROWS, "filled rows", "lignes remplies"))
    columns, entries = Columns(game), list[tuple[str, Plain]]()
    headers = [columns.header_of(sheet) for sheet in sheets]
    needed = ", ".join(id for id, key in columns.shape.keys.items() if key.required)
    no_header = tr(f"no row has column titles such as: {needed}", f"aucune ligne ne porte de titres comme : {needed}")
    for sheet, header in zip(sheets, headers, strict=True):
        if header is not None:
            _check_titles_above(game, sheet, header, problems)
            entries += _Table(columns, sheet, header, problems).entries()
        elif all(each is None for each in headers):
            problems.add(sheet.name, no_header)
        else:
            problems.warn(sheet.name, tr("this sheet is left out: ", "cette feuille est ignorée : ") + no_header)
    if not entries and not problems.found:
        problems.add("", tr("there is no character below the titles", "il n’y a aucun personnage sous les titres"))
    return entries


def heading_of(rows: list[tuple[int, list[Any]]]) -> Plain:
    """`game` and `format`, from rows such as `game;hybor` or `format = 1`."""
    heading = {}
    for _, cells in rows[:_FIRST_ROWS]:
        parts = re.split(r"[=:]", cells[0], maxsplit=1) if len(cells) == 1 and isinstance(cells[0], str) else cells
        if len(parts) == 2 and (id := HEADING.words.find(str(parts[0]))):
            heading[id] = str(parts[1]).strip(' "')
    return heading


def _check_titles_above(game: Game, sheet: Sheet, header: int, problems: Problems) -> None:
    heading = heading_of(sheet.rows[:header])
    check_format(heading, problems)
    check_game(game, heading.get("game"), problems)
    for number, cells in sheet.rows[:header]:
        if sum(whole_number(cell) is not None for cell in cells) > 1:
            cause = tr("this row of numbers stands above the titles", "cette ligne de nombres est au-dessus des titres")
            problems.add(sheet.place(number), cause)


def _is_comment(cells: list[Any]) -> bool:
    """A note in the first cell, or a line drawn with dashes."""
    first = str(cells[0])
    is_note = first.startswith("#") and not _SPREADSHEET_ERROR.fullmatch(first)
    is_note = is_note and (len(cells) == 1 or first.startswith("# "))
    return is_note or all(cell is None or _RULER.fullmatch(str(cell)) for cell in cells)


class _Table:
    def __init__(self, columns: Columns, sheet: Sheet, header: int, problems: Problems) -> None:
        self._sheet, self._problems, self._shape = sheet, problems, columns.shape
        (number, self._titles), *self._rows = sheet.rows[header:]
        self._columns: dict[int, Column] = {}
        place = sheet.place(number)
        for at, title in enumerate(self._titles):
            if title is None or str(title).startswith("#"):
                continue
            column = columns.find(str(title))
            if column is None:
                problems.add(place, columns.why_not(str(title)))
            elif twin := next((each for each in self._columns.values() if _overlap(each, column)), None):
                both = quoted(twin.title), quoted(title)
                problems.add(place, tr("{} and {} hold the same key", "{} et {} donnent la même clé").format(*both))
            else:
                self._columns[at] = column
        given = {column.path[0] for column in self._columns.values()}
        self._missing = [id for id, key in self._shape.keys.items() if key.required and id not in given]
        for id in self._missing:
            problems.add(place, tr(f"a column {quoted(id)} is needed", f"il faut une colonne {quoted(id)}"))

    def entries(self) -> Iterator[tuple[str, Plain]]:
        for number, cells in self._rows:
            # A header that is said again starts a new block of the same table.
            if cells != self._titles and not _is_comment(cells):
                place = self._sheet.place(number)
                if entry := self._entry(cells, place):
                    yield place, entry

    def _entry(self, cells: list[Any], place: str) -> Plain:
        entry, before = dict[str, Any](), len(self._problems.found)
        for at, cell in enumerate(cells):
            if cell is None:
                continue
            if column := self._columns.get(at):
                table = entry if len(column.path) == 1 else entry.setdefault(column.path[0], {})
                table[column.path[-1]] = self._value(cell, column, place)
            elif at >= len(self._titles) or self._titles[at] is None:
                said, number = quoted(cell), at + 1
                cause = tr(f"{said} is in column {number}, which has no title", f"{said} : colonne {number} sans titre")
                self._problems.add(place, cause)
        if not entry:
            return entry
        for column in self._columns.values():
            if self._shape.keys[id := column.path[0]].required and id not in entry:
                entry[id] = None
                self._problems.add(f"{place}, {column.title}", tr("a value is needed", "il faut une valeur"))
        if fold(entry.get("name") or "") in ("total", "totaux"):
            cause = tr("a row of totals is no character: remove it", "une ligne de totaux n’est pas un personnage")
            self._problems.add(place, cause)
        if self._missing or len(self._problems.found) > before:
            # None marks a value that was refused: the row makes no character, yet its name counts as taken.
            return {"name": entry.get("name"), "wrong": None}
        return entry

    def _value(self, cell: Any, column: Column, place: str) -> Any:
        key = f"{place}, {column.title}"
        if isinstance(cell, str) and _SPREADSHEET_ERROR.fullmatch(cell):
            self._problems.add(key, tr(f"the cell shows an error, {cell}", f"la cellule affiche une erreur, {cell}"))
            return None
        if isinstance(column.shape, ListOf | MapOf | Group) and str(cell).startswith(("[", "{")):
            try:
                cell = parse_toml(f"cell = {cell}", Problems(""))["cell"]
            except InputError:
                self._problems.add(key, quoted(cell) + tr(" is not valid TOML", " n’est pas du TOML valide"))
                return None
        elif isinstance(column.shape, ListOf) and not isinstance(cell, str):
            cell = [cell]
        return column.shape.read(cell, key, self._problems)


def _overlap(one: Column, other: Column) -> bool:
    return all(fold(a) == fold(b) for a, b in zip(one.path, other.path, strict=False))
