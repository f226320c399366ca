"""What the sheets hold, and the numbers that follow from it."""

import hybor_core
from hybor_core import Combatant, Effect, Pool, Record, Until, state, track, trait

from .words import Ability, Aim, Casting, Condition, DamageType

MOST_HIT_POINTS = 2000
MOST_ITEMS = 999
DEATH_SAVES = 3


class Affliction(Effect):
    """A condition, or what a spell leaves. With a `dc`, a save at the end of each turn may end it."""

    kind: Condition = state(Condition.BLINDED)
    armor: int = trait(0, least=-10, most=10)
    dice: Pool = trait("")
    save: Ability = trait(Ability.CONSTITUTION)
    dc: int = trait(0, least=0, most=40)


class Attack(Record):
    name: str = trait("")
    count: int = trait(1, least=1, most=10)
    bonus: int = trait(0, least=-5, most=30)
    damage: Pool = trait("")
    type: DamageType = trait(DamageType.BLUDGEONING)
    extra_damage: Pool = trait("")
    extra_type: DamageType = trait(DamageType.FIRE)
    ranged: bool = trait(False)
    inflicts: Condition | None = trait(None)
    save: Ability = trait(Ability.CONSTITUTION)
    dc: int = trait(10, least=1, most=30)


class Power(Record):
    """A monster's area attack, such as a breath."""

    name: str = trait("")
    damage: Pool = trait("2d6")
    type: DamageType = trait(DamageType.FIRE)
    save: Ability = trait(Ability.DEXTERITY)
    dc: int = trait(10, least=1, most=30)
    recharge: int = trait(5, least=1, most=6)
    spent: bool = state(False)


class Weapon(Record):
    name: str = trait("")
    damage: Pool = trait("1d6")
    type: DamageType = trait(DamageType.SLASHING)
    finesse: bool = trait(False)
    ranged: bool = trait(False)
    magic: int = trait(0, least=0, most=3)
    extra_damage: Pool = trait("")
    extra_type: DamageType = trait(DamageType.FIRE)


class Gear(Record):
    name: str = trait("")
    quantity: int = state(1, least=0, most=MOST_ITEMS)
    healing: Pool = trait("")
    armor: int = trait(0, least=0, most=5)
    worn: bool = state(False)


class Spell(Record):
    """No rule names a spell: each is these fields alone."""

    name: str = trait("")
    level: int = trait(0, least=0, most=9)
    casting: Casting = trait(Casting.ACTION)
    aim: Aim = trait(Aim.WILLING)
    save: Ability = trait(Ability.DEXTERITY)
    reach: int = trait(1, least=1, most=10)
    area: bool = trait(False)
    rays: bool = trait(False)
    damage: Pool = trait("")
    type: DamageType = trait(DamageType.FORCE)
    healing: Pool = trait("")
    higher_dice: Pool = trait("")
    higher_reach: bool = trait(False)
    effect: Condition | None = trait(None)
    armor: int = trait(0, least=-10, most=10)
    dice: Pool = trait("")
    rounds: int = trait(0, least=0, most=14400)
    until: Until = trait(Until.REMOVED)
    concentration: bool = trait(False)
    save_ends: bool = trait(False)


class Slots(Record):
    level: int = trait(1, least=1, most=9)
    total: int = trait(2, least=0, most=9)
    spent: int = state(0, least=0, most=9)


class Fighter(Combatant):
    armor_class: int = trait(10, least=0, most=40)
    hit_points: int = trait(10, least=1, most=MOST_HIT_POINTS)
    strength: int = trait(10, least=1, most=30)
    dexterity: int = trait(10, least=1, most=30)
    constitution: int = trait(10, least=1, most=30)
    intelligence: int = trait(10, least=1, most=30)
    wisdom: int = trait(10, least=1, most=30)
    charisma: int = trait(10, least=1, most=30)
    saves: list[Ability] = trait([])
    skills: list[str] = trait([])
    resistances: list[DamageType] = trait([])
    immunities: list[DamageType] = trait([])
    vulnerabilities: list[DamageType] = trait([])
    damage_taken: int = state(0, least=0, most=MOST_HIT_POINTS)
    temporary_points: int = state(0, least=0, most=MOST_HIT_POINTS)
    effects: list[Affliction] = state([])
    initiative: int = track(0)
    ready: bool = track(False)
    attacks_made: int = track(0)
    reaction_spent: bool = track(False)


class Hero(Fighter):
    level: int = trait(1, least=1, most=20)
    calling: str = trait("")
    hit_die: Pool = trait("1d8")
    attacks_per_action: int = trait(1, least=1, most=4)
    casting_ability: Ability = trait(Ability.INTELLIGENCE)
    weapons: list[Weapon] = trait([], item=True)
    spells: list[Spell] = trait([], item=True)
    slots: list[Slots] = state([])
    gear: list[Gear] = state([], item=True)
    hit_dice_spent: int = state(0, least=0, most=20)
    death_successes: int = state(0, least=0, most=DEATH_SAVES)
    death_failures: int = state(0, least=0, most=DEATH_SAVES)
    bonus_action_spent: bool = track(False)
    slot_spent: bool = track(False)


class Monster(Fighter):
    proficiency: int = trait(2, least=2, most=9)
    regeneration: int = trait(0, least=0, most=100)
    attacks: list[Attack] = trait([])
    powers: list[Power] = state([])
    condition_immunities: list[Condition] = trait([])


Table = hybor_core.Table[Fighter]


def score(me: Fighter, ability: Ability) -> int:
    if ability is Ability.STRENGTH:
        return me.strength
    if ability is Ability.DEXTERITY:
        return me.dexterity
    if ability is Ability.CONSTITUTION:
        return me.constitution
    if ability is Ability.INTELLIGENCE:
        return me.intelligence
    return me.wisdom if ability is Ability.WISDOM else me.charisma


def modifier(me: Fighter, ability: Ability) -> int:
    return (score(me, ability) - 10) // 2


def proficiency_bonus(me: Fighter) -> int:
    if isinstance(me, Hero):
        return 2 + (me.level - 1) // 4
    return me.proficiency if isinstance(me, Monster) else 0


def points_left(me: Fighter) -> int:
    return max(0, me.hit_points - me.damage_taken)


def is_down(me: Fighter) -> bool:
    return me.damage_taken >= me.hit_points


def is_dead(me: Fighter) -> bool:
    return is_down(me) and (me.death_failures >= DEATH_SAVES if isinstance(me, Hero) else True)


def is_stable(me: Hero) -> bool:
    return is_down(me) and not is_dead(me) and me.death_successes >= DEATH_SAVES


def is_out(me: Fighter) -> bool:
    """D5: a monster is out at 0 hit points. D10: a hero is, once dead or stable."""
    return is_dead(me) or (isinstance(me, Hero) and is_stable(me))


def is_dying(me: Hero) -> bool:
    return is_down(me) and not is_out(me)
