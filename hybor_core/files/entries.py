"""A scenario's `[[fighters]]`, with the characters that they name filled in."""

import os
from copy import deepcopy
from functools import cached_property
from pathlib import Path
from typing import Any

from hybor_core.engine.game import Game
from hybor_core.errors import InputError
from hybor_core.files.characters import entries_in, laid_over, plain_fighter, warn_of_item_keys
from hybor_core.files.content import ready_entries
from hybor_core.files.formats import entry_shape
from hybor_core.files.house_rules import rule_values
from hybor_core.files.roster import Character, load_roster
from hybor_core.files.toml_writing import toml_value
from hybor_core.files.vocabulary import shape_of
from hybor_core.frozen import frozen
from hybor_core.locale import message_language, msg
from hybor_core.model import Plain
from hybor_core.parsing.decoding import read_bytes
from hybor_core.parsing.limits import MAX_FIGHTERS, MAX_FILE_BYTES, MAX_ROSTERS
from hybor_core.parsing.problems import Problems, join, over_limit
from hybor_core.parsing.spelling import Words, fold_name, quoted, some_of

_NOT_OF_THE_FIGHTER = ("character", "roster", "tab", "notes")
_BESTIARY = 50
_last_bestiary: dict[tuple[object, ...], list[Character]] = {}


@frozen
class Entry:
    """A fighter or a band. `written` is canonical, and `fighter` is None where the entry is wrong.

    `is_ready` says that it starts from one of the game's own characters.
    """

    key: str
    written: Plain
    fighter: Plain | None
    is_ready: bool = False

    @property
    def name(self) -> str:
        return str(self.written.get("name") or self.key)

    @property
    def side(self) -> str:
        return self.written.get("side") or self.name

    @property
    def names(self) -> list[str]:
        count = self.written.get("count", 1)
        return [self.name] if count == 1 else [f"{self.name} {number}" for number in range(1, count + 1)]


class EntryReader:
    """Reads the entries of one scenario, whose game must be in force."""

    def __init__(self, game: Game, folder: Path, roster: str | None, problems: Problems) -> None:
        self._game, self._folder, self._roster, self._problems = game, folder, roster, problems
        self._shape, self._own = entry_shape(game), shape_of(game, game.fighter).keys
        self._rosters: dict[str, list[Character] | None] = {}

    def read(self, fighters: Any, place: str = "fighters") -> list[Entry]:
        if self._roster:
            self._characters_of(self._roster, "roster")
        entries: list[Entry] = []
        for key, written in entries_in(fighters, self._problems, place):
            entries += self._entries(key, written)
            if (count := sum(len(entry.names) for entry in entries)) > MAX_FIGHTERS:
                cause = msg("{count} is over {max_fighters}", count=count, max_fighters=MAX_FIGHTERS)
                raise self._problems.fatal(place, cause)
        return entries

    def _entries(self, key: str, written: Any) -> list[Entry]:
        before = len(self._problems.found)
        read = self._shape.read_some(written, key, self._problems)
        if read is None:
            return [Entry(key, {}, None)]
        name, roster, tab, _ = (None if id in self._own else read.pop(id, None) for id in _NOT_OF_THE_FIGHTER)
        if name is None and roster is None and tab is None:
            self._require(written, read, key)
            characters: list[Plain] | None = [{}]
        elif name is None:
            characters = self._everyone(roster, tab, key, on_one_side="side" in read)
        else:
            characters = self._named(name, roster, tab, key)
        if characters is None or len(self._problems.found) > before:
            return [Entry(key, {"name": name} | read, None)]
        warn_of_item_keys(self._shape, written, read, key, self._problems)
        is_ready = any(characters[0] is each for each in self._ready.values()) if name and not roster else False
        merged = [laid_over(deepcopy(each), deepcopy(read)) for each in characters[: MAX_FIGHTERS + 1]]
        return [Entry(key, each, plain_fighter(self._game, each, key, self._problems), is_ready) for each in merged]

    def _require(self, written: Plain, read: Plain, key: str) -> None:
        given = {self._shape.words.find(name) for name in written if written[name] is not None}
        lacking = any(each.required and id not in given for id, each in self._shape.keys.items())
        if lacking and "name" in read and Words(list(self._known() or ()), folded=fold_name).find(read["name"]):
            line = f'character = "{read["name"]}"'
            self._problems.add(key, msg("to use that character, write {line}", line=line))
        else:
            self._shape.require(given, key, self._problems)

    def _known(self) -> dict[str, Plain] | None:
        """The characters that an entry may name: the scenario's roster, then the game's own under other names."""
        listed = self._characters_of(self._roster, "roster") if self._roster else []
        if listed is None:
            return None
        taken = {fold_name(each.written["name"]) for each in listed}
        return _by_name(listed) | {name: each for name, each in self._ready.items() if fold_name(name) not in taken}

    @cached_property
    def _ready(self) -> dict[str, Plain]:
        return ready_entries(self._game)

    def _named(self, name: str, roster: str | None, tab: str | None, key: str) -> list[Plain] | None:
        if roster is None and tab is None:
            known = self._known()
        else:
            known = _by_name(listed) if (listed := self._listed(roster, tab, key)) else None
        if known is None:
            return None
        words = Words(list(known), folded=fold_name)
        if (found := words.find(name)) is None:
            self._problems.add(join(key, "character"), words.why_not(name))
            return None
        return [known[found]]

    def _everyone(self, roster: str | None, tab: str | None, key: str, *, on_one_side: bool) -> list[Plain] | None:
        if (listed := self._listed(roster, tab, key)) is None:
            return None
        tabs = list(dict.fromkeys(each.tab for each in listed))
        others = [each.written["name"] for each in listed if not each.fighter["player"]]
        if len(tabs) > 1:
            taken, line = some_of(map(quoted, tabs)), f"{self._shape.words.local('tab')} = {toml_value(tabs[0])}"
            cause = msg(
                "this brings in everyone on the tabs {taken}; to take one tab, add {line}", taken=taken, line=line
            )
            self._problems.warn(key, cause)
        elif on_one_side and tab is None and 0 < len(others) < len(listed):
            names = some_of(others)
            cause = msg("the roster’s other characters join the player characters’ side too: {names}", names=names)
            self._problems.warn(key, cause)
        return list(_by_name(listed).values())

    def _listed(self, roster: str | None, tab: str | None, key: str) -> list[Character] | None:
        """The characters of the entry's roster, or else of the scenario's; with `tab`, only those of that tab."""
        if (path := roster or self._roster) is None:
            self._problems.add(join(key, "tab"), msg("it needs a `roster`"))
            return None
        listed = self._characters_of(path, join(key, "roster"))
        if listed is None or tab is None:
            return listed
        tabs = Words([each.tab for each in listed if each.tab], folded=fold_name)
        if found := tabs.find(tab):
            return [each for each in listed if each.tab == found]
        no_tabs = msg("only an XLSX workbook has tabs")
        self._problems.add(join(key, "tab"), tabs.why_not(tab) if tabs.spellings else no_tabs)
        return None

    def _characters_of(self, roster: str, key: str) -> list[Character] | None:
        if roster not in self._rosters:
            if len(self._rosters) == MAX_ROSTERS:
                raise self._problems.fatal(key, over_limit(MAX_ROSTERS, msg("rosters")))
            try:
                self._rosters[roster] = _characters_in(self._game, self._folder / roster)
            except InputError as error:
                self._rosters[roster] = None
                self._problems.add(key, quoted(roster) + msg(" cannot be used"))
                self._problems.found += error.problems
        return self._rosters[roster]


def _characters_in(game: Game, path: Path) -> list[Character]:
    """A bestiary takes most of a second to read, so the last one is kept, and its warnings come once."""

    def state() -> tuple[object, ...]:
        content = read_bytes(path, MAX_FILE_BYTES, Problems(str(path)))
        return path, content, game.fighter, game.folder, repr(rule_values(game)), *game.agents, message_language()

    if not os.path.isfile(path):  # noqa: PTH113 - `Path.is_file` raises on a name that is too long
        return load_roster(game, path).characters
    if (found := _last_bestiary.get(before := state())) is None:
        found = load_roster(game, path).characters
        if len(found) >= _BESTIARY and state() == before:
            _last_bestiary.clear()
            _last_bestiary[before] = found
    return found


def _by_name(characters: list[Character]) -> dict[str, Plain]:
    """Each character as an entry, with the usual size of its band."""
    return {each.written["name"]: each.written | ({"count": each.count} if each.count else {}) for each in characters}
