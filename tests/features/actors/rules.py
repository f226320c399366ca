from enum import IntEnum

from hybor_core import Combatant, Pool, Roll, Table, Turns, action, event, question, state, target, track, trait


class Fighter(Combatant):
    might: int = trait(1, least=0, most=5)
    toughness: int = trait(6, least=1, most=20)
    wounds: int = state(0, least=0, most=60)
    ready: bool = track(False)


class Hero(Fighter):
    level: int = trait(least=1, most=10)
    luck_spent: int = state(0, least=0, most=10)


class Monster(Fighter):
    toughness: int = trait(4, least=1, most=40)
    ferocity: int = trait(0, least=0, most=3)


class Crew(Combatant):
    tier: int = trait(1, least=0, most=4)
    heat: int = state(0, least=0, most=9)


class Refusal(IntEnum):
    OUT = 0
    NO_LUCK = 1


@event()
def struck(who: Fighter, foe: Fighter, harm: int) -> None: ...


@event()
def lay_low(who: Crew, heat: int) -> None: ...


def full_health(me: Fighter) -> int:
    return me.toughness + (me.level if isinstance(me, Hero) else 0)


def luck_of(me: Hero) -> int:
    return 1 + me.level // 5


def rank(me: Hero) -> int:
    return me.level // 2


def is_spent(me: Hero) -> bool:
    return me.luck_spent >= luck_of(me)


def cover_of(me: Crew) -> int:
    return 5 + me.tier


def is_out(me: Fighter) -> bool:
    return me.wounds >= full_health(me)


def one_die() -> Pool:
    return Pool(1, 6)


def power(me: Fighter) -> int:
    if isinstance(me, Hero):
        return me.might
    return me.might + (me.ferocity if isinstance(me, Monster) else 0)


def tier_of(me: Crew) -> int:
    return me.tier


STRIKE = Roll("strike", pool=one_die, modifier=power)
HIDE = Roll("hide", pool=one_die, modifier=tier_of)


@question()
def luck(table: Table, me: Hero, option: bool) -> Refusal | None:
    return Refusal.NO_LUCK if option and is_spent(me) else None


def cannot_strike(me: Fighter, foe: Fighter) -> Refusal | None:
    return Refusal.OUT if is_out(me) or is_out(foe) else None


@action(roll=STRIKE, refusal=cannot_strike)
def strike(table: Table, me: Fighter, foe: Fighter) -> None:
    me.ready = False
    harm = table.roll(me, STRIKE.pool()).total + power(me)
    if isinstance(foe, Hero) and table.ask(luck, foe):
        foe.luck_spent += 1
        harm //= 2
    foe.wounds = min(60, foe.wounds + harm)
    table.tell(struck, me, foe, harm)


@action()
def boast(table: Table, me: Hero) -> None:
    me.luck_spent = 0
    for other in table.fighters:
        if isinstance(other, Crew):
            other.heat = min(9, other.heat + 1)


@action(roll=HIDE)
def hide(table: Table, me: Crew) -> None:
    me.heat = max(0, me.heat - table.roll(me, HIDE.pool()).total - tier_of(me))
    table.tell(lay_low, me, me.heat)


def start_round(table: Table, me: Fighter) -> None:
    me.ready = True


def has_turn(me: Fighter) -> bool:
    return me.ready


def take_turn(table: Table, me: Fighter) -> None:
    strike(table, me, table.ask(target, me))


TURNS = Turns(start_round=start_round, has_turn=has_turn, priority=power, take_turn=take_turn, is_out=is_out)
