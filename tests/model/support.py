"""A tiny game, written around the few lines that a test is about."""

import textwrap

import hybor
from hybor_core.files.scenario import scenario_from

SOURCE = """\
import sys
from enum import IntEnum
from pathlib import Path
from typing import Annotated, Self

from hybor_core import *


class Stance(IntEnum):
    LOW = 0
    HIGH = 1


{before}


class Fighter(Combatant):
    wounds: int = state(0, least=0, most=50)
    ready: bool = track(False)
{fields}


class Arena(Record):
{scene}


{after}


def full(me: Fighter) -> int:
    return 6


def start_round(table: Table, me: Fighter) -> None:
    me.ready = True


def has_turn(me: Fighter) -> bool:
    return me.ready


def is_out(me: Fighter) -> bool:
    return me.wounds >= 6


def take_turn(table: Table, me: Fighter) -> None:
    strike(table, me, table.ask(target, me))


GAME = Game(
    "tiny",
    folder=Path(__file__).parent,
    fighter=Fighter,
    scene=Arena,
    turns=Turns(start_round=start_round, has_turn=has_turn, priority=full, take_turn=take_turn, is_out=is_out),
    sheet=Sheet(sections=(Section("body", (Gauge("hp", spent="wounds", size=full, health=True),)),)),
    modules=(sys.modules[__name__],),
)
"""
STRIKE = """
@action()
def strike(table: Table, me: Fighter, foe: Fighter) -> None:
    me.ready = False
    foe.wounds = min(6, foe.wounds + table.roll(me, Pool(1, 3)).total)
"""


def tiny_game(folder, *, before="", fields="", scene="pass", after="", strike=STRIKE, texts=""):
    parts = {"before": before, "fields": fields, "scene": scene, "after": f"{textwrap.dedent(after)}\n{strike}"}
    parts = {name: textwrap.dedent(text) for name, text in parts.items()}
    parts |= {name: textwrap.indent(parts[name], "    ") for name in ("fields", "scene")}
    (folder / "tiny" / "texts").mkdir(parents=True)
    (folder / "tiny" / "__init__.py").write_text(SOURCE.format(**parts), encoding="utf-8")
    (folder / "tiny" / "texts" / "en.toml").write_text(textwrap.dedent(texts), encoding="utf-8")
    return hybor.load_game(folder / "tiny")


def duel_of(game, first=None, **keys):
    fighters = [{"name": "Aude", "player": True, **(first or {})}, {"name": "Brann"}]
    return scenario_from({"game": game.id, "fighters": fighters, **keys}, "test.toml", game=game)


def refused_line(error, folder):
    """The line of the game that the error's first problem points at."""
    path = folder / "tiny" / "__init__.py"
    place = error.problems[0].removeprefix(f"{path}:")
    return path.read_text(encoding="utf-8").splitlines()[int(place.partition(":")[0]) - 1].strip()
