"""A report as text."""

import re
from collections.abc import Iterator

from rich import box
from rich.cells import cell_len
from rich.console import Console
from rich.table import Table as RichTable
from rich.text import Text

from simulator.reports.document import Cell, CommandLines, DataTable, Figure, Report
from simulator.reports.numbers import interval_of, value_of, whole

_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f]")
_WIDTH_OF_A_FILE, _WRAPPED_WIDTH = 1000, 28


def print_report(report: Report) -> None:
    console = Console(highlight=False)
    if not console.is_terminal:
        console.width = _WIDTH_OF_A_FILE

    def say(line: str, style: str = "") -> None:
        console.print(_text(line, style), soft_wrap=True)

    if report.title:
        say(report.title, "bold")
    for line in report.facts:
        say(line, "dim")
    for part in report.parts:
        if isinstance(part, DataTable) and not part.detail:
            console.print()
            say(part.title, "bold")
            for at, block in enumerate(_fitted(part, console)):
                console.line(min(at, 1))
                console.print(block)
            if part.note:
                say(part.note, "dim")
        elif isinstance(part, CommandLines):
            console.print()
            say(part.title, "bold")
            for label, command in part.lines.items():
                say(label)
                say(f"  {command}", "cyan")
    if report.findings:
        console.print()
    # Last, since that is what stays on the screen.
    for line in report.findings:
        say(line, "bold")


def _fitted(table: DataTable, console: Console) -> Iterator[RichTable]:
    """A table fitted to the window.

    In a narrow one, intervals go under their values; then the columns are shown a few at a time.
    """
    every = list(range(len(table.columns)))
    keys = [at for at in every if not any(isinstance(row[at], Figure) for row in table.rows)]

    def width(columns: list[int], stacked: bool) -> int:
        """The least width that keeps each figure whole."""
        return sum(_least_width(table, at, stacked) + 2 for at in columns)

    if width(every, False) <= console.width:
        yield _table(table, every, False)
        return
    block: list[int] = []
    for at in every:
        if at not in keys:
            if block and width([*keys, *block, at], True) > console.width:
                yield _table(table, sorted(keys + block), True)
                block = []
            block.append(at)
    yield _table(table, sorted(keys + block), True)


def _least_width(table: DataTable, at: int, stacked: bool) -> int:
    cells = [row[at] for row in table.rows]
    lines = (line for cell in cells for line in _cell(cell, stacked).plain.splitlines())
    widest = max(map(cell_len, lines), default=0)
    return max(min(widest, _WRAPPED_WIDTH), *map(cell_len, table.columns[at].split() or [""]))


def _table(table: DataTable, columns: list[int], stacked: bool) -> RichTable:
    shown = RichTable(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for at in columns:
        heading = _text(table.columns[at])
        if all(isinstance(row[at], str | None) for row in table.rows):
            shown.add_column(heading, overflow="fold")
        else:
            shown.add_column(heading, justify="right", width=_least_width(table, at, stacked))
    for number, row in enumerate(table.rows):
        shown.add_row(*(_cell(row[at], stacked) for at in columns), style="bold" if number in table.marked else None)
    return shown


def _cell(cell: Cell, stacked: bool) -> Text:
    if isinstance(cell, Figure):
        return Text.assemble(value_of(cell), "\n" if stacked else " ", (f"({interval_of(cell)})", "dim"))
    return _text(whole(cell) if isinstance(cell, int) else cell or "")


def _text(words: str, style: str = "") -> Text:
    """Words as plain text, so that users' names bring in neither markup nor escape sequences."""
    return Text(_CONTROLS.sub(" ", words), style)
