"""A scenario's `[script]` and `[expect]`, which speak of the game's questions, events and fields."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import field, replace
from functools import cached_property
from itertools import chain
from typing import Any

from hybor_core.engine.by_hand import BY_HAND
from hybor_core.engine.declarations import Roll
from hybor_core.engine.game import Game
from hybor_core.engine.names import loop_moves
from hybor_core.engine.parameters import Input, Parameter, result_of
from hybor_core.files.formats import WORDING, keys
from hybor_core.files.shapes import Choice, Deferred, Group, Key, ListOf, MapOf, Number, Schema, Shape, Switch, Text
from hybor_core.files.vocabulary import vocabulary_of
from hybor_core.frozen import frozen
from hybor_core.locale import msg
from hybor_core.model import FIGHTER, INT, Declared, Kind, Plain, Record, Role, fields_of
from hybor_core.parsing.limits import MAX_ROUNDS
from hybor_core.parsing.problems import Problems, join
from hybor_core.parsing.spelling import Words, fold, fold_name, quoted, some_of, spaced_words


@frozen
class Script:
    """A scenario's `[script]`.

    `dice` has the sides of each roll, in order. A choice is `{ <question> = <answer> }`, with `who` and `note` if
    wanted; questions that the next choice does not fit go to the agents.

    `draws` settle ties, from 0; left out, they come from the seed. `moves` are played in place of the agents'
    turns, each `{ action = <id>, <input> = <value> }`, from the `round` and `fighters` of `start` if it is given.
    `gm_forces` plays one that the rules refuse.
    `rolls` are made after them, each `{ roll = <id>, <input> = <value> }`.
    """

    dice: list[list[int]] = field(default_factory=list)
    choices: list[Plain] = field(default_factory=list)
    draws: list[int] | None = None
    moves: list[Plain] | None = None
    start: Plain = field(default_factory=dict)
    rolls: list[Plain] = field(default_factory=list)

    @property
    def replaces_turns(self) -> bool:
        return self.moves is not None or bool(self.rolls)


@frozen
class Expectation:
    """A scenario's `[expect]`.

    `events` must happen in this order, others between them allowed. `state` gives fields by fighter, and `scene` the
    scene's. A record is held to the fields that are given.

    `refusal` is why the last move is refused, and `rolls` has the readings of the script's rolls, in order.
    """

    winner: str | None = None
    draw: bool | None = None
    rounds: int | None = None
    events: list[Plain] = field(default_factory=list)
    state: dict[str, Plain] = field(default_factory=dict)
    refusal: str | None = None
    rolls: list[Plain] = field(default_factory=list)
    scene: Plain = field(default_factory=dict)


def roll_inputs(roll: Roll) -> list[Parameter]:
    """The inputs of a script's roll. They include the mode, as in a macro; if it is left out, the rules work it out."""
    mode = [Parameter("mode", result_of(roll.mode), False, None, Input())] if roll.mode else []
    return [*roll.parameters, *mode]


def readings_of(roll: Roll) -> dict[str, Kind]:
    """What a roll shows."""
    later = (name for name in ("against", "margin", "outcome") if name in roll.parts)
    return {"total": INT} | {name: result_of(roll.parts[name]) for name in later}


class _Answer(Group):
    def read(self, value: Any, key: str, problems: Problems) -> Any:
        before, read = len(problems.found), super().read(value, key, problems)
        if len(problems.found) == before and len(read.keys() - {"who", "note"}) != 1:
            problems.add(key, msg("a choice answers one question"))
        return read


class _Throw(ListOf):
    """The sides of one roll. Fate dice may be written as they fall, as in `"+0-+"`."""

    def read(self, value: Any, key: str, problems: Problems) -> Any:
        if isinstance(value, str) and re.fullmatch("[-−0+ ]+", value):
            value = ["-0+".index(sign) + 1 for sign in value.replace("−", "-").replace(" ", "")]
        return super().read(value, key, problems)

    def schema(self) -> Schema:
        return {"anyOf": [super().schema(), {"type": "string", "pattern": "^[-−0+ ]+$"}]}


@frozen
class OneOf:
    """A table whose key `selector` says which other keys it may have. `naming` has that key alone."""

    selector: str
    naming: Group
    others: Mapping[str, Mapping[str, Key]]

    @cached_property
    def _groups(self) -> dict[str, Group]:
        return {id: Group({**self.naming.keys, **others}) for id, others in self.others.items()}

    def read(self, value: Any, key: str, problems: Problems) -> Any:
        named = self.naming.given(value, self.selector)
        if named is None:
            problems.add(join(key, self.selector), msg("this key is needed"))
            return None
        id = self.naming.keys[self.selector].shape.read(named, join(key, self.selector), problems)
        return None if id is None else self._groups[id].read(value, key, problems)

    def schema(self) -> Schema:
        return self.naming.schema() | {"additionalProperties": True, "required": [self.selector]}


def _key(game: Game, text: str, shape: Shape) -> Key:
    key = vocabulary_of(game).key(text, shape, labelled=not text.startswith("question."))
    name = text.rpartition(".")[2]
    return replace(key, spellings=(*key.spellings, *WORDING.aliases(f"common.{name}")))


def input_key(game: Game, parameter: Parameter, names: Sequence[str]) -> Key:
    """The key of what a player gives to an action or a roll."""
    bounds = Declared(least=parameter.bounds.least, most=parameter.bounds.most)
    return _key(game, f"input.{parameter.name}", vocabulary_of(game).shape(parameter.kind, bounds, names=names))


def _event_value(game: Game, parameter: Parameter, names: Sequence[str]) -> Key:
    """The key of an event's value. It has no label of its own, so it borrows those of the same name."""
    vocabulary = vocabulary_of(game)
    key = _key(game, f"input.{parameter.name}", vocabulary.shape(parameter.kind, names=names))
    borrowed = (vocabulary.wordings(f"{table}.{parameter.name}") for table in ("part", "label", "field.fighter"))
    return replace(key, spellings=key.spellings or tuple(chain(*borrowed)))


class _EventNames(Words):
    """An event goes by its id, an alias, or a clause of its line in the log. Any other word of that line is a hint."""

    def __init__(self, game: Game) -> None:
        vocabulary = vocabulary_of(game)
        aliases = {id: vocabulary.aliases(f"event.{id}") for id in game.events}
        taken = {fold(word) for words in aliases.values() for word in words}
        spellings, self._lines = {}, {}
        for id, event in game.events.items():
            lines = vocabulary.wordings(f"event.{id}")
            clauses = [each.strip() for line in lines for each in re.split(r"\{\w+\}|[.,:;!?()]", line)]
            spellings[id] = (*aliases[id], *(each for each in clauses if fold(each) not in taken))
            values = (vocabulary.wordings(key) for each in event.values for key in each.kind.label_keys())
            self._lines[id] = spaced_words(" ".join(chain(clauses, *values)))
        super().__init__(spellings)

    def why_not(self, word: str, *, listing: bool = True) -> str:
        told = [self.local(id) for id, line in self._lines.items() if spaced_words(word) in line]
        if not told or self.meanings(word):
            return super().why_not(word, listing=listing)
        said, near = quoted(word), some_of(map(quoted, told))
        return msg("{said} is unknown; did you mean {near}?", said=said, near=near)


def _fields_by_fighter(game: Game, names: Sequence[str]) -> MapOf:
    """The fields that may be given for each fighter.

    Its place in the fight is left out: its `[[fighters]]` entry gives that, and it never changes.
    """
    return MapOf(_fields(game, "fighter", game.fighter, names), Words(names, folded=fold_name), closed=bool(names))


def _fields(game: Game, owner: str, model: type[Record], names: Sequence[str]) -> Group:
    vocabulary = vocabulary_of(game)
    fields = {
        id: vocabulary.key(f"field.{owner}.{id}", vocabulary.shape(spec.kind, field=id, names=names))
        for id, spec in fields_of(model).items()
        if spec.role is not Role.SEAT
    }
    return Group(fields)


def _move(game: Game, names: Sequence[str]) -> OneOf:
    vocabulary = vocabulary_of(game)
    # An action is often named by a verb, and its roll by the noun that a script would use.
    ids = {id: (*vocabulary.spellings(f"action.{id}"), *vocabulary.wordings(f"roll.{id}")) for id in game.actions}
    ids |= {id: WORDING.aliases(f"move.{id}") for id in (*loop_moves(game), *BY_HAND) if id not in ids}
    inputs = {
        id: {each.name: replace(input_key(game, each, names), required=each.required) for each in action.parameters}
        | (keys("script", gm_forces=Switch()) if id in game.actions and action.refusal else {})
        for id, action in (BY_HAND | game.actions).items()
    }
    return OneOf(
        "action", Group(keys("script", action=Choice(Words(ids)))), {id: {} for id in loop_moves(game)} | inputs
    )


def _roll(game: Game, names: Sequence[str]) -> OneOf:
    def key(parameter: Parameter) -> Key:
        given = input_key(game, parameter, names)
        if parameter.name == "mode":
            return keys("script", mode=given.shape)["mode"]
        return replace(given, required=parameter.kind.is_reference and not parameter.kind.optional)

    ids = {id: vocabulary_of(game).spellings(f"roll.{id}") for id in game.rolls}
    inputs = {id: {each.name: key(each) for each in roll_inputs(roll)} for id, roll in game.rolls.items()}
    return OneOf("roll", Group(keys("script", roll=Choice(Words(ids)))), inputs)


def _members(game: Game, kinds: Iterable[Kind]) -> Choice:
    """A member of any of these enums."""
    spellings: dict[str, tuple[str, ...]] = {}
    for kind in kinds:
        for name in map(kind.encode, kind.members):
            spellings[name] = (*spellings.get(name, ()), *vocabulary_of(game).spellings(f"enum.{kind.id}.{name}"))
    return Choice(Words(spellings))


def _refusals(game: Game) -> Choice:
    own = _members(game, (result_of(each.refusal) for each in game.actions.values() if each.refusal))
    ours = dict.fromkeys(("wrong_actor", "wrong_target") if game.actors else (), ())
    return Choice(Words({**own.words.spellings, **ours})) if ours else own


def _readings(game: Game, rolls: Sequence[Roll]) -> Group:
    outcome = _members(game, (result_of(roll.outcome) for roll in rolls if roll.outcome))
    shapes = {name: outcome if name == "outcome" else Number() for roll in rolls for name in readings_of(roll)}
    return Group(keys("reading", **shapes))


@frozen
class _RollReadings:
    """The shape of `expect.rolls`.

    Each entry is read in the terms of the script's roll at its place, which is None if it could not be read.
    """

    game: Game
    rolls: Sequence[Roll | None]

    def read(self, value: Any, key: str, problems: Problems) -> Any:
        entries = ListOf(Deferred()).read([value] if isinstance(value, Mapping) else value, key, problems) or []
        if len(entries) > len(self.rolls):
            cause = msg("script.rolls has only {count}", count=len(self.rolls))
            problems.add(join(key, len(self.rolls)), cause)
        read = []
        for at, (entry, roll) in enumerate(zip(entries, self.rolls, strict=False)):
            if roll:
                read.append(_readings(self.game, [roll]).read(entry, join(key, at), problems))
        return read

    def schema(self) -> Schema:
        return ListOf(_readings(self.game, list(self.game.rolls.values()))).schema()


def check_script(game: Game, script: Plain, expect: Plain, problems: Problems) -> None:
    """Report what is sound key by key, and yet would have no effect."""
    if expect.get("refusal") and not script.get("moves"):
        problems.add("expect.refusal", msg("it needs script.moves"))
    for at, written in enumerate(script.get("rolls") or ()):
        if written and "mode" in written:
            roll = game.rolls[written["roll"]]
            still_read = roll.read_past_the_mode | {"roll", "mode", "me", "foe"}
            for name in sorted(written.keys() - still_read):
                cause = msg("it has no effect once `mode` is given")
                problems.add(join(join("script.rolls", at), name), cause)


def script_shape(game: Game, names: Sequence[str] = ()) -> Group:
    """The keys of `[script]`. With no `names`, any text passes for a fighter's."""
    vocabulary = vocabulary_of(game)
    answers = {
        id: _key(game, f"question.{id}", vocabulary.shape(question.option.kind, names=names))
        for id, question in game.questions.items()
    }
    choice = _Answer(answers | keys("script", who=vocabulary.shape(FIGHTER, names=names), note=Text()))
    return Group(
        keys(
            "script",
            dice=ListOf(_Throw(Number())),
            choices=ListOf(choice),
            draws=ListOf(Number(0)),
            moves=ListOf(_move(game, names)),
            rolls=ListOf(_roll(game, names)),
            start=Group(keys("start", round=Number(0, MAX_ROUNDS), fighters=_fields_by_fighter(game, names))),
        )
    )


def expect_shape(
    game: Game, names: Sequence[str] = (), sides: Sequence[str] = (), script: Plain | None = None
) -> Group:
    naming = Group(keys("expect", event=Choice(_EventNames(game))))
    values = {
        id: {each.name: _event_value(game, each, names) for each in told.values} for id, told in game.events.items()
    }
    rolls = [game.rolls[each["roll"]] if each else None for each in (script or {}).get("rolls") or ()]
    return Group(
        keys(
            "expect",
            winner=Choice(Words(sides, folded=fold_name)) if sides else Text(),
            draw=Switch(),
            rounds=Number(0),
            events=ListOf(OneOf("event", naming, values)),
            state=_fields_by_fighter(game, names),
            scene=_fields(game, "scene", game.scene, names),
            refusal=_refusals(game),
            rolls=_RollReadings(game, rolls),
        )
    )
