"""The random generator that Python and JavaScript share, so that any sampled fight replays die for die.

It is sfc32, seeded from the run's seed and the fight's index through MurmurHash3's 32-bit finaliser.
"""

from hybor_core.engine.dice import Pool

MAX_SEED = 2**32 - 1
MAX_COMBINATIONS = 65_536
_MASK = 0xFFFFFFFF


def _mix(word: int) -> int:
    word = (word ^ word >> 16) * 0x85EBCA6B & _MASK
    word = (word ^ word >> 13) * 0xC2B2AE35 & _MASK
    return word ^ word >> 16


class Generator:
    """The dice of one fight. They depend on the seed and the fight's index alone."""

    __slots__ = ("_a", "_b", "_c", "_counter")

    def __init__(self, seed: int, fight: int = 0) -> None:
        key = _mix(seed + 0x9E3779B9 & _MASK)
        self._a = _mix(fight + key & _MASK)
        self._b = _mix(self._a ^ key ^ 0x7F4A7C15)
        self._c = _mix(self._b + fight & _MASK)
        self._counter = 1

    def below(self, bound: int) -> int:
        """A whole number from 0 to `bound` - 1."""
        b, c = self._b, self._c
        word = self._a + b + self._counter & _MASK
        self._counter = self._counter + 1 & _MASK
        self._a = b ^ b >> 9
        self._b = c + (c << 3) & _MASK
        self._c = (c << 21 | c >> 11) + word & _MASK
        return word * bound >> 32

    def throw(self, pool: Pool) -> list[int]:
        """Throw a pool. One draw picks among `pool.throws()`; a pool with too many of them takes one draw a die."""
        combinations = pool.sides**pool.count
        if combinations > MAX_COMBINATIONS:
            return [self.below(pool.sides) + 1 for _ in range(pool.count)]
        index = self.below(combinations)
        return [index // pool.sides**place % pool.sides + 1 for place in reversed(range(pool.count))]
