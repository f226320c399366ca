"""A game unlike the built-in ones: a pool of successes, number questions, no gauge, and English alone."""

import sys
from enum import IntEnum
from pathlib import Path
from typing import Annotated

import hybor_core
from hybor_core import Combatant, Game, Input, Pool, Record, Turns, action, event, question, state, target, track, trait


class Weather(IntEnum):
    FAIR = 0
    FOUL = 1


class Refusal(IntEnum):
    TOO_RICH = 0


class Gambler(Combatant):
    nerve: int = trait(least=1, most=5)
    losses: int = state(0, least=0, most=1000)
    ready: bool = track(False)


class Scene(Record):
    weather: Weather = state(Weather.FAIR)


Table = hybor_core.Table[Gambler, Scene]


@event()
def lost(who: Gambler, coins: int) -> None: ...


@event()
def toasted(cups: int) -> None: ...


@question()
def stake(table: Table, me: Gambler, option: Annotated[int, Input(1, 30)]) -> Refusal | None:
    return Refusal.TOO_RICH if option > 25 else None


@question()
def haggle(table: Table, me: Gambler, option: Annotated[int, Input(0, 3)]) -> Refusal | None:
    return Refusal.TOO_RICH if option == 3 else None


@action()
def bet(table: Table, me: Gambler, foe: Gambler) -> None:
    coins = table.ask(stake, me) - table.ask(haggle, foe)
    me.ready = False
    if coins > 0 and table.roll(me, Pool(me.nerve, 6, success_on=5)).total > 0:
        foe.losses += coins
        table.tell(lost, foe, coins)


@action()
def toast(table: Table, cups: Annotated[int, Input(1, 9)] = 1) -> None:
    table.scene.weather = Weather.FOUL
    table.tell(toasted, cups)


def start_round(table: Table, me: Gambler) -> None:
    me.ready = True


def has_turn(me: Gambler) -> bool:
    return me.ready


def priority(me: Gambler) -> int:
    return me.nerve


def take_turn(table: Table, me: Gambler) -> None:
    bet(table, me, table.ask(target, me))


def is_out(me: Gambler) -> bool:
    return me.losses >= 40


GAME = Game(
    "wager",
    folder=Path(__file__).parent,
    fighter=Gambler,
    scene=Scene,
    turns=Turns(start_round=start_round, has_turn=has_turn, priority=priority, take_turn=take_turn, is_out=is_out),
    modules=[sys.modules[__name__]],
)
