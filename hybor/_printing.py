"""Results, printed as the commands print them."""

from dataclasses import replace

from hybor_core.files.scenario import Scenario
from simulator.exact.actions import ActionOdds
from simulator.exact.fight import Odds
from simulator.exact.reports import action_report, fight_report, roll_report
from simulator.exact.rolls import RollOdds
from simulator.reports.reporting import Result, report_of
from simulator.reports.simulation import results_table, simulation_report
from simulator.reports.terminal import print_report
from simulator.sampling.simulation import Simulation


def print_odds(scenario: Scenario, odds: Odds | RollOdds | ActionOdds) -> None:
    match odds:
        case RollOdds():
            print_report(roll_report(scenario, odds))
        case ActionOdds():
            print_report(action_report(scenario, odds))
        case Odds():
            print_report(fight_report(scenario, odds))


def print_result(result: Result, *, duel_command: str | None = None) -> None:
    """Print a simulation, or an answer of the lab. `duel_command` starts each command that replays a fight."""
    print_report(report_of(result, duel_command))


def print_wins(simulation: Simulation) -> None:
    """Print the first table of a simulation alone."""
    print_report(replace(simulation_report(simulation), title="", parts=[results_table(simulation)], findings=[]))
