import shlex
from statistics import mean

import pytest

import hybor
from simulator.sampling.job import job_for
from simulator.sampling.python_tally import play_in_python
from tests.lab.support import AGENTS, CHAMPION, LAB, PICTS, answer, band_of, changed, refusal
from tests.support import run, told


def test_the_reference_and_v8_give_the_same_tally(game):
    band = band_of(game)
    assert play_in_python(band, 5, 10, 150, True) == job_for(band).play(5, 10, 150, True)


def test_every_figure_is_what_the_narrated_duels_show(game):
    band, fights = band_of(game), 120
    simulation = hybor.simulate(band, fights, seed=2)
    duels = [hybor.duel(band, seed=2, fight=fight) for fight in range(fights)]

    def share_of_duels_that_tell(event, at):
        return mean(any(values["who"] == at for values in told(duel, event)) for duel in duels)

    for side, wins in simulation.wins.items():
        assert wins.value == pytest.approx(mean(duel.winner == side for duel in duels))
    assert simulation.mean_rounds == pytest.approx(mean(duel.rounds for duel in duels))
    assert simulation.hero_falls.value == pytest.approx(share_of_duels_that_tell("went_out", 0))
    for at, fate in enumerate(simulation.fighters.values()):
        assert fate.out.value == pytest.approx(share_of_duels_that_tell("went_out", at))
        assert fate.risks
        for id, risk in fate.risks.items():
            assert risk.value == pytest.approx(share_of_duels_that_tell(id, at))
    for id, times in simulation.events.items():
        assert times.value == pytest.approx(mean(len(told(duel, id)) for duel in duels))
        assert times.low <= times.value < times.high


def test_the_commands_that_the_report_prints_replay_its_notable_fights():
    arguments = ("simulate", CHAMPION, "-n", 3000, "--rules", LAB / "deadlier.toml", "--agents", AGENTS)
    notable, lines = answer(*arguments)["notable"], run(*arguments, "--seed", 1).stdout.splitlines()
    shortest, longest, upset = (run(*shlex.split(line)[1:]).stdout for line in lines if "hybor duel" in line)
    assert shortest.count("Round ") == notable["shortest"]["rounds"]
    assert longest.count("Round ") == notable["longest"]["rounds"] > notable["shortest"]["rounds"]
    assert "Winner: Borvann." in upset


def test_unfinished_fights_are_told_apart_from_other_draws():
    cut = hybor.simulate(changed(CHAMPION, {"max_rounds": 1}), 500, seed=1)
    assert cut.unfinished.value == cut.draw.value > 0.9
    assert cut.all_out.value == 0 < cut.all_out.high


def test_a_fight_with_no_player_character_has_no_hero_to_fall():
    assert hybor.simulate(changed(CHAMPION, {"Borvann.player": False}), 10).as_json()["hero_falls"] is None


def test_precision_stops_soon_after_it_is_reached_and_at_the_same_fight_for_any_workers():
    one, three = (answer("simulate", PICTS, "--precision", "0,5 %", "--workers", workers) for workers in (1, 3))
    assert one == three
    assert one["precision"] == {"wanted": 0.005, "reached": True}
    shares = [risk for fate in one["fighters"].values() for risk in (fate["out"], *fate["risks"].values())]
    assert 0.004 < max(each["high"] - each["value"] for each in shares) <= 0.005
    assert one["wins"] == answer("simulate", PICTS, "-n", one["fights"])["wins"]


def test_the_number_of_fights_caps_a_precision_and_the_output_says_so():
    output = run("simulate", CHAMPION, "--precision", "0.1%", "-n", 1500).stdout
    assert "1,500 fights" in output
    assert "is not reached" in output


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (("-n", 0), "fights: 0 is not between"),
        (("--workers", 0), "workers: 0 is not between"),
        (("--precision", "0"), "above 0"),
        (("--precision", "0.5"), "0.5%"),
        (("--precision", "nan"), "is not a share"),
        (("--precision", "fine"), "is not a share"),
    ],
)
def test_a_bad_option_is_named(options, words):
    assert words in refusal("simulate", CHAMPION, *options)
