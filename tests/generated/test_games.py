import re
from collections import Counter
from dataclasses import replace

import pytest

import hybor
from exporters.compiler import declarations
from exporters.compiler.module import compile_game
from exporters.roll20 import writer
from exporters.roll20_bundle import roll20_bundle
from simulator.verify.findings import Findings
from simulator.verify.foundry.platform import FoundryPlatform
from simulator.verify.foundry.suite import tester as suite
from simulator.verify.foundry.suite.display import sheet_display
from simulator.verify.parts import check_part
from simulator.verify.shipped import find_shipped
from tests.generated.games import generate
from tests.generated.legs import LEGS, Trial, judge
from tests.model.support import tiny_game

SIMULATED = ("v8", "evening", "memo", "exact")


def verdicts_on(seeds, folder, names):
    verdicts = {seed: judge(generate(seed), folder / str(seed), names) for seed in seeds}
    assert {seed: each.faults for seed, each in verdicts.items() if each.faults} == {}
    return verdicts.values(), Counter(leg for each in verdicts.values() for leg in each.agreed)


@pytest.mark.slow
def test_python_v8_the_memo_and_exact_odds_give_one_result(tmp_path):
    verdicts, agreed = verdicts_on(range(100, 120), tmp_path, SIMULATED)
    outcomes = Counter(each.outcome for each in verdicts)
    assert outcomes["plays"] >= 13
    assert outcomes["refused"] >= 1
    assert min(agreed[leg] for leg in SIMULATED if leg != "evening") >= 13
    assert agreed["evening"] >= 10  # it counts only where the party gets past its first fight


@pytest.mark.slow
def test_and_so_does_each_export_and_a_band(tmp_path):
    exports = [leg for leg in LEGS if leg not in SIMULATED]
    _, agreed = verdicts_on(range(6), tmp_path, exports)
    assert min(agreed[leg] for leg in exports) >= 2


@pytest.mark.slow
def test_and_so_does_a_game_with_abilities_and_a_difficulty_below_zero(tmp_path):
    assert generate(7).abilities
    assert "return -2" in generate(7).source
    legs = ["v8", "foundry", "mod", "macros"]
    assert verdicts_on([7], tmp_path, legs)[1] == Counter(legs)


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore::hybor.HyborWarning")
def test_and_so_do_abilities_fired_by_a_hook_and_by_an_action(tmp_path):
    legs = ["foundry", "mod"]
    assert verdicts_on([47], tmp_path, legs)[1] == Counter(legs)
    trial = Trial(generate(47), tmp_path / "again")
    told = (step for move in trial.fight().moves for step in move.steps if step.get("event") == "ability_used")
    assert {trial.game.abilities[each["values"]["ability"]].trigger.id for each in told} == {"turn_begins", "is_struck"}


@pytest.mark.slow
def test_and_so_does_a_variant_in_another_language(tmp_path):
    legs = ["v8", "foundry", "mod", "macros"]
    assert verdicts_on([9], tmp_path, legs)[1] == Counter(legs)
    assert 'languages=("de",)' in (tmp_path / "9" / "base" / "__init__.py").read_text(encoding="utf-8")


def test_a_seed_keeps_its_game():
    assert generate(5) == generate(5) != generate(6)


def test_a_right_game_may_not_be_refused(tmp_path):
    right = next(each for each in map(generate, range(9)) if not each.doubts)
    outside = replace(right, source=right.source.replace("effect % 3", "effect ** 2"))
    assert "a right game is refused" in judge(outside, tmp_path, ["v8"]).faults["python"]
    assert judge(replace(outside, hazard="a power"), tmp_path, ["v8"]).faults == {}


def test_every_leg_sees_a_miscompiled_rule(tmp_path, monkeypatch):
    """In JavaScript, `%` is made to give one more. In the macros, the attributes are read from the wrong token."""
    helpers, name = declarations._helpers(), writer.call_of
    monkeypatch.setitem(helpers, "floorMod", helpers["floorMod"].replace("dividend %", "(dividend + 1) %"))
    monkeypatch.setattr(writer, "call_of", lambda *given: name(*given).replace("@{target", "@{selected"))
    missed = set(LEGS)
    for generated in (each for each in map(generate, range(200, 215)) if missed and not each.doubts):
        missed -= judge(generated, tmp_path / str(generated.seed), sorted(missed)).faults.keys()
    assert missed == set()


@pytest.mark.filterwarnings("ignore::hybor.HyborWarning")
@pytest.mark.parametrize("new", ["[None]", "[None] * 2", "[Stance.LOW]", "[Stance.LOW] * 2"])
def test_a_new_list_fits_a_field_that_may_hold_none(new, tmp_path):
    after = f"@action()\ndef brace(table: Table, me: Fighter) -> None:\n    me.guards = {new}"
    game = tiny_game(tmp_path, fields="guards: list[Stance | None] = state([])", after=after)
    assert "me.guards = " in compile_game(game)


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore::hybor.HyborWarning")
def test_a_sheet_shows_a_status_and_a_field_with_names_of_javascripts(tmp_path):
    right = next(each for each in map(generate, range(9)) if not each.doubts)
    source = re.sub(r'Status\("\w+", \w+', 'Status("constructor", always', right.source)
    source = source.replace("TURNS =", "def always(me: Fighter) -> bool:\n    return True\n\nTURNS =")
    source = source.replace("    ready: bool", "    undefined: bool = state(False)\n    ready: bool")
    source = source.replace('Section("condition", [', 'Section("condition", ["undefined", ')
    trial = Trial(replace(right, source=source), tmp_path)
    with trial.game.in_force(), FoundryPlatform(trial.foundry, trial.game) as platform:
        sheet_display(suite.Tester(platform, []))


@pytest.mark.filterwarnings("ignore::hybor.HyborWarning")
def test_an_item_that_holds_only_a_list_has_a_roll20_sheet(tmp_path):
    before = "class Bag(Record):\n    coins: list[int] = trait([])"
    files = roll20_bundle(tiny_game(tmp_path, before=before, fields="bag: Bag = trait(Bag(), item=True)"), [], None)
    assert any(b'class="repeating_bag"' in each for each in files.values())


@pytest.mark.filterwarnings("ignore::hybor.HyborWarning")
def test_a_sheet_may_write_a_maps_keys_in_javascripts_order(tmp_path):
    before = 'class Bag(Record):\n    coins: dict[str, int] = trait({"gold": 1, "10": 3})'
    game = tiny_game(tmp_path, before=before, fields="bags: list[Bag] = trait([])")
    [shipped] = find_shipped(hybor.export(game, tmp_path / "out", to="roll20").roll20)
    check_part("sheet", shipped, game, findings := Findings(quick=True), ["in use"])
    assert (findings.differences, "character" in findings.covered["sheet"]) == ([], True)


def test_a_status_in_foundry_may_read_a_side(tmp_path):
    right = next(each for each in map(generate, range(9)) if not each.doubts)
    source = re.sub(r'(Status\("\w+", )\w+', r"\1is_hostile", right.source)
    source = source.replace("TURNS =", "def is_hostile(me: Fighter) -> bool:\n    return me.side == 1\n\nTURNS =")
    verdict = judge(replace(right, source=source), tmp_path, ["foundry"])
    assert (verdict.faults, verdict.agreed) == ({}, ["foundry"])
