"""`hybor sweep`."""

from typing import Annotated

import typer

import hybor
from hybor_cli.lab import Lab, SideOption, assignments, with_lab_options
from hybor_cli.options import ScenarioArgument

_EXAMPLE = "Guard.count=1..6"
_HELP = f"What to vary, once or twice: {_EXAMPLE}, rules.NAME=2..10:2 (with a step), or Guard.agent=a,b."


@with_lab_options
def sweep(
    scenario: ScenarioArgument,
    vary: Annotated[list[str], typer.Option("--vary", metavar="NAME=VALUES", help=_HELP)],
    side: SideOption = None,
    *,
    lab: Lab,
) -> None:
    """See how a fight changes with one or two values of a fighter or of the rules."""
    ranges = assignments(vary, "--vary", _EXAMPLE)
    lab.answer(lambda options: hybor.sweep(scenario, ranges, lab.fights, side=side, **options))
