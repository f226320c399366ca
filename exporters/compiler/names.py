"""JavaScript names: Python's own, unless one is taken."""

from collections.abc import Hashable, Iterable
from itertools import chain, count

_KEYWORDS = """arguments await break case catch class const continue debugger default delete do else enum eval export
extends false finally for function if implements import in instanceof interface let new null package private protected
public return static super switch this throw true try typeof undefined var void while with yield NaN Infinity"""
_GLOBALS = "Array Error Map Math Number Object RangeError Set"
_RUNTIME = """rules Events Pool pools poolOf floorDiv floorMod itemAt setItem repeated isIn isInSet countOf sumOf minOf
maxOf memberOf getOr refuseAnswer exact present drawable anyOf allOf sumOver"""
RESERVED = frozenset(f"{_KEYWORDS} {_GLOBALS} {_RUNTIME}".split())


class Names:
    """The top-level names of one compiled module."""

    def __init__(self) -> None:
        self._names: dict[Hashable, str] = {}

    def of(self, thing: Hashable, wanted: str) -> str:
        if thing not in self._names:
            taken = RESERVED.union(self._names.values())
            candidates = chain([wanted], (f"{wanted}_{number}" for number in count(2)))
            self._names[thing] = next(name for name in candidates if name not in taken)
        return self._names[thing]


def free_name(wanted: str, taken: Iterable[str]) -> str:
    """A local's name."""
    unavailable = RESERVED.union(taken)
    while wanted in unavailable:
        wanted += "_"
    return wanted
