"""What is allowed, but would mislead without a word."""

import shutil

import pytest

import hybor
from tests.files.support import caught
from tests.support import CASES, run, scenario

PIRATE = {"aplomb": 5, "agility": 5, "perception": 5, "strength": 5}
SWORDSMAN = {"skills": {"sabre": 7}}


def warned(fighter, **keys):
    found = caught(scenario, "rencontre", PIRATE | {"name": "A"} | fighter, PIRATE | {"name": "B"}, **keys)[1]
    return [each.split(": ")[1] for each in found]


@pytest.mark.parametrize(
    ("fighter", "keys", "places"),
    [
        (SWORDSMAN | {"weapon": {"name": "Sabre"}}, {}, ["fighters[1].weapon"]),
        (SWORDSMAN | {"weapon": {"name": "Sabre", "skill": "sabre"}}, {}, []),
        ({"skills": {"brawling": 3}, "weapon": {"name": "Bottle"}}, {}, []),
        ({"arrives": 4}, {"max_rounds": 3}, ["fighters[1].arrives"]),
        ({"arrives": 3}, {"max_rounds": 3}, []),
        ({"count": 2}, {"sides": {"A": {"yields_after": 3}}}, ["sides.A.yields_after"]),
        ({"count": 2}, {"sides": {"A": {"yields_after": 2}}}, []),
    ],
)
def test_a_key_that_cannot_do_what_was_meant_gets_a_warning(fighter, keys, places):
    assert warned(fighter, **keys) == places


def test_a_file_in_place_of_a_folder_is_named_in_french_and_before_any_fight(tmp_path):
    file = tmp_path / "notes"
    file.write_bytes(b"mine")
    commands = (
        ["simulate", CASES / "hybor-champion.toml", "--csv", file / "a.csv"],
        ["init", "rules", file / "a.toml"],
    )
    for command in commands:
        result = run(*command, "--lang", "fr")
        assert (result.exit_code, result.stdout) == (2, "")
        assert "un fichier" in result.stderr
    assert file.read_bytes() == b"mine"


def test_a_key_that_cannot_vary_is_not_called_unknown():
    result = run("sweep", CASES / "hybor-champion.toml", "--vary", "Borvann.name=A,B")
    assert result.exit_code == 2
    assert "Borvann.name: it cannot be varied" in result.stderr


def test_a_scenario_of_a_copied_game_says_which_game_it_plays(tmp_path):
    game = hybor.new_game(tmp_path / "mine", based_on="hybor", keep_id=True)
    inside = game / "scenarios" / "demo.toml"
    for path in (inside, shutil.copy(inside, tmp_path)):
        [warning] = caught(hybor.load_scenario, path)[1]
        assert f'this uses the built-in game hybor, not yours ({game}); for yours, add --game "{game}"' in warning
        assert caught(hybor.load_scenario, path, game=game)[1] == []
    assert caught(hybor.load_scenario, hybor.load_game("hybor").folder / "scenarios" / "demo.toml")[1] == []
