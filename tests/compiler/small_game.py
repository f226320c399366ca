"""A small game whose blow adds the result of `extra(table, me, foe)` to its damage."""

from collections import Counter
from pathlib import Path
from textwrap import indent

import pytest

import hybor
from hybor_core.engine.loop import play_fight
from hybor_core.files.scenario import scenario_from
from simulator.exact.table import every_play
from simulator.sampling.job import WORTH_REMEMBERING, job_for
from simulator.sampling.python_tally import play_in_python
from tests.support import import_source

SOURCE = """\
from collections.abc import Sequence
from enum import IntEnum
from pathlib import Path
from sys import modules
from typing import Self

from hybor_core import *

class Stance(IntEnum):
    LOW = 0
    HIGH = 1

class Rules(HouseRules):
    steps: list[int] = setting([1, 2], "A")
    prices: dict[str, int] = setting({{"axe": 2}}, "A")
    no_sides: int = setting(0, "A")

rules = Rules.in_force()
STEPS = (1, 2)

class Pack(Record):
    ammo: list[int] = state([2])

class Potion(Record):
    name: str = trait("")
    doses: int = state(1)
    stance: Stance = state(Stance.LOW)
    marks: list[int] = state([])
    owner: Combatant | None = state(None)

TONIC = Potion(doses=2)
ELIXIRS = (Potion(doses=2), TONIC)

def use(item: Potion) -> int:
    item.doses -= 1
    return item.doses

class Scene(Record):
    loot: list[Potion] = state([])
    dark: bool = state(False)

class Fighter(Combatant):
    charges: list[int] = trait([2, 1])
    weapon: Pack = trait(Pack())
    pouch: Pack = track(Pack())
    gear: list[Potion] = state([Potion(), Potion(doses=2)])
    belt: list[Potion] = trait([Potion(doses=3)])
    skills: dict[str, int] = state({{}})
    lore: dict[str, int] = trait({{}})
    hurt: int = state(0)
    stance: Stance | None = state(None)
    guard: Stance = state(Stance.LOW)
    log: list[int] = state([0])
    spare: list[int] = track([])
    grid: list[list[int]] = track([[0], [1]])
    rival: Self | None = track(None)
    met: list[Self] = track([])
    hated: set[Self] = track(set())
    big: int = track(1)
    ready: bool = track(False)

def spend(slots: list[int]) -> int:
    slots[0] -= 1  # spend
    return slots[0]

def first(slots: Sequence[int] = ()) -> int:
    return slots[0] if slots else 0

def same(slots: list[int]) -> list[int]:
    return slots

def blank() -> list[int]:
    return [0, 0]

def nothing() -> None:
    pass

@event()
def shown(number: int) -> None: ...

{helpers}

def extra(table: Table, me: Fighter, foe: Fighter) -> int:
{body}

@action()
def attack(table: Table, me: Fighter, foe: Fighter) -> None:
    me.ready = False
    if table.roll(me, Pool(1, 2)).total == 2:
        foe.hurt = min(9, foe.hurt + 1 + extra(table, me, foe) % 3)

def start_round(table: Table, me: Fighter) -> None:
    me.ready = True

def has_turn(me: Fighter) -> bool:
    return me.ready

def priority(me: Fighter) -> int:
    return 0

def take_turn(table: Table, me: Fighter) -> None:
    attack(table, me, table.ask(target, me))

def is_out(me: Fighter) -> bool:
    return me.hurt >= 3 + me.index

TURNS = Turns(start_round=start_round, has_turn=has_turn, priority=priority, take_turn=take_turn, is_out=is_out)
GAME = Game(
    "small", folder=Path(__file__).parent, fighter=Fighter, scene=Scene, rules=Rules, turns=TURNS,
    modules=[modules[__name__]],
)
"""


def small_fight(folder, text):
    """`text` is the body of `extra`, after any helpers and a line of `---`. Gives the scenario and its file."""
    helpers, _, body = text.strip("\n").rpartition("\n---\n")
    module = import_source(folder, SOURCE.format(helpers=helpers, body=indent(body, "    ")))
    written = {"game": "small", "fighters": [{"name": "Ada", "player": True}, {"name": "Bo"}], "max_rounds": 3}
    return scenario_from(written, "small.toml", game=module.GAME), module.__file__


def assert_all_agree(fight):
    """Python, V8, the memo and exact odds."""
    expected = play_in_python(fight, 7, 0, 40, each_fight=True)
    assert job_for(fight).play(7, 0, 40, each_fight=True) == expected
    assert job_for(fight, WORTH_REMEMBERING).play(7, 0, 40, each_fight=True) == expected
    results, chances = [], Counter()
    with fight.game.in_force():
        for table in every_play(fight.game, fight.world, lambda table: results.append(play_fight(table, 3))):
            chances[results[-1]] += table.chance
    assert list(hybor.odds(fight).wins.values()) == pytest.approx([chances[0], chances[1]], abs=1e-12)


def place_of(file, part):
    """Where the last line that has this part is."""
    lines = Path(file).read_text(encoding="utf-8").splitlines()
    return f"{file}:{max(number for number, line in enumerate(lines, 1) if part in line)}"
