"""The contract, for cards that wait: who is asked what, who may answer, and what waits with them."""

from collections.abc import Iterator
from itertools import chain, product
from typing import Any

from hybor_core.locale import msg
from hybor_core.model import Plain
from simulator.duels.moves import Move
from simulator.verify.findings import NotReachedError, expect
from simulator.verify.session.driver import GM, Driver
from simulator.verify.session.examples import Example, first, waits

# Every mark that HTML, Foundry's chat, Roll20's chat or the Mod's commands give a meaning to.
AWKWARD = "É|,}{{]] [[1d6]] @{a|b} %{c} ?{d} $[[0]] &amp; <b>\"x\"</b> 'y' **z** `#m --other {who} @UUID[Actor.x]"


def _no_question() -> str:
    return msg("no action was seen to ask a question")


def finish(driver: Driver[Any], move: Move, answered: int = 0) -> None:
    for step in waits(driver.game, move)[answered:]:
        driver.accept(driver.owner(step["who"]), driver.reply(move, step))
    driver.expect_move(move, driver.observe())


def open_question(driver: Driver[Any], example: Example | None = None) -> tuple[Example, Plain, Any]:
    """Begin a move that waits, for a player if one does. Gives it, its first question, and the click that answers."""
    for_a_player = (each for each in driver.examples if each.waits and each.is_player(each.waits[0]["who"]))
    example = example or first(chain(for_a_player, (each for each in driver.examples if each.waits)), _no_question())
    driver.lay(example.world)
    driver.begin(example.move)
    return example, example.waits[0], driver.reply(example.move, example.waits[0])


def questions(driver: Driver[Any]) -> None:
    """Each question is put to a player and to the GM's fighter, in French, with awkward names and notes."""
    # One that has a refused option shows more.
    found: dict[tuple[str, bool], Example] = {}
    for must_refuse, example in product((True, False), driver.examples):
        for step in example.waits:
            if not must_refuse or any(each["refusal"] for each in step["options"]):
                found.setdefault((step["question"], example.is_player(step["who"])), example)
    if not found:
        raise NotReachedError(_no_question())
    for plain in found.values():
        fighters = [each | {"name": f"{each['name']} {AWKWARD}"} for each in plain.world["fighters"]]
        example = plain.again(world=plain.world | {"fighters": fighters})
        driver.lay(example.world, driver.game.languages[-1])
        driver.begin(move := example.move)
        for step in example.waits:
            driver.expect_state(step["question"], fighters)
            for user in (GM, *driver.players()):
                driver.expect_asked(user, move, step, is_asked=user in (GM, driver.owner(step["who"])))
            is_offered = any(each["answer"] == step["answer"] for each in step["options"])
            step |= {"note": AWKWARD} if driver.game.questions[step["question"]].note and is_offered else {}
            driver.accept(driver.owner(step["who"]), driver.reply(move, step))
        driver.expect_move(move, driver.observe())


def who_answers(driver: Driver[Any]) -> None:
    """Only the fighter's player or the GM may answer, and only once. A question that takes no note keeps none."""
    example, step, reply = open_question(driver)
    owner = driver.owner(step["who"])
    for player in driver.players():
        driver.refuse(player, driver.undo(waiting=True), "gm_only")
        if player != owner:
            driver.refuse(player, reply, "not_yours")
    is_players = owner != GM and not driver.is_first_release
    if is_players:
        expect(msg("who is awaited"), True, driver.shows("waiting_for", driver.name_of(owner)))
    takes_a_note = driver.is_first_release or driver.game.questions[step["question"]].note
    driver.accept(GM, reply if takes_a_note else driver.reply(example.move, step | {"note": "unwanted"}))
    if is_players:
        expect(msg("the GM’s part"), True, driver.shows("by_gm.answered", driver.names()[step["who"]]))
    driver.refuse(owner, reply, "stale")
    finish(driver, example.move, 1)
    driver.refuse(GM, reply, "stale")


def open_questions(driver: Driver[Any]) -> None:
    """A question outlives a restart, with its dice as they fell. It ends if it is cancelled, or its fighter deleted."""
    example, step, _ = open_question(driver)
    driver.restart()
    finish(driver, example.move)

    *_, reply = open_question(driver)
    driver.accept(GM, driver.undo(waiting=True))
    expect(msg("a cancelled card"), True, driver.shows_undone())
    driver.refuse(driver.owner(step["who"]), reply, "stale")
    driver.expect_state(example.move.id, example.world["fighters"])
    driver.expect_move(example.move, driver.play(example.move))

    if "me" in example.inputs:
        *_, reply = open_question(driver)
        driver.delete(example.inputs["me"])
        if not driver.is_first_release:
            expect(msg("a deleted fighter"), True, driver.shows("dropped", ""))
        key = driver.REFUSALS["gone" if driver.is_first_release else "stale"]
        expect(msg("a deleted fighter"), key and driver.texts[key], driver.send(GM, reply))


def one_move_at_a_time(driver: Driver[Any]) -> None:
    """While a card waits, its fighter cannot roll again, nor an earlier card be undone, unless the GM cancels it."""
    driver.skip_first_release()
    example, step, reply = open_question(driver)
    driver.refuse(GM, driver.action(example.move.id, example.inputs), "held_up")
    driver.expect_asked(driver.owner(step["who"]), example.move, step)
    # A question that is asked again keeps its first buttons, which someone may be about to click.
    driver.accept(driver.owner(step["who"]), reply)
    finish(driver, example.move, 1)

    pairs = ((each, each.again(world=each.move.world)) for each in driver.examples if "me" in each.inputs)
    if pair := next((each for each in pairs if each[1].waits), None):
        earlier, later = pair
        driver.lay(earlier.world)
        driver.play(earlier.move)
        undo = driver.undo()
        driver.begin(later.move)
        driver.refuse(GM, undo, "open_question")
        driver.accept(GM, driver.through(undo, "cancel"))
        driver.expect_state(earlier.move.id, earlier.world["fighters"])


def spent_answers(driver: Driver[Any]) -> None:
    """An answer whose cost was spent elsewhere while the card waited is asked for again, and says why."""

    def spent(example: Example) -> Iterator[tuple[Example, str, Example, Plain]]:
        for step, (who, name) in product(example.waits[:1], example.changes_on_sheets()):
            later = example.edited(who, name, example.move.world["fighters"][who][name])
            at = example.move.steps.index(step)
            if who == step["who"] and later.move.steps[:at] == example.move.steps[:at]:
                for again in (
                    each for each in later.move.steps[at : at + 1] if each.get("question") == step["question"]
                ):
                    if any(each["refusal"] and each["answer"] == step["answer"] for each in again["options"]):
                        yield example, name, later, again

    lack = msg("no answer was seen to spend anything")
    example, name, later, again = first(chain.from_iterable(map(spent, driver.examples)), lack)
    _, step, reply = open_question(driver, example)
    driver.edit(step["who"], name, later.world["fighters"][step["who"]][name])
    driver.accept(driver.owner(step["who"]), reply)
    driver.expect_state(name, later.world["fighters"])
    driver.expect_asked(GM, example.move, again)


def _begin_any(driver: Driver[Any]) -> Example:
    """Begin a move that waits, or lay one that changes something in a game that asks nothing."""
    lack = msg("the rules refuse every action tried")
    example = first(sorted(driver.examples, key=lambda each: (not each.waits, not each.changes())), lack)
    driver.lay(example.world)
    if example.waits:
        driver.begin(example.move)
    return example


def frozen_cards(driver: Driver[Any]) -> None:
    """A card of other rules is neither answered nor undone, and holds nothing up."""
    example = _begin_any(driver)
    for step in example.waits[:1]:
        reply = driver.reply(example.move, step)
        driver.restart("other rules")
        driver.refuse(driver.owner(step["who"]), reply, "frozen")
    driver.expect_move(example.move, driver.play(example.move))
    driver.restart("other rules")
    driver.refuse(GM, driver.undo(), "frozen")


def older_cards(driver: Driver[Any]) -> None:
    """A card that an earlier release stored can still be answered, and undone."""
    driver.skip_first_release()
    for release in ("first release", "another release"):
        example = _begin_any(driver)
        if example.waits:
            driver.restart(release)
            finish(driver, example.move)
        else:
            driver.play(example.move)
        driver.restart(release)
        driver.accept(GM, driver.undo())
        driver.expect_state(example.move.id, example.world["fighters"])
