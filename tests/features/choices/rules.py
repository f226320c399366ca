from enum import IntEnum

from hybor_core import (
    Agent,
    Combatant,
    Pool,
    Record,
    Table,
    Target,
    Targets,
    Turns,
    action,
    are_foes,
    event,
    question,
    state,
    target,
    track,
    trait,
)

VIGOUR = 6
STAKES = (0, 30)


class Charm(Record):
    name: str = trait("")
    power: int = trait(1, least=0, most=3)


class Fighter(Combatant):
    charms: list[Charm] = trait([])
    cries: list[str] = trait([])
    wounds: int = state(0, least=0, most=VIGOUR)
    nickname: str = state("")
    ready: bool = track(False)


class Refusal(IntEnum):
    OUT = 0
    TOO_MANY = 1
    SPENT = 2
    TAKEN = 3


@event()
def hurt(who: Fighter, wounds: int) -> None: ...


@event()
def tended(who: Fighter) -> None: ...


@event()
def cried(who: Fighter, words: str, stake: int) -> None: ...


@question()
def charm(table: Table, me: Fighter, option: Charm | None, roll: int) -> Refusal | None:
    return Refusal.SPENT if option is not None and option.power == 0 else None


@question()
def spare(table: Table, me: Fighter, option: Fighter | None) -> Refusal | None:
    return None


@question()
def cry(table: Table, me: Fighter, option: str) -> Refusal | None:
    return None


@question()
def stake(table: Table, me: Fighter, option: int) -> Refusal | None:
    return None


def by_name(table: Table, me: Fighter, foe: Fighter) -> str:
    return foe.name


@question(default=by_name, longest=20)
def nickname(table: Table, me: Fighter, option: str, foe: Fighter) -> Refusal | None:
    return Refusal.TAKEN if option == me.name and foe.name != me.name else None


def vigour(me: Fighter) -> int:
    return VIGOUR


def is_out(me: Fighter) -> bool:
    return me.wounds >= VIGOUR


def wound(table: Table, who: Fighter, wounds: int) -> None:
    who.wounds = min(VIGOUR, who.wounds + wounds)
    table.tell(hurt, who, wounds)


def why_not(me: Fighter) -> Refusal | None:
    return Refusal.OUT if is_out(me) else None


def why_no_blast(me: Fighter, targets: Targets[Fighter]) -> Refusal | None:
    return Refusal.TOO_MANY if len(targets) > 3 else why_not(me)


@action(refusal=why_not)
def strike(table: Table, me: Fighter, foe: Fighter) -> None:
    me.ready = False
    wounds = table.roll(me, Pool(1, 3)).total
    used = table.choose(charm, me, me.charms, wounds)
    wound(table, foe, wounds + (used.power if used else 0))


@action(refusal=why_no_blast)
def blast(table: Table, me: Fighter, targets: Targets[Fighter]) -> None:
    me.ready = False
    spared = table.choose(spare, me, targets)
    for each in targets:
        if each is not spared:
            wound(table, each, table.roll(each, Pool(1, 3)).total)


@action(refusal=why_not)
def tend(table: Table, me: Fighter, ally: Target[Fighter]) -> None:
    me.ready = False
    ally.wounds = max(0, ally.wounds - 1)
    table.tell(tended, ally)


@action(refusal=why_not)
def mock(table: Table, me: Fighter, foe: Fighter) -> None:
    foe.nickname = table.ask(nickname, me, foe)
    if me.cries:
        table.tell(cried, me, table.choose(cry, me, me.cries), table.choose(stake, me, STAKES))


def take_turn(table: Table, me: Fighter) -> None:
    foes: list[Fighter] = []
    for other in table.fighters:
        if are_foes(me, other) and len(foes) < 3:
            foes.append(other)
    if len(foes) > 1:
        blast(table, me, foes)
    else:
        mock(table, me, table.ask(target, me))
        strike(table, me, table.ask(target, me))


def start_round(table: Table, me: Fighter) -> None:
    me.ready = True


def has_turn(me: Fighter) -> bool:
    return me.ready


def priority(me: Fighter) -> int:
    return 0


def strongest(table: Table, me: Fighter, among: list[Charm], roll: int) -> Charm | None:
    best: Charm | None = None
    for each in among:
        if each.power > (best.power if best else 0):
            best = each
    return best


def nobody(table: Table, me: Fighter, among: list[Fighter]) -> Fighter | None:
    return None


def rudely(table: Table, me: Fighter, foe: Fighter) -> str:
    return "Slowcoach"


TURNS = Turns(start_round=start_round, has_turn=has_turn, priority=priority, take_turn=take_turn, is_out=is_out)
PLAIN = Agent("plain")
SHREWD = Agent("shrewd", charm=strongest, spare=nobody, nickname=rudely)
