"""A game whose one action writes down its inputs. Each has a default that is not blank."""

import sys
from enum import IntEnum
from pathlib import Path
from typing import Annotated

import hybor_core
from hybor_core import Combatant, Game, Input, Record, Turns, action, event, state, track


class Sky(IntEnum):
    CLEAR = 0
    STORMY = 1


class Seer(Combatant):
    words: str = state("none yet")
    birds: int = state(9, least=-9, most=9)
    aloud: bool = state(False)
    sky: Sky | None = state(Sky.CLEAR)
    ready: bool = track(False)


class Scene(Record):
    pass


Table = hybor_core.Table[Seer, Scene]


@event()
def foretold(words: str, birds: int) -> None: ...


@action()
def foretell(
    table: Table,
    me: Seer,
    words: str = "Doom: a, b | c",
    birds: Annotated[int, Input(-5, 5)] = 3,
    aloud: bool = True,
    sky: Sky | None = Sky.STORMY,
) -> None:
    me.words = words
    me.birds = birds
    me.aloud = aloud
    me.sky = sky
    me.ready = False
    table.tell(foretold, words, birds)


def start_round(table: Table, me: Seer) -> None:
    me.ready = True


def has_turn(me: Seer) -> bool:
    return me.ready


def priority(me: Seer) -> int:
    return 0


def take_turn(table: Table, me: Seer) -> None:
    foretell(table, me)


def is_out(me: Seer) -> bool:
    return False


GAME = Game(
    "omens",
    folder=Path(__file__).parent,
    fighter=Seer,
    scene=Scene,
    turns=Turns(start_round=start_round, has_turn=has_turn, priority=priority, take_turn=take_turn, is_out=is_out),
    modules=[sys.modules[__name__]],
)
