"""Distance, running and engagement: R5, R6 and R8."""

from hybor_core import action, are_foes

from .events import closed_in, disengaged, drew_back, engaged, ran
from .health import is_out
from .house_rules import rules
from .model import FARTHEST, LONGEST_STRIDE, Distance, Dragged, Fighter, Metres, Table
from .points import cannot_act, cannot_target, is_counting, pay, pay_points
from .rolls import RUN
from .words import Cost, Refusal


def holds(other: Fighter, me: Fighter) -> bool:
    """A pair ends when one of the two leaves the fight."""
    return other in me.engaged and other.present == me.present and not is_out(other) and not other.yielded


def is_engaged(table: Table, me: Fighter) -> bool:
    return len(me.engaged) > 0 and any(holds(other, me) for other in table.fighters)


def apart(me: Fighter, foe: Fighter) -> int:
    return me.position - foe.position if me.position > foe.position else foe.position - me.position


def gap(table: Table, me: Fighter, foe: Fighter, distance: int) -> int:
    """The metres to run. On a map the tokens give the distance, and two that touch are in reach."""
    return max(0, distance - rules.token_reach) if table.scene.on_a_map else apart(me, foe)


def pair(me: Fighter, foe: Fighter) -> None:
    """R6: one may be in any number of pairs."""
    me.engaged.add(foe)
    foe.engaged.add(me)


def cannot_engage(me: Fighter, foe: Fighter) -> Refusal | None:
    return Refusal.TARGET_IS_SELF if foe is me else None


@action("R6", refusal=cannot_engage, gm=True)
def engage(table: Table, me: Fighter, foe: Fighter) -> None:
    if foe not in me.engaged:
        pair(me, foe)
        table.tell(engaged, me, foe)


def longest_run(table: Table, me: Fighter) -> int:
    """R8: a reserved run covers `cost_reserve` metres, whatever a metre costs. Any other stops at a counter of 0."""
    if me.reserved:
        return rules.cost_reserve
    return (me.counter + rules.cost_metre - 1) // rules.cost_metre if is_counting(table, me) else FARTHEST


def step(me: Fighter, metres: int) -> None:
    me.position = max(-FARTHEST, min(FARTHEST, me.position + (-metres if me.faces_back else metres)))


def go(table: Table, me: Fighter, foe: Fighter, wanted: int, closing: bool) -> int:
    """Run toward a foe or away from it. On a line, stop at the first foe. Gives the metres covered."""
    metres = wanted if wanted <= longest_run(table, me) else longest_run(table, me)
    on_a_line = not table.scene.on_a_map
    for other in table.fighters:
        ahead = me.position - other.position if me.faces_back else other.position - me.position
        if on_a_line and are_foes(me, other) and ahead > 0:
            metres = min(metres, ahead)
    step(me, metres)
    if on_a_line:
        table.tell(ran, me, metres)
    elif closing:
        table.tell(closed_in, me, foe, metres)
    else:
        table.tell(drew_back, me, foe, metres)
    pay_points(table, me, RUN.modifier(metres))
    for other in table.fighters:
        if on_a_line and are_foes(me, other) and other.position == me.position:
            other.faces_back = not me.faces_back
            engage(table, me, other)
    return metres


def cannot_move(table: Table, me: Fighter, foe: Fighter) -> Refusal | None:
    """R5, R8."""
    return Refusal.ENGAGED if is_engaged(table, me) else cannot_target(table, me, foe)


def cannot_run(table: Table, me: Fighter, foe: Fighter, distance: Distance) -> Refusal | None:
    refusal = cannot_move(table, me, foe)
    return Refusal.ALREADY_THERE if refusal is None and gap(table, me, foe, distance) == 0 else refusal


@action("R5", "R6", "R8", "Distance", refusal=cannot_run)
def run(table: Table, me: Fighter, foe: Fighter, distance: Distance = 0, metres: Metres = LONGEST_STRIDE) -> None:
    """Toward a foe, for at most `metres`. Reaching it engages both."""
    to_cover = gap(table, me, foe, distance)
    me.faces_back = foe.position < me.position
    if go(table, me, foe, min(metres, to_cover), True) == to_cover:
        engage(table, me, foe)


@action("R5", "R8", "Distance", refusal=cannot_move)
def fall_back(table: Table, me: Fighter, foe: Fighter, metres: Metres = 5) -> None:
    me.faces_back = foe.position >= me.position
    go(table, me, foe, metres, False)


def is_paid_for(table: Table, me: Fighter) -> bool:
    return table.scene.on_a_map and is_counting(table, me)


def cannot_run_freely(table: Table, me: Fighter, metres: Dragged) -> Refusal | None:
    if not is_paid_for(table, me):
        return None
    refusal = Refusal.ENGAGED if is_engaged(table, me) else cannot_act(table, me)
    return Refusal.TOO_LONG_A_RUN if refusal is None and metres > longest_run(table, me) else refusal


@action("R5", "R8", "Distance", refusal=cannot_run_freely)
def run_freely(table: Table, me: Fighter, metres: Dragged = 1) -> None:
    """The price of a token that was moved by hand."""
    if is_paid_for(table, me):
        table.tell(ran, me, metres)
        pay_points(table, me, RUN.modifier(metres))


def cannot_disengage(table: Table, me: Fighter) -> Refusal | None:
    return cannot_act(table, me) if is_engaged(table, me) else Refusal.NOT_ENGAGED


@action("R5", "R6", refusal=cannot_disengage)
def disengage(table: Table, me: Fighter) -> None:
    """R6: no roll. It breaks every pair, and steps back."""
    table.tell(disengaged, me)
    pay(table, me, Cost.DISENGAGE)
    to_step_back = table.scene.on_a_map
    for other in table.fighters:
        if to_step_back and holds(other, me):
            table.tell(drew_back, me, other, rules.disengage_metres)
            to_step_back = False
        other.engaged.discard(me)
    me.engaged.clear()
    step(me, -rules.disengage_metres)
