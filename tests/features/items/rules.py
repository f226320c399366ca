from enum import IntEnum

from hybor_core import Combatant, Pool, Record, Roll, Table, Turns, action, event, state, target, track, trait

VIGOUR = 12


class Harm(IntEnum):
    STEEL = 0
    FIRE = 1
    COLD = 2


class Refusal(IntEnum):
    EMPTY = 0


class Potion(Record):
    name: str = trait("")
    doses: int = state(1, least=0, most=3)
    cures: list[Harm] = trait([])


class Bow(Record):
    name: str = trait("")
    arrows: int = state(2, least=0, most=9)
    runes: list[int] = trait([], least=0, most=3)


class Attack(Record):
    name: str = trait("")
    bonus: int = trait(0, least=-5, most=20)
    type: Harm = trait(Harm.STEEL)


class Mark(Record):
    words: str = trait("")
    source: Combatant | None = state(None)


class Fighter(Combatant):
    resists: list[Harm] = trait([])
    attacks: list[Attack] = trait([Attack(name="Fist")])
    bow: Bow = trait(Bow(), item=True)
    gear: list[Potion] = state([Potion(name="Water")], item=True)
    marks: list[Mark] = state([])
    wounds: int = state(0, least=0, most=VIGOUR)
    ready: bool = track(False)


@event()
def hurt(who: Fighter, wounds: int) -> None: ...


@event()
def drank(who: Fighter, potion: Potion) -> None: ...


def has_doses(item: Potion) -> bool:
    return item.doses > 0


def why_not_drink(item: Potion) -> Refusal | None:
    return None if item.doses else Refusal.EMPTY


@action(on="gear", shown=has_doses, refusal=why_not_drink)
def drink(table: Table, me: Fighter, item: Potion) -> None:
    item.doses -= 1
    if not item.doses:
        me.gear.remove(item)
    me.wounds = max(0, me.wounds - table.roll(me, Pool(1, 2)).total - len(item.cures))
    table.tell(drank, me, item)


@action(on="gear")
def give(table: Table, me: Fighter, foe: Fighter, item: Potion) -> None:
    me.gear.remove(item)
    foe.gear.insert(0, item)


@action()
def brew(table: Table, me: Fighter) -> None:
    me.gear.append(Potion(name="Balm", doses=2, cures=[Harm.FIRE]))


def one_die() -> Pool:
    return Pool(1, 2)


def bonus_of(attack: Attack) -> int:
    return attack.bonus


STRIKE = Roll("strike", pool=one_die, modifier=bonus_of)


@action(on="attacks", roll=STRIKE)
def strike(table: Table, me: Fighter, foe: Fighter, attack: Attack, hard: bool = False) -> None:
    me.ready = False
    wounds = max(
        0, table.roll(me, one_die()).total + bonus_of(attack) + sum(1 for each in foe.marks if each.source is me)
    )
    if hard and me.bow.arrows:
        me.bow.arrows -= 1
        wounds += 1 + sum(me.bow.runes)
    if attack.type in foe.resists:
        wounds //= 2
    foe.marks = [Mark(words="In sight", source=me)]
    foe.wounds = min(VIGOUR, foe.wounds + wounds)
    table.tell(hurt, foe, wounds)


@action()
def rest(table: Table, me: Fighter) -> None:
    me.ready = False


def take_turn(table: Table, me: Fighter) -> None:
    if me.wounds and me.gear and me.gear[-1].doses:
        drink(table, me, me.gear[-1])
    if me.attacks:
        strike(table, me, table.ask(target, me), me.attacks[0], True)
    else:
        rest(table, me)


def start_round(table: Table, me: Fighter) -> None:
    me.ready = True


def vigour(me: Fighter) -> int:
    return VIGOUR


def is_out(me: Fighter) -> bool:
    return me.wounds >= VIGOUR


def has_turn(me: Fighter) -> bool:
    return me.ready


def priority(me: Fighter) -> int:
    return 0


TURNS = Turns(start_round=start_round, has_turn=has_turn, priority=priority, take_turn=take_turn, is_out=is_out)
