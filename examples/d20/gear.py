"""A hero's inventory."""

from hybor_core import Target, action, copy_of

from .conditions import cannot_act
from .events import gave, used
from .health import heal
from .model import MOST_ITEMS, Fighter, Gear, Hero, Table, is_dead
from .words import Refusal


def take_one(me: Hero, item: Gear) -> None:
    item.quantity = max(0, item.quantity - 1)
    if item.quantity == 0:
        me.gear.remove(item)


def receive(me: Hero, item: Gear) -> None:
    for each in me.gear:
        if each.name == item.name and each.quantity < MOST_ITEMS:
            each.quantity += 1
            return
    gift = copy_of(item)
    gift.quantity = 1
    gift.worn = False
    me.gear.append(gift)


def heals(item: Gear) -> bool:
    return bool(item.healing)


def cannot_use(table: Table, me: Hero, item: Gear, ally: Target[Fighter | None]) -> Refusal | None:
    if not heals(item):
        return Refusal.NO_USE
    if ally is not None and is_dead(ally):
        return Refusal.TARGET_DEAD
    return cannot_act(table, me) if item.quantity > 0 else Refusal.NONE_LEFT


@action("D15", on="gear", shown=heals, refusal=cannot_use)
def use(table: Table, me: Hero, item: Gear, ally: Target[Fighter | None] = None) -> None:
    me.ready = False
    table.tell(used, me, item)
    heal(table, me if ally is None else ally, table.roll(me, item.healing).total)
    take_one(me, item)


def cannot_give(item: Gear) -> Refusal | None:
    return None if item.quantity > 0 else Refusal.NONE_LEFT


@action("D15", on="gear", refusal=cannot_give)
def give(table: Table, me: Hero, ally: Target[Hero], item: Gear) -> None:
    table.tell(gave, me, ally, item)
    receive(ally, item)
    take_one(me, item)
