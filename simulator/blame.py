"""An error in a game's or an agent's own code is reported at its line."""

from collections.abc import Iterator
from contextlib import contextmanager

from hybor_core.engine.game import Game
from hybor_core.errors import InputError
from hybor_core.user_agents import blame_play


@contextmanager
def blaming(game: Game) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except Exception as error:
        raise blame_play(error, game) from error
