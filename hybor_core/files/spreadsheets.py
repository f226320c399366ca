"""A CSV or XLSX file, as rows of cells."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Any

from hybor_core.frozen import frozen
from hybor_core.locale import msg
from hybor_core.parsing.decoding import decode_text, read_bytes, without_fence
from hybor_core.parsing.limits import MAX_COLUMNS, MAX_FILE_BYTES, MAX_ROWS, MAX_VALUES
from hybor_core.parsing.problems import Problems, at_line, over_limit

_TEXT = (".csv", ".tsv", ".tab")
_WORKBOOKS = (".xlsx", ".xlsm")
_OTHER_WORKBOOKS = (".xls", ".ods", ".numbers", ".xlsb")
_DELIMITERS = ";,\t|"
_FIRST_LINES = 60


@frozen
class Worksheet:
    """`rows` has each row that is not empty, with its number. An empty cell is None."""

    name: str
    rows: list[tuple[int, list[Any]]]

    def place(self, row: int) -> str:
        return msg("{name}, row {row}", name=self.name, row=row) if self.name else at_line(row)


def is_spreadsheet(path: Path) -> bool:
    """Whether a file is a spreadsheet, by its extension or, for a `.txt` (Excel and Notepad both write those), its
    first lines.
    """
    suffix = path.suffix.lower()
    if suffix != ".txt":
        return suffix in (*_TEXT, *_WORKBOOKS, *_OTHER_WORKBOOKS)
    problems = Problems(str(path))
    lines = decode_text(read_bytes(path, MAX_FILE_BYTES, problems), problems).split("\n", _FIRST_LINES)[:_FIRST_LINES]
    lines = [line for line in lines if line.strip() and not line.lstrip().startswith(("#", "["))]
    return 2 * sum("=" in line for line in lines) < len(lines)


def read_sheets(path: Path, problems: Problems) -> list[Worksheet]:
    data = read_bytes(path, MAX_FILE_BYTES, problems)
    if path.suffix.lower() in _OTHER_WORKBOOKS or data.startswith(b"\xd0\xcf\x11\xe0"):
        cause = msg("save it as .xlsx or .csv, with no password")
        raise problems.fatal("", cause)
    if data.startswith(b"PK\x03\x04"):
        # Imported here, since openpyxl is slow to load.
        from hybor_core.files.workbooks import read_workbook

        return [sheet_of(name, rows, problems) for name, rows in read_workbook(data, problems)]
    return [sheet_of("", _csv_rows(without_fence(decode_text(data, problems)), problems), problems)]


def sheet_of(name: str, rows: Iterable[tuple[int, Sequence[Any]]], problems: Problems) -> Worksheet:
    sheet = Worksheet(name, [])
    for number, row in rows:
        cells = [(cell.strip() or None) if isinstance(cell, str) else cell for cell in row]
        while cells and cells[-1] is None:
            cells.pop()
        if len(cells) > MAX_COLUMNS:
            raise problems.fatal(sheet.place(number), over_limit(MAX_COLUMNS, msg("columns")))
        if cells:
            sheet.rows.append((number, cells))
    return sheet


def _csv_rows(text: str, problems: Problems) -> Iterator[tuple[int, list[str]]]:
    if text.count("\n") > MAX_ROWS:
        raise problems.fatal("", over_limit(MAX_ROWS, msg("rows")))
    if declared := re.match(r'"?sep=([^"\n])"?[;,\t]*(?=\n)', text, re.I):
        delimiter, text = declared[1], text[declared.end() :]
    else:
        delimiter = max(_DELIMITERS, key=lambda each: _cells_split_by(each, text))
    if text.count(delimiter) + text.count("\n") > MAX_VALUES:
        raise problems.fatal("", over_limit(MAX_VALUES, msg("cells")))
    # A strict reader sees a quote that is never closed, but would also refuse spaces after a closing one.
    text = re.sub(rf'" +(?={re.escape(delimiter)}|$)', '"', text, flags=re.M)
    reader, start = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=True), 1
    try:
        for row in reader:
            yield start, row
            start = reader.line_num + 1
    except csv.Error:
        cause = msg("a quote is misplaced or never closed")
        raise problems.fatal(at_line(start), cause) from None


def _cells_split_by(delimiter: str, text: str) -> tuple[int, int]:
    """A score for a delimiter, and the rows' width.

    A table has rows of one width, whereas a title or a list in a cell adds a few commas here and there.
    """
    try:
        rows = csv.reader(io.StringIO(text[:100_000]), delimiter=delimiter, skipinitialspace=True)
        widths = [len(row) for row in islice(rows, _FIRST_LINES) if len(row) > 1]
    except csv.Error:
        return 0, 0
    return max(((widths.count(width) - 1) * width, width) for width in {0, *widths})
