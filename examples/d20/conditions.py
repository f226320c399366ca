"""What conditions do, and what a fighter may still do this turn."""

from hybor_core import Pool, effects, next_actor

from .model import Affliction, Fighter, Hero, Monster, Table, is_down
from .words import Condition, Refusal

HELPLESS = (Condition.PARALYZED, Condition.PETRIFIED, Condition.STUNNED, Condition.UNCONSCIOUS)
ATTACKS_BADLY = (Condition.BLINDED, Condition.FRIGHTENED, Condition.POISONED, Condition.PRONE, Condition.RESTRAINED)
CHECKS_BADLY = (Condition.FRIGHTENED, Condition.POISONED)
EASY_TO_HIT = (Condition.BLINDED, Condition.RESTRAINED, Condition.OUTLINED, Condition.MARKED)
DEFENSELESS = (Condition.PARALYZED, Condition.UNCONSCIOUS)
HELD = (Condition.GRAPPLED, Condition.RESTRAINED)


def is_any(me: Fighter, kinds: tuple[Condition, ...]) -> bool:
    return any(each.kind in kinds for each in me.effects)


def is_helpless(me: Fighter) -> bool:
    return is_down(me) or is_any(me, HELPLESS)


def is_incapacitated(me: Fighter) -> bool:
    return is_helpless(me) or effects.has(me, Condition.INCAPACITATED)


def is_dodging(me: Fighter) -> bool:
    return effects.has(me, Condition.DODGING) and not is_incapacitated(me) and not is_any(me, HELD)


def is_unseen(me: Fighter) -> bool:
    return effects.has(me, Condition.INVISIBLE) and not effects.has(me, Condition.OUTLINED)


def is_charmed_by(me: Fighter, foe: Fighter) -> bool:
    return any(each.kind is Condition.CHARMED and each.source is foe for each in me.effects)


def counts(me: Fighter, effect: Affliction) -> bool:
    """D8: of several effects of one kind, only the latest gives its bonus."""
    is_latest = False
    for each in me.effects:
        if each.kind is effect.kind:
            is_latest = each is effect
    return is_latest


def armor_of(me: Fighter) -> int:
    armor = me.armor_class + sum(each.armor for each in me.effects if counts(me, each))
    if isinstance(me, Hero):
        armor += sum(each.armor for each in me.gear if each.worn and each.quantity > 0)
    return armor


def with_effects(me: Fighter, pool: Pool) -> Pool:
    """The dice of an attack or a save, and those that effects add or take away."""
    for each in me.effects:
        if each.dice and counts(me, each):
            pool = pool + each.dice
    return pool


def afflict(table: Table, me: Fighter, effect: Affliction) -> None:
    if not (isinstance(me, Monster) and effect.kind in me.condition_immunities):
        effects.apply(table, me, effect)


def cannot_attack(table: Table, me: Fighter) -> Refusal | None:
    """D9: outside a fight, nobody counts actions."""
    if is_incapacitated(me):
        return Refusal.INCAPACITATED
    if table.round == 0 or next_actor(table) is me:
        return None
    return Refusal.NOT_YET if me.ready else Refusal.ACTION_SPENT


def cannot_act(table: Table, me: Fighter) -> Refusal | None:
    refusal = cannot_attack(table, me)
    return Refusal.ACTION_SPENT if refusal is None and table.round > 0 and me.attacks_made > 0 else refusal


def cannot_react(table: Table, me: Fighter) -> Refusal | None:
    if is_incapacitated(me):
        return Refusal.INCAPACITATED
    return Refusal.REACTION_SPENT if table.round > 0 and me.reaction_spent else None
