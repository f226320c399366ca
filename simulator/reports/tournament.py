"""The report of `tournament`."""

from collections.abc import Iterator
from dataclasses import replace

from hybor_core.locale import msg
from simulator.lab.tournament import Tournament
from simulator.reports import wording
from simulator.reports.document import Bars, Cell, Chart, DataTable, Figure, Grid, Report, Unit
from simulator.reports.numbers import in_words
from simulator.reports.wording import labelled
from simulator.sampling.intervals import Estimate


def tournament_report(tournament: Tournament) -> Report:
    bouts, grid = list(tournament.bouts.values()), _grid(tournament)
    of_agents, axes, matrix = tournament.of == "agents", [grid.row_axis, grid.column_axis], wording.matrix_table(grid)
    parts: list[DataTable | Chart] = [grid, matrix if of_agents else replace(matrix, note="")]
    findings = []
    for side, (name, ranking) in enumerate(tournament.rankings.items()):
        heading = msg("Ranking for {name}", name=name) if of_agents else msg("Ranking")
        rows: list[list[Cell]] = [[entrant, Figure(share)] for entrant, share in ranking.items()]
        parts.append(Bars(heading, list(ranking), {"": list(ranking.values())}))
        parts.append(DataTable(heading, [axes[side], msg("Mean share of wins")], rows))
        findings.append(labelled(heading, _leaders(ranking)))
    title = wording.title_of(msg("Tournament"), bouts[0].scenario)
    facts = wording.facts_of(bouts, tournament.interrupted, bouts[0].scenario)
    results = [msg("Wins"), msg("Losses"), wording.draw_label()]
    columns = [*axes, *results, wording.rounds_label(bouts[0]), wording.fights_label()]
    return Report(title, findings, facts, parts, DataTable("", columns, list(_pairs(tournament))), bouts[0].seed)


def _grid(tournament: Tournament) -> Grid:
    if tournament.of == "agents":
        sides = next(iter(tournament.bouts.values())).scenario.sides
        order, title = list(tournament.entrants), wording.wins_label(sides[0])
        down, across = (msg("Agent of {side}", side=side) for side in sides)
    else:
        order = list(tournament.ranking())
        title = msg("Wins of the row against the column")
        down, across = msg("Character"), msg("Opponent")
    cells = [[tournament.wins(row, column) for column in order] for row in order]
    return Grid(title, down, across, order, order, cells)


def _leaders(ranking: dict[str, Estimate]) -> str:
    (leader, best), *others = ranking.items()
    words = msg("{leader} leads, with {best}", leader=leader, best=in_words(Figure(best)))
    if close := ", ".join(name for name, share in others if share.high >= best.low):
        words += msg("; too close to call: {close}", close=close)
    return f"{words}."


def _pairs(tournament: Tournament) -> Iterator[list[Cell]]:
    for row in tournament.entrants:
        for column in tournament.entrants:
            wins, losses = tournament.wins(row, column), tournament.wins(row, column, 1)
            if wins and losses:
                bout = tournament.bouts.get((row, column)) or tournament.bouts[column, row]
                shares = map(Figure, (wins, losses, bout.draw))
                yield [row, column, *shares, Figure(bout.rounds, Unit.NUMBER), bout.fights]
