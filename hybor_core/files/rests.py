"""What the party does before an encounter: the actions of its `before`, then the game's new scene."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any, NamedTuple

from hybor_core.engine.casting import model_of
from hybor_core.engine.declarations import Action
from hybor_core.engine.game import Game
from hybor_core.files.entries import Entry
from hybor_core.files.formats import keys
from hybor_core.files.scenario_format import OneOf, input_key
from hybor_core.files.shapes import Choice, Group, ListOf, Schema
from hybor_core.files.toml_writing import NO_VALUE
from hybor_core.files.vocabulary import vocabulary_of
from hybor_core.frozen import frozen
from hybor_core.locale import msg
from hybor_core.model import Plain
from hybor_core.parsing.problems import Problems, join
from hybor_core.parsing.spelling import Words, fold_name, quoted

NEW_SCENE = "new_scene"


class Rest(NamedTuple):
    """One action of one member, or of the whole table. It is left out if the rules refuse it when its time comes.

    `inputs` has every plain input. The input `row`, of the list `on`, is a name, since rows come and go.
    """

    action: str
    inputs: Plain
    row: str
    on: str


@frozen
class RestShape:
    """An entry of `before`: an action's name, or a table with its inputs too."""

    game: Game
    names: Sequence[str] = ()

    @cached_property
    def _table(self) -> OneOf:
        actions = {id: action for id, action in self.game.actions.items() if can_be_written(action)}
        inputs = {
            id: {
                each.name: replace(input_key(self.game, each, self.names), required=each.required and each.name != "me")
                for each in action.parameters
            }
            for id, action in actions.items()
        }
        ids = Words({id: vocabulary_of(self.game).spellings(f"action.{id}") for id in actions})
        return OneOf("action", Group(keys("script", action=Choice(ids))), inputs)

    def read(self, value: Any, key: str, problems: Problems) -> Any:
        if not isinstance(value, dict):
            value = {"action": self._table.naming.keys["action"].shape.read(value, key, problems)}
            if value["action"] is None:
                return None
        read = self._table.read(value, key, problems)
        return read["action"] if read and len(read) == 1 else read

    def schema(self) -> Schema:
        return {"anyOf": [self._table.naming.keys["action"].shape.schema(), self._table.schema()]}


def can_be_written(action: Action[...]) -> bool:
    if not action.row:
        return True
    name = action.row.kind.element.fields.get("name")
    return bool(name and name.kind.is_free_text) and not action.is_on_the_scene


def read_rests(
    game: Game, table: Plain, party: list[Entry], key: str, problems: Problems, *, is_first: bool
) -> tuple[Rest, ...]:
    """The rests of the encounter at `key`, whose `before` becomes canonical. The game must be in force."""
    names, key, rests = [name for entry in party for name in entry.names], join(key, "before"), []
    before = len(problems.found)
    if "before" in table:
        listed = [table["before"]] if isinstance(table["before"], dict) else table["before"]
        table["before"] = ListOf(RestShape(game, names)).read(listed, key, problems)
    members = [entry.fighter for entry in party for _ in entry.names if entry.fighter]
    if len(problems.found) > before or not members or len(members) < len(names):
        return ()
    for at, written in enumerate(table.get("before", ())):
        given = {"action": written} if isinstance(written, str) else written
        action = game.actions[given["action"]]
        if action.row:
            rows = Words([row["name"] for each in members for row in each[action.on]], folded=fold_name)
            if (row := rows.find(given[action.row.name])) is None:
                problems.add(join(join(key, at), action.row.name), rows.why_not(given[action.row.name]))
                continue
            given[action.row.name] = row
        if not (found := list(_rests(game, action, given, members, names))):
            label = quoted(game.texts()[f"action.{action.id}"])
            problems.add(join(key, at), msg("{action} is not for these members of the party", action=label))
        rests += found
    if not is_first and NEW_SCENE in game.actions and not game.actions[NEW_SCENE].row:
        rests += _rests(game, game.actions[NEW_SCENE], {}, members, names)
    return tuple(rests)


def _rests(game: Game, action: Action[...], given: Plain, members: list[Plain], names: list[str]) -> Iterator[Rest]:
    """The action as each member takes it, unless it names one or takes none. Those of the wrong kind are left out."""
    kinds, inputs = {each.name: each.kind for each in action.parameters}, {}
    for each in action.parameters:
        if each is action.row:
            inputs[each.name] = given[each.name]
        elif each.name not in given:
            inputs[each.name] = each.blank()
        else:
            value = None if each.kind.optional and given[each.name] == NO_VALUE else given[each.name]
            inputs[each.name] = each.kind.map_fighters(value, names.index)
    is_for_all = "me" in kinds and "me" not in given
    for made in (inputs | {"me": at} for at in range(len(members))) if is_for_all else [inputs]:
        nodes = (node for name, kind in kinds.items() if kind.only_fighters for node in kind.walk(made[name]))
        cast = (node for node in nodes if node.kind.is_reference and node.value is not None)
        row = action.row if is_for_all else None
        lacks_the_row = row and all(each["name"] != made[row.name] for each in members[made["me"]][action.on])
        if not lacks_the_row and all(node.kind.covers(model_of(game, members[node.value])) for node in cast):
            yield Rest(action.id, made, action.row.name if action.row else "", action.on)
