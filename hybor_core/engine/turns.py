"""A game's part in the turn loop."""

from functools import cached_property

from hybor_core.engine.actors import never, nothing
from hybor_core.engine.declaring import check_functions, check_rule_ids
from hybor_core.engine.parameters import Rule
from hybor_core.engine.table import Table
from hybor_core.engine.timers import NO_TIMERS, Timers
from hybor_core.frozen import frozen
from hybor_core.model import (
    Combatant,
)


def nothing_happens(table: Table, me: Combatant) -> None:
    pass


def never_interrupts(table: Table, me: Combatant, actor: Combatant) -> bool:
    return False


def no_distance(me: Combatant, foe: Combatant) -> int:
    return 0


@frozen(kw_only=True)
class Turns:
    """A game's part in the one turn loop.

    Args:
        join: `(table, me)`, as a fighter enters the fight. `table.round` is above 0 for a latecomer.
        start_round: `(table, me)`, for each fighter still fighting.
        has_turn: `(me)`. The round ends when nobody has one.
        priority: `(me)`. The highest acts first; a fair draw settles ties.
        take_turn: `(table, me)` asks what the fighter does, and calls that action.
        is_out: `(me)`.
        shown: `(me)`, the number that a tracker shows. By default, the priority.
        interrupts: `(table, me, actor)`: whether `me` takes a turn right after the actor's.
        distance: `(me, foe)`. Agents go for the nearest foe.
        start_turn: `(table, me)`, as a fighter becomes the one who acts.
        end_turn: `(table, me)`, once it has no turn left, or has acted and no longer comes first.
        end_round: `(table, me)`, for each fighter still fighting.
        end_fight: `(table, me)`, for each fighter who took part.
        hooks_for_abilities: Those four serve abilities alone, so they rest while nobody has one or is under one.
        redraw_each_round: The draw for ties is made again each round, rather than once a scene.
        rules: The ids of the rulebook's entries that these carry out.
    """

    start_round: Rule
    has_turn: Rule
    priority: Rule
    take_turn: Rule
    is_out: Rule
    join: Rule = nothing_happens
    shown: Rule | None = None
    interrupts: Rule = never_interrupts
    distance: Rule = no_distance
    start_turn: Rule = nothing_happens
    end_turn: Rule = nothing_happens
    end_round: Rule = nothing_happens
    end_fight: Rule = nothing_happens
    hooks_for_abilities: bool = False
    redraw_each_round: bool = False
    rules: tuple[str, ...] = ()
    timers: Timers = NO_TIMERS

    def __post_init__(self) -> None:
        check_rule_ids(self.rules)
        values = ("rules", "hooks_for_abilities", "redraw_each_round", "timers")
        check_functions(**{name: each for name, each in vars(self).items() if name not in values})

    @property
    def hooks(self) -> dict[str, Rule]:
        """Those that the game gives, of the functions that run as time passes."""
        names = ("start_turn", "end_turn", "end_round", "end_fight")
        return {name: getattr(self, name) for name in names if getattr(self, name) is not nothing_happens}

    @cached_property
    def has_timers(self) -> bool:
        return self.timers is not NO_TIMERS

    @cached_property
    def has_hooks(self) -> bool:
        return bool(self.hooks) or self.has_timers

    @cached_property
    def hooks_may_rest(self) -> bool:
        return self.hooks_for_abilities and not self.has_timers

    @property
    def always_has_hooks(self) -> bool:
        return self.has_hooks and not self.hooks_may_rest

    @property
    def has_distance(self) -> bool:
        return self.distance is not no_distance

    @property
    def has_interrupts(self) -> bool:
        return self.interrupts is not never_interrupts


NO_FIGHTS = Turns(
    start_round=nothing_happens, has_turn=never, priority=nothing, take_turn=nothing_happens, is_out=never
)
