"""What exact odds refuse."""

from collections.abc import Iterator
from contextlib import contextmanager

from hybor_core.engine.game import Game
from hybor_core.errors import InputError
from hybor_core.user_agents import blame_play

FORMAT = 1
DEFAULT_BUDGET = 200_000
LARGEST_BUDGET = 1_000_000


class OverBudgetError(InputError):
    """There are too many possibilities to try them all. No figure is given in place of the exact one."""


@contextmanager
def blaming(game: Game) -> Iterator[None]:
    """An error in a game's or an agent's own code is reported at its line."""
    try:
        yield
    except InputError:
        raise
    except Exception as error:
        raise blame_play(error, game) from error
