"""Checking any file that a user writes, without being told its kind or its game."""

import warnings
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from hybor_core.engine.game import Game
from hybor_core.engine.world import Plain
from hybor_core.errors import InputError
from hybor_core.files.columns import Columns, heading_of
from hybor_core.files.decoding import decode_text, read_bytes
from hybor_core.files.documents import read_document
from hybor_core.files.formats import ROSTER, SCENARIO, character_shape, check_format, entry_shape
from hybor_core.files.house_rules import apply_house_rules, changed_rules, settings_from
from hybor_core.files.limits import MAX_FILE_BYTES, MAX_SMALL_FILE_BYTES, MEGABYTE
from hybor_core.files.problems import Problems, too_many
from hybor_core.files.roster import roster_from, roster_of_sheets
from hybor_core.files.scenario import Scenario, game_of, scenario_from
from hybor_core.files.spreadsheets import is_spreadsheet, read_sheets
from hybor_core.files.toml_text import names_in
from hybor_core.files.vocabulary import shape_of
from hybor_core.loading import built_in_game, built_in_games, load_game
from hybor_core.user_agents import with_agents

FileKind = Literal["scenario", "rules", "roster"]
_ENTRIES_SEEN = 200


@dataclass(frozen=True)
class CheckedFile:
    """A sound file. `game` is under its house rules, and `fighters` has every field of each character.

    A roster of two that names its game is also a duel, and has a `scenario`.
    """

    path: Path
    kind: FileKind
    game: Game
    fighters: list[Plain] = field(default_factory=list)
    scenario: Scenario | None = None

    def as_json(self) -> Plain:
        """What was understood."""
        read = {"kind": self.kind, "game": self.game.id, "rules": changed_rules(self.game)}
        if self.scenario and self.kind == "scenario":
            return read | dict(self.scenario.written)
        own, agents = shape_of(self.game, self.game.fighter).keys, list(self.game.agents)
        fighters = [{id: each[id] for id in own} | {"agent": agents[each["agent"]]} for each in self.fighters]
        return read | ({"fighters": fighters} if fighters else {})


def check_file(
    path: str | Path,
    *,
    game: str | Path | Game | None = None,
    rules: str | Path | None = None,
    agents: str | Path | None = None,
) -> CheckedFile:
    """Read a scenario, a house-rules file or a roster, and raise `InputError` with all that is wrong in it.

    Args:
        game: Left out, the game that the file names, or else the built-in one that knows most of its keys.
        rules: A house-rules file to read it under.
        agents: A Python file of the user's own agents.
    """
    path, problems = Path(path), Problems(str(path))

    def find_game(heading: Plain, knows: Callable[[Game], int]) -> Game:
        check_format(heading, problems)
        if isinstance(named := ROSTER.given(heading, "game"), str):
            return with_agents(game_of(named.strip(), game, problems), agents)
        found = max(map(built_in_game, built_in_games()), key=knows) if game is None else load_game(game)
        return with_agents(found, agents)

    if is_spreadsheet(path):
        sheets = read_sheets(path, problems)
        heading = {id: value for sheet in sheets for id, value in heading_of(sheet.rows).items()}
        played = load_game(find_game(heading, lambda each: sum(map(Columns(each).keys_named, sheets))), rules)
        return CheckedFile(
            path, "roster", played, [each.fighter for each in roster_of_sheets(played, sheets, problems)]
        )

    def check_toml(written: Plain) -> CheckedFile:
        entries = ROSTER.given(written, "fighters")
        entries = entries[:_ENTRIES_SEEN] if isinstance(entries, list) else []
        inner = {name for entry in entries if isinstance(entry, dict) for name in entry}
        found = find_game(written, lambda each: _keys_known(each, written, inner))
        return _checked(path, _kind_of(found, written, inner), found, written, rules)

    if len(data := read_bytes(path, MAX_FILE_BYTES, problems)) > MAX_SMALL_FILE_BYTES:
        # Only a roster may be so large, and parsing would take seconds.
        outer, inner = names_in(decode_text(data, problems), _ENTRIES_SEEN)
        outline = dict.fromkeys(outer)
        guessed = find_game({}, lambda each: _keys_known(each, outline, inner))
        if "" not in outer and _kind_of(guessed, outline, inner) != "roster":
            raise problems.fatal("", _too_large())
    return read_document(path, check_toml)


def _too_large() -> str:
    megabytes = MAX_SMALL_FILE_BYTES // MEGABYTE
    return too_many(megabytes, "MB for a scenario or house rules", "Mo pour un scénario ou des règles maison")


def _checked(path: Path, kind: FileKind, game: Game, written: Plain, rules: str | Path | None) -> CheckedFile:
    if kind != "roster" and path.stat().st_size > MAX_SMALL_FILE_BYTES:
        raise Problems(str(path)).fatal("", _too_large())
    if kind == "scenario":
        scenario = scenario_from(written, str(path), game=game, rules=rules)
        return CheckedFile(path, kind, scenario.game, scenario.world["fighters"], scenario)
    played = load_game(game, rules)
    if kind == "rules":
        return CheckedFile(path, kind, apply_house_rules(played, settings_from(played, written, str(path)), str(path)))
    fighters = [each.fighter for each in roster_from(played, written, str(path))]
    duel = _as_duel(played, written, path) if len(fighters) == 2 else None
    return CheckedFile(path, "roster", played, fighters, duel)


def _keys_known(game: Game, written: Plain, inner: set[str]) -> int:
    settings, entry = shape_of(game, type(game.rules)), entry_shape(game)
    under_header = SCENARIO.given(written, "rules")
    outer = [*written, *(under_header if isinstance(under_header, dict) else ())]
    return sum(bool(settings.words.find(name)) for name in outer) + sum(bool(entry.words.find(name)) for name in inner)


def _kind_of(game: Game, written: Plain, inner: set[str]) -> FileKind:
    settings = shape_of(game, type(game.rules)).words
    outer = {SCENARIO.words.find(name) for name in written if not settings.find(name)} - {None}
    if "fighters" not in outer:
        # A list of tables is `[[fighters]]`, misspelt.
        misspelt = any(isinstance(each, list) and each and isinstance(each[0], dict) for each in written.values())
        return "scenario" if misspelt or outer - {"format", "game", "rules"} else "rules"
    seats = set(map(entry_shape(game).words.find, inner)) - {None, *character_shape(game).keys}
    return "scenario" if seats or outer - set(ROSTER.keys) else "roster"


def _as_duel(game: Game, written: Plain, path: Path) -> Scenario | None:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        try:
            return scenario_from(written, str(path), game=game)
        except InputError:
            return None
