"""A small game that does all that could lead a merging of states astray. Its settings pick which."""

from enum import IntEnum
from pathlib import Path
from sys import modules
from typing import Annotated, Self

from hybor_core import (
    Agent,
    Combatant,
    Game,
    Gauge,
    HouseRules,
    Input,
    Pool,
    Record,
    Section,
    Sheet,
    Table,
    Turns,
    event,
    question,
    record,
    setting,
    state,
    target,
    track,
    trait,
)
from hybor_core.files.scenario import scenario_from


class Rules(HouseRules):
    even_rounds: bool = setting(False, "A")
    doubles: bool = setting(False, "A")
    grudges: bool = setting(False, "A")
    speed_hurts: bool = setting(False, "A")
    dawdling: bool = setting(False, "A")
    frenzy: bool = setting(False, "A")
    dice: int = setting(1, "A")
    sums: bool = setting(False, "A")
    wealth: int = setting(0, "A", most=10**9)


rules = Rules.in_force()


class Refusal(IntEnum):
    TOO_DEAR = 0


class Fighter(Combatant):
    life: int = trait(3)
    hurt: int = state(0)
    luck: int = state(2)
    mood: str = state("calm")
    diary: list[int] = record([])
    blows: list[int] = track([])
    hated: set[Self] = track(set())
    boast: int = track(0)
    debt: int = track(0)
    speed: int = track(0)
    ready: bool = track(False)
    winded: bool = track(False)


class Scene(Record):
    dark: bool = state(False)


@event(risk=True)
def struck(who: Fighter, harm: int) -> None: ...


@question()
def stake(table: Table, me: Fighter, option: Annotated[int, Input(0, 2)]) -> Refusal | None:
    return Refusal.TOO_DEAR if option > me.luck else None


def join(table: Table, me: Fighter) -> None:
    me.speed = table.roll(me, Pool(1, 3)).total


def start_round(table: Table, me: Fighter) -> None:
    me.ready = True
    me.boast = 1


def harm_of(table: Table[Fighter, Scene], me: Fighter, foe: Fighter) -> int:
    staked = table.ask(stake, me)
    me.luck -= staked
    dice = table.roll(me, Pool(rules.dice, 2, keep_highest=1))
    harm = (dice.total - 1) * (1 + staked * staked)
    if rules.doubles:
        harm += int(dice.faces[0] == dice.faces[-1])
    if rules.even_rounds:
        harm *= table.round % 2
    if rules.speed_hurts:
        harm += me.speed // 3
    if rules.sums:
        me.debt -= 3 * dice.total - foe.debt
        harm += (
            int(abs(me.debt - 2 * foe.debt) > 4) - int(-2 * me.debt == 3 * foe.hurt + 6) + max(-1, me.debt, -foe.luck)
        )
        harm = min(harm * foe.luck, 2 - me.hurt) + me.debt % 2
    if rules.wealth:
        me.debt += rules.wealth * dice.total
        harm += int(me.debt > foe.debt + rules.wealth)
    if rules.grudges:
        harm += int(foe in me.hated and me.mood == "angry" and table.scene.dark and sum(me.blows) > 0)
        blows = foe.blows
        blows.append(harm)
        foe.hated.add(me)
        foe.mood = "angry" if harm > 0 else "calm"
        table.scene.dark = not table.scene.dark
    return harm


def take_turn(table: Table[Fighter, Scene], me: Fighter) -> None:
    if rules.dawdling:
        me.ready = table.round == 1
        me.hurt += int(table.round == 3)
        return
    foe: Fighter = table.ask(target, me)
    harm = harm_of(table, me, foe)
    me.ready = rules.frenzy and harm > 0
    me.winded = harm == 0
    me.diary.append(harm)
    foe.hurt += harm
    if harm > 0:
        table.tell(struck, foe, harm // me.boast)
    me.boast = int(me.ready)


def has_turn(me: Fighter) -> bool:
    return me.ready


def priority(me: Fighter) -> int:
    return me.speed - int(me.winded)


def life(me: Fighter) -> int:
    return me.life


def is_out(me: Fighter) -> bool:
    return me.hurt >= me.life


def one_at_a_time(table: Table, me: Fighter) -> int:
    return min(me.luck, 1)


MISER = Agent("miser")
THRIFTY = Agent("thrifty", stake=one_at_a_time)

GAME = Game(
    "awkward",
    folder=Path(__file__).parent,
    fighter=Fighter,
    scene=Scene,
    rules=Rules,
    sheet=Sheet((Section("health", (Gauge("life", spent="hurt", size=life, health=True),)),)),
    turns=Turns(
        join=join, start_round=start_round, has_turn=has_turn, priority=priority, take_turn=take_turn, is_out=is_out
    ),
    modules=[modules[__name__]],
)

PAIR = [{"name": "Ada", "player": True, "agent": "thrifty"}, {"name": "Bo", "life": 2}]
LATECOMER = {"name": "Cy", "side": "Bo", "life": 1, "arrives": 1}
VARIANTS = {
    "plain": {},
    "even rounds": {"rules": {"even_rounds": True}},
    "faces": {"rules": {"doubles": True, "dice": 2}, "max_rounds": 2},
    "lists, sets, texts and the scene": {"rules": {"grudges": True}},
    "initiative read by a rule": {"rules": {"speed_hurts": True}},
    "another turn for each wound": {"rules": {"frenzy": True}},
    "too many throws to list": {"rules": {"dice": 17}},
    "sums, products and numbers below zero": {"rules": {"sums": True}},
    "numbers too large for a cell": {"rules": {"wealth": 10**9}, "max_rounds": 2},
    "a latecomer": {"fighters": [*PAIR, LATECOMER], "max_rounds": 2},
    "morale": {"fighters": [*PAIR, LATECOMER | {"arrives": 0}], "sides": {"Bo": {"yields_after": 1}}, "max_rounds": 1},
}


def awkward(**keys):
    return scenario_from({"game": "awkward", "fighters": PAIR, "max_rounds": 3} | keys, "awkward.toml", game=GAME)
