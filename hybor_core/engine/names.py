"""The names in a game, each with its line, so that a target that cannot use one can say where it is."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Any, NamedTuple

from hybor_core.engine.parameters import Rule, parameters_of
from hybor_core.engine.parts import GameParts
from hybor_core.errors import GameError, hinted, place_of
from hybor_core.locale import msg
from hybor_core.model import Kind, Record, RecordKind, fields_of, place_of_field

# Every JavaScript object has these, so one that lacks such a key still seems to hold it.
INHERITED_IN_JAVASCRIPT = frozenset(
    [
        "constructor",
        "hasOwnProperty",
        "isPrototypeOf",
        "propertyIsEnumerable",
        "toLocaleString",
        "toString",
        "valueOf",
        "__proto__",
        "__defineGetter__",
        "__defineSetter__",
        "__lookupGetter__",
        "__lookupSetter__",
    ]
)
# The steps of the turn loop, which a script lists among the actions.
LOOP_MOVES = ("begin_fight", "begin_round", "add_latecomer")


def loop_moves(game: GameParts) -> tuple[str, ...]:
    return (*LOOP_MOVES, "pass_turn", "end_fight") if game.turns.has_hooks else LOOP_MOVES


class Name(NamedTuple):
    """A name in a game. `place` finds its line by reading the source, so it is called only for a refusal."""

    text: str
    place: Callable[[], str]

    def refusal(self, cause: str) -> str:
        return hinted(self.place(), cause, msg("rename `{text}`", text=self.text))


def field_name(model: type[Any], name: str) -> Name:
    """A field of a record, or a member of an enum."""
    return Name(name, partial(place_of_field, model, name))


def declared_rules(game: GameParts) -> list[Rule]:
    """The functions whose parameters and results players see."""
    declared = (*game.events.values(), *game.questions.values(), *game.actions.values())
    parts = (part for roll in game.rolls.values() for part in (*roll.parts.values(), *roll.legend))
    refusals = (action.refusal for action in game.actions.values() if action.refusal)
    return list(dict.fromkeys([*(each.function for each in declared), *parts, *refusals, *game.sheet.derived]))


def kinds_used(game: GameParts) -> list[Kind]:
    """Every kind that a game stores, takes as an input or shows, at any depth."""
    kinds: list[Kind] = [spec.kind for model in (game.fighter, game.scene) for spec in fields_of(model).values()]
    for rule in declared_rules(game):
        kinds += [each.kind for each in parameters_of(rule)]
    return list(dict.fromkeys(inner for kind in kinds for inner in kind.nested()))


def stored_models(game: GameParts) -> list[type[Record]]:
    """The fighter, the scene, and the records that they hold."""
    held = (each for model in (game.fighter, game.scene) for each in RecordKind(model).nested())
    return list(dict.fromkeys(each.cls for each in held if each.fields))


def refuse(refusals: Iterable[str]) -> None:
    if problems := list(refusals):
        raise GameError(*problems)


def names_no_table_takes(game: GameParts) -> Iterator[str]:
    """Refusals for every VTT, whose scripts keep fields and inputs by name and must tell which ones are left out."""
    names = [field_name(model, name) for model in stored_models(game) for name in fields_of(model)]
    names += [Name(each.name, partial(place_of, rule)) for rule in declared_rules(game) for each in parameters_of(rule)]
    for name in (each for each in names if each.text in INHERITED_IN_JAVASCRIPT):
        yield name.refusal(msg("in JavaScript, every object already has a `{text}`", text=name.text))
    for id in (each for each in loop_moves(game) if each in game.actions):
        yield Name(id, partial(place_of, game.actions[id].function)).refusal(
            msg("`{id}` is already a step of every fight", id=id)
        )


def clashes(names: Iterable[tuple[str, Name]]) -> Iterator[tuple[str, Name, Name]]:
    """The names that a target would spell alike, as (that spelling, the first name, a later one)."""
    owners: dict[str, Name] = {}
    for spelling, name in names:
        if (first := owners.setdefault(spelling, name)) is not name:
            yield spelling, first, name
