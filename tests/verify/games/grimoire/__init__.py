"""A game whose branches hide from ordinary samples. Each secret throws a pool that stands nowhere else."""

from enum import IntEnum
from pathlib import Path
from sys import modules
from typing import Annotated

import hybor_core as core
from hybor_core import Input, Pool, Table, action, event, question, setting, state, track, trait

FORBIDDEN = ("unlight", "the last word")


class Rules(core.HouseRules):
    wild_magic: bool = setting(False, "G1")


rules = Rules.in_force()


class Relic(core.Record):
    name: str = trait("")
    age: int = trait(0, least=0, most=5000)


class Fighter(core.Combatant):
    birth_year: int = trait(0, least=0, most=9999)
    wits: int = trait(1, least=0, most=500)
    spells: list[str] = trait([])
    lore: dict[str, int] = trait({}, least=0, most=100)
    relics: list[Relic] = trait([])
    burns: int = state(0, least=0, most=1000)
    chants: int = track(0)
    ready: bool = track(False)


class Refusal(IntEnum):
    UNKNOWN_SPELL = 0


@event()
def burnt(who: Fighter, burns: int) -> None: ...


@question()
def wager(table: Table, me: Fighter, option: Annotated[int, Input(0, 60)]) -> Refusal | None:
    return None


def burn(table: Table, me: Fighter, pool: Pool) -> None:
    me.burns = min(1000, me.burns + table.roll(me, pool).total)
    table.tell(burnt, me, me.burns)


def knows(spells: list[str], spell: str) -> bool:
    return spell in spells


def cannot_cast(me: Fighter) -> Refusal | None:
    return None if knows(me.spells, "fireball") else Refusal.UNKNOWN_SPELL


@action(refusal=cannot_cast)
def fireball(table: Table, me: Fighter) -> None:
    burn(table, me, Pool(8, 6))


@action()
def study(table: Table, me: Fighter, word: str = "", page: Annotated[int, Input(0, 900)] = 0) -> None:
    if me.lore.get("alchemy", 0) >= 73:
        burn(table, me, Pool(2, 11))
    if me.birth_year == 1666 and me.wits * 7 + page == 2345:
        burn(table, me, Pool(2, 12))
    if word in FORBIDDEN:
        burn(table, me, Pool(2, 13))
    if any(relic.name == "grail" and 1900 < relic.age < 1903 for relic in me.relics):
        burn(table, me, Pool(2, 14))
    if me.spells.count("echo") >= 4:
        burn(table, me, Pool(2, 15))
    if rules.wild_magic:
        surge(table, me)


def surge(table: Table, me: Fighter) -> None:
    burn(table, me, Pool(2, 16))


@action()
def chant(table: Table, me: Fighter) -> None:
    me.ready = False
    me.chants += 1
    is_late, is_long = table.round == 7, me.chants == 40
    if is_late and is_long:
        burn(table, me, Pool(2, 17))
    if table.roll(me, Pool(6, 10)).total >= 59 and table.ask(wager, me) == 37:
        burn(table, me, Pool(2, 18))


@action()
def curse(table: Table, me: Fighter, foe: Fighter) -> None:
    me.ready = False
    coven = sum(1 for other in table.fighters if other.side == me.side and knows(other.spells, "hex"))
    burn(table, foe, Pool(2, 19) if coven >= 3 else Pool(1, 4))


def cannot_invoke(me: Fighter, spell: str, power: int) -> Refusal | None:
    return None if spell in me.spells and me.lore.get(spell, 0) >= power else Refusal.UNKNOWN_SPELL


@action(refusal=cannot_invoke)
def invoke(table: Table, me: Fighter, spell: str = "", power: Annotated[int, Input(1, 99)] = 1) -> None:
    if spell == "meteor" and power == 88:
        burn(table, me, Pool(2, 22))


def start_round(table: Table, me: Fighter) -> None:
    me.ready = True
    if table.round == 13:
        burn(table, me, Pool(2, 21))


def has_turn(me: Fighter) -> bool:
    return me.ready


def priority(me: Fighter) -> int:
    return 7777 if me.lore.get("haste", 0) == 50 else me.wits


def take_turn(table: Table, me: Fighter) -> None:
    curse(table, me, table.ask(core.target, me))


def is_out(me: Fighter) -> bool:
    return me.burns >= 200


def renown(me: Fighter) -> int:
    return 8888 if me.name == "Merlin" else 0


GAME = core.Game(
    "grimoire",
    folder=Path(__file__).parent,
    fighter=Fighter,
    rules=Rules,
    turns=core.Turns(start_round=start_round, has_turn=has_turn, priority=priority, take_turn=take_turn, is_out=is_out),
    modules=[modules[__name__]],
    sheet=core.Sheet(sections=(core.Section("fame", (renown,)),)),
)
