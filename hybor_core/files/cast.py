"""A scenario's `[[fighters]]`, with the characters that they name filled in."""

from copy import deepcopy
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from hybor_core.engine.game import Game
from hybor_core.engine.world import Plain
from hybor_core.errors import InputError
from hybor_core.files.characters import entries_in, laid_over, plain_fighter
from hybor_core.files.formats import entry_shape
from hybor_core.files.limits import MAX_FIGHTERS, MAX_ROSTERS
from hybor_core.files.problems import Problems, join, too_many
from hybor_core.files.ready import ready_entries
from hybor_core.files.roster import read_characters
from hybor_core.files.spelling import Words, fold_name, quoted
from hybor_core.files.vocabulary import shape_of
from hybor_core.language import tr

# TOML has already read the `\t` of "lists\troops.csv" as a tab.
_WINDOWS_PATH = str.maketrans({"\\": "/", "\t": "/t", "\n": "/n"})


@dataclass(frozen=True)
class Entry:
    """`written` is canonical. `fighter` is None where the entry is wrong."""

    key: str
    written: Plain
    fighter: Plain | None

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


class Cast:
    """Reads the entries of one scenario, whose game must be in force."""

    def __init__(self, game: Game, folder: Path, roster: str | None, problems: Problems) -> None:
        self._game, self._folder, self._roster, self._problems = game, folder, roster, problems
        self._shape, self._own = entry_shape(game), shape_of(game, game.fighter).keys
        self._rosters: dict[str, dict[str, Plain] | None] = {}

    def read(self, fighters: Any) -> list[Entry]:
        if self._roster:
            self._characters_of(self._roster, "roster")
        entries: list[Entry] = []
        for key, written in entries_in(fighters, self._problems):
            entries += self._entries(key, written)
            if (count := sum(len(entry.names) for entry in entries)) > MAX_FIGHTERS:
                cause = tr(f"{count} is over {MAX_FIGHTERS}", f"{count}, c’est plus que {MAX_FIGHTERS}")
                raise self._problems.fatal("fighters", cause)
        return entries

    def _entries(self, key: str, written: Any) -> list[Entry]:
        before = len(self._problems.found)
        read = self._shape.read_some(written, key, self._problems)
        if read is None:
            return [Entry(key, {}, None)]
        name, roster = (None if id in self._own else read.pop(id, None) for id in ("character", "roster"))
        if name is None and roster is None:
            self._require(written, read, key)
            characters: list[Plain] | None = [{}]
        else:
            characters = self._named(name, roster, key)
        if characters is None or len(self._problems.found) > before:
            return [Entry(key, {"name": name} | read, None)]
        merged = [laid_over(deepcopy(each), deepcopy(read)) for each in characters[: MAX_FIGHTERS + 1]]
        return [Entry(key, each, plain_fighter(self._game, each, key, self._problems)) for each in merged]

    def _require(self, written: Plain, read: Plain, key: str) -> None:
        given = {self._shape.words.find(name) for name in written if written[name] is not None}
        lacking = any(each.required and id not in given for id, each in self._shape.keys.items())
        if lacking and "name" in read and Words(list(self._known() or ()), folded=fold_name).find(read["name"]):
            line = f'character = "{read["name"]}"'
            self._problems.add(key, tr(f"to use that character, write {line}", f"pour ce personnage, écrivez {line}"))
        else:
            self._shape.require(given, key, self._problems)

    def _known(self) -> dict[str, Plain] | None:
        """The scenario's roster, over the game's own characters."""
        listed = self._characters_of(self._roster, "roster") if self._roster else {}
        if listed is None:
            return None
        taken = set(map(fold_name, listed))
        return listed | {name: each for name, each in self._ready.items() if fold_name(name) not in taken}

    @cached_property
    def _ready(self) -> dict[str, Plain]:
        return ready_entries(self._game)

    def _named(self, name: str | None, roster: str | None, key: str) -> list[Plain] | None:
        known = self._known() if roster is None else self._characters_of(roster, join(key, "roster"))
        if known is None or name is None:
            return None if known is None else list(known.values())
        words = Words(list(known), folded=fold_name)
        if (found := words.find(name)) is None:
            self._problems.add(join(key, "character"), words.why_not(name))
            return None
        return [known[found]]

    def _characters_of(self, roster: str, key: str) -> dict[str, Plain] | None:
        if roster not in self._rosters:
            if len(self._rosters) == MAX_ROSTERS:
                raise self._problems.fatal(key, too_many(MAX_ROSTERS, "rosters", "listes"))
            try:
                characters = read_characters(self._game, self._folder / roster.translate(_WINDOWS_PATH))
                self._rosters[roster] = {each["name"]: each for each in characters}
            except InputError as error:
                self._rosters[roster] = None
                self._problems.add(key, quoted(roster) + tr(" cannot be used", " est inutilisable"))
                self._problems.found += error.problems
        return self._rosters[roster]
