"""Reactions: rules that run for each fighter as an event is told."""

from collections.abc import Callable
from functools import cached_property

from hybor_core.engine.declarations import Declaration, Event
from hybor_core.engine.declaring import check_rule_ids
from hybor_core.engine.parameters import Rule, parameters_of
from hybor_core.frozen import frozen
from hybor_core.locale import msg


@frozen(eq=False)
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
