"""What exact odds refuse."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import TypeVar

from hybor_core.engine.game import Game
from hybor_core.errors import InputError
from hybor_core.files.scenario import Scenario
from hybor_core.files.spelling import not_among
from hybor_core.user_agents import blame_play

FORMAT = 1
DEFAULT_BUDGET = 200_000
LARGEST_BUDGET = 2_000_000

DeclaredT = TypeVar("DeclaredT")


class OverBudgetError(InputError):
    """There are too many possibilities to try them all. No figure is given in place of the exact one."""


def index_of(scenario: Scenario, name: str) -> int:
    if name not in scenario.names:
        raise InputError(f"{scenario.source}: {not_among(name, scenario.names)}")
    return scenario.names.index(name)


def declared(known: Mapping[str, DeclaredT], id: str, option: str) -> DeclaredT:
    if id not in known:
        raise InputError(f"{option}: {not_among(id, known)}")
    return known[id]


@contextmanager
def blaming(game: Game) -> Iterator[None]:
    """An error in a game's or an agent's own code is reported at its line."""
    try:
        yield
    except InputError:
        raise
    except Exception as error:
        raise blame_play(error, game) from error
