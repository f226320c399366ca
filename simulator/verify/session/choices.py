"""The contract, for questions that take a text."""

from typing import Any

from hybor_core.locale import msg
from simulator.verify.session.driver import GM, Driver
from simulator.verify.session.examples import first
from simulator.verify.session.questions import finish


def typed_answers(driver: Driver[Any]) -> None:
    """A text that is too long is not taken, and its question stays open for one that fits."""
    typed = (each for each in driver.examples if each.waits and "isSuggestion" in each.waits[0]["options"][0])
    own_words = (each for each in typed if each.waits[0]["answer"] != each.waits[0]["options"][0]["answer"])
    example = first(own_words, msg("no action was seen to ask for a text"))
    move, step = example.move, example.waits[0]
    driver.lay(example.world)
    driver.begin(move)
    too_long = "é" * (driver.game.questions[step["question"]].longest + 1)
    reply = driver.reply(move, step | {"answer": too_long})
    driver.send(driver.owner(step["who"]), reply)
    driver.expect_state(step["question"], example.world["fighters"])
    driver.refuse(GM, driver.action(move.id, example.inputs), "held_up")
    finish(driver, move)
