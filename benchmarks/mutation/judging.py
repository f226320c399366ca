"""Runs the part of `hybor verify` that reads a file, and that part alone.

The install page holds a copy of the sheet and the Mod, so a whole run could notice a fault by the two differing.
"""

from hybor_core.engine.game import Game
from simulator.verify.core import Core
from simulator.verify.findings import BrokenError, Findings
from simulator.verify.parts import LANES, check_part
from simulator.verify.sandbox import Sandbox
from simulator.verify.shipped import Shipped


def is_caught(sandbox: Sandbox, shipped: Shipped, game: Game, check: str) -> bool:
    try:
        return sandbox.call(_differs, shipped, Core.of(game), check)
    except BrokenError:
        return True


def _differs(shipped: Shipped, core: Core, check: str) -> bool:
    findings = Findings()
    # Either order gives the same verdict. Most faults are outside the rules, and show sooner in use.
    check_part(check, shipped, core.load(), findings, LANES[::-1])
    return bool(findings.differences)
