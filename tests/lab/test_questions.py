import pytest
from hypothesis import given
from hypothesis import strategies as st

import hybor
from simulator.lab.balance import balance, nearest
from simulator.lab.compare import compare
from simulator.lab.sweep import sweep
from simulator.lab.tournament import tournament
from simulator.lab.variables import allowed_range, variable_of
from simulator.sampling.intervals import Estimate, unpaired_change
from tests.lab.support import BOARDING, CHAMPION, LAB, PICTS, SABRES, answer, band_of, changed, demo_of, refusal
from tests.support import run


def test_a_point_of_a_sweep_is_the_simulation_of_a_file_with_those_values(tmp_path):
    file = tmp_path / "edited.toml"
    text = PICTS.read_text(encoding="utf-8").replace("count = 4", "count = 6")
    file.write_text(f"{text}\n[rules]\ndamage_light = 3\n", encoding="utf-8")
    found = answer("sweep", PICTS, "--vary", "Pict.count=2..6:4", "--vary", "rules.damage_light=2,3", "-n", 800)
    assert [tuple(point["values"].values()) for point in found["points"]] == [(2, 2), (2, 3), (6, 2), (6, 3)]
    assert found["points"][3]["wins"] == answer("simulate", file, "-n", 800)["wins"] != found["points"][2]["wins"]


def test_more_foes_win_more_in_every_game(game):
    demo = demo_of(game)
    few, many = sweep(demo, {f"{demo.names[1]}.count": [1, 3]}, 500, seed=1).points.values()
    assert many.wins[demo.sides[0]].high < few.wins[demo.sides[0]].low


@pytest.mark.parametrize(
    ("typed", "name", "current"),
    [
        ("maelle.Agilité", "Maëlle.agility", 7),
        ("Maëlle.compétences.esquive", "Maëlle.skills.dodge", 5),
        ("Pirate.weapon.level", "Pirate.weapon.level", 0),
        ("règles.damage_table.4.2", "rules.damage_table.4.2", 3),
        ("sides.pirates.yields_after", "sides.Pirates.yields_after", 2),
        ("max_rounds", "max_rounds", 100),
    ],
)
def test_a_value_is_named_as_freely_as_in_a_file_and_can_be_set(typed, name, current):
    variable = variable_of(hybor.load_scenario(BOARDING), typed)
    assert (variable.name, variable.current) == (name, current)
    assert variable_of(changed(BOARDING, {typed: 1}), name).current == 1


def test_setting_a_part_keeps_the_other_parts_and_their_defaults():
    before = hybor.load_scenario(BOARDING).world["fighters"][1]["weapon"]
    after = changed(BOARDING, {"Pirate.weapon.level": 1, "Pirate.weapon.wounds": 2}).world["fighters"][1]["weapon"]
    assert after == before | {"level": 1, "wounds": 2}


def test_a_skill_that_nobody_has_gets_a_warning():
    assert "check its spelling" in run("sweep", SABRES, "--vary", "Bosco.skills.sarbe=1,2", "-n", 10).stderr


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (("sweep", "--vary", "Pcit.count=1..2"), "did you mean “Pict”"),
        (("sweep", "--vary", "Pict.vitalty=1..2"), "did you mean “vitality”"),
        (("sweep", "--vary", "count=1..2"), "Pict.count"),
        (("sweep", "--vary", "Pict.count"), "Guard.count=1..6"),
        (("sweep", "--vary", "Pict.count=1..x"), "2..10"),
        (("sweep", "--vary", "Pict.count=1..5:0"), "2..10"),
        (("sweep", "--vary", "Pict.count=many"), "whole number"),
        (("sweep", "--vary", "Pict.physique=9..11"), "11 is not between 0 and 10"),
        (("sweep", "--vary", "Pict.weapon=1"), "one of its parts"),
        (("sweep", "--vary", "Pict.count.more=1"), "unknown"),
        (("sweep", "--vary", "Pict.vitality=1..999999"), "1 to 2500"),
        (("sweep", "--vary", "Pict.count=1", "--vary", "pict.count=2"), "one value to vary, or two"),
        (("sweep", "--vary", "Pict.count=1", "--side", "Elves"), "Heroes, Picts"),
        (("balance", "--vary", "Pict.agent"), "among numbers"),
        (("balance", "--vary", "Pict.count=0..5"), "0 is not between"),
        (("balance", "--vary", "Pict.count", "--win", "50"), "20% or 0.2"),
        (("balance", "--vary", "Pict.count", "--win", "50%", "--hero-falls", "5%"), "one goal"),
        (("compare",), "Say what changes"),
        (("compare", "a", "b", "c"), "or two"),
        (("tournament", "--only", "plain"), "two entrants"),
        (("tournament", "--only", "plain,bersrker"), "did you mean “berserker”"),
    ],
)
def test_a_bad_question_names_its_cause(arguments, words):
    assert words in refusal(arguments[0], PICTS, *arguments[1:])


@given(st.lists(st.integers(0, 100), min_size=1, max_size=60), st.booleans(), st.integers(0, 100), st.integers(0, 59))
def test_the_search_finds_what_trying_every_value_would(shares, falling, wanted, start):
    shares = sorted(shares, reverse=falling)
    found = nearest(lambda at: Estimate(*[shares[at]] * 3), wanted, start % len(shares), len(shares))
    assert abs(shares[found] - wanted) == min(abs(share - wanted) for share in shares)


@pytest.mark.parametrize(("goal", "wanted"), [("win", 0.6), ("hero_falls", 0.9)])
def test_balance_picks_the_best_value_of_a_whole_sweep(goal, wanted):
    found = balance(CHAMPION, "Champion.vitality", 3000, seed=1, **{goal: wanted})
    every = sweep(CHAMPION, {"Champion.vitality": "1..25"}, 3000, seed=1).points
    assert (found.value,) == min(every, key=lambda values: abs(found.goal.measure(every[values]).value - wanted))
    assert found.reached
    assert len(found.points) < 12


def test_balance_searches_within_what_the_game_accepts():
    picts = hybor.load_scenario(PICTS)
    assert allowed_range(picts, variable_of(picts, "Pict.physique")) == range(11)
    assert allowed_range(picts, variable_of(picts, "rules.tier_partial")) == range(6, 12)


def test_a_goal_out_of_reach_exits_1_with_the_nearest_value():
    found = answer("balance", PICTS, "--vary", "Pict.count=1..5", "--win", "10%", "-n", 500, exit_code=1)
    assert (found["value"], found["reached"]) == (5, False)


def test_a_risk_to_heroes_needs_a_hero():
    with pytest.raises(hybor.InputError, match="player = true"):
        balance(changed(CHAMPION, {"Borvann.player": False}), "Champion.count", hero_falls=0.1)


def test_a_comparison_is_two_simulations_and_pairing_narrows_the_difference():
    found = compare(CHAMPION, changes={"rules.rage_charges": 0}, fights=5000, seed=1)
    assert found.before.tally == hybor.simulate(CHAMPION, 5000, seed=1).tally
    assert found.after.tally == hybor.simulate(changed(CHAMPION, {"rules.rage_charges": 0}), 5000, seed=1).tally
    assert found.changes == {"rules.rage_charges": (1, 0)}
    for change in (*found.wins.values(), found.hero_falls, found.rounds):
        assert change.difference.value == pytest.approx(change.after.value - change.before.value)
        assert change.clear
        assert change.difference.reach < 0.8 * unpaired_change(change.before, change.after).reach


def test_a_version_does_not_differ_from_itself_in_any_game(game):
    found = compare(band_of(game), changes={"max_rounds": 100}, fights=300, threshold=0)
    assert found.ok
    assert not found.changes
    assert {change.difference.value for change in (*found.watched, found.rounds, *found.out.values())} == {0}


def test_the_threshold_decides_the_exit_code_and_two_files_are_each_laid_over_the_scenario(tmp_path):
    (other := tmp_path / "other.toml").write_text("rage_charges = 0")
    arguments = ("compare", CHAMPION, LAB / "deadlier.toml", other, "-n", 3000)
    found = answer(*arguments, "--threshold", "1%", exit_code=1)
    assert found["changes"]["rules.damage_light"] == {"before": 3, "after": 2}
    assert not found["ok"]
    assert answer(*arguments, "--threshold", abs(found["differences"]["wins"]["Borvann"]["value"]))["ok"]


def test_a_tournament_of_agents_gives_each_side_its_agent(game):
    band, (first, second, *_) = band_of(game), game.agents
    found = tournament(band, 400, only=[first, second], seed=1)
    one, other = (entry["name"] for entry in band.written["fighters"])
    alone = hybor.simulate(changed(band, {f"{one}.agent": second, f"{other}.agent": first}), 400, seed=1)
    assert len(found.bouts) == 4
    assert found.bouts[second, first].tally == alone.tally
    assert [found.wins(second, first, side) for side in (0, 1)] == list(alone.wins.values())


def test_a_tournament_ranks_the_characters_of_a_roster(tmp_path):
    roster = tmp_path / "roster.csv"
    roster.write_text("name;mental;physique;social\nMiddling;1;3;1\nWeak;1;1;1\nStrong;1;5;1\n", encoding="utf-8")
    found = answer("tournament", "--roster", roster, "--game", "hybor", "-n", 500)
    assert list(found["rankings"]["all"]) == ["Strong", "Middling", "Weak"]
    assert len(found["bouts"]) == 3
    assert found["matrix"][0][0] is None
    assert found["matrix"][2][0]["value"] == found["bouts"][1]["wins"]["Strong"] > found["matrix"][0][2]["value"]
    assert "--game" in refusal("tournament", "--roster", roster)
