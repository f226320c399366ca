from collections import Counter

import pytest

from hybor_core import Pool
from hybor_core.engine.generator import Generator


def test_a_pool_keeps_and_counts():
    assert Pool(3, 6, keep_highest=2).read([5, 1, 3]).kept == (3, 5)
    assert Pool(3, 6, keep_lowest=2).read([5, 1, 3]).total == 4
    assert Pool(4, 10, success_on=8).read([8, 7, 10, 1]).total == 2
    assert Pool(2, 3, faces=(-1, 0, 1)).read([1, 1]).total == -2
    assert Pool(-1, 6).read([]).total == 0


@pytest.mark.parametrize("keys", [{"keep_highest": 1, "keep_lowest": 1}, {"keep_highest": -1}, {"faces": (1, 2)}])
def test_a_pool_that_makes_no_sense_is_refused(keys):
    with pytest.raises(ValueError, match=r"pool|faces"):
        Pool(3, 6, **keys)


def test_the_first_two_throws_of_neighbouring_fights_are_even_and_independent():
    fights, counts = 36_000, Counter()
    for fight in range(fights):
        generator = Generator(0, fight)
        counts[generator.below(6), generator.below(6)] += 1
    chi_square = sum((count - 1000) ** 2 / 1000 for count in counts.values())
    assert len(counts) == 36
    assert chi_square < 67  # The 0.999 quantile, for 35 degrees of freedom.
