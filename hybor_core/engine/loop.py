"""The one turn loop. It is written in the rules' subset, so every target runs this very code."""

from typing import Any, cast

from hybor_core.engine.declarations import event
from hybor_core.engine.table import Table
from hybor_core.engine.turns import Turns
from hybor_core.model import Combatant, InForce

turns = cast(Turns, InForce("turns"))
abilities: Any = InForce("abilities")

NOBODY = -1
UNDECIDED = -2
# A round whose turns never run out is cut short, so that every fight ends.
MOST_TURNS_EACH = 1000


@event()
def round_begins(round: int) -> None: ...


@event()
def arrived(who: Combatant) -> None: ...


@event()
def yielded(who: Combatant) -> None: ...


def is_fighting(me: Combatant) -> bool:
    """In the fight now: arrived, not out, and not given up."""
    return me.present and not turns.is_out(me)


def is_due(me: Combatant) -> bool:
    """Whether a fighter still has a turn to take in this round."""
    return turns.has_turn(me) and is_fighting(me) and not me.turn_ended_by_hand


def are_foes(me: Combatant, other: Combatant) -> bool:
    """Whether `other` is fighting on another side."""
    return other.side != me.side and is_fighting(other)


def acts_before(me: Combatant, other: Combatant) -> bool:
    mine: int = turns.priority(me)
    theirs: int = turns.priority(other)
    return mine > theirs or (mine == theirs and me.lot < other.lot)


def draw_lots(table: Table) -> None:
    """Shuffle the order that settles ties, so that a fighter's place in a file gives no edge."""
    for me in table.fighters:
        me.lot = me.index
        if me.index > 0:
            other = table.fighters[table.draw(me.index + 1)]
            me.lot = other.lot
            other.lot = me.index


def begin_scene(table: Table) -> None:
    table.round = 0
    for me in table.fighters:
        me.yielded = False
        me.present = me.arrives == 0
        if turns.has_hooks:
            me.turn_hooks_begun = False
    if not turns.redraw_each_round:
        draw_lots(table)
    for me in table.fighters:
        if is_fighting(me):
            turns.join(table, me)


def arrive(table: Table, me: Combatant) -> None:
    me.present = True
    if turns.has_hooks:
        me.turn_hooks_begun = False
    table.tell(arrived, me)
    turns.join(table, me)


def add_latecomer(table: Table, me: Combatant) -> None:
    """Bring in a fighter who was not there for the draw, leaving the others' order as it is."""
    me.lot = table.draw(len(table.fighters))
    for other in table.fighters:
        if other is not me and other.lot >= me.lot:
            other.lot += 1
    arrive(table, me)
    if turns.has_hooks:
        pass_turn(table)


def begin_round(table: Table) -> None:
    """At a table, where turns may have been ended by hand. A simulated fight has none, and so no state for them."""
    if turns.has_hooks:
        close_round(table)
    for me in table.fighters:
        me.turn_ended_by_hand = False
    advance_round(table)
    if turns.has_hooks:
        pass_turn(table)


def advance_round(table: Table) -> None:
    table.round += 1
    table.tell(round_begins, table.round)
    if turns.redraw_each_round:
        draw_lots(table)
    for me in table.fighters:
        if is_fighting(me):
            turns.start_round(table, me)
    for me in table.fighters:
        if is_awaited(me) and me.arrives == table.round:
            arrive(table, me)


def is_awaited(me: Combatant) -> bool:
    return not me.present and not me.yielded and not turns.is_out(me)


def next_actor(table: Table) -> Combatant | None:
    """Who acts now; None when the round is over."""
    first: Combatant | None = None
    for me in table.fighters:
        if is_due(me) and (first is None or acts_before(me, first)):
            first = me
    return first


def open_turn(table: Table, me: Combatant) -> None:
    me.turn_hooks_begun = True
    if turns.has_timers:
        turns.timers.start_turn(table, me)
    turns.start_turn(table, me)


def close_turn(table: Table, me: Combatant) -> None:
    if is_fighting(me):
        turns.end_turn(table, me)
    me.turn_hooks_begun = False
    if turns.has_timers:
        turns.timers.end_turn(table, me)


def has_abilities(table: Table) -> bool:
    for me in table.fighters:  # noqa: SIM110 (V8 runs a plain loop faster)
        if abilities.concerns(me):
            return True
    return False


def run_next_hook(table: Table, acted: Combatant | None) -> bool:
    """End a turn that is over, or else start the next. False when there is neither.

    One who is overtaken through no move of its own, as by a latecomer, takes up the same turn afterwards.
    """
    if turns.hooks_may_rest:  # noqa: SIM102 (the compiler drops this branch for other games)
        if not has_abilities(table):
            return False
    actor = next_actor(table)
    for me in table.fighters:
        if me.turn_hooks_begun and me is not actor and (me is acted or not is_due(me)):
            close_turn(table, me)
            return True
    if actor is None or actor.turn_hooks_begun:
        return False
    open_turn(table, actor)
    return True


def pass_turn(table: Table, acted: Combatant | None = None) -> None:
    """At a table, after each move. Play goes on there even with one side left, until the GM ends the fight."""
    for _ in range(MOST_TURNS_EACH):
        if table.round == 0 or not run_next_hook(table, acted):
            return


def run_hooks(table: Table, acted: Combatant | None, watch_morale: bool) -> bool:
    """As `pass_turn`, in a simulated fight. False as soon as one side is left."""
    for _ in range(MOST_TURNS_EACH):
        if last_side(table, False) != UNDECIDED:
            return False
        if not run_next_hook(table, acted):
            break
        if watch_morale:
            check_morale(table)
    return True


def close_round(table: Table) -> None:
    if table.round == 0:
        return
    for me in table.fighters:
        if me.turn_hooks_begun:
            close_turn(table, me)
    for me in table.fighters:
        if is_fighting(me):
            turns.end_round(table, me)
    if turns.has_timers:
        turns.timers.end_round(table)


def end_fight(table: Table) -> None:
    """For all who took part, those who are out included. The turn and the round under way are just cut short."""
    for me in table.fighters:
        me.turn_hooks_begun = False
        if me.present or me.yielded:
            turns.end_fight(table, me)
    if turns.has_timers:
        turns.timers.end_fight(table)


def next_interrupter(table: Table, actor: Combatant) -> Combatant | None:
    first: Combatant | None = None
    for me in table.fighters:
        could_lead = me is not actor and is_fighting(me) and (first is None or acts_before(me, first))
        if could_lead and turns.interrupts(table, me, actor):
            first = me
    return first


def last_side(table: Table, count_awaited: bool) -> int:
    """The one side left, or NOBODY, or UNDECIDED while there are several."""
    side = NOBODY
    for me in table.fighters:
        if is_fighting(me) or (count_awaited and is_awaited(me)):
            if side != NOBODY and side != me.side:
                return UNDECIDED
            side = me.side
    return side


def can_yield(table: Table) -> bool:
    return any(side.yields_after > 0 or side.yields_with_leader for side in table.sides)


def count_losses(table: Table) -> list[int]:
    """How many of each side are out. The sampler keeps an index for this."""
    losses = [0] * len(table.sides)
    for me in table.fighters:
        if turns.is_out(me):
            losses[me.side] += 1
    return losses


def check_morale(table: Table) -> None:
    losses = count_losses(table)
    broken = [False] * len(table.sides)
    for side in range(len(table.sides)):
        broken[side] = 0 < table.sides[side].yields_after <= losses[side]
    for me in table.fighters:
        if me.leader and table.sides[me.side].yields_with_leader and turns.is_out(me):
            broken[me.side] = True
    if True not in broken:
        return
    for me in table.fighters:
        if broken[me.side] and not me.yielded and not turns.is_out(me):
            me.present = False
            me.yielded = True
            table.tell(yielded, me)


def play_turn(table: Table, watch_morale: bool) -> bool:
    """Play the next turn and the interrupts that follow it. False when the round is over."""
    actor = next_actor(table)
    if actor is None:
        return False
    for _ in range(MOST_TURNS_EACH):
        turns.take_turn(table, actor)
        if watch_morale:
            check_morale(table)
        if last_side(table, False) != UNDECIDED:
            return False
        if turns.has_hooks:  # noqa: SIM102 (the compiler drops this branch for other games)
            if not run_hooks(table, actor, watch_morale):
                return False
        if not turns.has_interrupts:
            break
        actor = next_interrupter(table, actor)
        if actor is None:
            break
    return True


def open_fight(table: Table, watch_morale: bool) -> None:
    begin_scene(table)
    if watch_morale:
        check_morale(table)


def open_round(table: Table) -> bool:
    """Begin a round. False if there is nobody to fight in it."""
    advance_round(table)
    if turns.has_hooks:
        run_hooks(table, None, can_yield(table))
    return last_side(table, False) == UNDECIDED


def wind_up(table: Table, watch_morale: bool) -> int:
    """After the opening and after each round: end it, and the fight if it is over. Gives what `play_fight` would."""
    winner = last_side(table, True)
    if turns.has_hooks:
        if winner == UNDECIDED:
            close_round(table)
            if watch_morale:
                check_morale(table)
            winner = last_side(table, True)
        if winner != UNDECIDED:
            end_fight(table)
    return winner


def play_opening(table: Table) -> None:
    """Where this rolls and tells nothing, the sampler plays it once for all fights."""
    open_fight(table, can_yield(table))


def play_fight(table: Table, max_rounds: int) -> int:
    """Play to the end. Returns the winning side, NOBODY if all are out, or UNDECIDED if the rounds ran out."""
    play_opening(table)
    return play_rounds(table, max_rounds, can_yield(table))


def finish_fight(table: Table, last_round: int) -> int:
    """As `play_fight`, from wherever a table has got to. Whoever should be there already comes in as a latecomer."""
    if table.round == 0:
        return play_fight(table, last_round)
    watch_morale = can_yield(table)
    for me in table.fighters:
        if is_awaited(me) and me.arrives <= table.round:
            add_latecomer(table, me)
    if turns.has_hooks:
        run_hooks(table, None, watch_morale)
    if last_side(table, False) == UNDECIDED:
        play_round(table, watch_morale)
    for me in table.fighters:
        me.turn_ended_by_hand = False
    return play_rounds(table, last_round - table.round, watch_morale)


def play_round(table: Table, watch_morale: bool) -> None:
    for _ in range(MOST_TURNS_EACH * len(table.fighters)):
        if not play_turn(table, watch_morale):
            return


def play_rounds(table: Table, rounds: int, watch_morale: bool) -> int:
    for _ in range(rounds):
        winner = wind_up(table, watch_morale)
        if winner != UNDECIDED:
            return winner
        if open_round(table):
            play_round(table, watch_morale)
    return wind_up(table, watch_morale)
