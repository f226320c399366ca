"""The checks of a Mod."""

from hybor_core.engine.game import Game
from simulator.verify.findings import Findings
from simulator.verify.lockstep import check_in_lockstep
from simulator.verify.roll20_mod.platform import ModPlatform
from simulator.verify.shipped import Shipped


def check_mod(shipped: Shipped, game: Game, findings: Findings) -> None:
    with ModPlatform(shipped, game) as platform:
        check_in_lockstep(platform, "mod", game, findings)
