import pytest

import hybor


@pytest.fixture
def mine(tmp_path, monkeypatch):
    """A new game, whose path has a space and an accent, in the working folder."""
    monkeypatch.chdir(tmp_path)
    return hybor.new_game(tmp_path / "Mon épée")
