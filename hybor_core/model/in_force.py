"""The game being played, so that a rule can write `rules.x` and still follow any house rules."""

from contextvars import ContextVar
from typing import Any

from hybor_core.locale import msg

GAME_IN_FORCE: ContextVar[Any] = ContextVar("game")


class InForce:
    """Stands for one part (`rules`, `turns`) of whichever game is in force when it is read."""

    __slots__ = ("_part",)

    def __init__(self, part: str) -> None:
        self._part = part

    # Not `__getattr__`, which Python calls only after building an error: rules read this all the time.
    def __getattribute__(self, name: str) -> Any:
        if name[0] == "_":
            return object.__getattribute__(self, name)
        try:
            game = GAME_IN_FORCE.get()
        except LookupError:
            # Falling back on the defaults would ignore house rules without a word.
            raise RuntimeError(
                msg("{part}.{name} was read outside `with game.in_force():`", part=self._part, name=name)
            ) from None
        return getattr(getattr(game, object.__getattribute__(self, "_part")), name)
