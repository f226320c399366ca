"""A roster's characters as forms: a row of a grid, and a sheet laid out as the game's own."""

from collections.abc import Iterator
from contextlib import suppress
from copy import deepcopy
from dataclasses import replace
from functools import cached_property
from typing import Any

from hybor_core.engine.actors import field_of
from hybor_core.engine.casting import players_kinds
from hybor_core.engine.game import Game
from hybor_core.engine.parameters import result_of
from hybor_core.engine.sheet import Gauge
from hybor_core.errors import InputError
from hybor_core.files.actors import kind_implied
from hybor_core.files.characters import plain_fighter
from hybor_core.files.columns import Titles
from hybor_core.files.content import Content, ready_content, ready_entries
from hybor_core.files.forms import Control, Form, as_written, form_fields, no_longer_there, read_typed
from hybor_core.files.loading import blame
from hybor_core.files.rows import rows_of_entries
from hybor_core.files.vocabulary import agent_word
from hybor_core.frozen import frozen
from hybor_core.locale import msg, msg_in
from hybor_core.model import KIND, FieldSpec, Plain, Role, decode_record
from hybor_core.parsing.limits import MAX_FIGHTERS
from hybor_core.parsing.problems import Noted
from hybor_core.parsing.spelling import fold_name


@frozen
class Character:
    """An entry of a roster, as it was read. `fighter` has every field, and is None where there are `problems`."""

    entry: Plain
    kind: str
    fighter: Plain | None
    problems: list[str]
    warnings: list[str]
    notes: list[str]

    @property
    def name(self) -> str:
        return str(self.entry.get("name", ""))


class CharacterForm(Form):
    """Reads, shows and changes the entries of a roster. Keep it: it is slow to build, and holds one language."""

    def __init__(self, game: Game) -> None:
        super().__init__(game, game.fighter)
        with game.in_force():
            self._titles = Titles(game)
        self.kinds = {id: self._texts[f"enum.actor.{id}"] for id in game.actors}
        """The game's kinds of actor in words, if it has several."""
        self.agents = {id: agent_word(game, id).replace("_", " ").capitalize() for id in game.agents}

    same_name = staticmethod(fold_name)
    """What two names share if a scenario cannot tell them apart."""

    def kind_of(self, entry: Plain) -> str:
        if not self.kinds:
            return ""
        with self.game.in_force():
            return str(entry[KIND]) if str(entry.get(KIND)) in self.kinds else kind_implied(self.game, entry)

    def is_player(self, entry: Plain) -> bool:
        return entry.get("player", self.kind_of(entry) in players_kinds(self.game)) is True

    def read(self, entry: Plain) -> Character:
        problems, fighter, place = Noted(""), None, str(entry.get("name") or "?")
        notes: list[str] = []
        with self.game.in_force(), suppress(InputError):
            (row,), _ = rows_of_entries(self._titles, [(place, deepcopy(entry))], problems)
            notes = row.notes
            if row.sound and (fighter := plain_fighter(self.game, row.entry, place, problems)):
                entry = entry | row.entry
        found, warned = ([line.removeprefix(": ") for line in each] for each in (problems.found, problems.warned))
        return Character(entry, self.kind_of(entry), None if found else fighter, found, warned, notes)

    def heading(self, character: Character) -> dict[str, Control]:
        """The name, whether a player plays it, and what only files know: its agent, its band's size and its notes."""
        entry, keys = character.entry, self._titles.shape.keys
        agent = str(entry.get("agent", next(iter(self.agents))))
        about = self._texts.get(f"agent.{agent}")
        found = [
            Control("name", self._label("name"), "text", character.name),
            Control("player", self._label("player"), "switch", self.is_player(entry)),
            Control(KIND, self._texts["field.fighter.kind"], "choice", character.kind, options=self.kinds),
            Control("agent", msg_in("a fighter's", "Agent"), "choice", agent, options=self.agents, about=about),
            Control("count", msg("Usual size of the band"), "number", entry.get("count", 1), 1, MAX_FIGHTERS),
            Control("notes", msg("Notes"), "long", entry.get("notes", "")),
        ]
        own = {id for id in self.fields if id not in ("name", "player") and not (id == KIND and self.kinds)}
        return {each.path: each for each in found if each.path in keys and each.path not in own}

    def row(self, character: Character) -> list[Control]:
        """Its traits that fit a cell, and each item by its name. They are the same for all of one kind."""
        specs = [spec for spec in self._fields_of(character.kind).values() if spec.role is Role.TRAIT]
        specs = [spec for spec in specs if not spec.kind.item and not spec.declared.long]
        heading, cells = self.heading(character), list[Control]()
        with self.game.in_force():
            for control in (self.control(spec, character.entry) for spec in specs if spec.name not in heading):
                named = [replace(each, label=control.label) for each in control.parts if each.path.endswith(".name")]
                cells += named if control.parts else [control]
        return [heading["name"], heading["player"], *cells, *([heading["agent"]] if len(self.agents) > 1 else [])]

    def sheet(self, character: Character) -> dict[str, list[Control]]:
        """The controls of each section of its sheet, by title, with the figures that the rules work out."""
        game, specs = self.game, self._fields_of(character.kind)
        heading, sheet = self.heading(character), game.sheets.get(character.kind, game.sheet)
        sections: dict[str, list[Control]] = {}
        with game.in_force():
            me = character.fighter and decode_record(game.fighter, character.fighter)
            try:
                for section in sheet.with_fields([name for name in specs if name not in heading]):
                    if not (me and section.when) or section.when(me):
                        found = [each for entry in section.entries for each in self._entry(entry, character, me)]
                        sections.setdefault(self._texts[f"label.{section.id}"], []).extend(found)
            except Exception as error:
                raise blame(error, *game.folders) from error
        return {title: controls for title, controls in sections.items() if controls}

    def in_words(self, entry: Plain) -> str:
        """What an entry says, on one line."""

        def words(control: Control) -> str:
            if control.widget == "switch":
                return control.label if control.value else ""
            if control.widget == "record":
                return next(filter(None, map(words, control.parts)), "")
            if control.widget == "ticks":
                return ", ".join(" ".join([e.label, *map(words, e.parts)]) for e in control.parts if e.value)
            if control.widget in ("list", "map"):
                return ", ".join(f"{each.label} " * (control.widget == "map") + words(each) for each in control.parts)
            return str(control.options.get(control.value, control.value))

        with self.game.in_force():
            specs = (spec for id, spec in self.fields.items() if id in entry and id not in ("name", "player"))
            said = {each.label: words(each) for each in (self.control(spec, entry) for spec in specs)}
        return " · ".join(text if text == label else label + msg(": ") + text for label, text in said.items() if text)

    def health(self, character: Character) -> tuple[int, int]:
        """Its health left and its full health; noughts where the game or the character does not say."""
        with self.game.in_force():
            fighter = character.fighter
            return self.game.sheet.health(decode_record(self.game.fighter, fighter)) if fighter else (0, 0)

    def _entry(self, entry: Any, character: Character, me: Any) -> Iterator[Control]:
        if spec := self._fields_of(character.kind).get(field_of(entry)):
            control = self.control(spec, character.entry)
            if spec.name not in ("name", "player"):
                yield replace(control, about=f"/ {entry.size(me)}") if me and isinstance(entry, Gauge) else control
        elif me and callable(entry):
            kind, id = result_of(entry), entry.__name__
            yield Control(id, self._texts[f"label.{id}"], "figure", self._texts.value(kind, kind.encode(entry(me))))

    def _fields_of(self, kind: str) -> dict[str, FieldSpec]:
        return form_fields(self.game.actors[kind].model) if kind else self.fields

    def edit(self, data: Plain, path: str, text: str, do: str = "set") -> None:
        """As `Form.edit`, on an entry. One that was already wrong may stay so, and is mended a value at a time."""
        before, entry, name = self.read(data), deepcopy(data), path.partition(".")[0]
        heading = self.heading(before)
        if before.kind:
            entry[KIND] = before.kind
        with self.game.in_force():
            if path == KIND and self.kinds:
                entry = self._recast(entry, text)
            elif path in heading and (text.strip() or path == "name"):
                entry[path] = read_typed(self._titles.shape.keys[path].shape, text, heading[path].label)
            elif path in heading:
                entry.pop(path, None)
            else:
                entry |= {name: deepcopy(before.entry[name])} if name in before.entry else {}
                self._edit_field(self._fields_of(before.kind), entry, path, text, do, "")
        after = self.read(entry)
        if len(after.problems) > len(before.problems):
            raise InputError(*(each for each in after.problems if each not in before.problems))
        # The value may have held words of the GM's own, such as an ability that the game lacks.
        if path != "notes" and "notes" in heading and (lost := [e for e in before.notes if e not in after.notes]):
            entry["notes"] = "\n".join([str(entry.get("notes", "")), *lost]).strip()
        data.clear()
        data |= entry

    def _recast(self, entry: Plain, kind: str) -> Plain:
        if kind not in self.kinds:
            raise no_longer_there()
        lacked = self.fields.keys() - self._fields_of(kind).keys()
        return self.new("", kind) | {id: value for id, value in entry.items() if id not in lacked} | {KIND: kind}

    def new(self, name: str, kind: str = "") -> Plain:
        """The entry of a blank character."""
        kind = kind if kind in self.kinds else next(iter(self.kinds), "")
        with self.game.in_force():
            specs = self._fields_of(kind).values()
            needed = {spec.name: as_written(spec.kind, spec.blank()) for spec in specs if spec.required}
        return self.with_agent({"name": name} | ({KIND: kind} if kind else {}) | needed | {"name": name})

    def with_agent(self, entry: Plain) -> Plain:
        """The entry with the agent that new files use, unless it names one."""
        return entry | {"agent": "auto"} if "auto" in self.agents and "agent" not in entry else entry

    @cached_property
    def ready(self) -> list[Plain]:
        """The entries of the game's ready characters, with each blurb in the notes."""
        entries, found = ready_entries(self.game), list[Plain]()
        with self.game.in_force():
            for each in self._content.characters:
                given = entries[each.plain["name"]].items()
                entry = {id: as_written(self.fields[id].kind, v) if id in self.fields else v for id, v in given}
                has_notes = each.blurb and self._titles.notes_key
                found.append(self.with_agent(entry | ({"notes": each.blurb} if has_notes else {})))
        return found

    def presets(self, spec: FieldSpec) -> list[Plain]:
        return [each.plain for each in self._content.items.get(spec.name, ())] if spec.declared.item else []

    @cached_property
    def _content(self) -> Content:
        return ready_content(self.game)[self._texts.language]
