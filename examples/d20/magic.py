"""Casting. Every spell goes through these rules, so a new one is an entry of `content/items.toml`, or of a sheet."""

from typing import Annotated

from hybor_core import Input, Pool, Targets, action, effects, question, reaction

from .attacks import cannot_harm, edge_against, roll_damage, roll_to_hit
from .checks import saves
from .conditions import afflict, cannot_act, cannot_react, is_incapacitated
from .events import attacked, cast_spell, deflected, hurt
from .health import break_concentration, felt, heal, wound
from .model import Affliction, Fighter, Hero, Slots, Spell, Table, is_dead, modifier, proficiency_bonus
from .words import Aim, Blow, Casting, Condition, Refusal

SlotLevel = Annotated[int, Input(0, 9)]


def spell_attack(me: Hero) -> int:
    return proficiency_bonus(me) + modifier(me, me.casting_ability)


def spell_dc(me: Hero) -> int:
    return 8 + spell_attack(me)


def lowest_slot(me: Hero, level: int) -> Slots | None:
    found: Slots | None = None
    for each in me.slots:
        if each.level >= level and each.spent < each.total and (found is None or each.level < found.level):
            found = each
    return found


def level_cast(me: Hero, spell: Spell, slot_level: int) -> int:
    slot = lowest_slot(me, max(spell.level, slot_level))
    return spell.level if spell.level == 0 or slot is None else slot.level


def reach_of(spell: Spell, level: int) -> int:
    return spell.reach + (level - spell.level if spell.higher_reach else 0)


def grown(me: Hero, spell: Spell, pool: Pool, level: int) -> Pool:
    """D11: a cantrip grows with its caster, and another spell with its slot."""
    if spell.level == 0:
        return pool * (1 + (me.level + 1) // 6)
    return pool + spell.higher_dice * (level - spell.level) if pool and level > spell.level else pool


def is_cast_in_turn(spell: Spell) -> bool:
    return spell.casting in (Casting.ACTION, Casting.BONUS_ACTION)


def cannot_afford(table: Table, me: Hero, spell: Spell, slot_level: int) -> Refusal | None:
    if spell.level > 0 and lowest_slot(me, max(spell.level, slot_level)) is None:
        return Refusal.NO_SLOT
    if not is_cast_in_turn(spell):
        return cannot_react(table, me)
    if table.round > 0 and spell.level > 0 and me.slot_spent:
        return Refusal.ONE_SLOT_A_TURN
    if spell.casting is Casting.ACTION:
        return cannot_act(table, me)
    if is_incapacitated(me):
        return Refusal.INCAPACITATED
    return Refusal.BONUS_ACTION_SPENT if table.round > 0 and me.bonus_action_spent else None


def cannot_cast(table: Table, me: Hero, spell: Spell, targets: Targets[Fighter], slot_level: int) -> Refusal | None:
    if not targets:
        return Refusal.NO_TARGET
    if not spell.area and len(targets) > reach_of(spell, level_cast(me, spell, slot_level)):
        return Refusal.TOO_MANY_TARGETS
    for each in targets:
        if not spell.area and spell.aim is not Aim.WILLING and cannot_harm(me, each) is not None:
            return cannot_harm(me, each)
    return cannot_afford(table, me, spell, slot_level)


def pay_for(me: Hero, spell: Spell, level: int) -> None:
    slot = lowest_slot(me, level)
    if level > 0 and slot is not None:
        slot.spent += 1
        me.slot_spent = me.slot_spent or is_cast_in_turn(spell)
    if spell.casting is Casting.ACTION:
        me.ready = False
    elif spell.casting is Casting.BONUS_ACTION:
        me.bonus_action_spent = True
    else:
        me.reaction_spent = True


def take_hold(table: Table, me: Hero, spell: Spell, level: int, other: Fighter) -> None:
    """All that a spell does but its damage."""
    if spell.healing:
        rolled = table.roll(me, grown(me, spell, spell.healing, level)).total
        heal(table, other, rolled + modifier(me, me.casting_ability))
    kind = spell.effect
    if kind is not None and not is_dead(other):
        effect = Affliction(
            kind=kind,
            source=me,
            rounds=spell.rounds,
            until=spell.until,
            sustained=spell.concentration,
            armor=spell.armor,
            dice=spell.dice,
            save=spell.save,
            dc=spell_dc(me) if spell.save_ends else 0,
        )
        afflict(table, other, effect)


def hurl(table: Table, me: Hero, spell: Spell, level: int, foe: Fighter) -> None:
    is_ranged = spell.aim is Aim.RANGED
    blow = roll_to_hit(table, me, foe, spell.name, spell_attack(me), is_ranged, edge_against(me, foe, is_ranged))
    if blow is not Blow.MISS:
        damage = roll_damage(table, me, foe, grown(me, spell, spell.damage, level), spell.type, blow)
        wound(table, foe, me, damage, blow is Blow.CRITICAL)
        take_hold(table, me, spell, level, foe)


def engulf(table: Table, me: Hero, spell: Spell, level: int, other: Fighter, rolled: int) -> None:
    if spell.aim is Aim.UNERRING and effects.has(other, Condition.SHIELDED):
        table.tell(deflected, other)
        return
    resists = spell.aim in (Aim.SAVE_HALVES, Aim.SAVE_NEGATES) and saves(table, other, spell.save, spell_dc(me))
    if spell.damage and not (resists and spell.aim is Aim.SAVE_NEGATES):
        wound(table, other, me, felt(table, other, rolled // 2 if resists else rolled, spell.type))
    if not resists:
        take_hold(table, me, spell, level, other)


def work(table: Table, me: Hero, spell: Spell, targets: list[Fighter], slot_level: int) -> None:
    level = level_cast(me, spell, slot_level)
    pay_for(me, spell, level)
    if spell.concentration:
        break_concentration(table, me)
    table.tell(cast_spell, me, spell, level)
    is_attack = spell.aim in (Aim.MELEE, Aim.RANGED)
    rolled = table.roll(me, grown(me, spell, spell.damage, level)).total if spell.damage and not is_attack else 0
    # Rays are dealt out among the targets, like cards.
    for at in range(reach_of(spell, level) if spell.rays and targets else len(targets)):
        other = targets[at % len(targets)]
        if is_dead(other):
            continue
        if is_attack:
            hurl(table, me, spell, level, other)
        else:
            engulf(table, me, spell, level, other, rolled)


@action("D11", "D12", on="spells", refusal=cannot_cast)
def cast(table: Table, me: Hero, spell: Spell, targets: Targets[Fighter], slot_level: SlotLevel = 0) -> None:
    work(table, me, spell, targets, slot_level)


def cannot_answer(table: Table, me: Hero, spell: Spell | None, moment: Casting) -> Refusal | None:
    if spell is None:
        return None
    return cannot_afford(table, me, spell, 0) if spell.casting is moment else Refusal.WRONG_MOMENT


@question("D13")
def ward_off(table: Table, me: Hero, option: Spell | None, total: int) -> Refusal | None:
    return cannot_answer(table, me, option, Casting.WHEN_HIT)


@question("D13")
def strike_back(table: Table, me: Hero, option: Spell | None, by: Fighter) -> Refusal | None:
    return cannot_answer(table, me, option, Casting.WHEN_HURT)


@reaction("D13", to=attacked)
def when_hit(table: Table, me: Hero, foe: Fighter, total: int, blow: Blow) -> None:
    if me is foe and blow is not Blow.MISS:
        spell = table.choose(ward_off, me, me.spells, total)
        if spell is not None:
            work(table, me, spell, [foe], 0)


@reaction("D13", to=hurt)
def when_hurt(table: Table, me: Hero, who: Fighter, by: Fighter) -> None:
    if me is who and by is not me and cannot_harm(me, by) is None:
        spell = table.choose(strike_back, me, me.spells, by)
        if spell is not None:
            work(table, me, spell, [who if spell.aim is Aim.WILLING else by], 0)
