"""Effects: what a fighter is under for a while, and who caused it."""

from enum import IntEnum
from functools import lru_cache
from typing import TYPE_CHECKING, Any, ClassVar

from hybor_core.engine.declarations import Event, event
from hybor_core.engine.parameters import Rule
from hybor_core.engine.sheet import Status
from hybor_core.model import Combatant, Record
from hybor_core.model.fields import state, track

if TYPE_CHECKING:
    # Only the game declares the field `effects`.
    Bearer = Any
else:
    Bearer = Combatant

MOST_ROUNDS = 100_000


class Until(IntEnum):
    """When an effect ends. The first two turns are its bearer's."""

    REMOVED = 0
    TURN_START = 1
    TURN_END = 2
    SOURCE_TURN_START = 3
    SOURCE_TURN_END = 4
    THIS_TURN_END = 5
    ROUND_END = 6
    FIGHT_END = 7


# Each game has its own two events, whose `kind` is its enum. A reaction names them through these.
@event()
def effect_began(who: Combatant, kind: IntEnum) -> None: ...


@event()
def effect_ended(who: Combatant, kind: IntEnum) -> None: ...


class Effect(Record):
    """Extend it with an enum as its `kind`, and keep a list of them in the fighter's `effects`.

    It ends at the `rounds`-th `until` from now. With `rounds` alone, it counts the starts of its source's turns, and
    with no source, its bearer's. `sustained` marks what its source keeps up, as by concentrating.
    """

    began: ClassVar[Event[...]] = effect_began
    ended: ClassVar[Event[...]] = effect_ended

    kind: IntEnum = state(None)
    rounds: int = state(0, least=0, most=MOST_ROUNDS)
    until: Until = state(Until.REMOVED)
    source: Combatant | None = state(None)
    sustained: bool = state(False)

    # Whether the turn that it waits for has yet to start in this round, and whether that turn is under way.
    awaits_turn: bool = track(False)
    sees_turn: bool = track(False)

    @staticmethod
    def status(kind: IntEnum, *, icon: str, marker: str) -> Status:
        """For a `Sheet`: how a token shows one kind of effect."""
        return Status(kind.name.lower(), _test_for(kind), icon=icon, marker=marker)


# `typed` keeps apart the members of two enums that have the same number.
@lru_cache(maxsize=None, typed=True)
def _test_for(kind: IntEnum) -> Rule:
    def is_under(me: Bearer) -> bool:
        return any(each.kind is kind for each in me.effects)

    return is_under
