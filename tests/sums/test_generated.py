"""Generated games use the whole subset. Rewritten, they must play as they did."""

from random import Random

import pytest

from exporters.compiler.module import compile_game
from exporters.compiler.sums.python import explaining
from exporters.runtime import runtime
from simulator.v8 import V8
from simulator.verify.replaying import ImprovisingTable
from tests.generated.games import generate
from tests.generated.legs import Trial
from tests.sums.test_any_rule import assert_right

SEEDS = range(12)


def compared(trial):
    """Plays a few moves three ways, and gives how many sums they had."""
    game, world, count = trial.game, trial.scenario.world, 0
    # A row of a list may be gone by the time that its turn comes.
    ids = [id for id, action in game.actions.items() if not action.on]
    actions = [{"action": id, "inputs": {"me": me, "foe": 1 - me, "targets": [1 - me]}} for id in ids for me in (0, 1)]
    with game.in_force(), V8(compile_game(game, explained=game), runtime("world", "replay", "sums")) as v8:
        for at, move in enumerate([{"loop": "begin_scene"}, {"loop": "begin_round"}, *actions, *actions]):
            plain, rewritten = (ImprovisingTable(game, world, (), Random(at)) for _ in range(2))
            result = plain.result_of(move)
            with explaining(rewritten) as sums:
                assert rewritten.result_of(move) == result
            assert_right(sums, result["steps"])
            got = v8.call("replay", world, move | {"explained": True}, plain.journal)
            assert got == result | {"sums": sums, "journal": plain.journal}
            world, count = result.get("world", world), count + len(sums)
    return count


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore::hybor.HyborWarning")
def test_rewritten_rules_play_alike_and_their_sums_are_right(tmp_path):
    right = [each for each in map(generate, SEEDS) if not each.doubts and not each.hazard]
    counts = [compared(Trial(each, tmp_path / str(each.seed))) for each in right]
    assert sum(map(bool, counts)) >= 3
