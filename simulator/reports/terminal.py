"""A report as text."""

import re

from rich import box
from rich.console import Console
from rich.table import Table as RichTable
from rich.text import Text

from simulator.reports.document import Cell, Commands, Figure, Report, Table
from simulator.reports.numbers import interval_of, value_of, whole

_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f]")
_WIDTH_OF_A_FILE = 1000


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
        if isinstance(part, Table) and not part.detail:
            console.print()
            say(part.title, "bold")
            console.print(_table(part))
            if part.note:
                say(part.note, "dim")
        elif isinstance(part, Commands):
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


def _table(table: Table) -> RichTable:
    shown = RichTable(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for at, column in enumerate(table.columns):
        words = all(isinstance(row[at], str | None) for row in table.rows)
        shown.add_column(_text(column), justify="left" if words else "right", overflow="fold")
    for at, row in enumerate(table.rows):
        shown.add_row(*map(_cell, row), style="bold" if at in table.marked else None)
    return shown


def _cell(cell: Cell) -> Text:
    if isinstance(cell, Figure):
        return Text.assemble(value_of(cell), (f" ({interval_of(cell)})", "dim"))
    return _text(whole(cell) if isinstance(cell, int) else cell or "")


def _text(words: str, style: str = "") -> Text:
    """Users' names hold neither markup nor escape sequences."""
    return Text(_CONTROLS.sub(" ", words), style)
