"""Checks that a game's declarations fit one another, so that a mistake shows as the game loads."""

import re
from collections.abc import Collection, Iterator
from difflib import get_close_matches
from typing import TYPE_CHECKING

from hybor_core.engine.fields import Role
from hybor_core.engine.kinds import fields_of
from hybor_core.engine.parameters import Rule, parameters_of, result_of
from hybor_core.errors import place_of

if TYPE_CHECKING:
    from hybor_core.engine.game import Game

# What each part of `Turns` takes, and what it gives.
_TURNS = {
    "join": ("table fighter", "none"),
    "start_round": ("table fighter", "none"),
    "take_turn": ("table fighter", "none"),
    "has_turn": ("fighter", "bool"),
    "is_out": ("fighter", "bool"),
    "priority": ("fighter", "int"),
    "shown": ("fighter", "int"),
    "interrupts": ("table fighter fighter", "bool"),
    "distance": ("fighter fighter", "int"),
}
_INPUTS = ("int", "bool", "enum", "text")


def inconsistencies(game: "Game", place: str) -> Iterator[str]:
    """`place` is where the game is declared, for what has no line of its own."""
    if not re.fullmatch(r"[a-z][a-z0-9]*(-[a-z0-9]+)*", game.id):
        yield f"{place}: `{game.id}` cannot be an id. Hint: use lower-case letters, digits and hyphens."
    for name, (takes, gives) in _TURNS.items():
        yield from _shape(getattr(game.turns, name), takes, gives, f"`Turns({name}=...)`")
    yield from _actions(game)
    yield from _questions(game)
    yield from _sheet(game)


def _unknown(place: str, name: str, known: Collection[str], what: str) -> Iterator[str]:
    if name not in known:
        nearest = get_close_matches(name, known, n=1)
        hint = f"did you mean `{nearest[0]}`?" if nearest else f"use one of {', '.join(known)}."
        yield f"{place}: `{name}` is not {what}. Hint: {hint}"


def _shape(rule: Rule | None, takes: str, gives: str, use: str) -> Iterator[str]:
    if rule and ([each.kind.tag for each in parameters_of(rule)], result_of(rule).tag) != (takes.split(), gives):
        hint = f"it must take ({', '.join(takes.split())}) and give {gives}"
        yield f"{place_of(rule)}: `{rule.__name__}` does not fit {use}. Hint: {hint}."


def _actions(game: "Game") -> Iterator[str]:
    for action in game.actions.values():
        place, names = place_of(action.function), [each.name for each in action.parameters]
        for each in action.parameters:
            is_a_fighter = each.name in ("me", "foe")
            if each.kind.tag not in (("fighter",) if is_a_fighter else _INPUTS) or (each.required and not is_a_fighter):
                hint = "after the table come `me` and `foe`, then numbers, bools, enums or texts with defaults"
                yield f"{place}: `{each.name}` does not fit an action. Hint: {hint}."
        if action.roll and game.rolls.get(action.roll.id) is not action.roll:
            yield f"{place}: its roll is not one of the game's. Hint: declare it in one of the game's `modules`."
        for each in action.roll.parameters if action.roll else ():
            yield from _unknown(place, each.name, names, f"a parameter of `{action.id}`, though its roll takes it")
        for each in parameters_of(action.refusal) if action.refusal else ():
            assert action.refusal
            yield from _unknown(place_of(action.refusal), each.name, ["table", *names], f"a parameter of `{action.id}`")
    for roll in game.rolls.values():
        for name, part in roll.parts.items():
            gives = {"pool": "pool", "mode": "enum", "outcome": "enum"}.get(name, "int")
            if result_of(part).tag != gives:
                yield f"{place_of(part)}: `{part.__name__}` cannot be a roll's `{name}`. Hint: it must give {gives}."


def _questions(game: "Game") -> Iterator[str]:
    for question in game.questions.values():
        tags = [each.kind.tag for each in parameters_of(question.function)]
        has_options = tags[:2] == ["table", "fighter"] and tags[2:3] in (["bool"], ["enum"], ["int"], ["fighter"])
        if not has_options or not result_of(question.function).optional:
            hint = "it takes (table, me, option, ...) and gives an enum of refusals, or None"
            yield f"{place_of(question.function)}: `{question.id}` does not fit a question. Hint: {hint}."
            continue
        takes, use = " ".join(tags[:2] + tags[3:]), f"the question `{question.id}`"
        yield from _shape(question.default, takes, tags[2], use)
        yield from _shape(question.most, takes, "int", use)
        for agent in game.agents.values():
            yield from _shape(agent.answers.get(question.id), takes, tags[2], use)
    for agent in game.agents.values():
        for id, answer in agent.answers.items():
            yield from _unknown(place_of(answer), id, game.questions, f"a question that `{agent.id}` could answer")


def _sheet(game: "Game") -> Iterator[str]:
    sheet, fields, place = game.sheet, fields_of(game.fighter), game.sheet.place
    entries = (entry for section in sheet.sections for entry in section.entries if isinstance(entry, str))
    for name in (
        *entries,
        *sheet.hidden,
        *(each.field for each in sheet.shortcuts),
        *(each.field for each in sheet.ticks),
    ):
        yield from _unknown(place, name, fields, "a field that the sheet could show")
    counters = [name for name, spec in fields.items() if spec.role is Role.STATE and spec.kind.tag == "int"]
    for gauge in sheet.gauges:
        yield from _unknown(place, gauge.spent, counters, "a `state` number that a gauge could count")
        yield from _shape(gauge.size, "fighter", "int", "the size of a gauge")
    for status in sheet.statuses:
        yield from _shape(status.holds, "fighter", "bool", "a status")
