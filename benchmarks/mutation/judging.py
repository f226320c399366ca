"""Runs the part of `hybor verify` that reads a file, and that part alone.

The install page holds a copy of the sheet and the Mod, so a whole run could notice a fault by the two differing.
"""

from hybor_core.engine.game import Game
from simulator.verify.core import Core
from simulator.verify.findings import BrokenError, Findings
from simulator.verify.foundry.checks import check_foundry
from simulator.verify.roll20.checks import check_macros
from simulator.verify.roll20_mod.checks import check_mod
from simulator.verify.roll20_sheet.checks import check_sheet
from simulator.verify.sandbox import Sandbox
from simulator.verify.shipped import Shipped
from simulator.verify.verification import run_check

_CHECKS = {"foundry": check_foundry, "macros": check_macros, "sheet": check_sheet, "mod": check_mod}


def is_caught(sandbox: Sandbox, shipped: Shipped, game: Game, check: str) -> bool:
    try:
        return sandbox.call(_differs, shipped, Core.of(game), check)
    except BrokenError:
        return True


def _differs(shipped: Shipped, core: Core, check: str) -> bool:
    findings = Findings()
    run_check(_CHECKS[check], shipped, core.load(), findings)
    return bool(findings.differences)
