"""Damage, healing, dying and resting."""

from hybor_core import Effect, Target, action, effects, reaction

from .checks import check_edge, d20_with_effects, passes_check, saves
from .conditions import cannot_act, is_incapacitated
from .events import clung_on, dealt, died, fell, healed, hurt, lost_concentration, rested, slipped, stabilized
from .model import (
    DEATH_SAVES,
    Affliction,
    Fighter,
    Hero,
    Table,
    is_dead,
    is_down,
    is_dying,
    is_stable,
    modifier,
    points_left,
)
from .words import Ability, Condition, DamageType, Edge, Refusal

EASY_DC = 10


def felt(table: Table, me: Fighter, rolled: int, type: DamageType) -> int:
    """D3: what one roll of damage comes to for this fighter."""
    damage = 0 if type in me.immunities else max(0, rolled)
    if type in me.resistances or effects.has(me, Condition.PETRIFIED):
        damage //= 2
    if type in me.vulnerabilities:
        damage *= 2
    table.tell(dealt, me, damage, type)
    return damage


def wound(table: Table, me: Fighter, by: Fighter, damage: int, is_critical: bool = False) -> None:
    if damage == 0 or is_dead(me):
        return
    lost = damage
    if me.temporary_points > 0:
        lost = max(0, damage - me.temporary_points)
        me.temporary_points -= damage - lost
    was_down, excess = is_down(me), lost - points_left(me)
    me.damage_taken = min(me.hit_points, me.damage_taken + lost)
    if isinstance(me, Hero) and is_down(me):
        me.death_successes = 0 if is_stable(me) or not was_down else me.death_successes
        me.death_failures = min(DEATH_SAVES, me.death_failures + (2 if is_critical else 1)) if was_down else 0
        if excess >= me.hit_points:
            me.death_failures = DEATH_SAVES
    table.tell(hurt, me, by, damage, points_left(me))
    if is_dead(me):
        table.tell(died, me)
    elif isinstance(me, Hero) and was_down:
        table.tell(slipped, me, me.death_failures)
    elif is_down(me):
        table.tell(fell, me)
        effects.apply(table, me, Affliction(kind=Condition.PRONE))


def heal(table: Table, me: Fighter, rolled: int) -> None:
    if is_dead(me):
        return
    points = min(max(0, rolled), me.hit_points - points_left(me))
    me.damage_taken = me.hit_points - points_left(me) - points
    if isinstance(me, Hero) and points > 0:
        me.death_successes = 0
        me.death_failures = 0
    table.tell(healed, me, points, points_left(me))


def break_concentration(table: Table, me: Fighter) -> None:
    if effects.sustains(table, me):
        table.tell(lost_concentration, me)
        effects.end_from(table, me, sustained=True)


@reaction("D12", to=hurt)
def keep_concentration(table: Table, me: Hero, who: Fighter, damage: int) -> None:
    if me is not who or not effects.sustains(table, me):
        return
    if is_down(me) or not saves(table, me, Ability.CONSTITUTION, max(EASY_DC, damage // 2)):
        break_concentration(table, me)


@reaction("D12", to=Effect.began)
def black_out(table: Table, me: Hero, who: Fighter) -> None:
    if me is who and is_incapacitated(me):
        break_concentration(table, me)


def cannot_save(table: Table, me: Hero) -> Refusal | None:
    """In a fight, the turn rolls it."""
    if not is_dying(me):
        return Refusal.NOT_DYING
    return Refusal.IN_A_FIGHT if table.round > 0 else None


def face_death(table: Table, me: Hero) -> None:
    dice = table.roll(me, d20_with_effects(me, Edge.NORMAL))
    if dice.kept[0] == 20:
        heal(table, me, 1)
        return
    if dice.kept[0] > 1 and dice.total >= EASY_DC:
        me.death_successes += 1
    else:
        me.death_failures = min(DEATH_SAVES, me.death_failures + (2 if dice.kept[0] == 1 else 1))
    table.tell(clung_on, me, dice.total, me.death_successes, me.death_failures)
    if is_dead(me):
        table.tell(died, me)
    elif is_stable(me):
        stabilize(table, me)


def stabilize(table: Table, me: Hero) -> None:
    me.death_successes = DEATH_SAVES
    me.death_failures = 0
    table.tell(stabilized, me)


@action("D10", refusal=cannot_save, shown=is_dying)
def death_save(table: Table, me: Hero) -> None:
    face_death(table, me)


def cannot_aid(table: Table, me: Hero, ally: Target[Hero]) -> Refusal | None:
    return cannot_act(table, me) if is_dying(ally) else Refusal.NOT_DYING


@action("D10", refusal=cannot_aid)
def first_aid(table: Table, me: Hero, ally: Target[Hero], proficient: bool = False) -> None:
    me.ready = False
    if passes_check(table, me, Ability.WISDOM, proficient, EASY_DC, check_edge(me, False, False)):
        stabilize(table, ally)


def cannot_rest(table: Table, me: Hero) -> Refusal | None:
    if table.round > 0:
        return Refusal.IN_A_FIGHT
    return Refusal.INCAPACITATED if is_down(me) else None


def cannot_spend_die(table: Table, me: Hero) -> Refusal | None:
    return Refusal.NONE_LEFT if me.hit_dice_spent >= me.level else cannot_rest(table, me)


@action("D16", refusal=cannot_spend_die)
def spend_hit_die(table: Table, me: Hero) -> None:
    me.hit_dice_spent = min(me.level, me.hit_dice_spent + 1)
    heal(table, me, table.roll(me, me.hit_die).total + modifier(me, Ability.CONSTITUTION))


@action("D16", refusal=cannot_rest)
def long_rest(table: Table, me: Hero) -> None:
    me.damage_taken = 0
    me.temporary_points = 0
    me.hit_dice_spent = max(0, me.hit_dice_spent - max(1, me.level // 2))
    for each in me.slots:
        each.spent = 0
    table.tell(rested, me)
