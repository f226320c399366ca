"""The scales and colours of charts. `charts.html.j2` draws them in HTML, so that they fit any width and labels wrap."""

from collections.abc import Iterable
from math import ceil, floor, log10

from hybor_core.frozen import frozen
from simulator.reports.document import Bars, Curves, Histogram, Unit
from simulator.reports.numbers import percent, points, trimmed

_MOST_STEPS = 6


@frozen
class Axis:
    low: float
    high: float
    ticks: dict[float, str]

    def at(self, value: float) -> float:
        """How far along the axis a value stands, in per cent."""
        return round(100 * (min(max(value, self.low), self.high) - self.low) / (self.high - self.low), 2)


def value_axis(chart: Bars | Curves | Histogram) -> Axis:
    """A chart's axis: from 0, or centred on 0 for a change.

    Bars and curves of shares go to 100%, so that two charts compare.
    """
    if isinstance(chart, Histogram):
        return _up_to(max((each.high for each in chart.shares.values()), default=0), Unit.SHARE)
    if chart.unit is Unit.SHARE:
        return _up_to(1, chart.unit)
    bounds = [abs(bound) for series in chart.series.values() for each in series for bound in (each.low, each.high)]
    return _up_to(max([*bounds, chart.limit or 0] if isinstance(chart, Bars) else bounds), chart.unit)


def whole_number_axis(places: Iterable[int], margin: float = 0) -> Axis:
    low, *_, high = sorted(2 * list(places))
    step, margin = max(1, int(_round_step(high - low))), margin if high > low else 0.5
    ticks = range(ceil(low / step) * step, high + 1, step)
    return Axis(low - margin, high + margin, {tick: str(tick) for tick in ticks})


def _up_to(reach: float, unit: Unit) -> Axis:
    reach = reach or 1
    step = _round_step(reach * (3 if unit.is_change else 1))
    steps = ceil(round(reach / step, 6))
    ticks = [at * step for at in range(-steps if unit.is_change else 0, steps + 1)]
    worded = (points if unit.is_change else percent) if unit.is_share else trimmed
    return Axis(ticks[0], ticks[-1], {tick: worded(tick) for tick in ticks})


def _round_step(span: float) -> float:
    """The step between an axis's marks: 1, 2 or 5 times a power of ten."""
    power = 10.0 ** floor(log10((span or 1) / _MOST_STEPS))
    return next(times * power for times in (1, 2, 5, 10) if span <= times * power * _MOST_STEPS)


def cell_colour(share: float, risk: bool) -> str:
    """A cell's colour, paler near no risk or an even fight. Every shade keeps dark text readable."""
    hue, strength = (14, share) if risk else (205 if share > 0.5 else 14, abs(2 * share - 1))
    return f"hsl({hue} 80% {97 - 37 * strength:.0f}%)"
