from pathlib import Path

import pytest

from simulator.verify.roll20_mod.driver import ModDriver
from simulator.verify.shipped import find_shipped


@pytest.fixture
def shipped_of(exported):
    return lambda id: find_shipped(Path(exported(id)) / "roll20" / id)[0]


@pytest.fixture
def mod(game, shipped_of):
    with ModDriver(shipped_of(game.id), game, quick=False) as opened, game.in_force():
        yield opened
