import pytest

pytest.register_assert_rewrite("tests.games.contract")

from tests.games.contract import GameContract  # noqa: E402


class TestBuiltInGames(GameContract):
    """On the `game` fixture of conftest.py: each built-in game in turn."""
