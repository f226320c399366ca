import random
from math import comb

import pytest

from simulator.sampling.intervals import average, mean, paired_change, share, unpaired_change


@pytest.mark.parametrize("truth", [0.02, 0.3, 0.5])
def test_the_interval_of_a_share_covers_the_truth_about_95_times_in_100(truth):
    covering = [k for k in range(401) if share(k, 400).low <= truth <= share(k, 400).high]
    assert sum(comb(400, k) * truth**k * (1 - truth) ** (400 - k) for k in covering) == pytest.approx(0.95, abs=0.015)


def test_the_intervals_of_a_mean_and_of_a_change_cover_the_truth_about_95_times_in_100():
    dice, covered, runs = random.Random(1), {"mean": 0, "paired": 0, "unpaired": 0}, 1000
    for _ in range(runs):
        faces = dice.choices(range(1, 11), k=300)
        others = dice.choices(range(1, 11), k=300)
        for name, estimate, truth in (
            ("mean", mean(sum(faces), sum(face**2 for face in faces), 300), 5.5),
            ("paired", paired_change(faces.count(1) + faces.count(2), faces.count(3), 300), 0.1),
            ("unpaired", unpaired_change(*(share(sum(f > 7 for f in run), 300) for run in (faces, others))), 0),
        ):
            covered[name] += estimate.low <= truth <= estimate.high
    assert {name: count / runs for name, count in covered.items()} == pytest.approx(
        dict.fromkeys(covered, 0.95), abs=0.02
    )


def test_what_was_never_seen_still_has_an_upper_bound():
    for never in (share(0, 1000), mean(0, 0, 1000), paired_change(0, 0, 1000), average([share(0, 1000)] * 2)):
        assert never.value == 0
        assert 0.002 < never.high < 0.004
