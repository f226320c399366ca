"""The game being played, so that a rule can write `rules.x` and still follow any house rules."""

from contextvars import ContextVar
from typing import TYPE_CHECKING, Any

from hybor_core.language import tr

if TYPE_CHECKING:
    from hybor_core.engine.game import Game

GAME_IN_FORCE: ContextVar["Game"] = ContextVar("game")


class InForce:
    """Stands for one part (`rules`, `turns`) of whichever game is in force when it is read."""

    __slots__ = ("_part",)

    def __init__(self, part: str) -> None:
        self._part = part

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        try:
            game = GAME_IN_FORCE.get()
        except LookupError:
            # Falling back on the defaults would ignore house rules without a word.
            raise RuntimeError(
                tr(
                    f"{self._part}.{name} was read outside `with game.in_force():`",
                    f"{self._part}.{name} a été lu hors d’une règle, et hors de `with game.in_force():`",
                )
            ) from None
        return getattr(getattr(game, self._part), name)
