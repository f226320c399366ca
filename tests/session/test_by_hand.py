"""Faults planted in what a table does by hand, and actions that cannot be forced."""

from dataclasses import replace

import pytest

import hybor
from hybor_core.engine.samples import blank_duel
from simulator.platforms.errors import BrokenError
from simulator.verify.findings import Findings
from simulator.verify.foundry.suite import by_hand
from simulator.verify.foundry.suite.tester import Tester
from simulator.verify.session.contract import CONTRACT, run_checks
from tests.session.test_contract import SCRIPTS, shipped_part

IN_THE_CONTRACT = [
    ("mod", "skipped turns", "needsTurn && inputs.me.turn_ended_by_hand", "false"),
    ("mod", "turns left", 'anyway !== "anyway"', "false"),
    ("mod", "asked rolls", "[...request.rolled, me]", "request.rolled"),
    ("foundry", "forced actions", "loop || force ||", "loop ||"),
    ("foundry", "typed health", "{ ...bar, editable: true }", "bar"),
]
IN_FOUNDRY = [
    (by_hand.turn_events, "async _manageTurnEvents() {}", ""),
    (by_hand.two_fights, "!fightOf(uuid, null, null)", "true"),
    (by_hand.defeated, 'CONFIG.specialStatusEffects.DEFEATED = "out";', ""),
    (by_hand.no_gm, "return needsGm ||", "return true ||"),
]


@pytest.fixture
def edited(exported, driver_of):
    def driver(part, old, new):
        shipped, path = shipped_part(exported, "hybor", part), SCRIPTS[part][1]
        assert old in shipped.text(path)
        files = shipped.files | {path: shipped.text(path).replace(old, new).encode()}
        return driver_of(part, replace(shipped, files=files), hybor.load_game("hybor"))

    return driver


@pytest.mark.slow
@pytest.mark.parametrize(("part", "subject", "old", "new"), IN_THE_CONTRACT)
def test_the_contract_catches_a_planted_fault(edited, part, subject, old, new):
    run_checks(edited(part, old, new), part, {subject: CONTRACT[subject]}, findings := Findings())
    assert [each.subject for each in findings.differences] == [subject]


@pytest.mark.slow
@pytest.mark.parametrize(("check", "old", "new"), IN_FOUNDRY)
def test_foundrys_suite_catches_a_planted_fault(edited, check, old, new):
    with pytest.raises(BrokenError):
        check(Tester(edited("foundry", old, new).platform, ()))


@pytest.mark.parametrize(
    ("rule", "refusal"),
    [
        ("null", None),
        ("me.no_such.field", "enum.by_hand.cannot_force"),
        ("(me.damage_taken = -1)", "enum.by_hand.cannot_force"),
        ("(() => { throw new Waiting({ options: [{ refusal: 'no' }] }); })()", "enum.by_hand.cannot_force"),
    ],
    ids=["sound", "fails", "leaves a bound", "asks what nobody can answer"],
)
def test_a_forced_action_that_the_rules_cannot_finish_is_refused(edited, rule, refusal):
    mod = edited("mod", "const skipMove", f"GAME.actions.wait.run = (table, me) => {rule};\nconst skipMove")
    world = blank_duel(mod.game) | {"round": 1}
    world["fighters"][0]["present"] = True
    move, journal = {"action": "wait", "inputs": {"me": 0}, "force": True}, {"rolls": [], "draws": [], "answers": []}
    [result] = mod.replay([{"world": world, "move": move, "journals": [journal]}])
    assert (result["steps"][0]["ruling"], result.get("refusal")) == ("forced", refusal)
