"""`hybor simulate`."""

import hybor
from hybor_cli.commands.duel import duel_command
from hybor_cli.lab import Lab, with_lab_options
from hybor_cli.options import ScenarioArgument


@with_lab_options
def simulate(scenario: ScenarioArgument, *, lab: Lab) -> None:
    """Play many fights: who wins, what each fighter risks, and how often each rule fires."""
    again = duel_command(scenario, lab.game, lab.rules, lab.agents)
    lab.answer(lambda options: hybor.simulate(scenario, lab.fights, **options), again)
