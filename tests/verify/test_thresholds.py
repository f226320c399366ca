from collections import defaultdict
from itertools import pairwise

import pytest

import hybor
from hybor_core.engine.samples import blank_duel
from simulator.verify.thresholds import variations


def bonuses_tried(game, id, choice, **inputs):
    tried = defaultdict(list)
    with game.in_force():
        for each in variations(game, game.actions[id], blank_duel(game), {"me": 0, **inputs}):
            tried[each[choice]].append(each["bonus"])
    return tried


def test_each_choice_is_tried_from_all_critical_failures_to_all_criticals():
    game = hybor.load_game("hybor")
    tried = bonuses_tried(game, "check", "trait")
    lowest, highest = game.rules.tier_failure - 1 - 12, game.rules.tier_critical - 2
    assert tried == {trait: list(range(lowest, highest + 1)) for trait in ("mental", "physique", "social")}


@pytest.mark.parametrize("difficulty", [17, 21])
def test_the_modifiers_follow_a_threshold_that_a_house_rule_moves(tmp_path, difficulty):
    (tmp_path / "rules.toml").write_text(f"difficulty_major = {difficulty}\n")
    tried = bonuses_tried(hybor.load_game("hybor", tmp_path / "rules.toml"), "cast", "spell")
    # With two ones, the spell fails at the first of these and works at the second.
    assert (difficulty - 3, difficulty - 2) in pairwise(tried["major"])
    assert max(tried["major"]) > max(tried["minor"])
