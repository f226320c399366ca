"""From any result of the lab to its report."""

from pathlib import Path

from hybor_core.errors import InputError
from hybor_core.locale import msg
from simulator.duels.play import Duel
from simulator.lab.balance import Balance
from simulator.lab.compare import Comparison
from simulator.lab.sweep import Sweep
from simulator.lab.tournament import Tournament
from simulator.reports.comparison import comparison_report
from simulator.reports.document import Report
from simulator.reports.duel import duel_page
from simulator.reports.saving import write_files, write_page
from simulator.reports.simulation import simulation_report
from simulator.reports.sweep import balance_report, sweep_report
from simulator.reports.tournament import tournament_report
from simulator.sampling.simulation import Simulation

Result = Simulation | Sweep | Tournament | Comparison | Balance


def report_of(result: Result, duel_command: str | None = None) -> Report:
    match result:
        case Simulation():
            return simulation_report(result, duel_command)
        case Sweep():
            return sweep_report(result)
        case Tournament():
            return tournament_report(result)
        case Comparison():
            return comparison_report(result)
        case Balance():
            return balance_report(result)


def save_report(
    result: Result | Duel,
    *,
    html: str | Path | None = None,
    csv: str | Path | None = None,
    duel_command: str | None = None,
) -> None:
    """Write a result as a web page, as CSV, or both, in the current language. A duel has only the page.

    Args:
        duel_command: The start of each command that replays one of a simulation's fights.
    """
    if isinstance(result, Duel):
        if csv is not None:
            raise InputError(msg("{csv}: a duel has no spreadsheet, only a page", csv=csv))
        return write_page(html, duel_page(result, duel_command)) if html is not None else None
    return write_files(report_of(result, duel_command), html=html, csv=csv)
