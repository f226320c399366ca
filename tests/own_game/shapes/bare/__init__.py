"""A game that declares no roll, event or question, and throws no die."""

from pathlib import Path
from sys import modules

from hybor_core import Combatant, Game, Table, Turns, action, state, target, track, trait


class Fighter(Combatant):
    weight: int = trait(1, least=1, most=5)
    ground_lost: int = state(0, least=0, most=10)
    ready: bool = track(False)


@action()
def shove(table: Table, me: Fighter, foe: Fighter) -> None:
    me.ready = False
    foe.ground_lost = min(10, foe.ground_lost + me.weight)


def start_round(table: Table, me: Fighter) -> None:
    me.ready = True


def has_turn(me: Fighter) -> bool:
    return me.ready


def priority(me: Fighter) -> int:
    return -me.weight


def take_turn(table: Table, me: Fighter) -> None:
    shove(table, me, table.ask(target, me))


def is_out(me: Fighter) -> bool:
    return me.ground_lost == 10


TURNS = Turns(start_round=start_round, has_turn=has_turn, priority=priority, take_turn=take_turn, is_out=is_out)
GAME = Game("bare", folder=Path(__file__).parent, fighter=Fighter, turns=TURNS, modules=[modules[__name__]])
