"""A roster read to be copied: all that could be read of it, and columns whose meaning the user may correct."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from hybor_core.engine.game import Game
from hybor_core.errors import InputError
from hybor_core.files.characters import check_names_differ, entries_in, plain_fighter
from hybor_core.files.columns import Column, Titles
from hybor_core.files.drafts import Document
from hybor_core.files.formats import ROSTER, check_game
from hybor_core.files.rows import Row, SheetReader, keys_by_row, rows_of_entries, rows_of_sheets
from hybor_core.files.spreadsheets import Worksheet, is_spreadsheet, read_sheets
from hybor_core.frozen import frozen
from hybor_core.locale import msg
from hybor_core.model import Plain
from hybor_core.parsing.decoding import read_bytes
from hybor_core.parsing.limits import MAX_FILE_BYTES
from hybor_core.parsing.problems import Noted
from hybor_core.parsing.spelling import fold_name, one_line

_CELLS_SHOWN = 3
_NOTES, _LEFT_OUT, _DERIVED = "#notes", "#left_out", "#derived"


@frozen
class ImportedColumn:
    """`meaning` is one of `options`, or empty where the title was refused."""

    id: str
    tab: str
    title: str
    cells: list[str]
    meaning: str
    options: dict[str, str]


@dataclass
class Import:
    """What was understood of a file.

    Args:
        entries: The characters that were read whole, as a TOML roster would hold them.
        problems: Why the other rows are left out.
        faults: What must be mended before any row can be trusted.
    """

    entries: list[Plain] = field(default_factory=list)
    columns: list[ImportedColumn] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    faults: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


def read_import(game: Game, path: Path, source: str, meanings: Mapping[str, str]) -> Import:
    """Read a spreadsheet or a TOML roster. `source` names it, and `meanings` overrule titles, by column id."""
    found, problems = Import(), Noted(source)
    with game.in_force():
        titles = Titles(game)
        try:
            if is_spreadsheet(path):
                sheets = _retitled(titles, read_sheets(path, problems), meanings, found, source)
                rows, _ = rows_of_sheets(game, titles, sheets, problems)
            else:
                rows = _rows_of_toml(game, titles, path, problems)
            sound = [row for row in rows if row.sound and plain_fighter(game, row.entry, row.place, problems)]
            check_names_differ(((row.place, row.entry["name"]) for row in sound), problems)
        except InputError as error:
            return replace(found, faults=found.faults or list(error.problems))
    entries: dict[str, Plain] = {}
    for row in sound:
        notes = {"notes": "\n".join(row.notes)} if row.notes and titles.notes_key else {}
        entries.setdefault(fold_name(row.entry["name"]), {"name": ""} | row.entry | notes)
    left_out = [each for each in dict.fromkeys(problems.found) if each not in found.faults]
    return replace(found, entries=list(entries.values()), problems=left_out, warnings=problems.warned)


def _rows_of_toml(game: Game, titles: Titles, path: Path, problems: Noted) -> list[Row]:
    document = Document(read_bytes(path, MAX_FILE_BYTES, problems), problems.source)
    check_game(game, document.game or None, problems)
    entries = entries_in(ROSTER.read(document.written, "", problems).get("fighters"), problems)
    problems.raise_any()
    return rows_of_entries(titles, entries, problems)[0]


def _retitled(
    titles: Titles, sheets: list[Worksheet], meanings: Mapping[str, str], found: Import, source: str
) -> list[Worksheet]:
    """The sheets with the user's meanings for titles. Their columns and faults are noted in `found`."""
    sheets = [sheet for sheet in sheets if sheet.rows and not sheet.name.startswith("#")]
    known = [keys_by_row(titles, sheet) for sheet in sheets]
    least = min(2, max(map(max, known), default=0))
    for number, (sheet, counts) in enumerate(zip(list(sheets), known, strict=True)):
        if max(counts) < least:
            continue
        # Where no title is known, the titles are the first of the fullest rows.
        counts = counts if least else [sum(cell is not None for cell in cells) for _, cells in sheet.rows[:20]]
        at = counts.index(max(counts))
        header = sheet.rows[at][1]
        new = [_title(titles, cell, meanings.get(f"{number}.{place}")) for place, cell in enumerate(header)]
        sheets[number] = Worksheet(sheet.name, [(row, new if each == header else each) for row, each in sheet.rows])
        problems = Noted(source)
        read = SheetReader(titles, sheets[number], at, problems).columns
        found.faults += problems.found
        for place, title in enumerate(header):
            cells = [row[place] for _, row in sheet.rows[at + 1 :] if place < len(row) and row[place] is not None]
            if title is not None or new[place] is not None:
                shown = [one_line(str(cell)) for cell in cells[:_CELLS_SHOWN]]
                options = _options(titles, str(title), read.get(place))
                meaning = _meaning(read[place]) if place in read else ""
                found.columns.append(
                    ImportedColumn(f"{number}.{place}", sheet.name, one_line(str(title)), shown, meaning, options)
                )
    return sheets


def _title(titles: Titles, title: Any, meaning: str | None) -> Any:
    """A title that the reader can take in one way only."""
    if meaning in (_NOTES, _LEFT_OUT):
        return f"Notes: {title}" if meaning == _NOTES else f"# {title}"
    return titles.title_for(meaning) if meaning and meaning in titles.offered(str(title)) else title


def _meaning(column: Column) -> str:
    return {"field": column.key, "notes": _NOTES, "left_out": _LEFT_OUT, "derived": _DERIVED}[column.use]


def _options(titles: Titles, title: str, column: Column | None) -> dict[str, str]:
    options = {_NOTES: msg("(notes)"), _LEFT_OUT: msg("(left out)")}
    if column and column.use == "derived":
        options[_DERIVED] = msg("{label}, which the rules work out", label=column.label)
    return options | titles.offered(title) | ({column.key: column.label} if column and column.use == "field" else {})
