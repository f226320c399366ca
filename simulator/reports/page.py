"""A report as one web page that needs no network and no script."""

from base64 import b64encode
from pathlib import Path

from exporters.rendering import render
from hybor_core.language import current_language
from simulator.reports.document import Commands, Figure, Report, Table
from simulator.reports.numbers import interval_of, value_of, whole

_GENERATOR = "Hybor lab report"


def html_bytes(report: Report) -> bytes:
    from simulator.reports.charts import svg

    page = render(
        Path(__file__).with_name("report.html.j2"),
        report=report,
        language=current_language(),
        generator=_GENERATOR,
        is_table=lambda part: isinstance(part, Table),
        is_commands=lambda part: isinstance(part, Commands),
        is_figure=lambda cell: isinstance(cell, Figure),
        is_numeric=lambda table, at: any(isinstance(row[at], Figure | int) for row in table.rows),
        picture=lambda chart: b64encode(svg(chart)).decode("ascii"),
        value_of=value_of,
        interval_of=interval_of,
        whole=whole,
    )
    return page.encode("utf-8")


def is_a_report(start: bytes) -> bool:
    return f'name="generator" content="{_GENERATOR}"'.encode() in start
