"""Barbarian Rage: H4 to H7."""

from enum import IntEnum

from hybor_core import question

from .events import rage_recharged, raged
from .house_rules import rules
from .model import Fighter, Refusal, Table


class Prospect(IntEnum):
    """What Rage would bring, which the question tells the player (H15)."""

    SUCCEEDS = 0
    WOUNDS = 1
    STILL_MISSES = 2


def rage_charges(me: Fighter) -> int:
    """H4."""
    return rules.rage_charges if me.player or rules.npc_rage else 0


@question("H4", "H5", "H6", note=True)
def rage(table: Table, me: Fighter, option: bool, instinctive: bool, prospect: Prospect) -> Refusal | None:
    if not option:
        return None
    if me.rage_spent >= rage_charges(me):
        return Refusal.RAGE_SPENT
    if table.scene.no_rage:
        return Refusal.RAGE_FORBIDDEN
    return None if instinctive else Refusal.NOT_INSTINCTIVE


def offer_rage(table: Table, me: Fighter, instinctive: bool, prospect: Prospect) -> bool:
    """H4: asked on a partial success, with the dice already on the table."""
    if rage_charges(me) == 0 or not table.ask(rage, me, instinctive, prospect):
        return False
    me.rage_spent += 1
    table.tell(raged, me, rules.rage_total)
    return True


def recharge_rage(table: Table, me: Fighter) -> None:
    """H7: never above the charges that a scene starts with."""
    if me.rage_spent > 0 and rage_charges(me) > 0:
        me.rage_spent -= 1
        table.tell(rage_recharged, me)
