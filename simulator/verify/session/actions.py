"""The contract, for actions: who may take them, with which inputs, and what the GM may take back."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from random import Random
from typing import Any

from hybor_core.engine.parameters import Parameter
from hybor_core.language import tr
from hybor_core.model import Plain, Role, fields_of
from simulator.duels.moves import Move
from simulator.verify.findings import NotReachedError, expect
from simulator.verify.moves import repeat
from simulator.verify.samples import sample_inputs
from simulator.verify.session.driver import GM, Driver
from simulator.verify.session.examples import Example
from simulator.verify.session.questions import AWKWARD


def permissions(driver: Driver[Any]) -> None:
    """Each request is checked, whatever buttons its sender was shown."""
    driver.lay(driver.examples.unhurt())
    for action in driver.game.actions.values():
        inputs = sample_inputs(action, len(driver.fighters), Random(0))
        for player in driver.players():
            if action.gm or ("me" in inputs and player != driver.owner(inputs["me"])):
                driver.refuse(player, driver.action(action.id, inputs), "gm_only" if action.gm else "not_yours")
    driver.refuse(driver.players()[0], driver.next_round(), "gm_only")


def refusals(driver: Driver[Any]) -> None:
    example = driver.examples.find(lambda each: each.refusal)
    if not example:
        raise NotReachedError(tr("no action was seen to be refused", "aucune action n’a été refusée"))
    driver.lay(example.world, "fr")
    driver.expect_refusal(GM, driver.action(example.action, example.inputs), driver.texts[example.refusal])


def odd_inputs(driver: Driver[Any]) -> None:
    """An input that is empty, zero, none or at a bound means what it means to the rules."""

    def odd_values(each: Parameter) -> list[Any]:
        if each.kind.is_free_text:
            return ["", "0", AWKWARD, *[" "] * (not driver.is_first_release)]
        return each.kind.choices or [each.limits.clamp(0), each.limits.least, each.limits.most]

    def given(id: str, odd: Plain, example: Example, _: Move) -> Move | None:
        return driver.examples.again(replace(example, inputs=example.inputs | odd)) if example.action == id else None

    played = 0
    for id, action in driver.game.actions.items():
        # The map gives a measured input.
        values = {
            each.name: odd_values(each)
            for each in action.parameters
            if each.kind.is_scalar and not each.bounds.measured
        }
        for turn in range(max(map(len, values.values()), default=0)):
            with_odd = partial(given, id, {name: each[turn % len(each)] for name, each in values.items()})
            if (found := driver.examples.made(with_odd)) and (move := with_odd(*found)):
                driver.lay(found[0].world)
                driver.expect_move(move, driver.play(move))
                played += 1
    if not played:
        raise NotReachedError(tr("no action takes an input", "aucune action ne prend de saisie"))


def _changes(example: Example, move: Move) -> set[tuple[Any, str]]:
    """The fields that a move changes, each with the index of its fighter, or with None for the scene's."""
    pairs = [*enumerate(zip(example.world["fighters"], move.world["fighters"], strict=True))]
    holders = [*pairs, (None, (example.world["scene"], move.world["scene"]))]
    return {(at, name) for at, (was, now) in holders for name in was if was[name] != now[name]}


def undo(driver: Driver[Any]) -> None:
    """Each action that changes something, and each field that changes, on a sheet and on the GM's fighter."""

    tried: set[object] = set()

    def untried(example: Example, move: Move) -> set[object]:
        changed = {
            (at is not None and example.world["fighters"][at]["player"], name) for at, name in _changes(example, move)
        }
        return {*changed, *[move.id] * bool(changed)} - tried

    while found := driver.examples.made(untried):
        example, move = found
        tried.update(untried(example, move))
        driver.lay(example.world)
        driver.play(move)
        request = driver.undo()
        driver.refuse(driver.players()[0], request, "gm_only")
        driver.accept(GM, request)
        expect(move.id, (True, example.world["scene"]), (driver.shows_undone(), driver.observe().scene))
        driver.expect_state(move.id, example.world["fighters"])
        driver.refuse(GM, request, "settled")
        driver.expect_move(move, driver.play(move))
    if not tried:
        raise NotReachedError(tr("no action was seen to change anything", "aucune action n’a rien modifié"))


def late_undo(driver: Driver[Any]) -> None:
    """A card stays once one of its values has changed again. A deleted fighter does not keep it."""
    specs = fields_of(driver.game.fighter)

    def on_a_sheet(example: Example, move: Move) -> list[tuple[int, str]]:
        changes = (
            (at, name)
            for at, name in _changes(example, move)
            if at is not None and example.world["fighters"][at]["player"]
        )
        return sorted(
            (at, name) for at, name in changes if specs[name].role is Role.STATE and specs[name].kind.is_scalar
        )

    lack = tr("no action was seen to change a sheet", "aucune action n’a modifié de fiche")
    example, move = driver.examples.needed(on_a_sheet, lack)
    at, name = on_a_sheet(example, move)[0]
    driver.lay(example.world)
    driver.play(move)
    request = driver.undo()
    driver.edit(at, name, example.world["fighters"][at][name])
    driver.refuse(GM, request, "changed_since")
    if not driver.is_first_release:
        driver.lay(example.world)
        driver.play(move)
        request = driver.undo()
        driver.delete(at)
        driver.accept(GM, request)


def _overruled(driver: Driver[Any], is_gms: bool, example: Example, move: Move) -> Iterator[tuple[Plain, Plain, Move]]:
    """A step, the step as the GM changes it, and the move that follows on the same dice, with the same questions."""
    for step in (
        each
        for each in move.questions[:1] + move.questions[-1:]
        if driver.game.questions[each["question"]].gm == is_gms
    ):
        for option in (each for each in step["options"] if not each["refusal"] and each["answer"] != step["answer"]):
            steps = [each | {"answer": option["answer"]} if each is step else each for each in move.steps]
            case = repeat(driver.game, move.id, example.world, [replace(move, steps=steps)])
            if not case or case.moves[0].world == move.world:
                continue
            [other], at = case.moves, move.questions.index(step)
            later = [
                [(each["question"], each["who"], each["answer"]) for each in one.questions[at + 1 :]]
                for one in (move, other)
            ]
            if later[0] == later[1]:
                yield step, other.questions[at], other


def _overrulings(driver: Driver[Any]) -> list[tuple[bool, Example, Move]]:
    """A move in which the GM can change a player's answer, and one with a ruling of the GM's own."""
    found = [
        (is_gms, *each)
        for is_gms in (False, True)
        if (each := driver.examples.made(partial(lambda is_gms, *made: any(_overruled(driver, is_gms, *made)), is_gms)))
    ]
    if not found:
        raise NotReachedError(
            tr("no answer was seen that the GM could change", "aucune réponse ne pouvait être changée par le MJ")
        )
    return found


def overruling(driver: Driver[Any]) -> None:
    """The GM changes an answer, with a note where it takes one. The dice stand, and the card can still be undone."""
    for is_gms, example, move in _overrulings(driver):
        step, changed, other = next(_overruled(driver, is_gms, example, move))
        driver.lay(example.world)
        driver.expect_move(move, driver.play(move))
        if is_gms:
            driver.expect_asked(GM, move, step)
        changed |= {"note": AWKWARD} if driver.game.questions[step["question"]].note else {}
        request = driver.ruling(move, step, changed["answer"], changed.get("note", ""))
        for player in driver.players():
            expect(step["question"], None, driver.asked(player, move, step))
            driver.refuse(player, request, "gm_only")
        driver.accept(GM, request)
        told, lines = driver.lines_of(move), driver.lines_of(other)
        same = next((at for at, line in enumerate(lines) if [line] != told[at : at + 1]), len(lines))
        expect(step["question"], lines if driver.REWRITES_CARDS else told + lines[same:], driver.observe().lines)
        driver.expect_state(step["question"], other.world["fighters"])
        driver.refuse(GM, request, "settled")
        driver.accept(GM, driver.undo())
        driver.expect_state(step["question"], example.world["fighters"])


def _events(move: Move) -> list[Plain]:
    return [step for step in move.steps if step["step"] == "tell"]


def late_overruling(driver: Driver[Any]) -> None:
    """Once the same dice would tell another story, an answer stands."""
    if driver.is_first_release and not driver.REWRITES_CARDS:
        raise NotReachedError(tr("an earlier Hybor wrote this export", "cet export vient d’un Hybor antérieur"))

    def retold(example: Example, move: Move) -> Iterator[tuple[int, str, int]]:
        for at, fighter in enumerate(example.world["fighters"] if move.questions else ()):
            for name, spec in fields_of(driver.game.fighter).items():
                if fighter["player"] and spec.role is Role.TRAIT and spec.kind.has_bounds:
                    value = spec.limits.clamp(fighter[name] + 1)
                    case = repeat(driver.game, move.id, example.edited(at, name, value), [move])
                    if case and _events(case.moves[0]) != _events(move):
                        yield at, name, value

    lack = tr("no edit was seen to change what a card tells", "aucune modification n’a changé le récit d’une carte")
    example, move = driver.examples.needed(lambda *each: any(retold(*each)), lack)
    step = move.questions[0]
    other = next(each["answer"] for each in step["options"] if not each["refusal"] and each["answer"] != step["answer"])
    driver.lay(example.world)
    driver.play(move)
    driver.edit(*next(retold(example, move)))
    driver.refuse(GM, driver.ruling(move, step, other), "changed_since")
