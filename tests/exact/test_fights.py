import json
import re
from collections import Counter, defaultdict
from fractions import Fraction
from math import sqrt

import pytest

import hybor
from hybor_core.engine.loop import NOBODY, UNDECIDED, play_fight
from simulator.exact import fight
from simulator.exact import table as exact_table
from simulator.exact.fight import odds, solver_source
from simulator.exact.limits import DEFAULT_BUDGET, OverBudgetError
from simulator.v8 import V8
from tests.exact.awkward import PAIR, VARIANTS, awkward, stake
from tests.support import CASES, reference_odds, run, scenario

CHAMPION = CASES / "hybor-champion.toml"
SABRES = CASES / "rencontre-sabres.toml"
PATIENT = CASES / "rencontre-patient.toml"


def whole_fights(played):
    """Every whole fight in Python, with no states and no merging."""

    def play(table):
        table.result = play_fight(table, played.max_rounds)

    with played.game.in_force():
        return list(exact_table.every_play(played.game, played.world, play))


@pytest.mark.parametrize("case", ["hybor-champion", "hybor-clumsy", "hybor-sorcerer"])
def test_the_cases_match_to_a_billionth(case):
    found, reference = json.loads(run("odds", CASES / f"{case}.toml", "--json").stdout), reference_odds(case)
    assert found["exact"] is True
    for key in ("wins", "draw", "mean_rounds"):
        assert found[key] == pytest.approx(reference[key], abs=1e-9, rel=0)


@pytest.mark.slow
def test_the_sabres_match_to_a_billionth_on_the_default_budget():
    reference, found = json.loads((CASES / "rencontre-sabres.exact.json").read_text("utf-8")), odds(SABRES).as_json()
    for key in ("wins", "draw", "mean_rounds"):
        assert found[key] == pytest.approx(reference[key], abs=1e-9, rel=0)


@pytest.mark.thorough
def test_the_patient_duel_agrees_with_its_samples_on_the_default_budget():
    found, reference = odds(PATIENT), reference_odds("rencontre-patient")
    assert [*found.wins.values(), found.mean_rounds] == pytest.approx(
        [0.7679990811, 0.2084757069, 2.9458801124], abs=1e-9
    )
    for side, share in found.wins.items():
        assert reference["wins"][side] == pytest.approx(share, abs=4 * sqrt(share * (1 - share) / reference["fights"]))


def test_a_long_solve_shows_progress_and_once_interrupted_spoils_no_other():
    shown = []

    def interrupt(met, budget):
        shown.append(met)
        if met > shown[0]:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        odds(PATIENT, progress=interrupt)
    assert shown == sorted(shown)
    with pytest.raises(OverBudgetError):
        odds(PATIENT, budget=10)


@pytest.mark.parametrize("variant", ["sums, products and numbers below zero", "another turn for each wound"])
def test_a_grid_that_proves_sparse_is_solved_again_in_one_column(variant, monkeypatch):
    played = awkward(**VARIANTS[variant])
    source, count = re.subn(r"(WORDS_A_FLAT_STATE = )\d+", r"\1-1e9", solver_source(played))
    assert count == 1
    grid = odds(played)
    monkeypatch.setattr(fight, "solver_source", lambda *_: source)
    flat = odds(played)
    assert flat.states == grid.states
    assert [*flat.wins.values(), flat.mean_rounds] == pytest.approx([*grid.wins.values(), grid.mean_rounds], abs=1e-12)


def test_a_context_that_is_used_again_keeps_nothing_of_the_last_fight():
    frail, hardy = (awkward(fighters=[PAIR[0], PAIR[1] | {"life": life}]) for life in (1, 4))
    first, other, again = odds(frail), odds(hardy), odds(frail)
    assert first == again
    assert other.wins["Ada"] < first.wins["Ada"]


def test_a_band_is_refused_after_one_run_of_its_opening():
    band = awkward(fighters=[PAIR[0], PAIR[1] | {"count": 11}])
    with V8(solver_source(band)) as v8:
        assert v8.call("startSolving", band.world, band.max_rounds, DEFAULT_BUDGET, None) is None
        assert v8.value("runs") == 1


@pytest.mark.thorough
@pytest.mark.parametrize("variant", VARIANTS)
def test_merging_states_changes_nothing(variant):
    played = awkward(**VARIANTS[variant])
    ends, rounds = Counter(), 0
    for table in whole_fights(played):
        ends[table.result] += table.chance
        rounds += table.chance * table.round
    found = odds(played)
    assert 0 < ends[0] < 1
    assert [*found.wins.values(), found.all_out, found.unfinished, found.mean_rounds] == pytest.approx(
        [ends[0], ends[1], ends[NOBODY], ends[UNDECIDED], rounds], abs=1e-12
    )


def test_initiative_totals_and_round_numbers_do_not_multiply_the_states():
    # Unmerged, the 242 openings alone would make this about 300,000.
    assert odds(CHAMPION).states < 10_000


def test_a_stalemate_is_unfinished(tmp_path):
    rules = tmp_path / "harmless.toml"
    rules.write_text("damage_light = 0\ndamage_serious = 0\ndamage_critical = 0\ndamage_riposte = 0\n", "utf-8")
    found = odds(CHAMPION, rules=rules)
    assert (found.unfinished, found.draw, found.mean_rounds) == pytest.approx((1, 1, 100), abs=1e-9)
    assert "stalemate" in run("odds", CHAMPION, "--rules", rules, "--lang", "en").stdout


def test_a_round_whose_turns_never_run_out_is_cut_short_as_in_play():
    played = awkward(rules={"dawdling": True}, fighters=[PAIR[0], PAIR[1] | {"life": 1}], max_rounds=5)
    found = odds(played)
    assert (found.wins["Ada"], found.mean_rounds) == pytest.approx((1, 3))
    with pytest.raises(hybor.InputError, match="--best"):
        odds(played, best="Ada")


def test_a_short_rencontre_duel_agrees_with_sampling():
    written = hybor.load_scenario(SABRES).written
    played = scenario(
        "rencontre",
        *written["fighters"],
        max_rounds=1,
        rules={"cost_attack": 12, "cost_defend": 12, "initiative_sides": 2},
    )
    exact, sampled = odds(played), hybor.simulate(played, 100_000, seed=1).as_json()
    for side, share in exact.wins.items():
        assert sampled["wins"][side] == pytest.approx(share, abs=4 * sqrt(share / 100_000))


def test_past_the_budget_it_gives_no_figure_and_points_to_simulate():
    result = run("odds", SABRES, "--budget", 5000, "--json")
    assert (result.exit_code, result.stdout) == (2, "")
    assert "hybor simulate" in result.stderr
    assert "5000" in result.stderr


def test_a_crowd_is_past_the_budget():
    with pytest.raises(OverBudgetError):
        odds(awkward(fighters=[PAIR[0], PAIR[1] | {"count": 40}]))


def best_by_brute_force(played, monkeypatch):
    """Ada's stakes become forks of weight 1; then the tree of whole fights is folded, from its leaves."""

    class Choosing(exact_table.PathTable):
        def __init__(self, *arguments):
            super().__init__(*arguments)
            self.chosen = set()

        def answer(self, question, who, context):
            if question is not stake or who.name != "Ada":
                return super().answer(question, who, context)
            self.chosen.add(len(self.path.taken))
            return self.fork([(each, Fraction(1)) for each in question.legal_options(self, who, context)])

    def worth(tables, depth):
        if depth == len(tables[0].path.taken):
            return tables[0].chance * (tables[0].result == 0)
        ways = defaultdict(list)
        for table in tables:
            ways[table.path.taken[depth]].append(table)
        return (max if depth in tables[0].chosen else sum)(worth(each, depth + 1) for each in ways.values())

    monkeypatch.setattr(exact_table, "PathTable", Choosing)
    return worth(whole_fights(played), 0)


@pytest.mark.parametrize("variant", ["even rounds", "lists, sets, texts and the scene"])
def test_best_choices_match_brute_force_and_the_mistakes_add_up_to_the_loss(variant, monkeypatch):
    played = awkward(**VARIANTS[variant], fighters=[PAIR[0], PAIR[1] | {"life": 5}], max_rounds=2)
    found = odds(played, best="Ada")
    assert found.wins == pytest.approx(odds(played).wins, abs=1e-12)
    assert found.best.chances.wins["Ada"] == pytest.approx(best_by_brute_force(played, monkeypatch), abs=1e-12)
    assert found.best.loss > 0.01
    assert sum(each.cost for each in found.best.mistakes) == pytest.approx(found.best.loss, abs=1e-10)


def test_best_says_when_to_spend_rage(tmp_path):
    file = tmp_path / "timid.toml"
    file.write_text(CHAMPION.read_text("utf-8").replace("berserker", "plain").replace("= 12", "= 5"), "utf-8")
    best = json.loads(run("odds", file, "--best", "Borvann", "--json").stdout)["best"]
    assert ("rage", False, True) in [(each["question"], each["answer"], each["better"]) for each in best["mistakes"]]
    assert "“yes” beats “no”" in run("odds", file, "--best", "Borvann", "--lang", "en").stdout


@pytest.mark.parametrize(
    ("options", "named"),
    [
        (["--best", "Borvan"], "Borvann"),
        (["--budget", "0"], "budget"),
        (["--roll", "attack", "--action", "attack"], "--roll"),
        (["--by", "Borvann"], "--by"),
        (["--roll", "atack"], "attack"),
        (["--roll", "attack", "--set", "bonus=99"], "99"),
        (["--roll", "attack", "--set", "bonsu=1"], "bonus"),
        (["--roll", "check", "--set", "trait=luck"], "luck"),
        (["--action", "attack", "--against", "Borvann"], "attack"),
    ],
)
def test_bad_options_exit_2_and_name_the_cause(options, named):
    result = run("odds", CHAMPION, *options)
    assert result.exit_code == 2
    assert named in result.stderr
