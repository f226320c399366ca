"""Rosters: lists of characters, in TOML or in a spreadsheet."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from hybor_core.engine.game import Game
from hybor_core.engine.world import Plain
from hybor_core.files.characters import check_names_differ, entries_in, plain_fighter
from hybor_core.files.columns import entries_of_sheets
from hybor_core.files.documents import read_document
from hybor_core.files.formats import ROSTER, character_shape, check_format, check_game
from hybor_core.files.problems import Problems
from hybor_core.files.spreadsheets import Sheet, is_spreadsheet, read_sheets


@dataclass(frozen=True)
class Character:
    """`written` has the keys that the file gave, in canonical form; `fighter` has every field."""

    written: Plain
    fighter: Plain


def read_roster(game: Game, path: Path) -> list[Plain]:
    """The characters of a roster, each a whole plain fighter. `agent` is an index into `game.agents`."""
    return [character.fighter for character in _read(game, path)]


def read_characters(game: Game, path: Path) -> list[Plain]:
    """The characters of a roster, each as a scenario's `[[fighters]]` would hold it."""
    return [character.written for character in _read(game, path)]


def roster_from(game: Game, written: Mapping[str, Any], source: str) -> list[Character]:
    """A roster from the data that its TOML file would hold. `source` names it in errors."""
    problems = Problems(source)
    check_format(written, problems)
    check_game(game, ROSTER.given(written, "game"), problems)
    file = ROSTER.read(written, "", problems)
    return _characters(game, entries_in(file.get("fighters"), problems), problems)


def _read(game: Game, path: Path) -> list[Character]:
    if not is_spreadsheet(path):
        return read_document(path, lambda written: roster_from(game, written, str(path)))
    problems = Problems(str(path))
    return roster_of_sheets(game, read_sheets(path, problems), problems)


def roster_of_sheets(game: Game, sheets: list[Sheet], problems: Problems) -> list[Character]:
    with game.in_force():
        entries = entries_of_sheets(game, sheets, problems)
    return _characters(game, entries, problems, checked=True)


def _characters(
    game: Game, entries: list[tuple[str, Any]], problems: Problems, *, checked: bool = False
) -> list[Character]:
    shape, characters, named = character_shape(game), [], []
    with game.in_force():
        for key, entry in entries:
            before = len(problems.found)
            written = entry if checked else shape.read(entry, key, problems) or {}
            if written.get("name"):
                named.append((key, written["name"]))
            sound = len(problems.found) == before and None not in written.values()
            if sound and (fighter := plain_fighter(game, written, key, problems)):
                characters.append(Character(written, fighter))
    check_names_differ(named, problems)
    problems.raise_any()
    return characters
