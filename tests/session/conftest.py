from contextlib import ExitStack

import pytest

from simulator.verify.foundry.platform import FoundryPlatform
from simulator.verify.foundry.suite.driver import FoundryDriver
from simulator.verify.roll20_mod.driver import ModDriver


@pytest.fixture
def driver_of():
    """A part's driver, on a shipped export. The game is in force until the test ends."""
    with ExitStack() as stack:

        def opened(part, shipped, game):
            if part == "mod":
                driver = stack.enter_context(ModDriver(shipped, game))
            else:
                driver = FoundryDriver(stack.enter_context(FoundryPlatform(shipped, game)))
            stack.enter_context(driver.game.in_force())
            return driver

        yield opened
