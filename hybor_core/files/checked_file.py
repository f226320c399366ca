"""What `hybor check` understood of a file, as data and in words."""

from collections.abc import Iterator, Sequence
from dataclasses import field
from itertools import groupby
from pathlib import Path
from typing import Any

from hybor_core.engine.game import Game
from hybor_core.files.columns import Column
from hybor_core.files.formats import NOTES, FileKind, kind_in_words
from hybor_core.files.house_rules import changed_rules
from hybor_core.files.scenario import Scenario
from hybor_core.files.toml_writing import toml_value
from hybor_core.files.vocabulary import agent_word, shape_of, user_fields
from hybor_core.frozen import frozen
from hybor_core.locale import msg, msg_in
from hybor_core.model import Plain, Role
from hybor_core.parsing.spelling import one_line, some_of


@frozen
class CheckedFile:
    """A sound file. `game` is under its house rules, and `fighters` has every field of each character.

    A roster of two that names its game is also a duel, and has a `scenario`. A roster's `columns` say how each column
    was understood, and its `counts` give the usual size of each band, by name.
    """

    path: Path
    kind: FileKind
    game: Game
    fighters: list[Plain] = field(default_factory=list)
    scenario: Scenario | None = None
    columns: list[Column] = field(default_factory=list)
    counts: dict[str, int] = field(default_factory=dict)

    def as_json(self) -> Plain:
        """What was understood."""
        read = {"kind": self.kind, "game": self.game.id, "rules": changed_rules(self.game)}
        if self.scenario and self.kind == "scenario":
            return read | dict(self.scenario.written)
        return read | ({"fighters": list(map(self._as_entry, self.fighters))} if self.fighters else {})

    def _as_entry(self, fighter: Plain) -> Plain:
        entry = {id: fighter[id] for id in shape_of(self.game, self.game.fighter).keys}
        entry["agent"] = list(self.game.agents)[fighter["agent"]]
        others = {"count": self.counts.get(fighter["name"]), "notes": fighter.get(NOTES)}
        return entry | {id: value for id, value in others.items() if value and id not in entry}

    def summary(self) -> list[str]:
        """What was understood, in words: a roster column by column, and a scenario fighter by fighter."""
        path, what, title = self.path, kind_in_words(self.kind), self.game.texts()["title"]
        if self.kind == "roster" and self.scenario:
            what = kind_in_words("scenario") + msg(" or ") + what
        heading = msg("{path}: {what} for {title}, with no error", path=path, what=what, title=title)
        return [heading, *(f"  {line}" for line in self._details())]

    def _details(self) -> Iterator[str]:
        if names := [fighter["name"] for fighter in self.fighters]:
            count, listed = len(names), some_of(names)
            yield msg("Characters ({count}): {listed}", count=count, listed=listed)
            players = some_of(each["name"] for each in self.fighters if each["player"]) or msg("none")
            yield msg("Player characters: {players}", players=players)
        if self.scenario and self.scenario.sides != names:
            yield msg("Sides: ") + some_of(self.scenario.sides)
        changed = [f"{id} = {toml_value(value)}" for id, value in changed_rules(self.game).items()]
        if changed or self.kind == "rules":
            yield msg("Changed rules: ") + (", ".join(changed) or msg_in("no rule", "none"))
        if self.scenario and self.kind == "scenario":
            yield from _aligned(list(_fighter_rows(self.scenario, self.scenario.written["fighters"])))
            yield from _encounter_lines(self.scenario)
        for tab, columns in groupby(self.columns, lambda column: column.tab):
            if tab:
                yield msg("Tab {tab}:", tab=tab)
            yield from _column_table(self.game, list(columns))


def _encounter_lines(scenario: Scenario) -> Iterator[str]:
    for number, written in enumerate(scenario.written.get("encounters", ()), 1):
        yield msg("Encounter {number}: {name}", number=number, name=one_line(written["name"]))
        ids = (each if isinstance(each, str) else each["action"] for each in written.get("before", ()))
        if actions := some_of(scenario.game.texts()[f"action.{id}"] for id in ids):
            yield "  " + msg("Before it: {actions}", actions=actions)
        yield from (f"  {line}" for line in _aligned(list(_fighter_rows(scenario, written["fighters"]))))


def _fighter_rows(scenario: Scenario, entries: list[Plain]) -> Iterator[list[str]]:
    texts, default = scenario.game.texts(), agent_word(scenario.game, next(iter(scenario.game.agents)))
    players = {each["name"] for fight in scenario.fights for each in fight.world["fighters"] if each["player"]}
    yield [
        msg("Fighter"),
        msg("Count"),
        msg("Side"),
        msg("Player"),
        msg_in("a fighter's", "Agent"),
    ]
    for entry in entries:
        # A kind of actor may be the players' by default.
        is_a_player = entry.get("player", entry["name"] in players or f"{entry['name']} 1" in players)
        player = texts["word.yes" if is_a_player else "word.no"]
        by_default = msg("{default} (by default)", default=default)
        agent = agent_word(scenario.game, entry["agent"]) if "agent" in entry else by_default
        yield [entry["name"], str(entry.get("count", 1)), entry.get("side") or entry["name"], player, agent]


def _column_table(game: Game, columns: list[Column]) -> Iterator[str]:
    rows = [[msg("Column"), msg("Read as"), msg("First values")]]
    for column in columns:
        label = column.label
        meaning = {
            "field": label,
            "derived": msg("{label}, which the rules work out", label=label),
            "notes": msg("(notes)"),
            "left_out": msg("(left out)"),
        }[column.use]
        rows.append([column.title, meaning, " · ".join(_in_words(game, each) for each in column.values)])
    yield from _aligned(rows)
    given, texts = {column.path[0] for column in columns if column.use == "field"}, game.texts()
    traits = [spec for id, spec in user_fields(game.fighter).items() if spec.role is Role.TRAIT and id not in given]
    with game.in_force():
        # An item's values say nothing without their labels.
        values = {each.name: texts.value(each.kind, each.blank()) for each in traits if not each.kind.fields}
    labels = {each.name: texts[f"field.fighter.{each.name}"] for each in traits}
    if listed := ", ".join(f"{label} ({values[id]})" if values.get(id) else label for id, label in labels.items()):
        yield msg("Left at their default: {listed}", listed=listed)


def _in_words(game: Game, value: Any) -> str:
    if isinstance(value, bool):
        return game.texts()["word.yes" if value else "word.no"]
    if isinstance(value, dict) and "name" not in value:
        return ", ".join(f"{key} {_in_words(game, each)}" for key, each in value.items())
    if isinstance(value, dict):
        return " ".join(_in_words(game, each) for each in value.values())
    return ", ".join(_in_words(game, each) for each in value) if isinstance(value, list) else str(value)


def _aligned(rows: Sequence[Sequence[str]]) -> Iterator[str]:
    """A table, whose first row has the headings."""
    heading, *body = ([one_line(cell) for cell in row] for row in rows)
    widths = [max(map(len, column)) for column in zip(heading, *body, strict=True)]
    for row in (heading, ["-" * width for width in widths], *body):
        yield "  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip()
