"""What some rules can read, change and ask, through all that they call. `reach.py` works it out."""

from dataclasses import dataclass, field
from typing import NamedTuple

from exporters.compiler.origins import Fresh, Lasting
from exporters.compiler.tree import Expr, Place, Site
from hybor_core.engine.parameters import Rule

ROUND = Place("table", "round")


class Sharing(NamedTuple):
    """At `site`, the spot `into` receives a value that is also `source`, or a tuple if there is no source."""

    site: Site
    into: Lasting
    source: Lasting | None


@dataclass
class Effects:
    """What some rules read, change and ask. A field that maps to a site maps to the first one met."""

    functions: set[Rule] = field(default_factory=set)
    places_read: set[Place] = field(default_factory=set)
    places_told: set[Place] = field(default_factory=set)
    """Read only to fill an event, so that the rest of a fight does not depend on them."""
    places_written: dict[Place, Site] = field(default_factory=dict)
    of_others: set[Place] = field(default_factory=set)
    """Read or written on a fighter who may not be the root's `me`."""
    changed: dict[Fresh | Lasting, Site] = field(default_factory=dict)
    """The containers that are changed in place, and the fields of held records that are assigned."""
    compared: dict[Lasting, Site] = field(default_factory=dict)
    """The records that are told from their like, by `is` or `in`, and the maps that a loop runs over."""
    taken: dict[Lasting, Site] = field(default_factory=dict)
    """The items that are used once they have left their list, which counts on their having been nowhere else."""
    shared: set[Sharing] = field(default_factory=set)
    endless_loops: set[Site] = field(default_factory=set)
    """Appends that lengthen, at every pass, the list that a loop runs over."""
    may_be_none: set[Site] = field(default_factory=set)
    """Values that may be None where JavaScript or a VTT's storage would not fail as Python does."""
    read_from_none: set[Site] = field(default_factory=set)
    """Fields whose owner may be None, and calls whose first argument may be."""
    verbs: dict[str, Site] = field(default_factory=dict)
    """Those of the table's `roll`, `draw`, `ask` and `tell` that are called."""
    questions: set[str] = field(default_factory=set)
    events: set[str] = field(default_factory=set)
    round_compared_with: set[Expr] = field(default_factory=set)
    counts_rounds: bool = False
    """Whether the round is read for more than those comparisons."""
    asks_others: bool = False
    """Whether a player other than that of `me` may be asked."""
    asks_for_text: bool = False
    can_fail: bool = False

    @property
    def reads(self) -> set[str]:
        """The names of the fields that are used in any way."""
        return {place.name for place in (*self.places_read, *self.places_told, *self.places_written)}

    @property
    def writes(self) -> set[str]:
        return {place.name for place in self.places_written}

    @property
    def rolls_dice(self) -> bool:
        return "roll" in self.verbs

    @property
    def acts(self) -> bool:
        return bool(self.places_written or self.changed or self.verbs)

    @property
    def dice_reading(self) -> str:
        """The most that is seen of any roll: its `total`, its `kept` dice, or its `faces`."""
        return next((name for name in ("faces", "kept") if Place("dice", name) in self.places_read), "total")

    def add(self, other: "Effects") -> None:
        ours = vars(self)
        for name, theirs in vars(other).items():
            if theirs and type(theirs) is set:
                ours[name] |= theirs
            elif theirs:
                ours[name] = theirs | ours[name]

    def only_told(self) -> "Effects":
        """The effects of a value that only fills an event. It counts in full if it can act or fail."""
        if self.acts or self.can_fail:
            return self
        told = self.places_read | self.places_told
        return Effects(self.functions, places_told=told, of_others=self.of_others, compared=self.compared)
