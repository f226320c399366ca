"""Two ways to play Embers."""

from hybor_core import Agent, Table

from .rules import Fighter, Stance, embers_left, stance


def one_at_a_time(table: Table, me: Fighter) -> int:
    return min(1, embers_left(table, me))


def safest(table: Table, me: Fighter, struck: int) -> Stance:
    return Stance.BRACE if struck == 1 or me.nerve < 3 else Stance.GUARD


def counter_if_allowed(table: Table, me: Fighter, struck: int) -> Stance:
    return Stance.COUNTER if stance(table, me, Stance.COUNTER, struck) is None else Stance.GUARD


THRIFTY = Agent("thrifty", burn=one_at_a_time, stance=safest)
BLAZING = Agent("blazing", burn=embers_left, stance=counter_if_allowed)
