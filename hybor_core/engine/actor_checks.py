"""Checks that no rule can be given an actor of a kind that it does not take. The compiler checks calls within rules."""

import re
from collections.abc import Iterator, Sequence

from hybor_core.engine.actors import entry_key, field_of
from hybor_core.engine.parameters import Rule, inputs_of, parameters_of
from hybor_core.engine.parts import GameParts
from hybor_core.errors import hinted, place_of
from hybor_core.locale import msg
from hybor_core.model import FIGHTER, Combatant, Kind, fields_of


def kind_faults(base: type[Combatant], kinds: Sequence[tuple[str, type[Combatant]]], place: str) -> Iterator[str]:
    """What must hold before the kinds' one record can be made."""
    for at, (id, model) in enumerate(kinds):
        if not isinstance(id, str) or not re.fullmatch(r"[a-z][a-z0-9_]*", id) or id == "base":
            cause = msg("`{id}` cannot name a kind of actor", id=id)
            yield hinted(place, cause, msg("use lower-case letters, digits and `_`, and not `base`"))
        if model in [each for _, each in kinds[:at]]:
            cause = msg("two kinds of actor are `{model}`", model=model.__name__)
            yield hinted(place, cause, msg("give each its own subclass of `{base}`", base=base.__name__))


def actor_faults(game: GameParts, place: str) -> Iterator[str]:
    if not game.actors:
        return
    if game.has_fights and not any(kind.fights for kind in game.actors.values()):
        yield hinted(place, msg("no kind of actor fights"), msg("for a game with no fights, write `turns=None`"))
    for kind in game.actors.values():
        entries = (entry for each in kind.sheet.sections for entry in each.entries) if kind.sheet else ()
        for entry in entries:
            if kind.sheet and not kind.has(entry) and (callable(entry) or field_of(entry) in fields_of(game.fighter)):
                name, model = entry_key(entry).rpartition(".")[2], kind.model.__name__
                cause = msg("`{name}` does not apply to `{model}`", name=name, model=model)
                yield hinted(kind.sheet.place, cause, msg("take it off this sheet"))
    for rule in (each for each in vars(game.turns).values() if callable(each)):
        for each in parameters_of(rule):
            yield from _misfit(game, rule, each.name, each.kind, FIGHTER)
    for reaction in (each for each in game.reactions.values() if each.to in game.events.values()):
        told = {each.name: each.kind for each in reaction.to.values}
        for each in (each for each in parameters_of(reaction.function)[2:] if each.name in told):
            yield from _misfit(game, reaction.function, each.name, each.kind, told[each.name])
    for action in game.actions.values():
        given = {each.name: each.kind for each in action.parameters}
        parts = (*action.roll.parts.values(), *action.roll.legend) if action.roll else ()
        for rule in filter(None, (action.refusal, action.row_shown, *parts)):
            for each in (each for each in inputs_of(rule) if each.name in given):
                yield from _misfit(game, rule, each.name, each.kind, given[each.name])
    for id, question in game.questions.items():
        answers = (agent.answers.get(id) for agent in game.agents.values())
        me = [each.kind for each in parameters_of(question.function)[1:2]]
        for rule in filter(callable, (question.default, question.most, *answers)):
            for each, asked in zip(parameters_of(rule)[1:2], me, strict=False):
                is_ours = question.function.__module__.startswith("hybor_core.engine.")
                yield from _misfit(game, rule, each.name, each.kind, FIGHTER if is_ours else asked)


def _misfit(game: GameParts, rule: Rule, name: str, takes: Kind, given: Kind) -> Iterator[str]:
    if takes.is_reference and given.is_reference:
        for model in [each for each in game.models_of(given) if not takes.covers(each)][:1]:
            cause = msg("`{name}` may be given a `{model}`", name=name, model=model.__name__)
            yield hinted(
                place_of(rule), cause, msg("annotate it with a class that covers it, and test with `isinstance`")
            )
