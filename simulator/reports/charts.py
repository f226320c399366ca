"""Charts, drawn by matplotlib as SVG."""

import io
import textwrap
import warnings
from itertools import cycle
from typing import Any

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure as Canvas
from matplotlib.ticker import FuncFormatter, MaxNLocator

from hybor_core.language import tr
from simulator.reports.document import Bars, Chart, Curves, Figure, Grid, Histogram, Unit
from simulator.reports.numbers import percent, points, trimmed, value_of
from simulator.sampling.intervals import Estimate

# Okabe and Ito's colours, which colour-blind readers tell apart.
_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#555555")
_INK, _WIDTH, _MOST_LABELLED_CELLS = "#24292f", 8.4, 16
_STYLE: dict[Any, Any] = {
    "svg.fonttype": "none",
    "svg.hashsalt": "report",
    "text.parse_math": False,
    "font.size": 10,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": "#8c959f",
    "axes.axisbelow": True,
    "grid.color": "#e4e7eb",
    "legend.frameon": False,
}


def svg(chart: Chart) -> bytes:
    with matplotlib.rc_context(), warnings.catch_warnings():
        matplotlib.rcdefaults()
        matplotlib.rcParams.update(_STYLE)
        # The browser draws the text, with its own fonts.
        warnings.filterwarnings("ignore", "Glyph .* missing")
        canvas = Canvas(figsize=(_WIDTH, 3.6), layout="constrained")
        axes = canvas.add_subplot()
        match chart:
            case Bars():
                _bars(canvas, axes, chart)
            case Histogram():
                _histogram(canvas, axes, chart)
            case Curves():
                _curves(canvas, axes, chart)
            case Grid():
                _grid(canvas, axes, chart)
        drawn = io.BytesIO()
        canvas.savefig(drawn, format="svg", metadata={"Date": None, "Creator": None})
    return drawn.getvalue()


def _bars(canvas: Canvas, axes: Axes, chart: Bars) -> None:
    count = len(chart.series)
    canvas.set_figheight(0.7 + 0.3 * (count > 1) + len(chart.labels) * (0.14 + 0.24 * count))
    thickness, handles = 0.76 / count, []
    for at, (estimates, colour) in enumerate(zip(chart.series.values(), cycle(_COLOURS))):
        places = [row + (at - (count - 1) / 2) * thickness for row in range(len(estimates))]
        values, errors = [each.value for each in estimates], _errors(list(estimates))
        bars = axes.barh(places, values, thickness * 0.9, xerr=errors, color=colour, ecolor=_INK, capsize=2)
        axes.bar_label(bars, [value_of(Figure(each, chart.unit)) for each in estimates], padding=4, fontsize=9)
        handles.append(bars)
    axes.set_yticks(range(len(chart.labels)), [_short(label) for label in chart.labels])
    axes.set_ylim(len(chart.labels) - 0.5, -0.5)
    every = [each for estimates in chart.series.values() for each in estimates]
    reach = max(chart.limit or 0, *(max(abs(each.low), each.high) for each in every)) or 1
    if chart.unit.is_change:
        axes.set_xlim(-reach * 1.3, reach * 1.3)
        axes.axvline(0, color=_INK, linewidth=0.8)
        for level in (-chart.limit, chart.limit) if chart.limit else ():
            axes.axvline(level, color=_COLOURS[1], linestyle="--", linewidth=1)
    elif chart.unit is Unit.SHARE:
        axes.set_xlim(0, 1.1)
    else:
        axes.set_xlim(0, reach * 1.15)
    axes.xaxis.set_major_formatter(_ticks(chart.unit))
    axes.grid(axis="x")
    if count > 1:
        _legend(canvas, handles, list(chart.series))


def _histogram(canvas: Canvas, axes: Axes, chart: Histogram) -> None:
    canvas.set_figheight(2.8)
    estimates = list(chart.shares.values())
    heights = [each.value for each in estimates]
    axes.bar(list(chart.shares), heights, yerr=_errors(estimates), color=_COLOURS[0], ecolor=_INK)
    axes.set_xlabel(chart.axis)
    axes.xaxis.set_major_locator(MaxNLocator(20, integer=True, min_n_ticks=1))
    axes.yaxis.set_major_formatter(_ticks(Unit.SHARE))
    axes.grid(axis="y")


def _curves(canvas: Canvas, axes: Axes, chart: Curves) -> None:
    handles, labels = [], list(chart.series)
    for estimates, colour, marker in zip(chart.series.values(), cycle(_COLOURS), cycle("os^Dv")):
        lows, highs = [each.low for each in estimates], [each.high for each in estimates]
        axes.fill_between(chart.places, lows, highs, color=colour, alpha=0.2, linewidth=0)
        values = [each.value for each in estimates]
        handles += axes.plot(chart.places, values, color=colour, marker=marker, markersize=4)
    if chart.wanted is not None:
        handles.append(axes.axhline(chart.wanted, color=_INK, linestyle="--", linewidth=1))
        labels.append(tr("Wanted", "Objectif"))
    if chart.chosen is not None:
        handles.append(axes.axvline(chart.chosen, color=_COLOURS[1], linestyle=":", linewidth=1.5))
        labels.append(tr("Nearest value", "Valeur la plus proche"))
    axes.set_ylim((-0.02, 1.02) if chart.unit is Unit.SHARE else (0, axes.get_ylim()[1] * 1.05))
    axes.set_xlabel(_short(chart.axis, 80))
    axes.xaxis.set_major_locator(MaxNLocator(15, integer=True, min_n_ticks=1))
    axes.yaxis.set_major_formatter(_ticks(chart.unit))
    axes.grid()
    if len(labels) > 1:
        _legend(canvas, handles, labels)


def _grid(canvas: Canvas, axes: Axes, chart: Grid) -> None:
    canvas.set_figheight(min(1.6 + 0.45 * len(chart.rows), 12))
    shares = [[float("nan") if cell is None else cell.value for cell in row] for row in chart.cells]
    colours = matplotlib.colormaps["OrRd" if chart.risk else "RdBu"].with_extremes(bad="#d8dee4")
    mesh = axes.pcolormesh(shares, cmap=colours, vmin=0, vmax=1, edgecolors="white", linewidth=1)
    crowded = max(map(len, chart.columns)) * len(chart.columns) > 60
    slant: dict[str, Any] = {"rotation": 35, "ha": "right", "rotation_mode": "anchor"} if crowded else {}
    for axis, labels, style in ((axes.xaxis, chart.columns, slant), (axes.yaxis, chart.rows, {})):
        kept = range(0, len(labels), 1 + len(labels) // 40)
        axis.set_ticks([at + 0.5 for at in kept], [_short(labels[at]) for at in kept], **style)
    axes.invert_yaxis()
    axes.set(xlabel=_short(chart.column_axis, 80), ylabel=_short(chart.row_axis))
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)
    labelled = len(chart.columns) <= _MOST_LABELLED_CELLS and len(chart.rows) <= 3 * _MOST_LABELLED_CELLS
    for down, row in enumerate(chart.cells if labelled else ()):
        for across, cell in enumerate(row):
            if cell is not None:
                dark = cell.value > 0.65 if chart.risk else abs(cell.value - 0.5) > 0.3
                ink, label = "white" if dark else _INK, _rounded(cell.value)
                axes.text(
                    across + 0.5,
                    down + 0.5,
                    label,
                    ha="center",
                    va="center",
                    color=ink,
                    fontsize=9 if len(row) < 10 else 7,
                )
    canvas.colorbar(mesh, ax=axes, format=_ticks(Unit.SHARE), aspect=4 * min(len(chart.rows), 8))


def _rounded(share: float) -> str:
    """A sampled share is never shown as certain."""
    return f"<{percent(0.01)}" if share < 0.01 else f">{percent(0.99)}" if share > 0.99 else percent(round(share, 2))


def _legend(canvas: Canvas, handles: list[Any], labels: list[str]) -> None:
    # matplotlib hides a label that starts with an underscore.
    shown = [f" {_short(label)}" for label in labels]
    canvas.legend(handles, shown, loc="outside upper center", ncols=min(len(labels), 3))


def _errors(estimates: list[Estimate]) -> list[list[float]]:
    return [
        [max(0, each.value - each.low) for each in estimates],
        [max(0, each.high - each.value) for each in estimates],
    ]


def _ticks(unit: Unit) -> FuncFormatter:
    def tick(value: float, _place: int) -> str:
        if unit.is_share:
            return points(value) if unit.is_change else percent(value)
        return trimmed(value, 3)

    return FuncFormatter(tick)


def _short(label: str, width: int = 40) -> str:
    """One printable line: SVG is XML, which refuses control characters."""
    printable = "".join(each if each.isprintable() else " " for each in label)
    return printable if len(printable) <= width else textwrap.wrap(printable, width - 1)[0] + "…"
