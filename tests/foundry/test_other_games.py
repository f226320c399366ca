"""Kinds of fields and of questions that no built-in game has."""

import shutil

import pytest

import hybor
from simulator.verify.findings import Findings
from simulator.verify.foundry.checks import run_suite
from simulator.verify.foundry.platform import FoundryPlatform
from tests.support import ROOT, replace_in

MODELS = """class Poise(IntEnum):
    LOW = 0
    HIGH = 1


class Mount(core.Record):
    name: str = trait("")
    pace: int = trait(2, least=1, most=9)
    poise: Poise = trait(Poise.HIGH)


class Fighter(core.Combatant):
    poise: Poise = state(Poise.LOW)
    favourite: Poise | None = trait(None)
    motto: str = trait("")
    drills: list[Poise] = trait([])
    scars: list[int] = trait([], least=0, most=9)
    mount: Mount = trait(Mount())
    rival: "Fighter | None" = state(None)
"""
ACTION = """

@core.question()
def spur(table: Table, me: Fighter, option: Annotated[int, core.Input(1, 9)]) -> Refusal | None:
    return None


@core.action()
def challenge(table: Table, me: Fighter, foe: Fighter, poise: Poise = Poise.HIGH) -> None:
    me.rival = foe
    me.poise = poise
    me.hurts = table.ask(spur, me)
"""


def embers_with(folder, models, more=""):
    game = shutil.copytree(ROOT / "examples" / "embers", folder / "odd", ignore=shutil.ignore_patterns("__pycache__"))
    replace_in(game / "rules.py", "class Fighter(core.Combatant):\n", f"from typing import Annotated\n\n\n{models}")
    with (game / "rules.py").open("a", encoding="utf-8") as rules:
        rules.write(more)
    return hybor.load_game(game)


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore::hybor_core.errors.HyborWarning")
def test_a_game_with_every_kind_of_field_passes_the_suite(ship, tmp_path):
    shipped, game = ship(embers_with(tmp_path, MODELS, ACTION))
    with FoundryPlatform(shipped, game) as platform:
        run_suite(platform, findings := Findings())
    assert [line for each in findings.differences for line in each.lines()] == []
    assert findings.covered["foundry"]["lists and maps"] > 0
