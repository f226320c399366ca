"""`verify` catches an export whose sums are not those of the rules."""

from dataclasses import replace

import pytest

import hybor
from exporters.compiler.module import compile_game
from simulator.verify.findings import Findings
from simulator.verify.foundry.platform import FoundryPlatform
from simulator.verify.sums import check_sums
from tests.foundry.conftest import shipped_system


@pytest.fixture(scope="module")
def system():
    game = hybor.load_game("hybor")
    return shipped_system(game), game


@pytest.mark.slow
@pytest.mark.parametrize(
    ("old", "new", "what"),
    [
        ("", "", None),
        ('me.physique, "field.fighter.physique"', 'me.physique, "field.fighter.social"', "the sums of"),
        ("dropped: without(faces, kept)", "dropped: []", "differ"),
        ("{ a, b: others[0] }", "{ a, b: a }", "`lines` differs"),
    ],
)
def test_a_wrong_sum_is_a_difference(system, old, new, what):
    shipped, game = system
    script, findings = shipped.text("system.js"), Findings(quick=True)
    assert old in script
    shipped = replace(shipped, files=shipped.files | {"system.js": script.replace(old, new).encode()})
    with FoundryPlatform(shipped, game) as platform:
        check_sums(platform.replay, "foundry", shipped, platform.game, findings)
    assert [what in each.what for each in findings.differences] == [True] * bool(what)


def test_only_a_target_that_shows_sums_compiles_them(game):
    assert "$sums" not in compile_game(game, agents=list(game.agents))
    assert "$sums" in compile_game(game, explained=game)
