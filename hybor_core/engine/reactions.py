"""Reactions: rules that run for each fighter as an event is told."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache, cached_property
from typing import TYPE_CHECKING, Any

from hybor_core.engine.declarations import Declaration, Event, check_rule_ids
from hybor_core.engine.parameters import Rule, parameters_of, result_of
from hybor_core.engine.table import Table
from hybor_core.errors import hinted, place_of
from hybor_core.locale import msg
from hybor_core.model import NONE, TABLE, Combatant

if TYPE_CHECKING:
    from hybor_core.engine.game import Game


@dataclass(frozen=True, eq=False)
class Reaction(Declaration):
    to: Event[...]

    @cached_property
    def takes(self) -> list[int]:
        """The places, among the event's values, of those that it is given."""
        names = [each.name for each in self.to.values]
        return [names.index(each.name) for each in parameters_of(self.function)[2:]]


def reaction(*rules: str, to: Event[...]) -> Callable[[Rule], Reaction]:
    """Declare a function `(table, me, ...)` that runs for each fighter as the event `to` is told.

    After `me` it takes any of the event's values, by name. It is not provoked again while it is under way.
    """
    check_rule_ids(rules)
    if not isinstance(to, Event):
        raise TypeError(msg("`to` is an event. Hint: declare one with `@event(...)`, and give its name."))
    return lambda function: Reaction(function, rules, to)


def may_react(table: Table, me: Combatant) -> bool:
    """In a fight, only those who take part in it do."""
    return me.present or table.round == 0


@cache
def _for_kinds(models: tuple[type[Combatant], ...]) -> Rule:
    def may_react_by_kind(table: Table, me: Combatant) -> bool:
        return may_react(table, me) and isinstance(me, models)

    return may_react_by_kind


def who_reacts(game: "Game", reaction: Reaction) -> Rule:
    """A rule of `(table, me)`. A reaction whose `me` is one kind of actor is for that kind alone."""
    return _for_kinds(tuple(game.models_of(parameters_of(reaction.function)[1].kind))) if game.actors else may_react


def reactions_to(game: "Game", event: Event[...]) -> list[Reaction]:
    return [each for each in game.reactions.values() if each.to is event]


def listen(table: Table, game: "Game") -> None:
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


def reaction_faults(game: "Game") -> Iterator[str]:
    for each in game.reactions.values():
        place, given = place_of(each.function), parameters_of(each.function)
        told = {value.name: value.kind for value in each.to.values}
        opens_well = len(given) > 1 and given[0].kind == TABLE and given[1].kind.is_reference
        if game.events.get(each.to.id) is not each.to:
            cause = msg("`{name}` is not one of the game's events", name=each.to.id)
            yield hinted(place, cause, msg("declare it in one of the game's `modules`"))
        elif not opens_well or result_of(each.function) != NONE or any(told.get(p.name) != p.kind for p in given[2:]):
            cause = msg("`{reaction}` does not fit a reaction to `{event}`", reaction=each.id, event=each.to.id)
            hint = msg(
                "it takes the table, `me`, then any of ({values}) with the event's names and types, and gives None",
                values=", ".join(told),
            )
            yield hinted(place, cause, hint)
