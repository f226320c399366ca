"""Initiative points, and the reserved action that stands in for them: R4, R5 and R7."""

from hybor_core import action, next_actor

from .events import paid, reserve_spent, reserved
from .health import is_out
from .model import Fighter, Table
from .rolls import COST
from .words import Cost, Refusal


def is_counting(table: Table, me: Fighter) -> bool:
    """Outside a fight there are no counters, and everything is free."""
    return table.round > 0 and me.present


def pay_points(table: Table, me: Fighter, points: int) -> None:
    """R7: a reserved action is always spent first. R4: a counter may go below 0."""
    if me.reserved:
        me.reserved = False
        table.tell(reserve_spent, me)
    elif is_counting(table, me):
        me.counter -= points
        table.tell(paid, me, points, me.counter)


def pay(table: Table, me: Fighter, cost: Cost) -> None:
    pay_points(table, me, COST.modifier(cost))


def cannot_act(table: Table, me: Fighter) -> Refusal | None:
    """R4, R6: it takes the initiative. R7: or a reserved action."""
    if is_out(me):
        return Refusal.OUT
    if me.reserved or not is_counting(table, me) or next_actor(table) is me:
        return None
    return Refusal.NO_INITIATIVE


def cannot_target(table: Table, me: Fighter, foe: Fighter) -> Refusal | None:
    if foe is me:
        return Refusal.TARGET_IS_SELF
    return Refusal.TARGET_OUT if is_out(foe) else cannot_act(table, me)


def cannot_reserve(table: Table, me: Fighter) -> Refusal | None:
    """R7: one is held at most. Outside a fight there are no points to pay for it."""
    if not is_counting(table, me):
        return Refusal.NO_FIGHT
    return Refusal.ALREADY_RESERVED if me.reserved else cannot_act(table, me)


@action("R5", "R7", refusal=cannot_reserve)
def reserve(table: Table, me: Fighter) -> None:
    table.tell(reserved, me)
    pay(table, me, Cost.RESERVE)
    me.reserved = True
