"""A small game with every hook, timed effects, and reactions that provoke each other."""

import sys
from enum import IntEnum
from pathlib import Path

import hybor_core
from hybor_core import (
    Combatant,
    Effect,
    Game,
    Gauge,
    Pool,
    Section,
    Sheet,
    Turns,
    Until,
    action,
    effects,
    event,
    question,
    reaction,
    state,
    target,
    track,
    trait,
)


class Condition(IntEnum):
    BLESSED = 0
    SHIELDED = 1
    PRONE = 2


class Spell(Effect):
    kind: Condition = state(Condition.BLESSED)
    bonus: int = trait(0, least=0, most=2)


class Fighter(Combatant):
    speed: int = trait(0, least=0, most=3)
    health: int = trait(4, least=1, most=8)
    venom: bool = trait(False)
    harm: int = state(0, least=0, most=8)
    poisoned: bool = state(False)
    ripostes: int = state(1, least=0, most=1)
    effects: list[Spell] = state([])
    ready: bool = track(False)


class Refusal(IntEnum):
    NOT_NOW = 0


Table = hybor_core.Table[Fighter]


@event()
def hurt(who: Fighter, harm: int) -> None: ...


@event()
def missed(who: Fighter, foe: Fighter) -> None: ...


@event()
def recovered(who: Fighter) -> None: ...


@event()
def rested(who: Fighter, harm: int) -> None: ...


@question()
def shake_off(table: Table, me: Fighter, option: bool) -> Refusal | None:
    return None


def always(table: Table, me: Fighter) -> bool:
    return True


@question(default=always)
def hit_back(table: Table, me: Fighter, option: bool) -> Refusal | None:
    return None


def is_out(me: Fighter) -> bool:
    return me.harm >= me.health


def wound(table: Table, me: Fighter, harm: int) -> None:
    me.harm = min(me.health, me.harm + harm)
    table.tell(hurt, me, harm)


def swing(table: Table, me: Fighter, foe: Fighter) -> None:
    bonus = sum(each.bonus for each in me.effects if each.kind is Condition.BLESSED)
    if table.roll(me, Pool(1, 4)).total + bonus >= (4 if effects.has(foe, Condition.SHIELDED) else 3):
        foe.poisoned = foe.poisoned or me.venom
        wound(table, foe, 2)
    else:
        table.tell(missed, me, foe)


@reaction(to=missed)
def riposte(table: Table, me: Fighter, foe: Fighter, who: Fighter) -> None:
    if me is foe and me.ripostes > 0 and table.ask(hit_back, me):
        me.ripostes -= 1
        swing(table, me, who)


@reaction(to=hurt)
def lose_focus(table: Table, me: Fighter, who: Fighter) -> None:
    if me is who and effects.sustains(table, me):
        effects.end_from(table, me, sustained=True)


@reaction(to=Effect.ended)
def stumble(table: Table, me: Fighter, who: Fighter, kind: Condition) -> None:
    if me is who and kind is Condition.SHIELDED and me.speed == 0:
        effects.apply(table, me, Spell(kind=Condition.PRONE, until=Until.ROUND_END))


def cannot_strike(me: Fighter, foe: Fighter) -> Refusal | None:
    return None if (me.ready or not me.present) and not is_out(me) and not is_out(foe) else Refusal.NOT_NOW


@action(refusal=cannot_strike)
def strike(table: Table, me: Fighter, foe: Fighter) -> None:
    me.ready = False
    swing(table, me, foe)


@action(refusal=cannot_strike)
def cast(
    table: Table, me: Fighter, foe: Fighter, kind: Condition = Condition.BLESSED, until: Until = Until.REMOVED
) -> None:
    me.ready = False
    is_blessing = kind is Condition.BLESSED
    spell = Spell(kind=kind, source=me, until=until, rounds=2 * is_blessing, sustained=is_blessing, bonus=1)
    effects.apply(table, foe, spell)


def cannot_pray(me: Fighter) -> Refusal | None:
    return cannot_strike(me, me)


@action(refusal=cannot_pray)
def pray(table: Table, me: Fighter) -> None:
    cast(table, me, me)


def suffer(table: Table, me: Fighter) -> None:
    if me.poisoned:
        wound(table, me, 1)


def recover(table: Table, me: Fighter) -> None:
    if me.poisoned and table.ask(shake_off, me) and table.roll(me, Pool(1, 2)).total == 2:
        me.poisoned = False
        table.tell(recovered, me)


def regain_riposte(table: Table, me: Fighter) -> None:
    me.ripostes = 1


def rest(table: Table, me: Fighter) -> None:
    if me.harm > 0:
        me.harm = max(0, me.harm - table.roll(me, Pool(1, 2)).total)
        table.tell(rested, me, me.harm)


def start_round(table: Table, me: Fighter) -> None:
    me.ready = True


def has_turn(me: Fighter) -> bool:
    return me.ready


def priority(me: Fighter) -> int:
    return me.speed


def health(me: Fighter) -> int:
    return me.health


def take_turn(table: Table, me: Fighter) -> None:
    if table.round == 1 and me.speed > 0:
        pray(table, me)
    else:
        strike(table, me, table.ask(target, me))


GAME = Game(
    "time",
    folder=Path(__file__).parent,
    fighter=Fighter,
    turns=Turns(
        start_round=start_round,
        has_turn=has_turn,
        priority=priority,
        take_turn=take_turn,
        is_out=is_out,
        start_turn=suffer,
        end_turn=recover,
        end_round=regain_riposte,
        end_fight=rest,
    ),
    modules=[sys.modules[__name__]],
    sheet=Sheet((Section("body", (Gauge("life", spent="harm", size=health, health=True),)),)),
)
