"""The rules of effects, in the rules' subset. They are made for each game, since they take its record and its enum."""

from collections.abc import Callable
from enum import IntEnum
from typing import Annotated, Any, TypeVar, cast

from hybor_core.engine.declarations import action, event
from hybor_core.engine.effects import MOST_ROUNDS, Bearer, Effect, Until
from hybor_core.engine.loop import is_due
from hybor_core.engine.parameters import Input
from hybor_core.engine.table import Table
from hybor_core.engine.timers import Timers
from hybor_core.model import InForce, copy_of, fields_of

RuleT = TypeVar("RuleT", bound=Callable[..., Any])
Rounds = Annotated[int, Input(0, MOST_ROUNDS)]


class Effects:
    """What rules call as `effects`."""

    def __init__(self, model: type[Effect]) -> None:
        enum = fields_of(model)["kind"].kind.cls
        first, own = next(iter(enum)), {Effect: model, IntEnum: enum}

        def typed(rule: RuleT) -> RuleT:
            rule.__annotations__ = {name: own.get(hint, hint) for name, hint in rule.__annotations__.items()}
            return rule

        @event()
        @typed
        def effect_began(who: Bearer, kind: IntEnum) -> None: ...

        @event()
        @typed
        def effect_ended(who: Bearer, kind: IntEnum) -> None: ...

        @typed
        def has(me: Bearer, kind: IntEnum) -> bool:
            return any(each.kind is kind for each in me.effects)

        @typed
        def timekeeper(me: Bearer, effect: Effect) -> Bearer | None:
            """The fighter whose turns an effect counts, if it counts any."""
            if effect.until in (Until.TURN_START, Until.TURN_END):
                return me
            if effect.until >= Until.THIS_TURN_END or (effect.until is Until.REMOVED and effect.rounds == 0):
                return None
            return me if effect.source is None else effect.source

        @typed
        def apply(table: Table, me: Bearer, effect: Effect) -> None:
            """Put a copy of an effect on a fighter, in place of any of the same kind and source."""
            added, keeper = copy_of(effect), timekeeper(me, effect)
            added.awaits_turn = keeper is not None and is_due(keeper) and not keeper.turn_hooks_begun
            added.sees_turn = False
            for each in list(me.effects):
                if each.kind is added.kind and each.source is added.source:
                    me.effects.remove(each)
            me.effects.append(added)
            table.tell(effect_began, me, added.kind)

        @typed
        def remove(table: Table, me: Bearer, effect: Effect) -> None:
            """Its end is told once the fighter has no other of that kind."""
            if effect in me.effects:
                me.effects.remove(effect)
                if not has(me, effect.kind):
                    table.tell(effect_ended, me, effect.kind)

        @typed
        def end(table: Table, me: Bearer, kind: IntEnum) -> None:
            for each in list(me.effects):
                if each.kind is kind:
                    remove(table, me, each)

        def end_from(table: Table, source: Bearer, sustained: bool = False) -> None:
            """End all that one fighter has caused, or only what it sustains."""
            for me in table.fighters:
                for each in list(me.effects):
                    if each.source is source and (each.sustained or not sustained):
                        remove(table, me, each)

        def sustains(table: Table, source: Bearer) -> bool:
            return any(any(each.source is source and each.sustained for each in me.effects) for me in table.fighters)

        @typed
        def count_down(table: Table, me: Bearer, effect: Effect) -> None:
            if effect.rounds > 1:
                effect.rounds -= 1
            else:
                remove(table, me, effect)

        def time_turn_start(table: Table, actor: Bearer) -> None:
            for me in table.fighters:
                for each in list(me.effects):
                    if timekeeper(me, each) is actor:
                        each.awaits_turn = False
                        if each.until in (Until.TURN_END, Until.SOURCE_TURN_END):
                            each.sees_turn = True
                        else:
                            count_down(table, me, each)

        def time_turn_end(table: Table, actor: Bearer) -> None:
            for me in table.fighters:
                for each in list(me.effects):
                    if each.until is Until.THIS_TURN_END or (each.sees_turn and timekeeper(me, each) is actor):
                        each.sees_turn = False
                        count_down(table, me, each)

        def time_round_end(table: Table) -> None:
            """A turn that never came counts now, or the effects of one who has fallen would last for ever."""
            for me in table.fighters:
                for each in list(me.effects):
                    is_late = each.awaits_turn or each.sees_turn
                    each.awaits_turn = timekeeper(me, each) is not None
                    each.sees_turn = False
                    if is_late or each.until is Until.ROUND_END:
                        count_down(table, me, each)

        def time_fight_end(table: Table) -> None:
            for me in table.fighters:
                for each in list(me.effects):
                    if each.until is not Until.REMOVED or each.rounds > 0:
                        remove(table, me, each)

        @action(gm=True)
        @typed
        def add_effect(table: Table, me: Bearer, effect: IntEnum = first, effect_rounds: Rounds = 0) -> None:
            apply(table, me, model(kind=effect, rounds=effect_rounds))

        @action(gm=True)
        @typed
        def remove_effect(table: Table, me: Bearer, effect: IntEnum = first) -> None:
            end(table, me, effect)

        self.model, self.kinds = model, list[IntEnum](enum)
        self.has, self.apply, self.remove, self.end = has, apply, remove, end
        self.end_from, self.sustains = end_from, sustains
        self.began, self.ended, self.by_hand = effect_began, effect_ended, (add_effect, remove_effect)
        self.timers = Timers(time_turn_start, time_turn_end, time_round_end, time_fight_end)


effects = cast(Effects, InForce("effects"))
"""What rules do with the effects of the game in force."""
