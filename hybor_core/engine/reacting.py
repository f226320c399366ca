"""Who reacts to an event, and how a Python table runs their reactions."""

from functools import cache
from typing import Any

from hybor_core.engine.declarations import Event
from hybor_core.engine.parameters import Rule, parameters_of
from hybor_core.engine.parts import GameParts
from hybor_core.engine.reactions import Reaction
from hybor_core.engine.table import Table
from hybor_core.model import Combatant


def may_react(table: Table, me: Combatant) -> bool:
    """In a fight, only those who take part in it do."""
    return me.present or table.round == 0


@cache
def _for_kinds(models: tuple[type[Combatant], ...]) -> Rule:
    def may_react_by_kind(table: Table, me: Combatant) -> bool:
        return may_react(table, me) and isinstance(me, models)

    return may_react_by_kind


def who_reacts(game: GameParts, reaction: Reaction) -> Rule:
    """A rule of `(table, me)`. A reaction whose `me` is one kind of actor is for that kind alone."""
    return _for_kinds(tuple(game.models_of(parameters_of(reaction.function)[1].kind))) if game.actors else may_react


def reactions_to(game: GameParts, event: Event[...]) -> list[Reaction]:
    return [each for each in game.reactions.values() if each.to is event]


def listen(table: Table, game: GameParts) -> None:
    """Have a Python table's `tell` run the reactions. The compiler writes the same into the rules."""
    under_way: set[Reaction] = set()
    reacts = {each: who_reacts(game, each) for each in game.reactions.values()}

    def tell(event: Event[...], /, *values: Any) -> None:
        type(table).tell(table, event, *values)
        for each in reactions_to(game, event):
            if each not in under_way:
                under_way.add(each)
                try:
                    for me in table.fighters:
                        if reacts[each](table, me):
                            each.function(table, me, *(values[at] for at in each.takes))
                finally:
                    under_way.remove(each)

    vars(table).update(tell=tell, under_way=under_way)
