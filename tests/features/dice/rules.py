from enum import IntEnum

from hybor_core import (
    Combatant,
    Dice,
    Pool,
    Record,
    Roll,
    Table,
    Turns,
    action,
    best_of,
    deal,
    event,
    shuffle,
    state,
    target,
    track,
    trait,
)

FATE = Pool(4, 3, faces=(-1, 0, 1), name="F")


class Attack(Record):
    name: str = trait("")
    count: int = trait(1, least=1, most=3)
    bonus: int = trait(0, least=-5, most=20)
    damage: Pool = trait("1D6 + 1")


class Card(Record):
    rank: int = trait(1, least=1, most=13)


class Scene(Record):
    deck: list[Card] = state([Card(rank=rank) for rank in (1, 7, 13)])


class Fighter(Combatant):
    armor: int = trait(12, least=0, most=30)
    health: int = trait(10, least=1, most=200)
    dexterity: int = trait(0, least=-5, most=5)
    regeneration: int = trait(0, least=0, most=10)
    attacks: list[Attack] = trait([])
    potion: Pool = trait("2d4+2")
    blessing: Pool = state("")
    wounds: int = state(0, least=0, most=200)
    hand: list[Card] = state([])
    initiative: int = track(0)
    ready: bool = track(False)


class Blow(IntEnum):
    MISS = 0
    HIT = 1
    CRITICAL = 2


@event("A1")
def tried(who: Fighter, blow: Blow) -> None: ...


@event("A1")
def hurt(who: Fighter, damage: int, dice: Pool) -> None: ...


def d20(me: Fighter) -> Pool:
    return Pool(1, 20) + me.blessing


def blow_of(dice: Dice, total: int, against: int) -> Blow:
    if dice.faces[0] == 20:
        return Blow.CRITICAL
    return Blow.HIT if dice.faces[0] > 1 and total >= against else Blow.MISS


def armor_of(foe: Fighter) -> int:
    return foe.armor


def wild_dice() -> Pool:
    return best_of(Pool(1, 4, explode_on=4), Pool(1, 6, explode_on=6))


def raise_of(total: int) -> Blow:
    return Blow(min(total // 4, 2))


def fate_dice() -> Pool:
    return FATE


def dexterity_of(me: Fighter) -> int:
    return me.dexterity


def tie_of(total: int, against: int) -> Blow:
    if total == against:
        return Blow.HIT
    return Blow.CRITICAL if total > against else Blow.MISS


def mixed_dice(me: Fighter) -> Pool:
    return Pool(2, 4, keep_highest=1) - Pool(1, 6) + me.dexterity + 1


MIXED = Roll("mixed", rules=("A1",), pool=mixed_dice, against=armor_of, outcome=tie_of)
SHOVE = Roll("shove", rules=("A1",), pool=d20, against=armor_of, outcome=blow_of)
WILD = Roll("wild", rules=("A1",), pool=wild_dice, outcome=raise_of)
OVERCOME = Roll("overcome", rules=("A1",), pool=fate_dice, against=dexterity_of, outcome=tie_of)


def strike(table: Table, me: Fighter, foe: Fighter, attack: Attack) -> None:
    dice = table.roll(me, d20(me))
    blow = blow_of(dice, dice.total + attack.bonus, foe.armor)
    table.tell(tried, me, blow)
    if blow is not Blow.MISS and attack.damage:
        pool = attack.damage * (2 if blow is Blow.CRITICAL else 1)
        damage = max(0, table.roll(me, pool).total)
        foe.wounds = min(foe.health, foe.wounds + damage)
        table.tell(hurt, foe, damage, pool)


@action("A1")
def attack(table: Table, me: Fighter, foe: Fighter) -> None:
    me.ready = False
    me.wounds = max(0, me.wounds - me.regeneration)
    for each in me.attacks:
        for _ in range(each.count):
            strike(table, me, foe, each)


@action("A1", roll=SHOVE)
def shove(table: Table, me: Fighter, foe: Fighter) -> None:
    dice = table.roll(me, d20(me))
    table.tell(tried, me, blow_of(dice, dice.total, foe.armor))


@action("A1", roll=WILD)
def dare(table: Table, me: Fighter) -> None:
    table.tell(tried, me, raise_of(table.roll(me, wild_dice()).total))


@action("A1", roll=OVERCOME)
def pray(table: Table, me: Fighter) -> None:
    blow = tie_of(table.roll(me, FATE).total, me.dexterity)
    me.blessing = Pool(1, 4) - 1 if blow is Blow.MISS else Pool(1, 4)
    table.tell(tried, me, blow)


@action("A1")
def drink(table: Table, me: Fighter) -> None:
    me.wounds -= min(me.wounds, max(0, table.roll(me, me.potion).total))


@event("A1")
def drew(who: Fighter, rank: int) -> None: ...


@action("A1")
def draw(table: Table[Fighter, Scene], me: Fighter) -> None:
    if len(me.hand) >= 2:
        shuffle(me.hand, into=table.scene.deck)
    if table.scene.deck:
        card = deal(table, table.scene.deck)
        me.hand.append(card)
        table.tell(drew, me, card.rank)


def join(table: Table, me: Fighter) -> None:
    me.initiative = table.roll(me, Pool(1, 20)).total + me.dexterity


def start_round(table: Table, me: Fighter) -> None:
    me.ready = True


def has_turn(me: Fighter) -> bool:
    return me.ready


def priority(me: Fighter) -> int:
    return me.initiative


def take_turn(table: Table, me: Fighter) -> None:
    attack(table, me, table.ask(target, me))


def is_out(me: Fighter) -> bool:
    return me.wounds >= me.health


TURNS = Turns(
    join=join, start_round=start_round, has_turn=has_turn, priority=priority, take_turn=take_turn, is_out=is_out
)
