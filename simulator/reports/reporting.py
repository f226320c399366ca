"""From any result of the lab to its report."""

from pathlib import Path
from pkgutil import resolve_name
from typing import TYPE_CHECKING

from hybor_core.errors import InputError
from hybor_core.locale import msg
from simulator.reports.document import Report
from simulator.reports.simulation import simulation_report
from simulator.sampling.simulation import Simulation

if TYPE_CHECKING:
    from simulator.duels.play import Duel
    from simulator.reports.results import Result

# By name, so that a command loads no other's code.
_REPORTS = {
    "Sweep": "sweep:sweep_report",
    "Balance": "sweep:balance_report",
    "Tournament": "tournament:tournament_report",
    "Comparison": "comparison:comparison_report",
}


def report_of(result: "Result", duel_command: str | None = None) -> Report:
    if isinstance(result, Simulation):
        return simulation_report(result, duel_command)
    report: Report = resolve_name(f"simulator.reports.{_REPORTS[type(result).__name__]}")(result)
    return report


def save_report(
    result: "Result | Duel",
    *,
    html: str | Path | None = None,
    csv: str | Path | None = None,
    duel_command: str | None = None,
) -> None:
    """Write a result as a web page, as CSV, or both, in the current language. A duel has only the page.

    Args:
        duel_command: The start of each command that replays one of a simulation's fights.
    """
    from simulator.duels.play import Duel
    from simulator.reports.duel import duel_page
    from simulator.reports.saving import write_files, write_page

    if isinstance(result, Duel):
        if csv is not None:
            raise InputError(msg("{csv}: a duel has no spreadsheet, only a page", csv=csv))
        return write_page(html, duel_page(result, duel_command)) if html is not None else None
    return write_files(report_of(result, duel_command), html=html, csv=csv)
