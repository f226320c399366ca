"""The reports of `sweep` and `balance`."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from hybor_core.locale import msg
from simulator.lab.balance import Balance
from simulator.lab.sweep import Sweep
from simulator.lab.variables import Value
from simulator.reports import wording
from simulator.reports.document import Bars, Cell, Chart, Curves, DataTable, Figure, Grid, Report
from simulator.reports.numbers import in_words, percent
from simulator.reports.wording import labelled, value_in_words
from simulator.sampling.intervals import Estimate
from simulator.sampling.simulation import Simulation

_MOST_SERIES = 7
_Measure = Callable[[Simulation], Estimate | None]


def sweep_report(sweep: Sweep) -> Report:
    simulations, keys = list(sweep.points.values()), [variable.label for variable in sweep.variables]
    variants = [([_cell(value) for value in values], simulation) for values, simulation in sweep.points.items()]
    table = wording.variants_table(msg("Each variant"), keys, variants)
    parts = [*_one_axis(sweep), table] if len(keys) == 1 else [*_two_axes(sweep), replace(table, detail=True)]
    title = wording.title_of(msg("Sweep"), simulations[0].scenario)
    facts = wording.facts_of(simulations, sweep.interrupted, sweep.base)
    sheet = wording.variants_table("", keys, variants, full=True)
    return Report(title, list(_extremes(sweep)), facts, parts, sheet, simulations[0].seed)


def _cell(value: Value) -> Cell:
    return value if type(value) is int else value_in_words(value)


def _extremes(sweep: Sweep) -> Iterator[str]:
    shares = {values: simulation.wins[sweep.side] for values, simulation in sweep.points.items()}
    least, most = (end(shares, key=lambda values: shares[values].value) for end in (min, max))
    if shares[least].high >= shares[most].low:
        yield labelled(wording.wins_label(sweep.side), msg("no clear difference."))
        return
    for label, values in ((msg("Best for"), most), (msg("Worst for"), least)):
        settings = zip(sweep.variables, values, strict=True)
        where = ", ".join(f"{variable.name} = {value_in_words(value)}" for variable, value in settings)
        wins = in_words(Figure(shares[values]))
        yield labelled(f"{label} {sweep.side}", msg("{where}, with {wins} of wins.", where=where, wins=wins))
    if close := sum(share.high >= shares[most].low for share in shares.values()) - 1:
        yield labelled(msg("Other variants too close to the best to call"), close)


def _one_axis(sweep: Sweep) -> Iterator[Chart]:
    axis, points = sweep.variables[0].label, {values[0]: each for values, each in sweep.points.items()}
    title = msg("Who wins")
    if places := _numbers(list(points)):
        simulations = [points[place] for place in places]
        yield Curves(title, axis, places, wording.series_of(simulations))
        yield wording.rounds_curve(axis, places, simulations)
    else:
        yield Bars(f"{title} ({axis})", list(map(value_in_words, points)), wording.series_of(list(points.values())))


def _two_axes(sweep: Sweep) -> Iterator[Chart | DataTable]:
    rows, columns = (list(dict.fromkeys(values[at] for values in sweep.points)) for at in (0, 1))
    down, across = (variable.label for variable in sweep.variables)
    measures: dict[str, _Measure] = {wording.wins_label(sweep.side): lambda each: each.wins[sweep.side]}
    if any(each.hero_falls for each in sweep.points.values()):
        measures[wording.hero_falls_label()] = lambda each: each.hero_falls
    for at, (title, measure) in enumerate(measures.items()):
        found = [[sweep.points.get((row, column)) for column in columns] for row in rows]
        cells = [[measure(each) if each else None for each in line] for line in found]
        grid = Grid(title, down, across, [*map(value_in_words, rows)], [*map(value_in_words, columns)], cells, at > 0)
        yield grid
        if at == 0 and not sweep.interrupted:
            yield from _curves_of(grid, rows, columns)
        yield wording.matrix_table(grid)


def _curves_of(grid: Grid, rows: list[Value], columns: list[Value]) -> Iterator[Curves]:
    """Where one value is a choice and the other a number, a curve for each choice shows where they cross."""
    flipped = list(zip(*grid.cells, strict=True))
    for choices, numbers, axis, cells in (
        (rows, columns, grid.column_axis, grid.cells),
        (columns, rows, grid.row_axis, flipped),
    ):
        if (places := _numbers(numbers)) and not _numbers(choices) and len(choices) <= _MOST_SERIES:
            series = {
                value_in_words(choice): [share for place in places if (share := line[numbers.index(place)])]
                for choice, line in zip(choices, cells, strict=True)
            }
            yield Curves(grid.title, axis, places, series)


def _numbers(values: list[Value]) -> list[int]:
    """These values in rising order, or none if they are not numbers."""
    return sorted(value for value in values if type(value) is int)


def balance_report(balance: Balance) -> Report:
    places, simulations, label = list(balance.points), list(balance.points.values()), balance.variable.label
    measure = wording.wins_label(balance.goal.side) if balance.goal.side else wording.hero_falls_label()
    variants = [([place], simulation) for place, simulation in balance.points.items()]
    table = wording.variants_table(msg("The values tried"), [label], variants)
    series = {measure: [balance.goal.measure(each) for each in simulations]}
    curve = Curves(measure, label, places, series, wanted=balance.goal.wanted, chosen=balance.value)
    return Report(
        wording.title_of(msg("Balance"), balance.base),
        list(_advice(balance, measure)),
        wording.facts_of(simulations, balance.interrupted, balance.base),
        [curve, replace(table, marked=[places.index(balance.value)])],
        wording.variants_table("", [label], variants, full=True),
        simulations[0].seed,
    )


def _advice(balance: Balance, measure: str) -> Iterator[str]:
    wanted, measured = percent(balance.goal.wanted), in_words(Figure(balance.measured))
    setting, (least, most) = f"{balance.variable.name} = {balance.value}", balance.searched
    if not balance.reached and not balance.interrupted:
        yield msg(
            "None of the values tried between {least} and {most} reaches {wanted}.",
            least=least,
            most=most,
            wanted=wanted,
        )
    yield msg(
        "Nearest to {wanted}: {setting}. {measure} in {measured} of the fights.",
        wanted=wanted,
        setting=setting,
        measure=measure,
        measured=measured,
    )
    short = balance.measured.value < balance.goal.wanted
    shares = {value: balance.goal.measure(each) for value, each in balance.points.items()}
    if beyond := [value for value, share in shares.items() if (share.value < balance.goal.wanted) != short]:
        value = min(beyond, key=lambda each: abs(each - balance.value))
        other = f"{balance.variable.name} = {value}, {in_words(Figure(shares[value]))}."
        yield labelled(msg("On the other side of the goal"), other)
    if not balance.steady:
        yield msg("This share both rises and falls with the value: sweep it to see the whole curve.")
