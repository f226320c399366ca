"""What exact odds refuse."""

from hybor_core.errors import InputError
from hybor_core.files.scenario import Scenario
from hybor_core.files.validation import not_among

DEFAULT_BUDGET = 200_000
LARGEST_BUDGET = 3_000_000


class OverBudgetError(InputError):
    """There are too many possibilities to try them all. No figure is given in place of the exact one."""


def index_of(scenario: Scenario, name: str) -> int:
    if name not in scenario.names:
        raise InputError(f"{scenario.source}: {not_among(name, scenario.names)}")
    return scenario.names.index(name)
