"""Whom an agent goes for. Written in the rules' subset."""

from enum import IntEnum
from typing import TYPE_CHECKING, Any, TypeAlias

from hybor_core.engine.declarations import question
from hybor_core.engine.loop import NOBODY, are_foes, is_fighting, turns
from hybor_core.engine.table import FighterT, Table
from hybor_core.model import Combatant

if TYPE_CHECKING:
    # Each game reads the answer to `target` as its own fighter.
    AnyFighter: TypeAlias = Any
else:
    AnyFighter = Combatant

# A metre outweighs any count of attackers. Under focus fire, each ally on a foe outweighs 1,000 m instead.
PER_METRE = 1000
NOT_THE_QUARRY = 10_000_000_000


class NoTarget(IntEnum):
    NOT_A_FOE = 0


def quarry_stands(table: Table, me: Combatant) -> bool:
    return len(me.quarry) > 0 and any(foe in me.quarry and is_fighting(foe) for foe in table.fighters)


def sole_foe(table: Table[FighterT], me: FighterT, among_the_named: bool = False) -> FighterT | None:
    found: FighterT | None = None
    for foe in table.fighters:
        if (not among_the_named or foe in me.quarry) and are_foes(me, foe):
            if found is not None:
                return None
            found = foe
    return found


def aim_of(me: Combatant) -> int:
    """The index of the foe that a fighter is going for, or NOBODY."""
    return me.target.index if me.target is not None and is_fighting(me) else NOBODY


def count_attackers(table: Table) -> list[int]:
    """How many are going for each fighter."""
    attackers = [0] * len(table.fighters)
    for other in table.fighters:
        aim = aim_of(other)
        if aim != NOBODY:
            attackers[aim] += 1
    return attackers


def lowest_ranked(table: Table[FighterT], me: FighterT) -> FighterT:
    """Prefer the named foe, then the most attacked (under focus fire), the nearest, the least attacked; else draw."""
    only = sole_foe(table, me)
    if only is not None:
        return only
    focus_fire, own = table.sides[me.side].focus_fire, aim_of(me)
    attackers = count_attackers(table)
    allies = [0] * (len(table.fighters) if focus_fire else 0)
    if focus_fire:
        for other in table.fighters:
            if other.side == me.side and is_fighting(other) and other.target is not None:
                allies[other.target.index] += 1
    tied: list[FighterT] = []
    lowest = 0
    for foe in table.fighters:
        if are_foes(me, foe):
            others = (allies[foe.index] if focus_fire else attackers[foe.index]) - (foe.index == own)
            rank = turns.distance(me, foe) * PER_METRE
            rank = rank - others * PER_METRE * PER_METRE if focus_fire else rank + others
            if len(me.quarry) > 0 and foe not in me.quarry:
                rank += NOT_THE_QUARRY
            if not tied or rank < lowest:
                tied.clear()
                lowest = rank
            if rank == lowest:
                tied.append(foe)
    return tied[0] if len(tied) == 1 else tied[table.draw(len(tied))]


def least_attacked(table: Table[FighterT], me: FighterT) -> FighterT:
    """Where the ranks come down to `count_attackers`. The sampler keeps an index for this."""
    return lowest_ranked(table, me)


def most_attacked(table: Table[FighterT], me: FighterT) -> FighterT:
    """Where they come down to focus fire. The sampler keeps an index for this too."""
    return lowest_ranked(table, me)


def nearest_foe(table: Table[FighterT], me: FighterT) -> FighterT:
    """Where they come down to the distance, then to `count_attackers`. It too has an index."""
    return lowest_ranked(table, me)


def best_foe(table: Table[FighterT], me: FighterT) -> FighterT:
    if quarry_stands(table, me):
        named = sole_foe(table, me, True)
        return lowest_ranked(table, me) if named is None else named
    if me.target is not None and is_fighting(me.target):
        return lowest_ranked(table, me)
    if table.sides[me.side].focus_fire:
        return lowest_ranked(table, me) if turns.has_distance else most_attacked(table, me)
    return nearest_foe(table, me) if turns.has_distance else least_attacked(table, me)


def pick_target(table: Table[FighterT], me: FighterT) -> FighterT:
    """Keep the same foe while it stands, unless a foe that the scenario names is there to be fought."""
    foe = me.target
    if foe is None or not is_fighting(foe) or (quarry_stands(table, me) and foe not in me.quarry):
        foe = best_foe(table, me)
        me.target = foe
    return foe


@question(default=pick_target, quiet=True)
def target(table: Table, me: Combatant, option: AnyFighter) -> NoTarget | None:
    return None if are_foes(me, option) else NoTarget.NOT_A_FOE
