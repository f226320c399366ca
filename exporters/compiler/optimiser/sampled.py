"""What is asked of the optimiser. It stands apart, since a run that finds its program on disk loads no compiler."""

from collections.abc import Collection
from math import ceil
from typing import Any, NamedTuple

from hybor_core.engine.parameters import Rule
from hybor_core.parsing.limits import MAX_FIGHTERS

# A place's owner, or the class of a record, and the name of a field.
Field = tuple[Any, str]
# Up to this many, going through them all is faster than keeping indexes.
FEW = 4
_IN_A_WORD = 32


class Sampled(NamedTuple):
    """What `play`s a whole fight, for a number of `fighters` who leave the `blanks` so."""

    play: Rule
    fighters: range = range(MAX_FIGHTERS + 1)
    blanks: frozenset[Field] = frozenset()

    @staticmethod
    def room_for(counts: Collection[int]) -> range:
        """The numbers of fighters that share a program with these."""
        least, most = min(counts), max(counts)
        if least == most <= FEW:
            return range(most, most + 1)
        return range(next(each for each in (FEW, _IN_A_WORD, MAX_FIGHTERS) if most <= each) + 1)

    @property
    def words(self) -> int:
        """A set of fighters is one bit for each, in so many words."""
        return ceil(self.fighters[-1] / _IN_A_WORD)
