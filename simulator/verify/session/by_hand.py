"""The contract, for what a table does by hand: ending turns, typing health, forcing actions, and asking for rolls."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import Any

from hybor_core.engine import loop
from hybor_core.engine.samples import UNPLAYABLE
from hybor_core.locale import msg
from hybor_core.model import Plain
from simulator.duels.moves import Move, live_inputs, refusal_of
from simulator.verify.findings import NotReachedError, expect
from simulator.verify.moves import can_be_stored
from simulator.verify.session.driver import GM, Driver
from simulator.verify.session.examples import Example, Watcher, first
from simulator.verify.session.questions import finish

_TRIES = 30


def _play(driver: Driver[Any], table: Watcher, id: str, inputs: Plain | None = None) -> Move:
    """Make a move with the rules, then on the platform."""
    table.make(id, inputs)
    if not can_be_stored(driver.game, move := table.moves[-1]):
        raise NotReachedError(msg("the sampled fight left a field’s bounds"))
    driver.expect_move(move, seen := driver.play(move))
    shown = move.display
    expect(id, (shown["order"], shown["health"]), (seen.order, seen.health))
    return move


def skipped_turns(driver: Driver[Any]) -> None:
    """The GM ends anyone's turn, and a player their own. It can be undone, and it lasts until the next round."""
    driver.skip_first_release()
    table = Watcher(driver.game, world := driver.examples.unhurt(), 0)
    driver.lay(world)
    _play(driver, table, "begin_fight")
    actor = first(table.display()["order"], msg("nobody had a turn in the sampled fight"))
    stranger = next(each for each in driver.players() if each != driver.owner(actor))
    driver.refuse(stranger, driver.action("own-skip", {"me": actor}), "not_yours")
    before = driver.state()
    skipped = _play(driver, table, "gm-skip", {"me": actor})
    driver.expect_refusal(GM, driver.action("gm-skip", {"me": actor}), driver.texts["enum.by_hand.no_turn"])
    driver.accept(GM, driver.undo())
    expect(skipped.id, before, driver.state())
    driver.play(skipped)

    for example in islice(driver.examples, _TRIES):
        action, inputs = driver.game.actions[example.move.id], example.inputs
        key = inputs.get("me") == actor and refusal_of(table, action, live_inputs(table, action, inputs))
        if key == "enum.by_hand.turn_over":
            driver.expect_refusal(GM, driver.action(action.id, inputs), driver.texts["enum.by_hand.turn_over"])
            break
    while me := loop.next_actor(table):
        _play(driver, table, "own-skip" if me.player else "gm-skip", {"me": me.index})
    _play(driver, table, "begin_round")


def turns_left(driver: Driver[Any]) -> None:
    """Next round asks first while fighters still have turns, and names them."""
    driver.skip_first_release()
    table = Watcher(driver.game, world := driver.examples.unhurt(), 0)
    driver.lay(world)
    order = _play(driver, table, "begin_fight").display["order"]
    first(order, msg("nobody had a turn in the sampled fight"))
    before, names = driver.state(), ", ".join(driver.names()[at] for at in order)
    expect("begin_round", driver.texts.fill("ruling.turns_left", {"names": names}), driver.decline_next_round())
    expect("begin_round", before, driver.state())


def typed_health(driver: Driver[Any]) -> None:
    """Damage and healing go through every health gauge, stop at both ends, and can be undone."""
    driver.skip_first_release()
    first(driver.game.sheet.health_gauges, msg("the game has no health gauge"))
    table = Watcher(driver.game, world := driver.examples.unhurt(), 0)
    driver.lay(world)
    for at, change in ((0, -2), (0, 1000), (1, -1000), (1, 1), (1, 2)):
        left, full = table.display()["health"][at]
        if min(max(left + change, 0), full) != left:
            before = table.world()["fighters"]
            _play(driver, table, "gm-health", {"me": at, "health_change": change})
    first(table.moves, msg("the game has no health gauge"))
    driver.accept(GM, driver.undo())
    driver.expect_state("gm-health", before)
    driver.refuse(driver.owner(0), driver.action("gm-health", {"me": 0, "health_change": 1}), "gm_only")
    unchanged = driver.action("gm-health", {"me": 2, "health_change": 1})
    driver.expect_refusal(GM, unchanged, driver.texts["enum.by_hand.no_change"])


def _forced(driver: Driver[Any]) -> Iterator[Example]:
    for example in driver.examples.refused():
        if "me" in example.inputs and example.is_player(example.inputs["me"]):
            # Rules may count on their refusal.
            with suppress(*UNPLAYABLE):
                if (forced := example.again(force=True)).is_playable:
                    yield forced


def forced_actions(driver: Driver[Any]) -> None:
    """The GM alone forces an action that the rules refuse. The card says what they refused, and can be undone."""
    driver.skip_first_release()
    example = first(_forced(driver), msg("no action was seen to be refused"))
    move = example.move
    driver.lay(example.world)
    driver.refuse(driver.owner(example.inputs["me"]), driver.forced(move.id, example.inputs), "gm_only")
    driver.expect_move(move, driver.play(move))
    driver.accept(GM, driver.undo())
    driver.expect_state(move.id, example.world["fighters"])


def asked_rolls(driver: Driver[Any]) -> None:
    """Each player asked has a button, which rolls what the GM said, once."""
    driver.skip_first_release()
    own = [
        each
        for each in driver.game.actions.values()
        if not (each.gm or each.on) and any(p.name == "me" for p in each.parameters)
    ]
    askable = {each.id for each in own if each.roll} or {each.id for each in own}
    found = (each for each in driver.examples if each.move.id in askable and each.is_player(each.inputs["me"]))
    aimed = {each.id for each in own if any(p.is_targets for p in each.parameters)}
    alone = (each for each in found if each.inputs.get("foe") is None and each.move.id not in aimed)
    example = first(alone, msg("no roll was seen that a player makes alone"))
    move, me = example.move, example.inputs["me"]
    heroes = [at for at in range(len(example.world["fighters"])) if example.is_player(at)]
    driver.lay(example.world)
    title = driver.texts.fill("ruling.asked", {"action": driver.texts[f"action.{move.id}"]})
    expect(move.id, (title, [driver.names()[at] for at in heroes]), driver.ask_roll(move.id, example.inputs, heroes))
    request = driver.asked_roll(move, me)
    driver.refuse(next(each for each in driver.players() if each != driver.owner(me)), request, "not_yours")
    driver.begin_asked(move)
    finish(driver, move)
    driver.expect_refusal(driver.owner(me), request, driver.texts["ruling.not_asked"])
