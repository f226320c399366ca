"""Faults that show only in a hurry, or at an edge, and the test of verify's suite that must catch each."""

from dataclasses import replace

import pytest

from simulator.verify.findings import MismatchError
from simulator.verify.foundry.platform import FoundryPlatform
from simulator.verify.foundry.suite import dialogs, display, editing, sheets
from simulator.verify.foundry.suite.tester import Tester
from simulator.verify.lockstep import cases_of


@pytest.mark.slow
@pytest.mark.parametrize(
    ("test", "old", "new"),
    [
        (editing.slow_server, "seats.actors[0] = shown", "seats.actors[1] = shown"),
        (editing.slow_server, "this.edits.size > 0", "this.edits.size > 1"),
        (editing.hurried_clicks, "list.length === Number(among)", "true"),
        (editing.shared_sheet, "element.select();", ";"),
        (editing.dialog_inputs, "this.inputs[name] = parameter.default;", ""),
        (sheets.late_gm, "for (const actor of game.actors) refreshSoon(actor);", ""),
        (dialogs.targets, "placed.length > 0", "placed.length > 1"),
        (display.registrations, "trait_max: 10", "trait_max: 11"),
        (display.unasked_questions, "reasons.size > 0", "reasons.size > 1"),
    ],
)
def test_a_planted_fault_is_caught(ship, test, old, new):
    shipped, game = ship("hybor")
    script = shipped.text("system.js")
    assert old in script
    faulty = replace(shipped, files=shipped.files | {"system.js": script.replace(old, new).encode()})
    with FoundryPlatform(faulty, game) as platform, platform.game.in_force(), pytest.raises(MismatchError):
        test(Tester(platform, cases_of(platform.game, False) if test is display.unasked_questions else ()))
