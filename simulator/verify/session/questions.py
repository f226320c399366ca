"""The contract, for cards that wait: who is asked what, who may answer, and what waits with them."""

from collections.abc import Callable
from functools import partial
from typing import Any

from hybor_core.language import tr
from hybor_core.model import Plain, Role, fields_of
from simulator.duels.moves import Move
from simulator.verify.findings import NotReachedError, expect
from simulator.verify.session.driver import GM, Driver
from simulator.verify.session.examples import Example

# Every mark that HTML, Foundry's chat, Roll20's chat or the Mod's commands give a meaning to.
AWKWARD = "É|,}{{]] [[1d6]] @{a|b} %{c} ?{d} $[[0]] &amp; <b>\"x\"</b> 'y' **z** `#m --other {who} @UUID[Actor.x]"


def waits(driver: Driver[Any], move: Move) -> list[Plain]:
    """The steps at which a move waits."""
    return [step for step in move.questions if not driver.game.questions[step["question"]].gm]


def finish(driver: Driver[Any], move: Move, answered: int = 0) -> None:
    for step in waits(driver, move)[answered:]:
        driver.accept(driver.owner(step["who"]), driver.reply(move, step))
    driver.expect_move(move, driver.observe())


def open_question(
    driver: Driver[Any], is_wanted: Callable[[Example, Move], object] = lambda *_: True
) -> tuple[Example, Move, Plain]:
    """Begin a move that waits for a player if there is one, and else for the GM's fighter. Gives its first step too."""

    def fits(players_only: bool, example: Example, move: Move) -> object:
        asked = [example.world["fighters"][step["who"]] for step in waits(driver, move)]
        return asked and (asked[0]["player"] or not players_only) and is_wanted(example, move)

    lack = tr("no action was seen to ask such a question", "aucune action n’a posé de question de ce genre")
    example, move = driver.examples.made(partial(fits, True)) or driver.examples.needed(partial(fits, False), lack)
    driver.lay(example.world)
    driver.begin(move)
    return example, move, waits(driver, move)[0]


def questions(driver: Driver[Any]) -> None:
    """Each question, put to a player and to the GM's fighter, in French, with awkward names and notes."""

    def asks(id: str, is_player: bool, must_refuse: bool, example: Example, move: Move) -> bool:
        steps = (step for step in waits(driver, move) if step["question"] == id)
        steps = (step for step in steps if example.world["fighters"][step["who"]]["player"] == is_player)
        return any(each["refusal"] or not must_refuse for step in steps for each in step["options"])

    found = [
        driver.examples.made(partial(asks, id, is_player, True))
        or driver.examples.made(partial(asks, id, is_player, False))
        for id in driver.game.questions
        for is_player in (True, False)
    ]
    if not any(found):
        raise NotReachedError(tr("no action was seen to ask a question", "aucune action n’a posé de question"))
    for example, _ in filter(None, found):
        world = example.world | {
            "fighters": [each | {"name": f"{each['name']} {AWKWARD}"} for each in example.world["fighters"]]
        }
        move = driver.examples.again(example, world)
        assert move, "a name changes no rule"
        driver.lay(world, "fr")
        driver.begin(move)
        for step in waits(driver, move):
            driver.expect_state(step["question"], world["fighters"])
            for user in (GM, *driver.players()):
                if user in (GM, driver.owner(step["who"])):
                    driver.expect_asked(user, move, step)
                else:
                    expect(step["question"], None, driver.asked(user, move, step))
            step |= {"note": AWKWARD} if driver.game.questions[step["question"]].note else {}
            driver.accept(driver.owner(step["who"]), driver.reply(move, step))
        driver.expect_move(move, driver.observe())


def who_answers(driver: Driver[Any]) -> None:
    """The fighter's player or the GM, and only once. A question that takes no note keeps none."""
    _, move, step = open_question(driver)
    owner, reply = driver.owner(step["who"]), driver.reply(move, step)
    for player in driver.players():
        driver.refuse(player, driver.undo(waiting=True), "gm_only")
        if player != owner:
            driver.refuse(player, reply, "not_yours")
    takes_any_note = driver.is_first_release or driver.game.questions[step["question"]].note
    driver.accept(GM, reply if takes_any_note else driver.reply(move, step | {"note": "unwanted"}))
    driver.refuse(owner, reply, "stale")
    finish(driver, move, 1)
    driver.refuse(GM, reply, "stale")


def open_questions(driver: Driver[Any]) -> None:
    """A question outlives a restart, with its dice as they fell. It ends if it is cancelled, or its fighter deleted."""
    example, move, step = open_question(driver)
    driver.restart()
    finish(driver, move)

    open_question(driver)
    reply = driver.reply(move, step)
    driver.accept(GM, driver.undo(waiting=True))
    expect(tr("a cancelled card", "une carte annulée"), True, driver.shows_undone())
    driver.refuse(driver.owner(step["who"]), reply, "stale")
    driver.expect_state(move.id, example.world["fighters"])
    driver.expect_move(move, driver.play(move))

    if "me" in example.inputs:
        open_question(driver)
        reply = driver.reply(move, step)
        driver.delete(example.inputs["me"])
        expect(
            tr("a deleted fighter", "un combattant supprimé"),
            driver.texts[driver.REFUSALS["gone"]],
            driver.send(GM, reply),
        )


def one_move_at_a_time(driver: Driver[Any]) -> None:
    """While a card waits, its fighter cannot roll again, and what came before it cannot be undone."""
    if driver.is_first_release:
        raise NotReachedError(tr("an earlier Hybor wrote this export", "cet export vient d’un Hybor antérieur"))
    example, move, step = open_question(driver)
    reply = driver.reply(move, step)
    driver.refuse(GM, driver.action(move.id, example.inputs), "held_up")
    driver.refuse(GM, reply, "stale")
    driver.expect_asked(driver.owner(step["who"]), move, step)
    finish(driver, move)

    def asks_next(example: Example, move: Move) -> Move | None:
        second = driver.examples.again(example, move.world)
        return second if second and waits(driver, second) else None

    for example, first in filter(None, [driver.examples.made(asks_next)]):
        driver.lay(example.world)
        driver.play(first)
        undo, second = driver.undo(), asks_next(example, first)
        assert second
        driver.begin(second)
        driver.refuse(GM, undo, "open_question")
        finish(driver, second)


def spent_answers(driver: Driver[Any]) -> None:
    """An answer whose cost was spent elsewhere while the card waited is asked for again, and says why."""

    def spent(example: Example, move: Move) -> tuple[str, Plain, Plain] | None:
        step = waits(driver, move)[0]
        who, start = step["who"], example.world["fighters"][step["who"]]
        for name, spec in fields_of(driver.game.fighter).items():
            now = move.world["fighters"][who][name]
            if start["player"] and spec.role is Role.STATE and spec.kind.is_numeric and now != start[name]:
                world = example.edited(who, name, now)
                again = driver.examples.again(example, world)
                for other in again.steps if again else ():
                    if (other.get("question"), other.get("who")) == (step["question"], who):
                        if any(each["refusal"] and each["answer"] == step["answer"] for each in other["options"]):
                            is_same_so_far = (
                                again
                                and again.steps[: again.steps.index(other)] == move.steps[: move.steps.index(step)]
                            )
                            return (name, world, other) if is_same_so_far else None
                        break
        return None

    example, move, step = open_question(driver, spent)
    name, world, reopened = spent(example, move) or ("", {}, {})
    reply = driver.reply(move, step)
    driver.edit(step["who"], name, world["fighters"][step["who"]][name])
    driver.accept(driver.owner(step["who"]), reply)
    driver.expect_state(name, world["fighters"])
    driver.expect_asked(GM, move, step | {"options": reopened["options"]})


def frozen_cards(driver: Driver[Any]) -> None:
    """A card of other rules is neither undone nor answered, and holds nothing up."""
    lack = tr("the rules refuse every action tried", "les règles refusent chaque action essayée")
    example, move = driver.examples.made(lambda _, each: waits(driver, each)) or driver.examples.needed(
        lambda *_: True, lack
    )
    driver.lay(example.world)
    for step in waits(driver, move)[:1]:
        driver.begin(move)
        reply = driver.reply(move, step)
        driver.restart(other_rules=True)
        driver.refuse(driver.owner(step["who"]), reply, "frozen")
    driver.expect_move(move, driver.play(move))
    driver.restart(other_rules=True)
    driver.refuse(GM, driver.undo(), "frozen")
