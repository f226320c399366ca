"""What exact odds refuse."""

from hybor_core.errors import InputError

FORMAT = 1
DEFAULT_BUDGET = 10_000_000
LARGEST_BUDGET = 60_000_000
MOST_PATHS = 20_000


class OverBudgetError(InputError):
    """There are too many possibilities to try them all. No figure is given in place of the exact one."""
