"""The checks of a Foundry system."""

from hybor_core.engine.game import Game
from simulator.verify.findings import Findings
from simulator.verify.foundry.package import check_package
from simulator.verify.foundry.platform import FoundryPlatform
from simulator.verify.lockstep import check_in_lockstep
from simulator.verify.shipped import Shipped


def check_foundry(shipped: Shipped, game: Game, findings: Findings) -> None:
    check_package(shipped, game, findings)
    with FoundryPlatform(shipped, game) as platform:
        check_in_lockstep(platform, "foundry", game, findings)
