"""A scenario's `[script]` and `[expect]`, which speak of the game's questions, events and fields."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from hybor_core.engine.game import Game
from hybor_core.engine.kinds import FIGHTER, fields_of
from hybor_core.engine.world import Plain
from hybor_core.files.formats import WORDING, keys
from hybor_core.files.problems import Problems, join
from hybor_core.files.shapes import Choice, Group, Key, ListOf, MapOf, Number, Schema, Shape, Switch, Text
from hybor_core.files.spelling import Words, fold_name
from hybor_core.files.vocabulary import vocabulary_of
from hybor_core.language import tr


@dataclass(frozen=True)
class Script:
    """`dice` has the sides of each roll, in order. A choice is `{ <question> = <answer> }`, with `who` and `note`
    if wanted; questions that the next choice does not fit go to the agents."""

    dice: list[list[int]] = field(default_factory=list)
    choices: list[Plain] = field(default_factory=list)


@dataclass(frozen=True)
class Expectation:
    """`events` must happen in this order, others between them allowed. `state` gives fields by fighter."""

    winner: str | None = None
    draw: bool | None = None
    rounds: int | None = None
    events: list[Plain] = field(default_factory=list)
    state: dict[str, Plain] = field(default_factory=dict)


class _Answer(Group):
    def read(self, value: Any, key: str, problems: Problems) -> Any:
        before, read = len(problems.found), super().read(value, key, problems)
        if len(problems.found) == before and len(read.keys() - {"who", "note"}) != 1:
            problems.add(key, tr("a choice answers one question", "un choix répond à une seule question"))
        return read


@dataclass(frozen=True)
class _Event:
    """A table whose `event` says which other keys it may have."""

    naming: Group
    values: dict[str, Group]

    def read(self, value: Any, key: str, problems: Problems) -> Any:
        named = self.naming.given(value, "event")
        if named is None:
            problems.add(join(key, "event"), tr("this key is needed", "cette clé est obligatoire"))
            return None
        id = self.naming.keys["event"].shape.read(named, join(key, "event"), problems)
        return None if id is None else self.values[id].read(value, key, problems)

    def schema(self) -> Schema:
        return self.naming.schema() | {"additionalProperties": True, "required": ["event"]}


def _key(game: Game, text: str, shape: Shape) -> Key:
    key = vocabulary_of(game).key(text, shape, labelled=not text.startswith("question."))
    return replace(key, spellings=(*key.spellings, *WORDING.aliases(f"common.{text.rpartition('.')[2]}")))


def script_shape(game: Game, names: Sequence[str] = ()) -> Group:
    """With no `names`, any text passes for a fighter's."""
    vocabulary = vocabulary_of(game)
    answers = {
        id: _key(game, f"question.{id}", vocabulary.shape(question.option.kind, names=names))
        for id, question in game.questions.items()
    }
    choice = _Answer(answers | keys("script", who=vocabulary.shape(FIGHTER, names=names), note=Text()))
    return Group(keys("script", dice=ListOf(ListOf(Number())), choices=ListOf(choice)))


def expect_shape(game: Game, names: Sequence[str] = (), sides: Sequence[str] = ()) -> Group:
    vocabulary = vocabulary_of(game)
    naming = Group(keys("expect", event=Choice(Words({id: vocabulary.aliases(f"event.{id}") for id in game.events}))))
    values = {}
    for id, event in game.events.items():
        shapes = {each.name: vocabulary.shape(each.kind, names=names) for each in event.values}
        values[id] = Group({**naming.keys, **{name: _key(game, f"input.{name}", shapes[name]) for name in shapes}})
    fields = Group(
        {
            id: vocabulary.key(f"field.fighter.{id}", vocabulary.shape(spec.kind, field=id, names=names))
            for id, spec in fields_of(game.fighter).items()
        }
    )
    return Group(
        keys(
            "expect",
            winner=Choice(Words(sides, folded=fold_name)) if sides else Text(),
            draw=Switch(),
            rounds=Number(0),
            events=ListOf(_Event(naming, values)),
            state=MapOf(fields, Words(names, folded=fold_name), closed=bool(names)),
        )
    )
