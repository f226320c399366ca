"""What a game written for the first release may hold, and still means."""

import sys

import pytest

import hybor
from hybor_core.errors import HyborWarning
from hybor_core.files.content import item_fields
from hybor_core.files.user_agents import with_agents
from tests.compiler.small_game import assert_all_agree, small_fight
from tests.model.support import STRIKE, duel_of, tiny_game

pytestmark = pytest.mark.filterwarnings("ignore::hybor_core.errors.HyborWarning")
WEAPON = """
from pydantic import model_validator

class Weapon(Record):
    bonus: int = trait(0, least=0, most=3)

def blade(bonus):
    return Weapon(bonus=bonus)
"""
ARMED = """
weapon: Weapon = trait(Weapon())

@model_validator(mode="after")
def arm(self):
    if self.weapon == Weapon():
        self.weapon = blade(2)
    return self
"""
DARE = """
@question()
def dare(table: Table, me: Fighter, option: bool, among: int) -> Stance | None:
    return None
"""
AGENT = """
from hybor_core import Agent, Table
from . import Fighter

def bold(table: Table, me: Fighter, among: int) -> bool:
    return among > 1

BOLD = Agent("bold", dare=bold)
"""


def test_outside_its_rules_a_games_code_gets_validated_records(tmp_path):
    game = tiny_game(tmp_path, before=WEAPON, fields=ARMED)
    assert duel_of(game).world["fighters"][0]["weapon"] == {"bonus": 2}
    module = sys.modules[game.fighter.__module__]
    with game.in_force():
        assert game.fighter(name="Aude", weapon=module.blade("1")).weapon == module.Weapon(bonus=1)
        with pytest.raises(ValueError, match="is not between"):
            module.blade(4)


def test_self_in_the_scene_is_a_fighter(tmp_path):
    strike = STRIKE + "    table.scene.last = me\n    if table.scene.last is me:\n        foe.wounds = 6"
    with pytest.warns(HyborWarning, match="`Self` in `last` is read as a fighter"):
        game = tiny_game(tmp_path, scene="last: Self | None = track(None)", strike=strike)
    assert list(hybor.odds(duel_of(game)).wins.values()) == pytest.approx([0.5, 0.5])


def test_what_cannot_be_an_item_is_an_ordinary_field(tmp_path):
    with pytest.warns(HyborWarning, match=r"__init__.py:\d+: `tools` cannot be an item"):
        game = tiny_game(tmp_path, fields="tools: list[str] = trait([], item=True)")
    assert item_fields(game) == {}
    assert duel_of(game, {"tools": ["rope"]}).world["fighters"][0]["tools"] == ["rope"]


def test_pools_are_counted_by_value(tmp_path):
    rule = (
        "return [Pool(1, 6), Pool(1, 4) + 1].count(Pool(me.index, 6)) + [Pool(1, 4) + 1].count(Pool(1, 4) + foe.hurt)"
    )
    assert_all_agree(small_fight(tmp_path, rule)[0])


def test_a_question_may_call_a_value_among(tmp_path):
    (tmp_path / "agents.py").write_text(AGENT, encoding="utf-8")
    assert "bold" in with_agents(tiny_game(tmp_path, after=DARE), tmp_path / "agents.py").agents
