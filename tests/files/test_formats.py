import shutil
from pathlib import Path

import pytest

import hybor
from hybor_core.files.formats import FORMAT
from hybor_core.files.house_rules import changed_rules
from hybor_core.files.roster import read_roster
from tests.support import replace_in, run

KEPT = Path(__file__).parent / "formats"


def test_each_format_so_far_has_its_samples():
    assert sorted(int(each.name) for each in KEPT.iterdir() if each.is_dir()) == list(range(1, FORMAT + 1))


@pytest.mark.parametrize("name", ["roster.toml", "roster.csv", "roster.xlsx"])
def test_a_roster_of_format_1(name):
    game = hybor.load_game("hybor")
    [read] = read_roster(game, KEPT / "1" / name)
    expected = {"name": "Borvann", "player": True, "physique": 3, "vitality": 12, "damage_taken": 4, "rage_spent": 1}
    assert read.items() >= expected.items()
    assert read["weapon"].items() >= {"name": "Rapière", "bonus": 1}.items()
    assert read["talents"] == [{"name": "Voile", "bonus": 2}]
    assert list(game.agents)[read["agent"]] == "berserker"


def test_house_rules_of_format_1():
    changed = changed_rules(hybor.load_game("rencontre", KEPT / "1" / "rules.toml"))
    assert changed == {"cost_attack": 7, "damage_table": [[0, 0, 0, 0], [1, 0, 0, 0], [2, 1, 1, 0], [4, 3, 2, 1]]}


def test_a_scenario_of_format_1():
    read = hybor.load_scenario(KEPT / "1" / "scenario.toml")
    hero, _, _, chief = read.world["fighters"]
    assert read.names == ["Borvann", "Picte 1", "Picte 2", "Chef"]
    assert (read.max_rounds, changed_rules(read.game), read.world["scene"]["no_rage"]) == (
        20,
        {"damage_light": 3},
        True,
    )
    assert (hero["armour"], hero["damage_taken"], hero["quarry"]) == (1, 4, [3])
    assert (chief["leader"], chief["arrives"], chief["side"]) == (True, 2, 1)
    assert read.world["sides"][1] == {
        "name": "Pictes",
        "yields_after": 2,
        "yields_with_leader": True,
        "focus_fire": True,
    }


def test_a_scripted_duel_of_format_1():
    played = hybor.duel(KEPT / "1" / "duel.toml")
    assert (played.ok, played.winner) == (True, "Borvann")


@pytest.mark.parametrize("name", ["roster.toml", "roster.csv", "rules.toml", "scenario.toml", "duel.toml"])
def test_a_newer_format_is_refused_before_its_new_keys_are(name, tmp_path):
    path = Path(shutil.copy(KEPT / "1" / name, tmp_path))
    replace_in(path, *(("format,1", "format,99") if name.endswith("csv") else ("format = 1", "format = 99\nnew = 1")))
    result = run("check", path)
    assert result.exit_code == 2
    assert (
        result.stderr
        == f"{path}: format: this file is in format 99, and this Hybor reads up to format {FORMAT}: update Hybor\n"
    )
