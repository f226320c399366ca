"""Faults planted in the session and in each adapter. The session’s are tried in the Mod, which runs faster."""

from dataclasses import replace

import pytest

import hybor
from simulator.verify.findings import Findings
from simulator.verify.session.contract import CONTRACT, run_checks
from simulator.verify.session.driver import GM
from simulator.verify.session.examples import Watcher
from simulator.verify.shipped import find_shipped

SCRIPTS = {"foundry": ("foundry", "system.js"), "mod": ("roll20", "mod/hybor.js")}
IN_THE_SESSION = [
    ("permissions", "this.controls(user, inputs.me) ? null : this.refusals.not_yours", "null"),
    ("who answers", "if (!this.mayAnswer(user, card, asked)) return this.refusals.not_yours;", ""),
    ("open questions", "return this.refusals.gone;", "return null;"),
    ("one move at a time", "return owner !== null || isSamePlace(waiting, card);", "return false;"),
    ("one move at a time", "return this.refusals.open_question;", "{}"),
    ("frozen cards", "card.rules !== this.host.rules", "false"),
    ("older cards", "rules: this.host.rules, steps: again.steps", "steps: again.steps"),
    ("open questions", "if (refusal && id)", "if (false)"),
    ("undo", "holderIn(world, at)[name] = was;", 'if (at !== "scene") holderIn(world, at)[name] = was;'),
    ("late undo", "if (!isSame(holderIn(world, at)[name], now)) return null;", ""),
    ("overruling", "[...earlier, given, ...later.filter(isOther)]", "[...earlier, ...later, given]"),
    ("late overruling", "again.world && this.tellsAlike(card, again)", "true"),
    ("rounds", "world.round !== round;", "false;"),
    ("waiting round", "isSamePlace(waiting, card) || overlap(concerned(waiting), card.fighters)", "false"),
    ("held fight", "(waiting) => waiting.fight === fight", "() => false"),
    ("unrelated moves", "return cutsIn ||", "return true ||"),
    ("edited card", "if (this.tellsAlike(card, this.preview(card))) return null;", "return null;"),
    ("new scene", "world && wipesTheOrder(card, world)", "false"),
    ("undo in order", "if (!opening ||", "if (true ||"),
    ("undo out of order", "if (theirs.length === 0) return false;", "return false;"),
    ("undo out of order", "return !isSame(outcomeIn(", "return true || !isSame(outcomeIn("),
]
IN_AN_ADAPTER = [
    ("foundry", "who answers", 'testUserPermission(user, "OWNER")', 'testUserPermission(user, "NONE")'),
    ("foundry", "who answers", "card.revision !== request.revision", "false"),
    ("foundry", "waiting round", "Hooks.on(`delete${type}`, reviewCards)", "{}"),
    ("foundry", "spent answers", "refusal: option.refusal && text(option.refusal),", ""),
    ("mod", "who answers", 'controllers.includes("all")', "true"),
    ("mod", "who answers", "delete saved.cards[card.id];", ""),
    ("mod", "questions", '[&<>"@%?#$*`|[\\]{}\\n]', '[&<>"]'),
    ("mod", "questions", "SESSION.mayAnswer(player, card, asked)", "true"),
    ("mod", "odd inputs", "if (kind.isFreeText) return asTyped &&", "if (kind.isFreeText) return !asTyped ? '-' :"),
    ("mod", "rounds", "staying.includes(id) ||", "presentIn(before).includes(id) ||"),
]


def shipped_part(exported, id, part):
    return find_shipped(exported(id) / SCRIPTS[part][0] / id)[0]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("part", "subject", "old", "new"), [*(("mod", *each) for each in IN_THE_SESSION), *IN_AN_ADAPTER]
)
def test_a_planted_fault_is_caught(exported, driver_of, part, subject, old, new):
    shipped, path = shipped_part(exported, "hybor", part), SCRIPTS[part][1]
    assert old in shipped.text(path)
    faulty = replace(shipped, files=shipped.files | {path: shipped.text(path).replace(old, new).encode()})
    driver = driver_of(part, faulty, hybor.load_game("hybor"))
    run_checks(driver, part, {subject: CONTRACT[subject]}, findings := Findings())
    assert [each.subject for each in findings.differences] == [subject]


@pytest.mark.parametrize("part", SCRIPTS)
def test_both_adapters_pass_every_check(exported, driver_of, part):
    driver = driver_of(part, shipped_part(exported, "hybor", part), hybor.load_game("hybor"))
    run_checks(driver, part, CONTRACT, findings := Findings())
    assert (findings.differences, findings.covered[part].keys()) == ([], CONTRACT.keys())


@pytest.mark.parametrize("part", SCRIPTS)
def test_a_fighter_who_joins_while_a_round_waits_gets_a_turn_in_it(exported, driver_of, part):
    driver = driver_of(part, shipped_part(exported, "hybor", part), hybor.load_game("hybor"))
    world = driver.examples.unhurt()
    for fighter in world["fighters"]:
        fighter |= {"can_charge": fighter["index"] == 0, "surprised": False, "arrives": fighter["index"] // 2}
        fighter |= {"charges_spent": 0, "weapon": fighter["weapon"] | {"ranged": False}}
    for seed in range(20):
        table = Watcher(driver.game, world, seed)
        for id in ("begin_fight", "begin_round", "add_latecomer"):
            table.make(id)
        opening, second_round, arrival = table.moves
        if second_round.questions:
            break
    driver.lay(world)
    driver.play(opening)
    driver.begin(second_round)
    reply = driver.reply(second_round, *second_round.questions)
    driver.play(arrival)
    driver.accept(GM, reply)
    assert sorted(driver.observe().order) == [0, 1, 2]
