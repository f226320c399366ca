import shutil

import pytest

import hybor
from tests.support import CASES, ROOT, replace_in, run, scenario


@pytest.fixture
def script(tmp_path):
    return shutil.copy(ROOT / "examples" / "scripts" / "borvann.toml", tmp_path / "duel.toml")


def test_the_shipped_example_meets_its_expectations_in_both_languages(script):
    english, french = run("duel", script), run("duel", script, "--lang", "fr")
    assert (english.exit_code, french.exit_code) == (0, 0)
    assert "Borvann rolls 2d6: 2, 3" in english.stdout
    assert "«\u00a0Pour Crom !\u00a0»" in french.stdout


def test_agents_answer_what_a_script_does_not():
    assert "flies into a Rage" in run("duel", CASES / "script-borvann.toml").stdout


@pytest.mark.parametrize(
    ("old", "new", "shown"),
    [
        ('winner = "Borvann"', 'winner = "Capitaine picte"', 'expect.winner: expected "Capitaine picte"'),
        ("total = 9", "total = 10", "at step 7: Borvann attacks Capitaine picte: 9"),
        ("damage_taken = 0", "damage_taken = 1", "expect.state.Borvann.damage_taken: expected 1, got 0"),
    ],
)
def test_a_missed_expectation_exits_1_and_shows_the_step(script, old, new, shown):
    replace_in(script, old, new)
    result = run("duel", script)
    assert result.exit_code == 1
    assert shown in result.stdout


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        (", [2, 3]]", "]", "script.dice: the dice run out where Borvann rolls 2d6"),
        ("[2, 3]]", "[2, 3], [6, 6]]", "script.dice: left over"),
        ("[2, 3]]", "[2, 7]]", "script.dice[3]: [2, 7] does not fit"),
        ("[2, 3]]", "[2, 3, 1]]", "does not fit"),
        ('!" }]', '!" }, { charge = true }]', "script.choices: left over"),
        ("{ rage =", "{ rgae =", "did you mean “rage”"),
        ('"raged"', '"ragged"', "expect.events[2].event"),
        ("physique = 3", "physique = 11", "fighters[1].physique"),
        ("social = 2", "sociale = 2", "did you mean “social”"),
        ('"plain"', '"sneaky"', "fighters[2].agent"),
        ('game = "hybor"', 'game = "./mine"', "--game"),
    ],
)
def test_a_wrong_file_exits_2_with_the_file_the_key_and_the_cause(script, old, new, cause):
    replace_in(script, old, new)
    result = run("duel", script)
    assert result.exit_code == 2
    assert result.stderr.startswith(str(script))
    assert cause in result.stderr


@pytest.mark.parametrize(
    ("script", "cause"),
    [
        ({"choices": [{"rage": True}]}, "script.dice: the dice run out where A rolls 2d6; a script lists every roll"),
        (
            {"moves": [], "start": {"fighters": {"A": {"index": 1}}}},
            "script.start.fighters.A.index: “index” is unknown",
        ),
    ],
)
def test_a_script_needs_dice_and_cannot_reseat_a_fighter(script, cause):
    fighters = [{"name": name, "mental": 1, "physique": 1, "social": 1} for name in "AB"]
    with pytest.raises(hybor.InputError, match=cause):
        hybor.duel(scenario("hybor", *fighters, script=script))


def test_a_fight_of_a_simulation_is_not_replayed_without_its_seed():
    result = run("duel", CASES / "hybor-champion.toml", "--fight", 3)
    assert (result.exit_code, result.stdout) == (2, "")
    assert "--seed" in result.stderr
