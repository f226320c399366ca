"""How a game lays out its character sheet. Every target draws its own sheet from this."""

import re
from collections.abc import Mapping
from dataclasses import KW_ONLY, field
from typing import Any

from hybor_core.engine.declarations import Action
from hybor_core.engine.declaring import check_functions, place_of_declaration
from hybor_core.engine.parameters import Rule
from hybor_core.frozen import frozen
from hybor_core.locale import msg


@frozen
class Gauge:
    """Something that is used up: the field `spent` counts up to `size(me)`.

    Those marked `health` add up to a token's bar. `boxes` draws it as boxes to tick, and `clock` as a dial. With
    `counts_up`, which a clock implies, its number is what is spent instead of what is left.
    """

    id: str
    _: KW_ONLY
    spent: str
    size: Rule
    health: bool = False
    boxes: bool = False
    clock: bool = False
    counts_up: bool = False

    def __post_init__(self) -> None:
        check_functions(size=self.size)
        object.__setattr__(self, "counts_up", self.counts_up or self.clock)

    def left(self, me: Any) -> int:
        """What a live fighter has left of it, never below 0."""
        return int(max(0, self.size(me) - getattr(me, self.spent)))

    def shown(self, me: Any) -> int:
        """The number that a live fighter's sheet shows."""
        return int(self.size(me) - self.left(me) if self.counts_up else self.left(me))


@frozen
class Status:
    """A condition shown on the token while `holds(me)`.

    `icon` names one of Foundry's own icons (`icons/svg/<icon>.svg`), and `marker` a Roll20 token marker.
    `names(me, other)` picks the fighters who are named beside it.
    """

    id: str
    holds: Rule
    _: KW_ONLY
    icon: str = "aura"
    marker: str = "red"
    names: Rule | None = None

    def __post_init__(self) -> None:
        check_functions(holds=self.holds, names=self.names)


@frozen
class Shortcut:
    """Clicking the label of `field` starts `action` with these inputs filled in."""

    field: str
    action: Action[Any]
    inputs: Mapping[str, Any]


@frozen
class Tick:
    """The entries of the list `field` can be ticked for a roll.

    A ticked entry turns on the bool input `sets`, or adds its field `amount` to that number. With `single`, one
    entry counts at most, and gives the number. The entries count only while `when(me)`.
    """

    field: str
    _: KW_ONLY
    sets: str
    amount: str | None = None
    single: bool = False
    when: Rule | None = None

    def __post_init__(self) -> None:
        check_functions(when=self.when)


@frozen
class Section:
    """A titled block. An entry is a field's name, a gauge, or a function of `me` shown as a derived value.

    It is drawn only while `when(me)`. Sections that name a `tab` share it, and the others are always in view.
    On a board, `gm` keeps it from the players.
    """

    id: str
    entries: tuple[str | Gauge | Rule, ...]
    _: KW_ONLY
    when: Rule | None = None
    tab: str = ""
    gm: bool = False

    def __post_init__(self) -> None:
        check_functions(when=self.when)
        if not isinstance(self.tab, str) or not re.fullmatch(r"\w*", self.tab):
            raise TypeError(msg('`tab` is an id, as in `tab="gear"`, and `label.gear` in the texts is its title'))
        # A lone text is a tuple without its comma.
        if isinstance(self.entries, str) or not all(isinstance(e, str | Gauge) or callable(e) for e in self.entries):
            raise TypeError(msg('a section holds a tuple of fields’ names, gauges and functions, as in `("name",)`'))


@frozen
class Look:
    """A game's colours, for light and dark themes, and the font of its headings."""

    accent: str = "#3b5b8c"
    paper: str = "#f7f5f0"
    ink: str = "#1f2328"
    dark_accent: str = "#8fb2e8"
    dark_paper: str = "#1b1e24"
    dark_ink: str = "#e8e6e1"
    heading_font: str = "Georgia, serif"


@frozen
class Sheet:
    """A character sheet, or a board. Fields that no section lists go to a last one, unless they are `hidden`."""

    sections: tuple[Section, ...] = ()
    statuses: tuple[Status, ...] = ()
    shortcuts: tuple[Shortcut, ...] = ()
    ticks: tuple[Tick, ...] = ()
    hidden: tuple[str, ...] = ()
    look: Look = field(default_factory=Look)
    place: str = field(default_factory=place_of_declaration, init=False, repr=False, compare=False)

    @property
    def gauges(self) -> tuple[Gauge, ...]:
        return tuple(entry for section in self.sections for entry in section.entries if isinstance(entry, Gauge))

    @property
    def health_gauges(self) -> tuple[Gauge, ...]:
        return tuple(gauge for gauge in self.gauges if gauge.health)

    def health(self, me: Any) -> tuple[int, int]:
        """A live fighter's health left and full health, as a token's bar shows them."""
        gauges = self.health_gauges
        return sum(gauge.left(me) for gauge in gauges), sum(gauge.size(me) for gauge in gauges)

    @property
    def derived(self) -> tuple[Rule, ...]:
        return tuple(entry for section in self.sections for entry in section.entries if callable(entry))

    @property
    def tabs(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(section.tab for section in self.sections if section.tab))

    def with_fields(self, names: list[str], id: str = "other") -> tuple[Section, ...]:
        """The sections, and one more for those of the fields that they leave out."""
        listed = {entry for section in self.sections for entry in section.entries if isinstance(entry, str)}
        listed |= {*self.hidden, *(gauge.spent for gauge in self.gauges)}
        rest = tuple(name for name in names if name not in listed)
        return (*self.sections, Section(id, rest, tab=(("", *self.tabs))[-1])) if rest else self.sections
