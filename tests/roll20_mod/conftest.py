from pathlib import Path

import pytest

from simulator.verify.roll20_mod.trial import Trial
from simulator.verify.shipped import find_shipped


@pytest.fixture
def shipped_of(exported):
    return lambda id: find_shipped(Path(exported(id)) / "roll20" / id)[0]


@pytest.fixture
def trial(game, shipped_of):
    with Trial(shipped_of(game.id), game, quick=False) as opened, game.in_force():
        yield opened
