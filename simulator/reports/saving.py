"""Writing reports: whole or not at all, and over an earlier report but no other file."""

import errno
from pathlib import Path

from hybor_core.errors import InputError
from hybor_core.locale import msg
from hybor_core.parsing.problems import cannot_write
from hybor_core.writing import real_path, write_file
from simulator.reports import page, spreadsheet
from simulator.reports.document import Report

_ENOUGH_TO_RECOGNISE = 1 << 16


def check_destinations(*, html: str | Path | None = None, csv: str | Path | None = None) -> None:
    """Refuse paths that a report must not be written to.

    It is called before a long run too, so that the run is not wasted.
    """
    if html and csv and real_path(html) == real_path(csv):
        raise InputError(msg("{html}: each report needs its own file", html=html))
    for path, is_a_report in ((html, page.is_a_report), (csv, spreadsheet.is_a_report)):
        if path is None:
            continue
        try:
            if any(parent.is_file() for parent in Path(path).parents):
                raise OSError(errno.ENOTDIR, "")
            with Path(path).open("rb") as file:
                start = file.read(_ENOUGH_TO_RECOGNISE)
        except FileNotFoundError:
            continue
        except OSError as error:
            raise cannot_write(path, error) from None
        if start and not is_a_report(start):
            raise InputError(
                msg("{path}: this file is not an earlier report, so it is kept. Choose another name.", path=path)
            )


def write_files(report: Report, *, html: str | Path | None = None, csv: str | Path | None = None) -> None:
    check_destinations(html=html, csv=csv)
    for path, content in ((html, page.html_bytes), (csv, spreadsheet.csv_bytes)):
        if path is not None:
            _write(path, content(report))


def write_page(path: str | Path, content: bytes) -> None:
    check_destinations(html=path)
    _write(path, content)


def _write(path: str | Path, content: bytes) -> None:
    try:
        write_file(Path(path), content)
    except OSError as error:
        raise cannot_write(path, error) from None
