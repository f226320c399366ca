"""Envoys and their embassy, in a game with no fights."""

import sys
from enum import IntEnum
from pathlib import Path

from hybor_core import ActorKind, Combatant, Game, Pool, Roll, Table, action, event, question, state, trait


class Envoy(Combatant):
    charm: int = trait(1, least=0, most=3)
    stress: int = state(0, least=0, most=9)


class Embassy(Combatant):
    favours: int = state(0, least=0, most=9)


class Refusal(IntEnum):
    WORN_OUT = 0


@event()
def swayed(who: Envoy, total: int) -> None: ...


def one_die() -> Pool:
    return Pool(1, 6)


def charm_of(me: Envoy) -> int:
    return me.charm


SWAY = Roll("sway", pool=one_die, modifier=charm_of)


@question()
def push(table: Table, me: Envoy, option: bool) -> Refusal | None:
    return Refusal.WORN_OUT if option and me.stress > 7 else None


@action(roll=SWAY)
def sway(table: Table, me: Envoy) -> None:
    total = table.roll(me, SWAY.pool()).total + charm_of(me)
    if table.ask(push, me):
        me.stress += 2
        total += 2
    table.tell(swayed, me, total)


@action()
def host(table: Table, me: Embassy) -> None:
    me.favours = min(9, me.favours + 1)


GAME = Game(
    "peace",
    folder=Path(__file__).parent,
    fighter=Envoy,
    actors={"envoy": Envoy, "embassy": ActorKind(Embassy, fights=False)},
    turns=None,
    modules=(sys.modules[__name__],),
)
