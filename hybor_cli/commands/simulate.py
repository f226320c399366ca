"""`hybor simulate`."""

from dataclasses import replace
from typing import TYPE_CHECKING

from hybor_cli.console import quoted
from hybor_cli.lab import Lab, with_lab_options
from hybor_cli.options import ScenarioArgument

if TYPE_CHECKING:
    from simulator.sampling.simulation import Simulation


@with_lab_options
def simulate(scenario: ScenarioArgument, *, lab: Lab) -> None:
    """Play many fights: who wins, what each fighter risks, and how often each rule fires."""
    from hybor_core.language import tr
    from simulator.sampling.simulation import simulate as sample

    files = {"--game": lab.game, "--rules": lab.rules, "--agents": lab.agents}
    options = "".join(f" {name} {quoted(path)}" for name, path in files.items() if path)
    duel_command = f"hybor duel {quoted(scenario)}{options}{tr('', ' --lang fr')}"
    lab.answer(lambda options: sample(scenario, lab.fights, **options), duel_command)


def show_simulation(simulation: "Simulation") -> None:
    """The results alone."""
    from simulator.reports.simulation import results_table, simulation_report
    from simulator.reports.terminal import print_report

    print_report(replace(simulation_report(simulation), title="", parts=[results_table(simulation)], findings=[]))
