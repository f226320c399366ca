"""Two ways to play. Neither knows a spell by its name."""

from hybor_core import Agent, are_foes, effects, pick_target

from .conditions import armor_of
from .magic import ward_off
from .model import Fighter, Gear, Hero, Monster, Power, Spell, Table, is_down
from .turns import allies_in_reach, health_percent, item_to_use, spell_to_cast
from .words import Aim

BADLY_HURT = 34


def no_power(table: Table, me: Monster, among: list[Power]) -> Power | None:
    return None


def no_item(table: Table, me: Hero, among: list[Gear]) -> Gear | None:
    return None


def no_spell(table: Table, me: Hero, among: list[Spell]) -> Spell | None:
    return None


def no_ward(table: Table, me: Hero, among: list[Spell], total: int) -> Spell | None:
    return None


def no_retort(table: Table, me: Hero, among: list[Spell], by: Fighter) -> Spell | None:
    return None


def standing_foe(table: Table, me: Fighter) -> Fighter:
    foe = pick_target(table, me)
    for other in table.fighters:
        if is_down(foe) and are_foes(me, other) and not is_down(other):
            foe = other
    return foe


def potion_if_hurt(table: Table, me: Hero, among: list[Gear]) -> Gear | None:
    for item in among:
        if health_percent(me) < BADLY_HURT and item_to_use(table, me, item) is None:
            return item
    return None


def worth(table: Table, me: Hero, spell: Spell) -> int:
    """Healing for one who needs it; then something to concentrate on; then the highest spell that does damage."""
    if spell.healing:
        return 30 if any(health_percent(each) < BADLY_HURT for each in allies_in_reach(table, me, 1)) else 0
    if spell.concentration:
        return 0 if effects.sustains(table, me) else 2 + 2 * spell.level
    return 1 + 2 * spell.level if spell.damage and spell.aim is not Aim.WILLING else 0


def best_spell(table: Table, me: Hero, among: list[Spell]) -> Spell | None:
    best: Spell | None = None
    highest = 0
    for spell in among:
        if spell_to_cast(table, me, spell) is None and worth(table, me, spell) > highest:
            best = spell
            highest = worth(table, me, spell)
    return best


def ward_if_enough(table: Table, me: Hero, among: list[Spell], total: int) -> Spell | None:
    for spell in among:
        if total < armor_of(me) + spell.armor and ward_off(table, me, spell, total) is None:
            return spell
    return None


STRIKER = Agent(
    "striker",
    power_to_use=no_power,
    item_to_use=no_item,
    spell_to_cast=no_spell,
    ward_off=no_ward,
    strike_back=no_retort,
)
TACTICIAN = Agent(
    "tactician", target=standing_foe, item_to_use=potion_if_hurt, spell_to_cast=best_spell, ward_off=ward_if_enough
)
