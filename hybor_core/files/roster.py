"""Rosters: lists of characters, in TOML or in a spreadsheet."""

from collections import defaultdict
from collections.abc import Hashable, Mapping
from dataclasses import replace
from functools import lru_cache
from itertools import islice
from pathlib import Path
from typing import Any

from hybor_core.engine.game import Game
from hybor_core.engine.parameters import result_of
from hybor_core.files.characters import check_names_differ, entries_in, plain_fighter
from hybor_core.files.columns import Column, Titles
from hybor_core.files.documents import read_document
from hybor_core.files.formats import NOTES, ROSTER, check_format, check_game
from hybor_core.files.loading import blame
from hybor_core.files.rows import Row, rows_of_entries, rows_of_sheets
from hybor_core.files.spreadsheets import Worksheet, is_spreadsheet, read_sheets
from hybor_core.frozen import frozen
from hybor_core.locale import message_language, msg
from hybor_core.model import KIND, Plain, decode_record
from hybor_core.parsing.problems import Problems
from hybor_core.parsing.spelling import quoted, some_of

_VALUES_SHOWN = 3


@frozen
class Character:
    """A roster's character.

    `written` has the keys that the file gave, in canonical form. `fighter` has every field, and any `NOTES`.

    `count` is the usual size of its band, if the file gives one, and `tab` its workbook's tab.
    """

    written: Plain
    fighter: Plain
    count: int | None = None
    tab: str = ""


@frozen
class Roster:
    characters: list[Character]
    columns: list[Column]


def load_roster(game: Game, path: Path) -> Roster:
    if not is_spreadsheet(path):
        return read_document(path, lambda written: roster_of_toml(game, written, str(path)))
    problems = Problems(str(path))
    return roster_of_sheets(game, read_sheets(path, problems), problems)


def read_roster(game: Game, path: Path) -> list[Plain]:
    """The characters of a roster, each a whole plain fighter. `agent` is an index into `game.agents`."""
    return [character.fighter for character in load_roster(game, path).characters]


def read_characters(game: Game, path: Path) -> list[Plain]:
    """The characters of a roster, each as a scenario's `[[fighters]]` would hold it, with no band."""
    return [character.written for character in load_roster(game, path).characters]


def roster_from(game: Game, written: Mapping[str, Any], source: str) -> list[Character]:
    return roster_of_toml(game, written, source).characters


def roster_of_toml(game: Game, written: Mapping[str, Any], source: str) -> Roster:
    """A roster from the data that its TOML file would hold. `source` names it in errors."""
    problems = Problems(source)
    check_format(written, problems)
    check_game(game, ROSTER.given(written, "game"), problems)
    entries = entries_in(ROSTER.read(written, "", problems).get("fighters"), problems)
    with game.in_force():
        titles = _titles_of(game)
        return _roster(game, titles, *rows_of_entries(titles, entries, problems), problems)


def roster_of_sheets(game: Game, sheets: list[Worksheet], problems: Problems) -> Roster:
    with game.in_force():
        titles = _titles_of(game)
        return _roster(game, titles, *rows_of_sheets(game, titles, sheets, problems), problems)


def _titles_of(game: Game) -> Titles:
    """Kept, as they take longer to build than a roster to read, under what each copy of the game is made of."""
    texts = game.texts()
    words = (message_language(), texts.language, *texts.entries.items())
    slot = _slot((game.fighter, game.folders, game.abilities, game.rules.model_dump_json(), *game.agents, *words))
    if not slot:
        slot.append(Titles(game))
    return slot[0]


@lru_cache(maxsize=8)
def _slot(key: Hashable) -> list[Titles]:
    return []


def _roster(game: Game, titles: Titles, rows: list[Row], columns: list[Column], problems: Problems) -> Roster:
    fighters = [plain_fighter(game, row.entry, row.place, problems) if row.sound else None for row in rows]
    check_names_differ(((row.place, row.entry["name"]) for row in rows if row.entry.get("name")), problems)
    problems.raise_any()
    characters = [_character(game, row, fighter) for row, fighter in zip(rows, fighters, strict=True) if fighter]
    _check_derived(game, titles, list(zip(rows, characters, strict=True)), problems)
    values = ((row.cells[column] for row in rows if column in row.cells) for column in columns)
    shown = [
        replace(each, values=tuple(islice(cells, _VALUES_SHOWN))) for each, cells in zip(columns, values, strict=True)
    ]
    return Roster(characters, shown)


def _character(game: Game, row: Row, fighter: Plain) -> Character:
    written, notes = dict(row.entry), list(row.notes)
    count = None if "count" in game.fighter.model_fields else written.pop("count", None)
    # No sheet has a field for the size of a band.
    if count and count > 1:
        notes += [f"{column.title} – {count}" for column in row.cells if column.key == "count"]
    return Character(written, fighter | ({NOTES: "\n".join(notes)} if notes else {}), count, row.tab)


def _check_derived(game: Game, titles: Titles, read: list[tuple[Row, Character]], problems: Problems) -> None:
    """Warn where a column of the user's own totals disagrees with the rules."""
    differing = defaultdict[str, list[str]](list)
    for row, character in read:
        for column, cell in row.cells.items():
            if column.use != "derived":
                continue
            rule, shape = titles.derived[column.key]
            if game.actors and not game.actors[character.fighter[KIND]].takes(rule):
                continue
            try:
                value = result_of(rule).encode(rule(decode_record(game.fighter, character.fighter)))
            except Exception as error:
                raise blame(error, *game.folders) from error
            if shape.read(cell, "", Problems("")) != value:
                name, yours, ours = character.fighter["name"], quoted(cell), game.texts().value(result_of(rule), value)
                differing[column.title].append(msg("{name} has {ours}, not {yours}", name=name, ours=ours, yours=yours))
    for title, lines in differing.items():
        said, listed = quoted(title), some_of(lines)
        cause = msg(
            "{said} is worked out by the rules, whose value is the one used: {listed}", said=said, listed=listed
        )
        problems.warn("", cause)
