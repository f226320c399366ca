"""What the first release stored in a fight, while a card waited. These samples are never written again."""

import json
from pathlib import Path

import pytest

from hybor_core.model import blank_record
from simulator.duels.moves import Move
from simulator.verify.roll20_mod.platform import dice_of
from simulator.verify.session.driver import GM
from simulator.verify.shipped import find_shipped


@pytest.fixture
def kept(game):
    sample = json.loads((Path(__file__).parent / "kept" / f"waiting-1-{game.id}.json").read_text(encoding="utf-8"))
    with game.in_force():
        blank = blank_record(game.fighter)
    # A field that came later is expected at its default.
    for world in (sample["world"], sample["before_last"], *(each["world"] for each in sample["moves"])):
        world["fighters"] = [blank | each for each in world["fighters"]]
    return sample | {"moves": [Move(**each) for each in sample["moves"]]}


@pytest.fixture(params=["foundry", "mod"])
def opened(request, game, kept, exported, driver_of):
    """Today's export on what was stored, and the click that answers the card."""
    part, move = request.param, kept["moves"][0]
    [shipped] = find_shipped(exported(game.id) / {"foundry": "foundry", "mod": "roll20"}[part] / game.id)
    driver, to_come = driver_of(part, shipped, game), move.steps[move.steps.index(move.questions[0]) :]
    driver.lay(kept["world"])
    if part == "mod":
        driver.sandbox.do(("restart", {driver.name: kept["mod"]["state"]}), ("load", dice_of(to_come)))
        return driver, kept["mod"]["reply"][1]
    driver.platform.open(shipped, kept["foundry"])
    driver.platform.do("loadDice", to_come)
    return driver, driver.reply(move, move.questions[0])


def test_the_card_is_answered_and_the_fight_plays_on(opened, kept):
    (driver, reply), (waiting, *later) = opened, kept["moves"]
    driver.expect_state("stored", kept["world"]["fighters"])
    driver.accept(driver.owner(0), reply)
    driver.expect_state("answered", waiting.world["fighters"])
    assert driver.observe().lines[-1] == driver.lines_of(waiting)[-1]
    for move in later:
        driver.expect_move(move, seen := driver.play(move))
        assert seen.order == move.display["order"]


def test_the_card_is_cancelled_and_the_move_before_it_undone(opened, kept):
    driver, _ = opened
    driver.accept(GM, driver.undo(waiting=True))
    if driver.REWRITES_CARDS:
        driver.platform.do("click", GM, -2, "[data-undo]")
    else:
        driver.accept(GM, driver.undo())
    assert kept["before_last"]["fighters"] != kept["world"]["fighters"]
    driver.expect_state("undone", kept["before_last"]["fighters"])


@pytest.mark.parametrize("part", ["foundry", "mod"])
def test_a_card_of_an_action_that_the_rules_have_lost_is_frozen(game, kept, exported, driver_of, part):
    move = kept["moves"][0]
    stored = json.dumps(kept[part])
    for action in (f'"action": "{move.id}"', f'\\"action\\":\\"{move.id}\\"'):
        stored = stored.replace(action, action.replace(move.id, "lost"))
    [shipped] = find_shipped(exported(game.id) / {"foundry": "foundry", "mod": "roll20"}[part] / game.id)
    driver, stored = driver_of(part, shipped, game), json.loads(stored)
    driver.lay(kept["world"])
    if part == "mod":
        driver.sandbox.do(("restart", {driver.name: stored["state"]}))
        driver.refuse(GM, stored["reply"][1], "frozen")
    else:
        driver.platform.open(shipped, stored)
        driver.refuse(GM, driver.undo(), "frozen")
    driver.expect_move(move, driver.play(move))
