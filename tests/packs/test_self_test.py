import pytest

import hybor
from exporters.foundry.package.packs import nested
from exporters.foundry.package.self_test import self_test_data
from simulator.verify.foundry.platform import FoundryPlatform
from simulator.verify.foundry.self_test import stored_world
from simulator.verify.shipped import read_shipped
from tests.packs.helpers import duel_of, entries_in, manifest_in, named


def opened(folder, game, **options):
    platform = FoundryPlatform(read_shipped(folder), game, **options)
    for pack in manifest_in(folder)["packs"]:
        platform.do("addPack", pack["name"], pack["type"], nested(entries_in(folder, pack["name"]), pack["type"]))
    return platform


def macro(folder, name):
    return named(entries_in(folder, "macros-en"), name)["command"]


def test_the_cases_roll_dice_and_change_fighters(game):
    cases = self_test_data(game, game.id)["cases"]
    assert len({case["move"]["action"] for case in cases}) > len(game.actions) / 2
    assert sum(bool(case["rolls"]) and any(case["changes"]) for case in cases) >= 3


@pytest.mark.parametrize(("generation", "language", "passed"), [(13, "en", "passed"), (14, "fr", "réussi")])
def test_it_passes_and_leaves_only_its_message(game, exported, generation, language, passed):
    folder = exported(game.id) / "foundry" / game.id
    with opened(folder, game, generation=generation, language=language) as platform:
        platform.lay(duel_of(game))
        before = stored_world(platform)
        platform.do("macro", "gm", macro(folder, "Self-test"))
        after = stored_world(platform)
        rolls = [entry for entry in platform.do("log") if "roll" in entry]
    (message,) = after["ChatMessage"]
    assert (passed in message["content"], message["whisper"]) == (True, ["gm"])
    assert after | {"ChatMessage": []} == before
    assert {entry["byHand"] for entry in rolls} == {False}


@pytest.mark.parametrize(
    ("sabotage", "cause"),
    [
        (
            "const { evaluate } = Roll.prototype; Roll.prototype.evaluate = async function (options) {"
            "await evaluate.call(this, options); this.dice[0].results[0].result = 1; return this; };",
            "2d6",
        ),
        ("CONFIG.Actor.documentClass.prototype.update = async () => {};", "≠"),
        ("game.packs.get = () => undefined;", "characters-en"),
    ],
)
def test_it_fails_in_a_foundry_that_misbehaves_and_still_cleans_up(exported, sabotage, cause):
    folder = exported("hybor") / "foundry" / "hybor"
    with opened(folder, hybor.load_game("hybor")) as platform:
        platform.attempt("run", "gm", sabotage + macro(folder, "Self-test"), {})
        world = platform.do("dump")
    assert "Self-test FAILED" in world["ChatMessage"][0]["content"]
    assert cause in world["ChatMessage"][0]["content"]
    assert world["Actor"] == []


def test_a_player_cannot_run_it_but_can_use_an_actions_macro(exported):
    game, folder = hybor.load_game("hybor"), exported("hybor") / "foundry" / "hybor"
    with opened(folder, game) as platform:
        platform.lay(duel_of(game))
        platform.do("macro", "ann", macro(folder, "Self-test"))
        journal = platform.do("journal")
        assert ([each["level"] for each in journal["notices"]], journal["messages"]) == (["warn"], [])
        platform.do("select", "ann", [0])
        platform.do("macro", "ann", macro(folder, game.texts("en")["action.check"]))
        platform.do("submit", "ann")
        assert "Hrolda" in platform.do("journal")["messages"][0]["content"]
