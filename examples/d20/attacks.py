"""Attacks: a monster's, a hero's weapons, area attacks and dodging."""

from hybor_core import Dice, Pool, Roll, Targets, Until, action, effects

from .checks import d20_with_effects, edge_of, saves
from .conditions import (
    ATTACKS_BADLY,
    DEFENSELESS,
    EASY_TO_HIT,
    afflict,
    armor_of,
    cannot_act,
    cannot_attack,
    cannot_react,
    is_any,
    is_charmed_by,
    is_dodging,
    is_helpless,
    is_unseen,
)
from .events import attacked, deflected, unleashed
from .health import felt, wound
from .model import (
    Affliction,
    Attack,
    Fighter,
    Hero,
    Monster,
    Power,
    Table,
    Weapon,
    is_dead,
    is_down,
    modifier,
    proficiency_bonus,
)
from .words import Ability, Blow, Condition, DamageType, Edge, Refusal

LASTING_ROUNDS = 10


def edge_against(me: Fighter, foe: Fighter, ranged: bool, advantage: bool = False, disadvantage: bool = False) -> Edge:
    """D8: what the conditions of both do to an attack."""
    is_prone = effects.has(foe, Condition.PRONE)
    is_helped = is_unseen(me) or is_helpless(foe) or is_any(foe, EASY_TO_HIT) or (is_prone and not ranged)
    is_hindered = is_any(me, ATTACKS_BADLY) or is_unseen(foe) or is_dodging(foe) or (is_prone and ranged)
    return edge_of(advantage or is_helped, disadvantage or is_hindered)


def blow_against(foe: Fighter, ranged: bool, natural: int, total: int, armor: int) -> Blow:
    if natural == 20:
        return Blow.CRITICAL
    if natural == 1 or total < armor:
        return Blow.MISS
    return Blow.CRITICAL if not ranged and (is_down(foe) or is_any(foe, DEFENSELESS)) else Blow.HIT


def roll_to_hit(table: Table, me: Fighter, foe: Fighter, means: str, bonus: int, ranged: bool, mode: Edge) -> Blow:
    dice = table.roll(me, d20_with_effects(me, mode))
    total, armor = dice.total + bonus, armor_of(foe)
    blow = blow_against(foe, ranged, dice.kept[0], total, armor)
    table.tell(attacked, me, foe, means, total, armor, blow)
    effects.end(table, foe, Condition.MARKED)
    # A reaction may have raised the Armor class.
    if blow is Blow.HIT and armor_of(foe) > armor and total < armor_of(foe):
        table.tell(deflected, foe)
        return Blow.MISS
    return blow


def roll_damage(table: Table, me: Fighter, foe: Fighter, pool: Pool, type: DamageType, blow: Blow) -> int:
    if not pool:
        return 0
    return felt(table, foe, table.roll(me, pool * 2 if blow is Blow.CRITICAL else pool).total, type)


def cannot_harm(me: Fighter, foe: Fighter) -> Refusal | None:
    if is_dead(foe):
        return Refusal.TARGET_DEAD
    return Refusal.CHARMED if is_charmed_by(me, foe) else None


def cannot_strike(table: Table, me: Fighter, foe: Fighter, opportunity: bool) -> Refusal | None:
    refusal = cannot_react(table, me) if opportunity else cannot_attack(table, me)
    return cannot_harm(me, foe) if refusal is None else refusal


def count_attack(table: Table, me: Fighter, allowed: int, opportunity: bool) -> None:
    """D9: the last attack of an action ends the turn. D13: an opportunity attack takes the reaction instead."""
    if opportunity:
        me.reaction_spent = True
    elif table.round > 0:
        me.attacks_made += 1
        me.ready = me.ready and me.attacks_made < allowed


def armor_of_foe(foe: Fighter) -> int:
    return armor_of(foe)


def attack_edge(me: Monster, foe: Fighter, attack: Attack, advantage: bool, disadvantage: bool) -> Edge:
    return edge_against(me, foe, attack.ranged, advantage, disadvantage)


def attack_bonus(attack: Attack) -> int:
    return attack.bonus


def attack_blow(foe: Fighter, attack: Attack, dice: Dice, total: int, against: int) -> Blow:
    return blow_against(foe, attack.ranged, dice.kept[0], total, against)


ATTACK = Roll(
    "attack",
    rules=("D2", "D6"),
    mode=attack_edge,
    pool=d20_with_effects,
    modifier=attack_bonus,
    against=armor_of_foe,
    outcome=attack_blow,
)


def maul(table: Table, me: Monster, foe: Fighter, attack: Attack, advantage: bool, disadvantage: bool) -> None:
    mode = attack_edge(me, foe, attack, advantage, disadvantage)
    blow = roll_to_hit(table, me, foe, attack.name, attack.bonus, attack.ranged, mode)
    if blow is Blow.MISS:
        return
    damage = roll_damage(table, me, foe, attack.damage, attack.type, blow)
    damage += roll_damage(table, me, foe, attack.extra_damage, attack.extra_type, blow)
    wound(table, foe, me, damage, blow is Blow.CRITICAL)
    kind = attack.inflicts
    if kind is None or is_dead(foe) or saves(table, foe, attack.save, attack.dc):
        return
    if kind is Condition.PRONE:
        afflict(table, foe, Affliction(kind=kind))
    else:
        afflict(table, foe, Affliction(kind=kind, source=me, rounds=LASTING_ROUNDS, save=attack.save, dc=attack.dc))


def cannot_multiattack(table: Table, me: Monster, foe: Fighter) -> Refusal | None:
    refusal = cannot_act(table, me)
    return cannot_harm(me, foe) if refusal is None else refusal


@action("D2", "D3", "D4", refusal=cannot_multiattack)
def multiattack(table: Table, me: Monster, foe: Fighter, advantage: bool = False, disadvantage: bool = False) -> None:
    me.ready = False
    for attack in me.attacks:
        for _ in range(attack.count):
            if not is_dead(foe) and not is_down(me):
                maul(table, me, foe, attack, advantage, disadvantage)


@action("D2", "D3", "D13", on="attacks", roll=ATTACK, refusal=cannot_strike)
def single_attack(
    table: Table,
    me: Monster,
    foe: Fighter,
    attack: Attack,
    advantage: bool = False,
    disadvantage: bool = False,
    opportunity: bool = False,
) -> None:
    count_attack(table, me, sum(each.count for each in me.attacks), opportunity)
    maul(table, me, foe, attack, advantage, disadvantage)


def weapon_edge(me: Hero, foe: Fighter, weapon: Weapon, advantage: bool, disadvantage: bool) -> Edge:
    return edge_against(me, foe, weapon.ranged, advantage, disadvantage)


def weapon_modifier(me: Hero, weapon: Weapon) -> int:
    is_nimble = me.dexterity > me.strength if weapon.finesse else weapon.ranged
    return modifier(me, Ability.DEXTERITY if is_nimble else Ability.STRENGTH) + weapon.magic


def weapon_bonus(me: Hero, weapon: Weapon) -> int:
    return weapon_modifier(me, weapon) + proficiency_bonus(me)


def weapon_blow(foe: Fighter, weapon: Weapon, dice: Dice, total: int, against: int) -> Blow:
    return blow_against(foe, weapon.ranged, dice.kept[0], total, against)


WEAPON = Roll(
    "weapon",
    rules=("D2", "D6"),
    mode=weapon_edge,
    pool=d20_with_effects,
    modifier=weapon_bonus,
    against=armor_of_foe,
    outcome=weapon_blow,
)


@action("D2", "D3", "D9", "D13", on="weapons", roll=WEAPON, refusal=cannot_strike)
def weapon_attack(
    table: Table,
    me: Hero,
    foe: Fighter,
    weapon: Weapon,
    advantage: bool = False,
    disadvantage: bool = False,
    opportunity: bool = False,
) -> None:
    count_attack(table, me, me.attacks_per_action, opportunity)
    mode = weapon_edge(me, foe, weapon, advantage, disadvantage)
    blow = roll_to_hit(table, me, foe, weapon.name, weapon_bonus(me, weapon), weapon.ranged, mode)
    if blow is not Blow.MISS:
        damage = roll_damage(table, me, foe, weapon.damage + weapon_modifier(me, weapon), weapon.type, blow)
        damage += roll_damage(table, me, foe, weapon.extra_damage, weapon.extra_type, blow)
        wound(table, foe, me, damage, blow is Blow.CRITICAL)


def cannot_unleash(table: Table, me: Monster, power: Power, targets: Targets[Fighter]) -> Refusal | None:
    if power.spent:
        return Refusal.NOT_RECHARGED
    return cannot_act(table, me) if targets else Refusal.NO_TARGET


@action("D14", on="powers", refusal=cannot_unleash)
def unleash(table: Table, me: Monster, power: Power, targets: Targets[Fighter]) -> None:
    me.ready = False
    power.spent = True
    table.tell(unleashed, me, power)
    rolled = table.roll(me, power.damage).total
    for each in targets:
        share = rolled // 2 if saves(table, each, power.save, power.dc) else rolled
        wound(table, each, me, felt(table, each, share, power.type))


@action("D9", refusal=cannot_act)
def dodge(table: Table, me: Fighter) -> None:
    me.ready = False
    effects.apply(table, me, Affliction(kind=Condition.DODGING, until=Until.TURN_START))
