"""`hybor simulate`."""

import hybor
from hybor.display import message_language
from hybor_cli.console import quoted
from hybor_cli.lab import Lab, with_lab_options
from hybor_cli.options import ScenarioArgument


@with_lab_options
def simulate(scenario: ScenarioArgument, *, lab: Lab) -> None:
    """Play many fights: who wins, what each fighter risks, and how often each rule fires."""
    files = {"--game": lab.game, "--rules": lab.rules, "--agents": lab.agents}
    options = "".join(f" {name} {quoted(path)}" for name, path in files.items() if path)
    language = "" if message_language() == "en" else f" --lang {message_language()}"
    duel_command = f"hybor duel {quoted(scenario)}{options}{language}"
    lab.answer(lambda options: hybor.simulate(scenario, lab.fights, **options), duel_command)
