import pickle
import subprocess
import sys

import pytest

import hybor
from simulator.sampling.job import WORTH_REMEMBERING, job_for
from simulator.sampling.python_tally import play_in_python
from simulator.v8 import warm_context
from tests.exact.awkward import PAIR, VARIANTS, awkward
from tests.support import CASES, FIGHT_CASES, ROOT, scenario

CHAMPION = CASES / "hybor-champion.toml"


def memo_of(job):
    with warm_context(job.source) as v8:
        return v8.value("(({ fights, misses, unfit }) => ({ fights, misses, unfit }))(current.player)")


def assert_all_three_agree(played, few=60, many=3000):
    plain, remembering = job_for(played), job_for(played, WORTH_REMEMBERING)
    reference = play_in_python(played, 7, 5, few, each_fight=True)
    assert plain.play(7, 5, few, each_fight=True) == reference
    assert remembering.play(7, 5, few, each_fight=True) == reference
    assert remembering.play(8, 2**31 - 1 - many, many, True) == plain.play(8, 2**31 - 1 - many, many, True)
    return memo_of(remembering)


@pytest.mark.parametrize("case", FIGHT_CASES)
def test_the_reference_the_compiled_rules_and_the_memo_give_one_tally(case):
    memo = assert_all_three_agree(hybor.load_scenario(CASES / f"{case}.toml"))
    assert memo["unfit"] < memo["fights"] / 10


@pytest.mark.parametrize("variant", VARIANTS)
def test_and_in_an_awkward_game(variant):
    memo = assert_all_three_agree(awkward(**VARIANTS[variant]))
    assert (memo["unfit"] == memo["fights"]) == (variant == "too many throws to list")


def test_and_in_a_group(game):
    written = hybor.load_scenario(game.folder / "scenarios" / "demo.toml").written
    assert_all_three_agree(scenario(game.id, *(each | {"count": 2} for each in written["fighters"])), 10, 500)


def test_and_with_rerolls_and_exploding_dice():
    embers = ROOT / "examples" / "embers"
    assert_all_three_agree(hybor.load_scenario(embers / "scenarios" / "demo.toml", game=embers), 30, 500)


def test_and_where_a_round_never_ends():
    assert_all_three_agree(awkward(rules={"dawdling": True}), 2, 20)


def test_and_where_counts_outgrow_their_bytes():
    played = awkward(fighters=[each | {"life": 22} for each in PAIR], max_rounds=200)
    memo = assert_all_three_agree(played, 10, 1000)
    assert 0 < memo["unfit"] < memo["fights"]


def test_the_memo_is_kept_for_few_states_and_given_up_for_many():
    for case, kept in (("hybor-champion", True), ("rencontre-sabres", False)):
        played = hybor.load_scenario(CASES / f"{case}.toml")
        job = job_for(played, WORTH_REMEMBERING)
        assert job.play(1, 0, 60_000) == job_for(played).play(1, 0, 60_000)
        assert (memo_of(job)["fights"] >= 60_000) == kept


def test_batches_merge_exactly_in_any_order():
    job = pickle.loads(pickle.dumps(job_for(hybor.load_scenario(CHAMPION))))
    assert job.play(3, 700, 300) + job.play(3, 0, 1) + job.play(3, 1, 699) == job.play(3, 0, 1000)


@pytest.mark.parametrize("changes", [{"count": (6, 4, 5, 6)}, {"life": (2, 9, 4, 2)}])
def test_scenarios_that_share_a_context_do_not_mix(changes):
    ((name, values),) = changes.items()
    scenarios = [awkward(fighters=[PAIR[0], PAIR[1] | {name: each}]) for each in values]
    jobs = [job_for(each, is_shared=True) for each in scenarios]
    assert len({job.source for job in jobs}) == 1
    assert [job.play(1, 0, 30) for job in jobs] == [play_in_python(each, 1, 0, 30) for each in scenarios]


def test_v8_started_by_one_thread_serves_an_older_one():
    program = (
        "from concurrent.futures import ThreadPoolExecutor\n"
        "from simulator.v8 import V8\n"
        "ThreadPoolExecutor().submit(V8).result().close()\n"
        "V8().close()\n"
    )
    result = subprocess.run([sys.executable, "-c", program], capture_output=True, cwd=ROOT, timeout=120)
    assert (result.returncode, result.stderr) == (0, b"")
