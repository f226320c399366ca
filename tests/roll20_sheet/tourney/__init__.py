"""A game unlike the built-in ones: a success pool, a number question, a draw, no item and no gauge.

Its names are full of words that Roll20 filters.
"""

import sys
from enum import IntEnum
from pathlib import Path
from typing import Annotated

from hybor_core import Combatant, Game, Input, Pool, Record, Roll, Table, Turns, action, event, question, state, trait


class Mount(IntEnum):
    CHEVAL = 2
    MULE = 5


class Feat(IntEnum):
    POOR = 0
    MEDIEVAL = 1


class Squire(Record):
    name: str = trait("")
    age: int = trait(12, least=5, most=90)


class Knight(Combatant):
    chevalerie: int = trait(3, least=0, most=6)
    mount: Mount = trait(Mount.MULE)
    spare: Mount | None = trait(None)
    motto: str = trait("this data: window")
    squire: Squire = trait(Squire())
    known_arts: dict[str, int] = trait({"lance": 1}, least=0, most=9)
    past_scores: list[int] = state([1, 2], least=0, most=50)
    favour: int = state(3, least=0, most=9)


def lances(me: Knight) -> Pool:
    return Pool(me.chevalerie, 10, success_on=7)


def guard(foe: Knight) -> int:
    return foe.known_arts.get("shield", 0) + len(foe.past_scores)


def feat_of(total: int) -> Feat:
    return Feat.MEDIEVAL if total > 1 else Feat.POOR


def lead(total: int, against: int) -> int:
    return total - against


JOUST = Roll("joust", pool=lances, outcome=feat_of)
TILT = Roll("tilt", pool=lances, against=guard, margin=lead, legend=(feat_of,))


@event()
def jousted(who: Knight, feat: Feat, parent: int) -> None: ...


def favour_left(table: Table[Knight], me: Knight) -> int:
    return me.favour


@question(most=favour_left)
def spend(table: Table[Knight], me: Knight, option: Annotated[int, Input(0, 9)]) -> Feat | None:
    return None


@action(roll=JOUST)
def joust(table: Table[Knight], me: Knight) -> None:
    before = table.ask(spend, me)
    me.favour -= before
    total = table.roll(me, lances(me)).total + before + table.draw(2)
    after = table.ask(spend, me)
    me.favour -= after
    me.past_scores.append(total + after)
    table.tell(jousted, me, feat_of(total + after), total + after)


@action()
def forget(table: Table[Knight], me: Knight) -> None:
    me.past_scores = []


def rest(table: Table[Knight], me: Knight) -> None:
    pass


def never(me: Knight) -> bool:
    return False


def rank(me: Knight) -> int:
    return me.chevalerie


GAME = Game(
    "tourney",
    folder=Path(__file__).parent,
    fighter=Knight,
    turns=Turns(start_round=rest, has_turn=never, priority=rank, take_turn=rest, is_out=never),
    modules=(sys.modules[__name__],),
)
