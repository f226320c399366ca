"""The contract, for undoing a card that others have followed."""

from collections.abc import Iterator
from itertools import product
from typing import Any

from hybor_core.locale import msg
from hybor_core.model import Plain, Role, blank_record, fields_of
from simulator.duels.moves import Move
from simulator.verify.findings import expect
from simulator.verify.moves import repeat
from simulator.verify.session.driver import GM, Driver
from simulator.verify.session.examples import Example, Watcher, changes_between, first
from simulator.verify.session.holds import expect_no_fight, fights

_MOST_PAIRED = 20


def undo_in_order(driver: Driver[Any]) -> None:
    """A turn of an earlier round is not undone. From the last card back, each is, down to the fight's opening."""
    driver.skip_first_release()
    found = ((world, moves[:2]) for world, moves in fights(driver, 1) if moves[1:] and moves[0].world != moves[1].world)
    world, (opening, turn) = first(found, msg("no action was seen to change anything"))
    table = Watcher(driver.game, turn.world, 0)
    table.make("begin_round")
    driver.lay(world)
    states, undos = [], []
    for move in (opening, turn, *table.moves):
        states.append(driver.state())
        driver.play(move)
        undos.append(driver.undo_later())
    for request in undos[:-1]:
        driver.refuse(GM, request, "earlier_round")
    while undos[1:]:
        driver.accept(GM, undos.pop())
        expect(msg("an undone card"), states.pop(), driver.state())
    driver.accept(GM, undos.pop())
    expect_no_fight(driver, opening.id, world["fighters"])
    blank = blank_record(driver.game.fighter)
    for was, now in zip(world["fighters"], driver.observe().fighters, strict=True):
        left = [
            name
            for name in now
            if fields_of(driver.game.fighter)[name].role is Role.TRACK and now[name] not in (was[name], blank[name])
        ]
        expect(opening.id, [], left)


def _story(move: Move) -> list[Plain]:
    return [step for step in move.steps if step["step"] != "ask"]


def _pairs(driver: Driver[Any]) -> Iterator[tuple[Example, Example, Move | None]]:
    """A move that changes something, and a later one that changes none of it.

    With them comes the later one without the first, on the same dice and answers, if these still fit.
    """
    own = [each for each in driver.examples if "me" in each.inputs]
    # One of each kind will do. Those that change the most come first, as the likeliest to matter to another.
    changing = sorted({(*each.changes(),): each for each in own}.values(), key=lambda each: -len(each.changes()))
    others = {(each.move.id, each.inputs["me"]): each for each in own}.values()
    for earlier, other in product(changing[:_MOST_PAIRED], others):
        later = other.again(world=earlier.move.world)
        if earlier.changes() and later.is_playable and not {*later.changes()} & {*earlier.changes()}:
            alone = repeat(driver.game, later.move.id, earlier.world, [later.move])
            yield earlier, later, alone.moves[0] if alone else None


def undo_out_of_order(driver: Driver[Any]) -> None:
    """A card can be undone under a later one, unless that one would then have gone otherwise."""
    driver.skip_first_release()
    found: dict[bool, tuple[Example, Example, Move | None]] = {}
    for earlier, later, alone in _pairs(driver):
        if not alone or _story(alone) != _story(later.move):
            found.setdefault(True, (earlier, later, None))
        elif later.changes() and changes_between(earlier.world, alone.world) == later.changes():
            found.setdefault(False, (earlier, later, alone))
        if len(found) == 2:
            break
    first(found, msg("no action was seen to change anything"))
    for earlier, later, alone in found.values():
        driver.lay(earlier.world)
        driver.play(earlier.move)
        request = driver.undo_later()
        driver.play(later.move)
        if alone:
            driver.accept(GM, request)
            driver.expect_state(earlier.move.id, alone.world["fighters"])
        else:
            driver.refuse(GM, request, "relied_on")
