"""The self-test passes in a world that is in use, leaves it as it was, and fails when what it watches goes wrong."""

from collections.abc import Mapping

from exporters.foundry.package.packs import mismatches
from hybor_core.locale import msg
from hybor_core.model import Plain
from simulator.platforms.foundry.world import USERS
from simulator.verify.foundry.faults import Faults
from simulator.verify.foundry.package_updates import compared_at
from simulator.verify.foundry.platform import FoundryPlatform

STEPS = "packs actors rules sheets items scene start dialog card answer undo fight end cleanup"
_RUN = """
const { randomUniform } = CONFIG.Dice;
const [result, again] = await Promise.all([game.system.api.selfTest(), game.system.api.selfTest()]);
return { ...result, again, "same dice": randomUniform === CONFIG.Dice.randomUniform };
"""
_ONE_DIE_TOO_MANY = """
const { evaluate } = Roll.prototype;
Roll.prototype.evaluate = async function (options) {
  (await evaluate.call(this, options)).dice[0].results.push({ result: 1 });
  return this;
};
"""


def lay_owners_table(platform: FoundryPlatform, data: Plain) -> None:
    """The owner's own actors, scene and fight."""
    platform.lay(data["selfTest"]["fight"]["world"])
    platform.do("enlist", [0, 1])
    platform.do("log")


def stored_world(platform: FoundryPlatform) -> Plain:
    """The world's documents, and those of its settings that are not blank."""
    world = {name: held for name, held in platform.do("dump").items() if name not in ("ids", "time")}
    return world | {"settings": {key: value for key, value in world["settings"].items() if value != ""}}


def run_self_test(platform: FoundryPlatform, before: str = "") -> Plain:
    """Run it, after a script. Gives each step's outcome, the `report`, and the traces that it has left."""
    was = stored_world(platform)
    got = platform.run(before + _RUN)
    now, log = stored_world(platform), platform.do("log")
    posted = now["ChatMessage"].pop() if now["ChatMessage"] else {}
    cards = [
        change
        for entry in log
        if entry.get("action") in ("create", "update") and entry["uuids"][0].startswith("ChatMessage")
        for change in entry["changes"]
    ]
    return {
        **{step["id"]: step["outcome"] for step in got["steps"]},
        **{key: got[key] for key in ("report", "again", "same dice")},
        "left": [name for name in was if was[name] != now[name]],
        "by hand": any(entry.get("byHand") for entry in log),
        "disturbs": [entry for entry in log if entry.get("to", "gm") != "gm" or entry.get("setting") == "scene"]
        + [card for card in cards if card.get("whisper", ["gm"]) != ["gm"] or card.get("rolls")],
        "posted": got["report"].splitlines()[0] in posted.get("content", ""),
    }


def usual_outcome(data: Plain, has_items: bool, has_fights: bool = True) -> Plain:
    """What `run_self_test` gives when all is well."""
    move = data["selfTest"]["fight"]["moves"][1]
    missed = [] if "action" in move else ["dialog", "card", "undo"]
    missed += ["answer"] * (not move["answers"] or bool(missed)) + ["items"] * (not has_items)
    missed += [] if has_fights else ["scene", "start", "fight", "end"]
    steps = {id: "not_reached" if id in missed else "passed" for id in STEPS.split()}
    traces: Plain = {"again": None, "same dice": True, "left": [], "by hand": False, "disturbs": [], "posted": True}
    return steps | traces


def _unlike(expected: Mapping[str, object], got: Plain) -> Faults:
    for key, one, other in mismatches(expected, got):
        place, failed = compared_at(key), [line for line in got.get("report", "").splitlines()[3:] if ": " in line]
        yield msg("{place} differs", place=place), one, failed if other == "failed" else other


def self_test_faults(platform: FoundryPlatform, data: Plain) -> Faults:
    """The packs must be in the world."""
    if platform.shipped.record.format == 1:
        yield from _unlike({"failures": []}, platform.run("return game.system.api.selfTest();"))
        return
    lay_owners_table(platform, data)
    expected = usual_outcome(
        data, bool(platform.shipped.json("system.json")["documentTypes"]["Item"]), platform.game.has_fights
    )
    got = run_self_test(platform)
    yield from _unlike(expected, got)
    platform.do("click", "gm", -1, "[data-copy-report]")
    copied = [entry["copied"] for entry in platform.do("log") if "copied" in entry]
    versions = ["13.0", platform.shipped.record.generator.split()[-1], "Stand-in"]
    expected = {"copied": [got["report"]], "versions": versions}
    yield from _unlike(expected, {"copied": copied, "versions": [each for each in versions if each in got["report"]]})

    refused = platform.run("return game.system.api.selfTest();", USERS[-1])
    if refused or [each["level"] for each in platform.do("journal")["notices"]] != ["warn"]:
        yield msg("a player is not turned away"), None, refused
    yield from _planted_faults(platform, data)


def _planted_faults(platform: FoundryPlatform, data: Plain) -> Faults:
    """Wrong events, numbers and dice must each be seen. The fight is left out, as by a GM who is not the referee."""
    case = next((each for each in data["selfTest"]["cases"] if any(roll["thrown"] for roll in each["rolls"])), None)
    if case is None:
        return
    wrong = dict.fromkeys(list(data["selfTest"]["actors"][0]["system"])[:1])
    trials = [("", case | {"told": None}), (_ONE_DIE_TOO_MANY, case)]
    trials[:0] = [("", case | {"changes": [wrong, wrong]})] * ("vtt" not in wrong)
    for sabotage, tried in trials:
        script = "const { api } = game.system; api.package.selfTest.cases = [tried]; return api.selfTest();"
        steps = platform.run(sabotage + script, "gm2", tried=tried)["steps"]
        expected = {"rules": "failed", "start": "not_reached", "cleanup": "passed"}
        yield from _unlike(expected, {step["id"]: step["outcome"] for step in steps})
