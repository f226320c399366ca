"""The error that every stand-in raises."""

from typing import Any


class BrokenError(Exception):
    """A shipped file is missing, does not run, or does something that the platform would refuse."""

    expected: Any = None
    got: Any = None
