"""Writing reports: whole or not at all, and over an earlier report but no other file."""

import errno
import tempfile
from pathlib import Path

from hybor_core.errors import InputError
from hybor_core.files.problems import system_cause
from hybor_core.locale import msg
from simulator.reports import page, spreadsheet
from simulator.reports.document import Report

_ENOUGH_TO_RECOGNISE = 1 << 16


def check_destinations(*, html: str | Path | None = None, csv: str | Path | None = None) -> None:
    """Called before a long run too, so that it is not wasted."""
    if html and csv and Path(html).resolve() == Path(csv).resolve():
        raise InputError(msg("{html}: each report needs its own file", html=html))
    for path, is_a_report in ((html, page.is_a_report), (csv, spreadsheet.is_a_report)):
        if path is not None and any(parent.is_file() for parent in Path(path).parents):
            raise _cannot_write(path, OSError(errno.ENOTDIR, ""))
        if path is None or not Path(path).exists():
            continue
        try:
            with Path(path).open("rb") as file:
                start = file.read(_ENOUGH_TO_RECOGNISE)
        except OSError as error:
            raise _cannot_write(path, error) from None
        if start and not is_a_report(start):
            raise InputError(
                msg("{path}: this file is not an earlier report, so it is kept. Choose another name.", path=path)
            )


def write_files(report: Report, *, html: str | Path | None = None, csv: str | Path | None = None) -> None:
    check_destinations(html=html, csv=csv)
    for path, content in ((html, page.html_bytes), (csv, spreadsheet.csv_bytes)):
        if path is not None:
            _write(Path(path), content(report))


def _write(path: Path, content: bytes) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=path.parent, prefix=".hybor-") as staging:
            draft = Path(staging, "report")
            draft.write_bytes(content)
            draft.replace(path)
    except OSError as error:
        raise _cannot_write(path, error) from None


def _cannot_write(path: str | Path, error: OSError) -> InputError:
    return InputError(f"{path}: " + msg("cannot be written: ") + system_cause(error))
