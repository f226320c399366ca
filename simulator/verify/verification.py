"""Verifying an export."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from hybor_core.engine.game import Game
from hybor_core.files.house_rules import apply_house_rules
from hybor_core.loading import game_named_in, load_game
from simulator.verify.findings import BrokenError, Difference, Findings
from simulator.verify.foundry.checks import check_foundry
from simulator.verify.roll20.checks import check_roll20
from simulator.verify.shipped import Shipped, find_shipped

_CHECKS = {"foundry": check_foundry, "roll20": check_roll20}


@dataclass(frozen=True)
class Verification:
    """`covered` counts the cases that agreed, by part and subject."""

    differences: tuple[Difference, ...]
    covered: dict[str, dict[str, int]]

    @property
    def ok(self) -> bool:
        return not self.differences

    def as_json(self) -> dict[str, Any]:
        return {"ok": self.ok, "differences": [each.as_json() for each in self.differences], "covered": self.covered}


def verify(path: str | Path, *, game: str | Path | Game | None = None, rules: str | Path | None = None) -> Verification:
    """Run the files at `path` in our stand-ins, and compare what they do with the core.

    Args:
        game: The game to compare with, where it is not the built-in one that the export records.
        rules: A house-rules file to compare with, in place of the rules that the export records.
    """
    findings = Findings()
    checked: list[dict[str, bytes]] = []
    for shipped in find_shipped(Path(path)):
        # A zip that holds the very bytes of its folder behaves as the folder does.
        if shipped.files in checked:
            continue
        checked.append(shipped.files)
        try:
            _CHECKS[shipped.record.target](shipped, _core_for(shipped, game, rules), findings)
        except BrokenError as error:
            findings.differences.append(Difference(shipped.record.target, str(shipped.place), str(error)))
    return Verification(tuple(findings.differences), findings.covered)


def _core_for(shipped: Shipped, game: str | Path | Game | None, rules: str | Path | None) -> Game:
    core = game_named_in(str(shipped.place), shipped.record.game, game)
    return (
        load_game(core, rules) if rules else apply_house_rules(core, shipped.record.rules, str(shipped.place), "rules")
    )
