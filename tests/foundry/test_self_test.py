"""Each step of Foundry's self-test can fail, and none leaves a trace, however the run ends."""

from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import pytest

import hybor
from simulator.verify.foundry.platform import FoundryPlatform
from simulator.verify.foundry.self_test import STEPS, lay_owners_table, run_self_test, stored_world, usual_outcome
from simulator.verify.shipped import find_shipped

# The cases of the rules, and the packs, are slow to load: `verify` runs them.
LIGHT = "Object.assign(game.system.api.package, { packSizes: {} }).selfTest.cases.length = 1;"
FAULTS = {
    "packs": ("system.js", "PACKAGE.packSizes)", "{ lost: 1 })"),
    "actors": ("system.js", "return { ...record, name:", "return { ...record, bonus: 9, name:"),
    "rules": ("system.js", "source[name] + now[name] - was[name]", "source[name]"),
    "sheets": ("templates/actor.hbs", 'data-path="name"', 'data-path="img"'),
    "items": ("templates/item.hbs", 'data-path="name"', ""),
    "scene": ("system.js", "[FRIENDLY, HOSTILE, NEUTRAL, SECRET]", "[HOSTILE, FRIENDLY, NEUTRAL, SECRET]"),
    "start": ("system.js", "GAME.turns.shown(me) : null", "0 : null"),
    "dialog": ("system.js", "closeOnSubmit: true", "closeOnSubmit: false"),
    "card": ("system.js", "picked?.key } : inputs);", "picked?.key } : { ...inputs, advantage: true });"),
    "answer": ("system.js", "const give = (answer) => send(", "const give = (answer) => card.move.loop && send("),
    "undo": ("system.js", "holderIn(world, at)[name] = was;", ""),
    "fight": ("system.js", "table.round += 1", "table.round += 1 + table.round"),
    "end": ("system.js", "function leaveFight(combatants) {", "function leaveFight(combatants) { return;"),
}


@pytest.fixture
def table(exported):
    @contextmanager
    def opened(id="hybor", fault=None, **options):
        [shipped] = find_shipped(Path(exported(id)) / "foundry" / id)
        if fault:
            path, old, new = fault
            assert old in shipped.text(path)
            shipped = replace(shipped, files=shipped.files | {path: shipped.text(path).replace(old, new).encode()})
        with FoundryPlatform(shipped, hybor.load_game(id), **options) as platform:
            platform.data = platform.run("return game.system.api.package;")
            lay_owners_table(platform, platform.data)
            yield platform

    return opened


def documents(platform):
    return stored_world(platform) | {"ChatMessage": None}


@pytest.mark.slow
@pytest.mark.parametrize("step", FAULTS)
def test_a_planted_fault_fails_its_step_and_nothing_is_left(table, step):
    with table(fault=FAULTS[step]) as platform:
        before = documents(platform)
        everything = "game.system.api.package.packSizes = {};"
        result, _ = platform.attempt(
            "run", "gm", f"{everything if step == 'rules' else LIGHT} return game.system.api.selfTest();", {}
        )
        outcomes = {each["id"]: each["outcome"] for each in result["steps"]}
        assert next(id for id in STEPS.split() if outcomes[id] != "passed") == step
        assert (outcomes[step], outcomes["cleanup"]) == ("failed", "passed")
        assert (documents(platform), len(platform.do("dump")["ChatMessage"])) == (before, 1)


def test_it_runs_beside_a_fight_whose_card_waits_on_another_scenes_switches(table):
    with table(generation=14, language="fr") as platform:
        platform.run("await game.combat.startCombat();")
        platform.run("""const { rules } = game.system.api;
            const flipped = Object.entries(rules.records.scene).filter(([, { tag }]) => tag === "bool");
            await game.settings.set("hybor", "scene", Object.fromEntries(flipped.map(([name]) => [name, true])));""")
        platform.do("log")
        got = run_self_test(platform, LIGHT)
        assert got.pop("report").startswith("Autotest réussi")
        assert got == usual_outcome(platform.data, has_items=True)


def test_a_gm_who_is_alone_also_tries_messages_with_rolls(table):
    with table("rencontre") as platform:
        for user in ("gm2", "ann", "bob"):
            platform.do("disconnect", user)
        got = run_self_test(platform, LIGHT)
        assert "FAILED" not in got["report"]
        assert got["disturbs"] and all(card["rolls"] for card in got["disturbs"])


def test_a_server_that_stops_answering_gets_a_report_and_a_reload_cleans_up(table):
    fault = ("system.js", "async undo() {", "async undo() { await enqueue(() => new Promise(() => {}));")
    with table(fault=fault) as platform:
        before = documents(platform)
        result = platform.run(LIGHT + "return game.system.api.selfTest();")
        assert [each["outcome"] for each in result["steps"][-4:]] == ["failed", "not_reached", "not_reached", "failed"]
        assert documents(platform) != before
        platform.reload()
        assert (documents(platform), len(platform.do("dump")["ChatMessage"])) == (before, 1)


def test_with_no_server_at_all_the_report_is_saved_as_a_file(table):
    with table() as platform:
        platform.do("stall")
        result = platform.run(LIGHT + "return game.system.api.selfTest();")
        assert [each["content"] for each in platform.do("journal")["files"]] == [result["report"]]
        platform.do("resume")
        assert platform.run("return game.actors.size;") == 2


def test_a_cause_names_nobody(table):
    fault = ("system.js", "async packs() {", "async packs() { throw new Error('ann cannot at https://a.example/b');")
    with table(fault=fault) as platform:
        failures = platform.run(LIGHT + "return game.system.api.selfTest();")["failures"]
        assert failures == ["FAILED - Compendium packs: *** cannot at /b"]


def test_an_action_of_the_table_in_mid_run_is_public_and_stays(table):
    action = 'await startAction("check", { actor: game.actors.contents[0], ask: false });'
    with table(fault=("system.js", "async undo() {", "async undo() {" + action)) as platform:
        assert platform.run(LIGHT + "return game.system.api.selfTest();")["failures"] == []
        card, _ = platform.do("dump")["ChatMessage"]
        assert (card["whisper"], len(card["rolls"])) == ([], 1)
