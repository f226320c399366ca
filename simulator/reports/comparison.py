"""The report of `compare`."""

from collections.abc import Iterator

from hybor_core.engine.rulebook import settings_of
from hybor_core.locale import msg
from simulator.lab.compare import Change, Comparison
from simulator.reports import wording
from simulator.reports.document import Bars, Cell, Chart, DataTable, Figure, Report, Unit
from simulator.reports.numbers import in_words, points
from simulator.reports.wording import labelled, value_in_words


def comparison_report(comparison: Comparison) -> Report:
    before, after, change = msg("Before"), msg("After"), msg("Change")
    scenario = comparison.before.scenario
    shares = {wording.wins_label(side): each for side, each in comparison.wins.items()}
    shares[wording.draw_label()] = comparison.draw
    shares |= {wording.hero_falls_label(): comparison.hero_falls} if comparison.hero_falls else {}
    out = scenario.game.texts()["label.out"]
    lines = [
        *((label, each, Unit.SHARE, Unit.SHARE_CHANGE) for label, each in shares.items()),
        (wording.rounds_label(comparison.before), comparison.rounds, Unit.NUMBER, Unit.NUMBER_CHANGE),
        *((labelled(out, name), each, Unit.SHARE, Unit.SHARE_CHANGE) for name, each in comparison.out.items()),
    ]
    rows: list[list[Cell]] = [
        [label, Figure(each.before, unit), Figure(each.after, unit), Figure(each.difference, change_unit)]
        for label, each, unit, change_unit in lines
    ]
    columns = [msg("Figure"), before, after, change]
    both = {before: [each.before for each in shares.values()], after: [each.after for each in shares.values()]}
    moves = {change: [each.difference for each in shares.values()]}
    parts: list[DataTable | Chart] = [
        *_what_differs(comparison, before, after),
        Bars(msg("Before and after"), list(shares), both),
        Bars(msg("The change, in points"), list(shares), moves, Unit.SHARE_CHANGE, comparison.threshold),
        DataTable(msg("Results"), columns, rows, marked=[at for at, line in enumerate(lines) if line[1].clear]),
    ]
    facts = wording.facts_of([comparison.before, comparison.after], comparison.before.interrupted, scenario)
    if comparison.precision and not comparison.before.interrupted:
        facts.append(wording.precision_fact(comparison.precision, comparison.precise))
    sheet = DataTable("", [*columns, wording.fights_label()], [[*row, comparison.before.fights] for row in rows])
    title, findings = wording.title_of(msg("Comparison"), scenario), list(_findings(comparison, shares))
    return Report(title, findings, facts, parts, sheet, comparison.before.seed)


def _what_differs(comparison: Comparison, before: str, after: str) -> Iterator[DataTable]:
    old, new = (settings_of(each.scenario.game) for each in (comparison.before, comparison.after))
    rows = [
        [f"{old[key].label} ({key})", old[key].value, new[key].value]
        if (key := name.removeprefix("rules.")) in old
        else [name, *map(value_in_words, pair)]
        for name, pair in comparison.changes.items()
    ]
    if rows:
        yield DataTable(msg("What differs"), [msg("Value"), before, after], rows)


def _findings(comparison: Comparison, shares: dict[str, Change]) -> Iterator[str]:
    if not comparison.changes:
        yield msg("The two versions are the same.")
    clear = {label: Figure(each.difference, Unit.SHARE_CHANGE) for label, each in shares.items() if each.clear}
    if not clear:
        yield msg("No clear change in who wins.")
    if comparison.rounds.clear:
        clear[wording.rounds_label(comparison.before)] = Figure(comparison.rounds.difference, Unit.NUMBER_CHANGE)
    yield from (f"{label}, {in_words(figure)}." for label, figure in clear.items())
    if (threshold := comparison.threshold) is None:
        return
    limit = points(threshold)
    if comparison.ok:
        yield msg("Every share is within the threshold of {limit}.", limit=limit)
    else:
        yield msg("A share moved by more than the threshold of {limit}.", limit=limit)
    bounds = [(each.difference.low, each.difference.high) for each in comparison.watched]
    surely_over = any(low > threshold or high < -threshold for low, high in bounds)
    if threshold and not surely_over and any(high > threshold or low < -threshold for low, high in bounds):
        yield msg("An interval straddles the threshold: more fights could change this verdict.")
