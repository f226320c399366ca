"""Errors that a user can mend. The command line prints them without a traceback and exits 2."""

import warnings
from collections.abc import Callable
from typing import Any

from hybor_core.locale import msg

code_warnings: set[str] = set()
"""The places that `warn_of_code` has named."""


class InputError(Exception):
    """A file, option or game is wrong. Each problem names its place and its cause."""

    def __init__(self, *problems: str) -> None:
        super().__init__(*problems)
        self.problems = problems

    def __str__(self) -> str:
        return "\n".join(self.problems)


class GameError(InputError):
    """A game's or an agent's own code is wrong."""


class HyborWarning(UserWarning):
    """Something is allowed but probably not meant."""


def place_of(function: Callable[..., Any]) -> str:
    """Where a function is written, as `file:line`."""
    return f"{function.__code__.co_filename}:{function.__code__.co_firstlineno}"


def warn_of_code(place: str, cause: str, hint: str) -> None:
    """Warn of something in a game's code."""
    code_warnings.add(place)
    warnings.warn(hinted(place, cause, hint), HyborWarning, stacklevel=3)


def hinted(place: str, cause: str, hint: str) -> str:
    """A mistake in a game's code. `file:line:` keeps its form in either language, since editors link to it."""
    return f"{place}: " + msg("{cause}. Hint: {hint}", cause=cause, hint=hint) + ("" if hint.endswith("?") else ".")
