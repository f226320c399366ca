"""Lists of items, actions that take a row, and a roster's numbered columns."""

import shutil
from dataclasses import replace
from pathlib import Path

import pytest

import hybor
from hybor_core.errors import GameError
from hybor_core.files.roster import load_roster
from simulator.verify.findings import Findings, MismatchError
from simulator.verify.foundry.platform import FoundryPlatform
from simulator.verify.foundry.suite import rows
from simulator.verify.foundry.suite.tester import Tester as SheetTester
from simulator.verify.lockstep import cases_of
from simulator.verify.roll20_mod.campaign import character_id
from simulator.verify.roll20_mod.checks import CHECKS
from simulator.verify.session.contract import run_checks
from simulator.verify.shipped import find_shipped
from tests.features.items import GAME
from tests.session.conftest import driver_of  # noqa: F401

pytestmark = pytest.mark.filterwarnings("ignore::hybor.HyborWarning")

FOLDER = Path(__file__).parent / "items"
SCRIPTED = FOLDER / "scenarios" / "rows.toml"


def roster(tmp_path, text):
    (tmp_path / "roster.csv").write_text(text, encoding="utf-8")
    return load_roster(GAME, tmp_path / "roster.csv")


@pytest.mark.parametrize(
    "titles",
    [
        "Name;Resists;Attack 1 name;Attack 1 bonus;Attack 2 name;Attack 2 bonus;Attack 10 name;Attack 10 type",
        "Nom;Résistances;Attaque 1;Bonus de l’attaque 1;Attaque n°2;Attaque 2 bonus;attaque10 nom;Attaque 10 type",
    ],
)
def test_numbered_columns_fill_a_list_and_blank_groups_are_skipped(titles, tmp_path):
    read = roster(tmp_path, f"{titles}\nImp;fire, froid;Bite;+4;;0;Spark;feu\nRat;;;;;;;\n")
    imp, rat = (each.fighter for each in read.characters)
    assert imp["resists"] == ["fire", "cold"]
    assert imp["attacks"] == [
        {"name": "Bite", "bonus": 4, "type": "steel"},
        {"name": "Spark", "bonus": 0, "type": "fire"},
    ]
    assert [each["name"] for each in rat["attacks"]] == ["Fist"]
    assert (read.columns[3].key, read.columns[3].label) == ("attacks.1.bonus", "Attacks 1 – Bonus")


def test_numbered_columns_fill_a_list_of_plain_values_and_a_list_inside_an_entry(tmp_path):
    [imp] = roster(tmp_path, "Name;Resist 2;Resist 1;Potion 1;Gear 1 cures\nImp;cold;fire;Balm;fire, cold\n").characters
    assert imp.fighter["resists"] == ["fire", "cold"]
    assert imp.fighter["gear"] == [{"name": "Balm", "doses": 1, "cures": ["fire", "cold"]}]


@pytest.mark.parametrize(
    ("text", "error"),
    [
        ("Name;Attack 1;Attack 1 bonnus\nImp;Bite;2", "did you mean “Attack 1 bonus”"),
        ("Name;Attack 1;Attack 1 bonus\nImp;Bite;99", "Attack 1 bonus: 99 is not between"),
        ("Name;Attack 1;Attack 1 name\nImp;Bite;Claw", "hold the same key"),
    ],
)
def test_a_wrong_numbered_column_is_named(text, error, tmp_path):
    with pytest.raises(hybor.InputError, match=error):
        roster(tmp_path, text)


def test_beside_the_lists_own_column_a_numbered_one_is_a_note(tmp_path):
    [imp] = roster(tmp_path, "Name;Attacks;Attack 2\nImp;Bite +1;Claw").characters
    assert [each["name"] for each in imp.fighter["attacks"]] == ["Bite"]


def test_a_script_names_a_row_or_gives_its_position(tmp_path):
    assert not hybor.duel(hybor.load_scenario(SCRIPTED, game=FOLDER)).missed
    (tmp_path / "typo.toml").write_text(SCRIPTED.read_text("utf-8").replace('"balm"', '"balme"'), "utf-8")
    with pytest.raises(hybor.InputError, match="did you mean “Balm”"):
        hybor.duel(hybor.load_scenario(tmp_path / "typo.toml", game=FOLDER))


def test_the_odds_of_an_action_name_its_row():
    odds = hybor.action_odds(SCRIPTED, "drink", game=FOLDER, inputs={"item": "balm"})
    assert odds.inputs["item"] == "Balm"
    assert sorted(each.changes["Ada"]["wounds"] for each in odds.outcomes) == [2, 3]


@pytest.mark.parametrize(
    ("old", "new", "error"),
    [
        ('@action(on="gear")', '@action(on="gears")', "use one of attacks, gear, marks"),
        ('@action(on="gear")', '@action(on="attacks")', "`item: Attack`"),
        ('@action(on="gear")', "@action()", 'on="gear"'),
        ("has_doses(item: Potion)", "has_doses(item: Potion, foe: Fighter)", "`me`, `item` or both"),
    ],
)
def test_a_designers_slip_is_reported_at_its_line(old, new, error, tmp_path):
    file = shutil.copytree(FOLDER, tmp_path / "game") / "rules.py"
    file.write_text(file.read_text("utf-8").replace(old, new), "utf-8")
    with pytest.raises(GameError, match=rf"(?s)rules\.py:\d+.*{error}"):
        hybor.load_game(file.parent)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    out = tmp_path_factory.mktemp("items")
    hybor.export(FOLDER, out)
    return out


def planted(folder, old, new):
    [shipped] = find_shipped(folder / "items")
    files = {path: data.replace(old.encode(), new.encode()) for path, data in shipped.files.items()}
    assert (files != shipped.files) == bool(old)
    return replace(shipped, files=files)


def checked_in_foundry(shipped, test):
    with FoundryPlatform(shipped, GAME) as platform, platform.game.in_force():
        test(tester := SheetTester(platform, cases_of(platform.game, False)))
    return tester.checked


@pytest.mark.slow
@pytest.mark.parametrize(
    ("test", "old", "new"),
    [
        (rows.item_lists, "sort: last.sort + SORT_STEP", "sort: -1"),
        (rows.items_under_rules, "restoreOrigins(after, card.items)", "null"),
        (rows.row_buttons, "&& isRowShown(action, me, live)", "&& at > 0"),
    ],
)
def test_foundry_passes_each_check_and_a_planted_fault_does_not(folder, test, old, new):
    assert checked_in_foundry(planted(folder / "foundry", "", ""), test) > 0
    with pytest.raises(MismatchError):
        checked_in_foundry(planted(folder / "foundry", old, new), test)


@pytest.mark.slow
@pytest.mark.parametrize(("old", "new"), [("", ""), ("${entry.key}", "none")])
def test_the_mod_has_a_button_for_each_row(folder, driver_of, old, new):  # noqa: F811
    driver = driver_of("mod", planted(folder / "roll20", old, new), GAME)
    run_checks(driver, "mod", {"rows": CHECKS["rows"]}, findings := Findings())
    assert [each.subject for each in findings.differences] == ["rows"] * bool(old)


@pytest.mark.slow
def test_a_row_that_is_edited_on_a_roll20_sheet_keeps_its_fighter(folder, driver_of):  # noqa: F811
    """The foe's strike does one more wound for each mark that it left. The first row is its mark."""
    mod = driver_of("mod", planted(folder / "roll20", "", ""), GAME)
    row = f"{character_id(0)}.repeating_marks_-row{0:016}_"
    with GAME.in_force():
        world = mod.lay_three()
        hero, foe, third = world["fighters"]
        hero |= {"marks": [{"words": "One", "source": 1}, {"words": "Two", "source": 2}], "resists": [], "wounds": 0}
        foe |= {"attacks": [{"name": "Bite", "bonus": 0, "type": "steel"}]}
        for is_deleted, wounds in ((False, 2), (True, 1)):
            mod.lay(world | {"fighters": [hero, foe, third]})
            mod.sandbox.edit(f"{row}words", {"current": "Uno"})
            if is_deleted:
                mod.sandbox.do(("destroy", f"{row}words"), ("destroy", f"{row}in_use"))
            strike = mod.command_for("strike", {"me": 1, "foe": 0, "attack": {"at": 0}, "hard": False})
            mod.sandbox.send(*strike, after=[("load", [[2, 1]])])
            assert mod.observe().fighters[0]["wounds"] == wounds
