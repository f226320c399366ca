"""Checks that a game's declarations fit one another, so that a mistake shows as the game loads."""

import re
from collections.abc import Collection, Iterator, Sequence
from difflib import get_close_matches
from typing import TYPE_CHECKING

from hybor_core.engine.field_checks import field_faults, reversed_bounds
from hybor_core.engine.input_checks import input_faults
from hybor_core.engine.names import clashes, declared_rules, field_name, kinds_used, stored_models
from hybor_core.engine.parameters import Party, Rule, inputs_of, parameters_of, result_of
from hybor_core.errors import hinted, place_of
from hybor_core.language import tr
from hybor_core.model import (
    BOOL,
    FIGHTER,
    INT,
    NONE,
    POOL,
    TABLE,
    EnumKind,
    Kind,
    Role,
    Slot,
    fields_of,
    link_of,
    place_of_field,
)

if TYPE_CHECKING:
    from hybor_core.engine.game import Game

# What each part of `Turns` takes, and what it gives.
_TURNS: dict[str, tuple[list[Kind], Kind]] = {
    "join": ([TABLE, FIGHTER], NONE),
    "start_round": ([TABLE, FIGHTER], NONE),
    "take_turn": ([TABLE, FIGHTER], NONE),
    "has_turn": ([FIGHTER], BOOL),
    "is_out": ([FIGHTER], BOOL),
    "priority": ([FIGHTER], INT),
    "shown": ([FIGHTER], INT),
    "interrupts": ([TABLE, FIGHTER, FIGHTER], BOOL),
    "distance": ([FIGHTER, FIGHTER], INT),
}
_ROLL_PARTS = {"pool": POOL, "mode": EnumKind(), "outcome": EnumKind()}


def inconsistencies(game: "Game", place: str) -> Iterator[str]:
    """`place` is where the game is declared, for what has no line of its own."""
    if not re.fullmatch(r"[a-z][a-z0-9]*(-[a-z0-9]+)*", game.id):
        cause = tr(f"`{game.id}` cannot be an id", f"`{game.id}` ne peut pas servir d’identifiant")
        hint = tr(
            "use lower-case letters, digits and hyphens",
            "utilisez des minuscules sans accent, des chiffres et des tirets",
        )
        yield hinted(place, cause, hint)
    yield from field_faults(type(game.rules), game.fighter, game.scene)
    yield from _bounds(game)
    for name, (takes, gives) in _TURNS.items():
        yield from _shape(getattr(game.turns, name), takes, gives, f"`Turns({name}=...)`")
    misfits = [*_parties(game), *_actions(game)]
    yield from misfits or dict.fromkeys(input_faults(game.rolls.values(), game.actions.values()))
    yield from list(_answers_that_are_values(game)) or _questions(game)
    yield from _sheet(game)
    yield from _members(game)
    yield from _links(game)


def _unknown(place: str, name: str, known: Collection[str], what: str) -> Iterator[str]:
    if name not in known:
        nearest = get_close_matches(name, known, n=1)
        hint = (
            tr(f"did you mean `{nearest[0]}`?", f"vouliez-vous dire `{nearest[0]}` ?")
            if nearest
            else tr(f"use one of {', '.join(known)}", f"au choix, {', '.join(known)}")
        )
        yield hinted(place, tr(f"`{name}` is not {what}", f"`{name}` n’est pas {what}"), hint)


def _alike(kinds: Sequence[Kind], wanted: Sequence[Kind]) -> bool:
    """Whether they are of the same kinds. Which enum or record each one is, the compiler checks."""
    return list(map(type, kinds)) == list(map(type, wanted))


def _shape(rule: Rule | None, takes: Sequence[Kind], gives: Kind, use: str) -> Iterator[str]:
    if rule and not _alike([*(each.kind for each in parameters_of(rule)), result_of(rule)], [*takes, gives]):
        taken, given = ", ".join(each.noun() for each in takes), gives.noun()
        cause = tr(f"`{rule.__name__}` does not fit {use}", f"`{rule.__name__}` ne convient pas pour {use}")
        hint = tr(
            f"it must take ({taken}) and give {given}", f"elle doit prendre ({taken}) et renvoyer le type {given}"
        )
        yield hinted(place_of(rule), cause, hint)


def _members(game: "Game") -> Iterator[str]:
    """Files and stored data name an enum's members in lower case."""
    for kind in (each for each in kinds_used(game) if each.cls and each.members):
        for id, first, name in clashes((kind.encode(each), field_name(kind.cls, each.name)) for each in kind.members):
            yield name.refusal(
                tr(
                    f"`{first.text}` and `{name.text}` would both be stored as `{id}`",
                    f"`{first.text}` et `{name.text}` seraient tous deux enregistrés sous le nom `{id}`",
                )
            )


def _links(game: "Game") -> Iterator[str]:
    def is_broken(slot: Slot) -> bool:
        return slot.link != link_of(slot.name, ()) and not game.linked_map(slot)

    specs = ((model, spec) for model in stored_models(game) for spec in fields_of(model).values())
    broken: list[tuple[str, Slot]] = [
        (place_of_field(model, spec.name), spec) for model, spec in specs if is_broken(spec)
    ]
    broken += [
        (place_of(rule), each) for rule in declared_rules(game) for each in parameters_of(rule) if is_broken(each)
    ]
    for place, slot in broken:
        cause = tr(
            f"`{slot.name}` cannot be linked to `{slot.link}`", f"`{slot.name}` ne peut pas être lié à `{slot.link}`"
        )
        hint = tr(
            "a `Link` goes on a text or a number, and names a `dict[str, int]` field of the fighter",
            "un `Link` se met sur un texte ou un nombre, et nomme un champ `dict[str, int]` du combattant",
        )
        yield hinted(place, cause, hint)


def _parties(game: "Game") -> Iterator[str]:
    for rule in declared_rules(game):
        keys = [each.key for each in parameters_of(rule)]
        for each in parameters_of(rule):
            if each.party and (keys.count(each.key) > 1 or not each.kind.is_reference):
                cause = tr(f"`{each.name}` cannot have this role", f"`{each.name}` ne peut pas tenir ce rôle")
                hint = tr(
                    "one fighter is the `Actor`, or is named `me`, and one is the `Target`, or is named `foe`",
                    "un seul combattant est `Actor` ou s’appelle `me`, et un seul est `Target` ou s’appelle `foe`",
                )
                yield hinted(place_of(rule), cause, hint)


def _bounds(game: "Game") -> Iterator[str]:
    declared = (*game.actions.values(), *game.questions.values())
    parts = (part for roll in game.rolls.values() for part in roll.parts.values())
    for rule in dict.fromkeys([*(each.function for each in declared), *parts]):
        for each in parameters_of(rule):
            if each.bounds.least > each.bounds.most:
                yield hinted(place_of(rule), *reversed_bounds(each.name))


def _actions(game: "Game") -> Iterator[str]:
    for action in game.actions.values():
        place, names = place_of(action.function), [each.name for each in action.parameters]
        for each in action.parameters:
            if not (each.kind.is_reference if each.name in list(Party) else each.kind.is_scalar and not each.required):
                hint = tr(
                    "after the table come `me` and `foe` (or an `Actor` and a `Target`), "
                    "then numbers, bools, enums or texts with defaults",
                    "après la table viennent `me` et `foe` (ou un `Actor` et un `Target`), puis des nombres, "
                    "booléens, énumérations ou textes, chacun avec sa valeur par défaut",
                )
                cause = tr(f"`{each.name}` does not fit an action", f"`{each.name}` ne convient pas pour une action")
                yield hinted(place, cause, hint)
        if action.roll and game.rolls.get(action.roll.id) is not action.roll:
            cause = tr("its roll is not one of the game's", "son jet n’est pas un jet du jeu")
            hint = tr("declare it in one of the game's `modules`", "déclarez-le dans l’un des `modules` du jeu")
            yield hinted(place, cause, hint)
        for each in action.roll.parameters if action.roll else ():
            what = tr(
                f"a parameter of `{action.id}`, though its roll takes it",
                f"un paramètre de `{action.id}`, alors que son jet le demande",
            )
            yield from _unknown(place, each.name, names, what)
        for each in inputs_of(action.refusal) if action.refusal else ():
            assert action.refusal
            what = tr(f"a parameter of `{action.id}`", f"un paramètre de `{action.id}`")
            yield from _unknown(place_of(action.refusal), each.name, ["table", *names], what)
    for roll in game.rolls.values():
        for name, part in roll.parts.items():
            gives = _ROLL_PARTS.get(name, INT)
            if not _alike([result_of(part)], [gives]):
                cause = tr(
                    f"`{part.__name__}` cannot be a roll's `{name}`",
                    f"`{part.__name__}` ne peut pas servir de `{name}` à un jet",
                )
                hint = tr(f"it must give {gives}", f"elle doit renvoyer le type {gives}")
                yield hinted(place_of(part), cause, hint)


def _answers_that_are_values(game: "Game") -> Iterator[str]:
    for agent in game.agents.values():
        for id in (id for id, answer in agent.answers.items() if not callable(answer)):
            cause = tr(f"the answer to `{id}` is a function", f"`{id}` attend une fonction")
            hint = tr("write one with `def`, and give its name", "écrivez-la avec `def`, et donnez son nom")
            yield hinted(agent.place, cause, hint)


def _questions(game: "Game") -> Iterator[str]:
    for question in game.questions.values():
        kinds = [each.kind for each in parameters_of(question.function)]
        has_options = _alike(kinds[:2], [TABLE, FIGHTER]) and any(k.is_numeric or k.is_reference for k in kinds[2:3])
        if not has_options or not result_of(question.function).optional:
            hint = tr(
                "it takes (table, me, option, ...) and gives an enum of refusals, or None",
                "une question prend (table, me, option, ...) et renvoie une énumération de refus, ou None",
            )
            cause = tr(f"`{question.id}` does not fit a question", f"`{question.id}` n’a pas la forme d’une question")
            yield hinted(place_of(question.function), cause, hint)
            continue
        takes, use = kinds[:2] + kinds[3:], tr(f"the question `{question.id}`", f"la question `{question.id}`")
        yield from _shape(question.default, takes, kinds[2], use)
        yield from _shape(question.most, takes, INT, use)
        for agent in game.agents.values():
            yield from _shape(agent.answers.get(question.id), takes, kinds[2], use)
    for agent in game.agents.values():
        for id, answer in agent.answers.items():
            what = tr(
                f"a question that `{agent.id}` could answer", f"une question à laquelle `{agent.id}` puisse répondre"
            )
            yield from _unknown(place_of(answer), id, game.questions, what)


def _sheet(game: "Game") -> Iterator[str]:
    sheet, fields, place = game.sheet, fields_of(game.fighter), game.sheet.place
    entries = (entry for section in sheet.sections for entry in section.entries if isinstance(entry, str))
    for name in (
        *entries,
        *sheet.hidden,
        *(each.field for each in sheet.shortcuts),
        *(each.field for each in sheet.ticks),
    ):
        what = tr("a field that the sheet could show", "un champ que la fiche puisse montrer")
        yield from _unknown(place, name, fields, what)
    counters = [name for name, spec in fields.items() if spec.role is Role.STATE and spec.kind.has_bounds]
    for gauge in sheet.gauges:
        what = tr(
            "a `state` number that a gauge could count", "un nombre déclaré avec `state`, qu’une jauge puisse compter"
        )
        yield from _unknown(place, gauge.spent, counters, what)
        yield from _shape(gauge.size, [FIGHTER], INT, tr("the size of a gauge", "la taille d’une jauge"))
    for status in sheet.statuses:
        yield from _shape(status.holds, [FIGHTER], BOOL, tr("a status", "un état"))
