"""The contract, for what a waiting card holds up, what it lets by, and how the GM gets through."""

from collections.abc import Iterator, Sequence
from itertools import product
from random import Random
from typing import Any

from exporters.compiler.program import Program
from exporters.compiler.reach import reach_of
from hybor_core.engine import loop
from hybor_core.engine.samples import sample_inputs
from hybor_core.locale import msg
from hybor_core.model import Plain, Role, fields_of
from simulator.duels.moves import Move
from simulator.verify.findings import NotReachedError, expect
from simulator.verify.session.driver import GM, Driver
from simulator.verify.session.examples import Example, Watcher, first, turns_after, waits
from simulator.verify.session.questions import open_question

_FIGHTS = 40


def fights(driver: Driver[Any], rounds: int) -> Iterator[tuple[Plain, list[Move]]]:
    """Worlds, each with the moves of its first rounds."""
    for seed in range(_FIGHTS):
        table = Watcher(driver.game, world := driver.examples.unhurt(seed), seed)
        table.play(rounds)
        yield world, table.stored_moves()


def expect_no_fight(driver: Driver[Any], what: str, fighters: Sequence[Plain]) -> None:
    """Expect these fighters, but for what a fight's end clears, and nobody with a turn."""
    hook = reach_of(Program(driver.game), loop.end_fight if driver.game.turns.has_hooks else None)
    if hook.questions:
        raise NotReachedError(msg("the end of a fight may ask a question"))
    seen = driver.observe()
    specs = fields_of(driver.game.fighter).values()
    cleared = [spec.name for spec in specs if spec.role is Role.TRACK or spec.declared.ends_with_fight]
    cleared += [place.name for place in hook.places_written if place.owner == "fighter"]
    expect(what, ([], [None] * len(fighters)), (seen.order, seen.shown))
    driver.expect_state(
        what,
        [
            each | {name: now[name] for name in cleared if name in now}
            for each, now in zip(fighters, seen.fighters, strict=True)
        ],
    )


def _table_actions(driver: Driver[Any]) -> list[str]:
    return [id for id, action in driver.game.actions.items() if all(each.name != "me" for each in action.parameters)]


def held_fight(driver: Driver[Any]) -> None:
    """While a turn waits, no round begins, nobody cuts in, and the fight does not end until the GM settles it."""
    driver.skip_first_release()

    def takes_first_answers(move: Move) -> bool:
        asked = waits(driver.game, move)
        firsts = [next(each["answer"] for each in step["options"] if not each["refusal"]) for step in asked]
        return bool(asked) and move.inputs is not None and firsts == [step["answer"] for step in asked]

    found = ((world, moves[: at + 1]) for world, moves in fights(driver, 1) for at in range(len(moves)))
    lack = msg("no turn of a fight was seen to ask a question")
    world, (*earlier, move) = first((each for each in found if takes_first_answers(each[1][-1])), lack)
    driver.lay(world)
    for each in earlier:
        driver.play(each)
    driver.begin(move)
    # A turn may open with an action that is free, and that nothing holds up.
    requests = [driver.action(each.id, each.inputs or {}) for each in turns_after(driver.game, move.world)[-1:]]
    for request in (*requests, driver.next_round(), ending := driver.ending()):
        driver.refuse(GM, request, "held_up")
    driver.refuse(driver.players()[0], settling := driver.through(ending, "settle"), "gm_only")
    driver.accept(GM, settling)
    expect_no_fight(driver, move.id, move.world["fighters"])


def unrelated_moves(driver: Driver[Any]) -> None:
    """A waiting card holds up a new scene, but not the move of someone whom it does not concern."""
    driver.skip_first_release()

    def given(example: Example) -> frozenset[int]:
        parameters = driver.game.actions[example.move.id].parameters
        found = {example.inputs[each.name] for each in parameters if each.kind.is_reference}
        found |= {at for each in parameters if each.is_targets for at in example.inputs[each.name]}
        return frozenset(found - {None})

    def named(example: Example) -> frozenset[int]:
        return given(example) | {step["who"] for step in example.move.steps if step.get("who") is not None}

    def pairs() -> Iterator[tuple[Example, Example]]:
        own = [(each, given(each)) for each in driver.examples if "me" in each.inputs]
        # A game may have no such pair, and trying every one would cost the square of its actions.
        tried = set()
        for waiting in (each for each, _ in own if each.waits):
            if (key := (id(waiting.world), held := named(waiting))) not in tried:
                tried.add(key)
                for again in (each.again(world=waiting.world) for each, fighters in own if not fighters & held):
                    is_alone = all(at is not None for at, _ in again.changes()) and not named(again) & held
                    if again.is_playable and not again.waits and is_alone:
                        yield waiting, again

    waiting, other = first(pairs(), msg("no action was seen to ask a question"))
    open_question(driver, waiting)
    of_the_table = _table_actions(driver)
    for example in (each for each in driver.examples if each.move.id in of_the_table and each.changes()):
        driver.refuse(GM, driver.action(example.move.id, example.inputs), "held_up")
        break
    driver.expect_move(other.move, driver.play(other.move))


def edited_card(driver: Driver[Any]) -> None:
    """An answer is not given to a card whose story an edit has changed: the card is told again first."""
    driver.skip_first_release()
    traits = [
        each for each in fields_of(driver.game.fighter).values() if each.role is Role.TRAIT and each.kind.has_bounds
    ]

    def until_asked(example: Example, kind: str) -> list[Plain]:
        steps = list(example.move.steps)
        return [step for step in steps[: steps.index(example.waits[0])] if step["step"] == kind]

    def edits() -> Iterator[tuple[Example, Example, str]]:
        for example in (each for each in driver.examples if each.waits and each.is_player(each.inputs.get("me", 0))):
            me = example.inputs.get("me", 0)
            for spec, change in product(traits, (1, -1)):
                later = example.edited(
                    me, spec.name, spec.limits.clamp(example.world["fighters"][me][spec.name] + change)
                )
                is_retold = later.waits and until_asked(later, "tell") != until_asked(example, "tell")
                if is_retold and until_asked(later, "roll") == until_asked(example, "roll"):
                    yield example, later, spec.name

    example, later, name = first(edits(), msg("no edit was seen to change what a card tells"))
    *_, reply = open_question(driver, example)
    driver.edit(me := example.inputs.get("me", 0), name, later.world["fighters"][me][name])
    driver.refuse(GM, reply, "retold")
    driver.expect_asked(GM, later.move, later.waits[0])


def new_scene(driver: Driver[Any]) -> None:
    """An action that would wipe out the turn order is refused in a fight, and the GM is offered to end it first."""
    driver.skip_first_release()

    def resets() -> Iterator[tuple[Plain, Move, Move]]:
        for world, moves in fights(driver, 1) if _table_actions(driver) else ():
            for opening, id in product(moves[:1], _table_actions(driver)):
                table = Watcher(driver.game, opening.world, 0)
                table.attempt(id, sample_inputs(driver.game.actions[id], len(world["fighters"]), Random(0)))
                reset = table.moves[0]
                if len(set(reset.display["shown"])) == 1 < len(set(opening.display["shown"])) and not reset.questions:
                    yield world, opening, reset

    world, opening, reset = first(resets(), msg("no action was seen to reset a scene"))
    driver.lay(world)
    driver.play(opening)
    driver.refuse(GM, request := driver.action(reset.id, reset.inputs or {}), "mid_fight")
    driver.accept(GM, driver.through(request, "end"))
    expect_no_fight(driver, reset.id, reset.world["fighters"])
