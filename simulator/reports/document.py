"""The parts of a report, which the terminal, the web page and the CSV each render."""

from collections.abc import Mapping, Sequence
from enum import Enum, auto

from hybor_core.frozen import frozen
from simulator.sampling.intervals import Estimate


class Unit(Enum):
    SHARE = auto()
    NUMBER = auto()
    SHARE_CHANGE = auto()
    NUMBER_CHANGE = auto()

    @property
    def is_share(self) -> bool:
        return self in (Unit.SHARE, Unit.SHARE_CHANGE)

    @property
    def is_change(self) -> bool:
        return self in (Unit.SHARE_CHANGE, Unit.NUMBER_CHANGE)


@frozen
class Figure:
    estimate: Estimate
    unit: Unit = Unit.SHARE


@frozen
class Rating:
    """A level of the scale of difficulty, and its words."""

    level: str
    words: str

    def __str__(self) -> str:
        return self.words


Cell = str | int | Figure | Rating | None


@frozen
class DataTable:
    """A table. `marked` are the rows to draw the eye to. A terminal leaves out a table that is a `detail`.

    A `brief` table or chart has round figures, and no intervals.
    """

    title: str
    columns: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    note: str = ""
    marked: Sequence[int] = ()
    detail: bool = False
    brief: bool = False


@frozen
class Bars:
    """For each label, a bar of each series."""

    title: str
    labels: Sequence[str]
    series: Mapping[str, Sequence[Estimate]]
    unit: Unit = Unit.SHARE
    limit: float | None = None
    brief: bool = False


@frozen
class Histogram:
    title: str
    axis: str
    shares: Mapping[int, Estimate]


@frozen
class Curves:
    """Series along one axis. `wanted` draws a level, and `chosen` a place on the axis."""

    title: str
    axis: str
    places: Sequence[int]
    series: Mapping[str, Sequence[Estimate]]
    unit: Unit = Unit.SHARE
    wanted: float | None = None
    chosen: int | None = None


@frozen
class Grid:
    """A matrix of shares. For a `risk`, more is worse; otherwise one half is even. `ratings` colour it instead."""

    title: str
    row_axis: str
    column_axis: str
    rows: Sequence[str]
    columns: Sequence[str]
    cells: Sequence[Sequence[Estimate | None]]
    risk: bool = False
    ratings: Sequence[Sequence[Rating | None]] = ()


Chart = Bars | Histogram | Curves | Grid


@frozen
class CommandLines:
    """Command lines, by what each one shows."""

    title: str
    lines: Mapping[str, str]


Part = DataTable | Chart | CommandLines


@frozen
class Headline:
    """The answer that a report opens with. If it speaks of `levels`, the scale is shown, with those marked."""

    title: str
    lines: Sequence[str]
    levels: Sequence[str] = ()


@frozen
class Report:
    """A report. `findings` follow the headline, and `facts` say how it was measured.

    `statistics` come after the `parts`, folded away on a page. `sheet` is the CSV's table.
    """

    title: str
    findings: Sequence[str]
    facts: Sequence[str]
    parts: Sequence[Part]
    sheet: DataTable
    seed: int
    headline: Headline | None = None
    statistics: Sequence[Part] = ()
