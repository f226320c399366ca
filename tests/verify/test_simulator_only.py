"""What only the simulator runs must not play the game, and a trigger must be fired from what a VTT runs."""

import pytest
from selectolax.lexbor import LexborHTMLParser

import hybor
from exporters.compiler.simulator_only import find_unplayed, warn_of_unplayed
from exporters.coverage.files import coverage_files
from exporters.coverage.table import coverage_of
from exporters.roll20.paths import coverage_path
from hybor_core.engine.generator import Generator
from hybor_core.files.user_agents import with_agents
from simulator.platforms.errors import BrokenError
from simulator.verify.moves import MoveTable
from simulator.verify.verdict import verdict
from tests.model import support
from tests.model.support import duel_of, tiny_game
from tests.support import ROOT
from tests.verify.conftest import line_of

pytestmark = pytest.mark.filterwarnings("ignore:.* lacks :hybor_core.errors.HyborWarning")
FIELDS = "marks: list[int] = track([])\nplans: list[int] = memory([])"
CODE = """
@event("R1")
def shouted(who: Fighter) -> None: ...

def mend(hurt: Fighter) -> None:
    hurt.wounds = max(0, hurt.wounds - 1)

def yes(table: Table, me: Fighter) -> bool:
    return True

@question(default=yes)
def dares(table: Table, me: Fighter, option: bool) -> Stance | None:
    return None
"""
TRIGGER = {
    "fields": f"{FIELDS}\nabilities: dict[str, int] = ability.held()",
    "after": f'{CODE}\n@ability.trigger("R1")\ndef dawn(table: Table, me: Fighter) -> bool:\n    return True\n',
}
EFFECTS = {
    "before": "class Spell(Effect):\n    kind: Stance = state(Stance.LOW)",
    "fields": "effects: list[Spell] = state([])",
}
CUTS_IN = "def cuts_in(table: Table, me: Fighter, actor: Fighter) -> bool:\n    me.wounds = 1\n    return False"
BLOW = "    strike(table, me, table.ask(target, me))\n"


@pytest.fixture
def game_with(tmp_path, monkeypatch):
    def game_of(turn="pass", turns='rules=("R2",)', code="", **parts):
        source = support.SOURCE.replace(BLOW, f"    {turn}\n{BLOW}").replace("=is_out)", f"=is_out, {turns})")
        monkeypatch.setattr(support, "SOURCE", source)
        parts = {"fields": FIELDS, "after": CODE} | parts
        return tiny_game(tmp_path, **parts | {"after": f"{parts['after']}\n{code}"})

    return game_of


def answer(body):
    return f"def sly(table: Table, me: Fighter) -> bool:\n    {body}\n    return True\n"


@pytest.mark.parametrize(
    ("given", "what", "line", "root"),
    [
        ({"turn": "me.wounds = 0"}, "change", "me.wounds = 0", "take_turn"),
        ({"turn": "mend(me)"}, "change", "hurt.wounds = max(0, hurt.wounds - 1)", "take_turn"),
        ({"turn": "held = me.marks\n    held.append(1)"}, "change", "held.append(1)", "take_turn"),
        (
            {"turn": "table.scene.tide = 1", "scene": "tide: int = state(0)"},
            "change",
            "table.scene.tide = 1",
            "take_turn",
        ),
        (
            {"turn": "effects.apply(table, me, Spell())", **EFFECTS},
            "change",
            "effects.apply(table, me, Spell())",
            "take_turn",
        ),
        ({"turn": "table.tell(shouted, me)"}, "tell", "table.tell(shouted, me)", "take_turn"),
        ({"turn": "table.roll(me, Pool(1, 6))"}, "roll", "table.roll(me, Pool(1, 6))", "take_turn"),
        ({"turn": "dawn.fire(table, me)", **TRIGGER}, "fire", "dawn.fire(table, me)", "take_turn"),
        ({"code": CUTS_IN, "turns": "interrupts=cuts_in"}, "change", "me.wounds = 1", "cuts_in"),
        (
            {
                "code": "def gap(me: Fighter, foe: Fighter) -> int:\n    foe.wounds = 1\n    return 0",
                "turns": "distance=gap",
            },
            "change",
            "foe.wounds = 1",
            "gap",
        ),
        ({"code": answer("me.wounds = 2") + 'SLY = Agent("sly", dares=sly)'}, "change", "me.wounds = 2", "sly"),
        ({"after": answer("me.wounds = 2") + CODE.replace("=yes", "=sly")}, "change", "me.wounds = 2", "sly"),
    ],
)
def test_a_line_that_only_the_simulator_plays_is_named(game_with, given, what, line, root):
    game = game_with(**given)
    found = [(each.what, each.place, each.code, each.root) for each in find_unplayed(game) if each.root]
    assert found == [(what, line_of(game, line), line, root)]


def test_deciding_is_not_playing(game_with):
    turn = "seen = [1]\n    seen.append(table.draw(2))\n    me.plans.append(int(table.ask(dares, me)))"
    assert find_unplayed(game_with(turn)) == []


@pytest.mark.parametrize(
    "game",
    [
        "hybor",
        "rencontre",
        "hybor_core/starter",
        *(f"examples/{each}" for each in ("d20", "embers", "fate", "shields")),
    ],
)
@pytest.mark.slow
def test_the_games_that_we_ship_are_clean(game):
    assert find_unplayed(hybor.load_game(ROOT / game if "/" in game else game)) == []


@pytest.mark.slow
@pytest.mark.parametrize("game", ["hybor", "rencontre"])
def test_and_so_are_the_agents_to_start_from(game):
    assert find_unplayed(with_agents(hybor.load_game(game), ROOT / f"examples/lab/{game}_agents.py")) == []


def test_a_trigger_must_be_fired_from_what_a_vtt_runs(game_with):
    game = game_with(**TRIGGER)
    with pytest.warns(hybor.HyborWarning, match="no action or hook fires `dawn`"):
        warn_of_unplayed(game)
    assert [each.key for each in coverage_of(game)["R1"]["mod"].remarks] == ["remark.idle_trigger"]


def test_one_fired_by_a_hook_is(game_with):
    hook = "def wake(table: Table, me: Fighter) -> None:\n    dawn.fire(table, me)"
    assert find_unplayed(game_with(code=hook, turns="start_turn=wake", **TRIGGER)) == []


def test_one_fired_by_take_turn_is_refused_at_export(game_with, tmp_path):
    game = game_with("dawn.fire(table, me)", **TRIGGER)
    with pytest.raises(hybor.GameError, match="`start_turn`") as refusal:
        hybor.export(game, tmp_path / "out")
    assert str(refusal.value).startswith(line_of(game, "dawn.fire"))
    assert not (tmp_path / "out").exists()


def test_the_coverage_page_does_not_call_it_automated(game_with):
    game = game_with("mend(me)")
    assert {coverage_of(game)["R2"][part].level for part in ("foundry", "mod")} == {"prompted"}
    (line,) = LexborHTMLParser(coverage_files(game)[coverage_path("en")]).css("#unplayed li")
    assert "hurt.wounds = max(0, hurt.wounds - 1)" in line.text()


def fight_in(game):
    with game.in_force():
        table = MoveTable(game, duel_of(game).world, Generator(0))
        table.play(3)
    return table.moves


def test_a_fight_that_it_changes_is_not_compared_but_blamed_on_it(game_with):
    game = game_with("mend(me)")
    with pytest.raises(BrokenError) as error:
        fight_in(game)
    assert line_of(game, "hurt.wounds =") in str(error.value)


def test_a_change_that_the_action_makes_anyway_fails_no_fight(game_with):
    assert len(fight_in(game_with("me.ready = bool(0)"))) > 3


@pytest.mark.slow
def test_an_export_warns_and_verify_names_the_cause(game_with, tmp_path):
    game = game_with("mend(me)")
    place = line_of(game, "hurt.wounds =")
    with pytest.warns(hybor.HyborWarning) as caught:
        hybor.export(game, tmp_path / "out", to="foundry")
    assert sum(str(each.message).startswith(place) for each in caught) == 1
    found = hybor.verify(tmp_path / "out", game=game, quick=True)
    assert [place in each.what for each in found.differences] == [True]
    assert list(verdict(found, False))[-1].startswith(f"  {place}")
    assert [
        hybor.Verification((), {}, strict=each, not_automated=found.not_automated).ok for each in (False, True)
    ] == [True, False]
