"""What a waiting card holds up and lets by, in the built-in games, on both platforms."""

import pytest

import hybor
from simulator.verify.session.driver import GM
from simulator.verify.session.examples import Watcher, waits
from tests.session.test_contract import SCRIPTS, shipped_part


@pytest.fixture(params=SCRIPTS)
def open_driver(request, exported, driver_of):
    return lambda id: driver_of(request.param, shipped_part(exported, id, request.param), hybor.load_game(id))


def waiting_attack(driver, *, late=False):
    """Open a fight whose first attack, between the first two fighters, waits. Gives the world, and the move."""
    for seed in range(100):
        world = driver.examples.unhurt(seed)
        world["fighters"][2]["arrives"] = int(late)
        table = Watcher(driver.game, world, seed)
        table.make("begin_fight")
        me = table.moves[0].next_actor
        table.attempt("attack", {"me": me, "foe": int(me == 0)})
        opening, attack = table.moves
        if me < 2 and waits(driver.game, attack) and len(table.stored_moves()) == 2:
            driver.lay(world)
            driver.play(opening)
            driver.begin(attack)
            return opening.world, attack
    raise AssertionError("no attack waits")


def move_in(driver, world, id, inputs):
    """A move that asks nothing."""
    for seed in range(100):
        table = Watcher(driver.game, world, seed)
        table.make(id, inputs)
        if not table.moves[0].questions:
            return table.moves[0]
    raise AssertionError(f"every {id} asks")


@pytest.mark.parametrize("id", ["hybor", "rencontre"])
def test_the_target_of_a_waiting_attack_can_roll_a_check(open_driver, id):
    driver = open_driver(id)
    world, attack = waiting_attack(driver)
    check = move_in(driver, world, "check", {"me": attack.inputs["foe"]})
    driver.expect_move(check, driver.play(check))


def test_a_reserved_action_does_not_cut_into_an_exchange(open_driver):
    driver = open_driver("rencontre")
    _world, attack = waiting_attack(driver)
    driver.edit(2, "reserved", True)
    driver.refuse(driver.owner(2), driver.action("attack", attack.inputs | {"me": 2, "foe": 1}), "held_up")
    reply = driver.reply(attack, waits(driver.game, attack)[0])
    driver.accept(GM, reply)


def test_a_latecomer_waits_for_the_exchange_and_then_comes_in(exported, driver_of):
    driver = driver_of("foundry", shipped_part(exported, "rencontre", "foundry"), hybor.load_game("rencontre"))
    _, attack = waiting_attack(driver, late=True)
    driver.platform.do("enlist", [2])
    assert driver.observe().shown[2] is None
    for step in waits(driver.game, attack):
        driver.accept(GM, driver.reply(attack, step))
    assert driver.observe().shown[2] is not None


def test_a_card_of_a_fight_that_has_ended_is_not_undone(exported, driver_of):
    driver = driver_of("foundry", shipped_part(exported, "hybor", "foundry"), hybor.load_game("hybor"))
    _, attack = waiting_attack(driver)
    for step in waits(driver.game, attack):
        driver.accept(GM, driver.reply(attack, step))
    request = driver.undo()
    driver.end_fight()
    driver.refuse(GM, request, "fight_over")
