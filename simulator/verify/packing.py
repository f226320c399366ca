"""Explored moves, kept compressed. As objects, those of a large game would fill hundreds of megabytes."""

import pickle
import zlib
from collections.abc import Iterable, Iterator

from simulator.verify.every_way import ExploredMove

# A call into V8 costs less than replaying a way, and each way's result is a whole world, copied several times.
WAYS_A_BATCH = 30
_WAYS_PACKED_TOGETHER = 100


class PackedMoves:
    """Each pass over it gives new copies of the moves."""

    def __init__(self, cases: Iterable[ExploredMove]) -> None:
        self._batches: list[bytes] = []
        self.extend(cases)

    def extend(self, cases: Iterable[ExploredMove]) -> None:
        self._batches += (zlib.compress(pickle.dumps(batch), 1) for batch in batches_of(cases, _WAYS_PACKED_TOGETHER))

    def __iter__(self) -> Iterator[ExploredMove]:
        for batch in self._batches:
            yield from pickle.loads(zlib.decompress(batch))


def in_pieces(case: ExploredMove) -> Iterator[ExploredMove]:
    """A move's ways, a batch at most at a time. Their results take megabytes once V8 has written them out."""
    ways = range(len(case.results))
    return (case.only(*ways[at : at + WAYS_A_BATCH]) for at in ways[::WAYS_A_BATCH])


def batches_of(cases: Iterable[ExploredMove], size: int = WAYS_A_BATCH) -> Iterator[list[ExploredMove]]:
    batch, ways = [], 0
    for case in cases:
        batch.append(case)
        ways += len(case.results)
        if ways >= size:
            yield batch
            batch, ways = [], 0
    if batch:
        yield batch
