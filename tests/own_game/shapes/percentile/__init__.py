"""A d100 roll-under with a carried item. It has no gauge, sheet, agent, setting or text."""

from enum import IntEnum
from pathlib import Path
from sys import modules

from hybor_core import Combatant, Game, Pool, Record, Roll, Table, Turns, action, event, state, target, track, trait


class Weapon(Record):
    name: str = trait("")
    accuracy: int = trait(0, least=-20, most=20)


class Fighter(Combatant):
    skill: int = trait(50, least=1, most=99)
    weapon: Weapon = trait(Weapon(), item=True)
    down: bool = state(False)
    ready: bool = track(False)


class Result(IntEnum):
    FAILURE = 0
    SUCCESS = 1
    SPECIAL = 2


@event()
def shot(who: Fighter, foe: Fighter, result: Result) -> None: ...


def d100() -> Pool:
    return Pool(1, 100)


def chance(me: Fighter) -> int:
    return me.skill + me.weapon.accuracy


def result_of(total: int, against: int) -> Result:
    if total <= against // 5:
        return Result.SPECIAL
    return Result.SUCCESS if total <= against else Result.FAILURE


SHOT = Roll("shot", pool=d100, against=chance, outcome=result_of)


@action(roll=SHOT)
def shoot(table: Table, me: Fighter, foe: Fighter) -> None:
    me.ready = False
    result = result_of(table.roll(me, d100()).total, chance(me))
    table.tell(shot, me, foe, result)
    if result is not Result.FAILURE:
        foe.down = True


def start_round(table: Table, me: Fighter) -> None:
    me.ready = True


def has_turn(me: Fighter) -> bool:
    return me.ready


def take_turn(table: Table, me: Fighter) -> None:
    shoot(table, me, table.ask(target, me))


def is_out(me: Fighter) -> bool:
    return me.down


TURNS = Turns(start_round=start_round, has_turn=has_turn, priority=chance, take_turn=take_turn, is_out=is_out)
GAME = Game("percentile", folder=Path(__file__).parent, fighter=Fighter, turns=TURNS, modules=[modules[__name__]])
