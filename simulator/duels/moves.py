"""Moves: what a table does by one click in a VTT. Each is an action with its inputs, or a step of the turn loop."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from enum import IntEnum
from functools import cmp_to_key
from typing import Any

from exporters import compiler
from hybor_core.engine import loop
from hybor_core.engine.by_hand import action_of
from hybor_core.engine.declarations import Action, Question
from hybor_core.engine.names import loop_moves
from hybor_core.engine.parameters import call_by_name, result_of
from hybor_core.engine.seeded import RecordingTable, SeededTable
from hybor_core.engine.world import world_on
from hybor_core.errors import GameError, hinted, place_of
from hybor_core.frozen import frozen
from hybor_core.locale import msg
from hybor_core.model import NO_ROW, Plain, encode_record


@frozen
class Move:
    """An action with its plain inputs or, with no inputs, one of `loop_moves`.

    `world` is the state after the move, `next_actor` the index of whoever acts next, if anyone, and `display`
    has the `order`, `shown`, `statuses` and `health` of `Observed`. A move that the rules refused has no steps,
    and `refusal` is the key of the text that says why.
    """

    id: str
    inputs: Plain | None
    steps: Sequence[Plain]
    world: Plain
    next_actor: int | None
    display: Plain
    refusal: str = ""

    @property
    def dice(self) -> list[list[int]]:
        return [step["thrown"] for step in self.steps if step["step"] == "roll" and step["thrown"]]

    @property
    def is_forced(self) -> bool:
        """Whether the rules refused it, and the GM allowed it."""
        return any(step.get("ruling") == "forced" for step in self.steps)

    @property
    def questions(self) -> list[Plain]:
        """The steps at which someone had a choice."""
        return [step for step in self.steps if step["step"] == "ask" and not step.get("forced")]


def sides_of(notation: str) -> int:
    """The number of sides of each die in a pool such as `3d6kh2`."""
    return int(notation.partition("d")[2].partition("k")[0])


def live_inputs(table: SeededTable, action: Action[...], inputs: Mapping[str, Any]) -> dict[str, Any]:
    """An action's live inputs from plain ones, with defaults for those left out."""
    live = {
        each.name: each.kind.decode(inputs[each.name], table.fighters) if each.name in inputs else each.default
        for each in action.parameters
    }
    if row := action.row:
        rows = action.rows(live.get("me"), table.scene)
        live[row.name] = next(iter(row.kind.find(rows, live[row.name] or row.blank())), None)
    return live


WRONG_KIND = ("enum.by_hand.wrong_actor", "enum.by_hand.wrong_target", "enum.by_hand.no_row")


def wrong_kind(action: Action[...], inputs: Mapping[str, Any]) -> str | None:
    """The refusal of an action that is given an actor of a kind that it does not take. No GM can force it."""
    misfits = (each for each in action.parameters if each.name in inputs and not each.kind.admits(inputs[each.name]))
    return next((WRONG_KIND[each.name != "me"] for each in misfits), None)


def refusal_of(table: SeededTable, action: Action[...], inputs: Mapping[str, Any]) -> str | None:
    """The key of the text that says why the action cannot be taken now, if it cannot."""
    if action.row and inputs[action.row.name] is None:
        return WRONG_KIND[2]
    if table.game.actors and (misfit := wrong_kind(action, inputs)):
        return misfit
    if action.refusal is None:
        return None
    key = refusal_key(action.refusal, call_by_name(action.refusal, {"table": table, **inputs}))
    is_skipped = not key and getattr(inputs.get("me"), "turn_ended_by_hand", False) and action.id in table.game.actions
    is_over = is_skipped and compiler.needs_a_turn(compiler.Program(table.game), action)
    return "enum.by_hand.turn_over" if is_over else key


def refusal_key(function: Any, refusal: IntEnum | None) -> str | None:
    kind = result_of(function)
    return None if refusal is None else f"enum.{kind.id}.{kind.encode(refusal)}"


def options_offered(
    table: SeededTable, question: Question[Any, ...], who: Any, context: tuple[Any, ...]
) -> list[Plain]:
    """Each plain `answer`, with the key of its `refusal` if it has one."""
    return [
        {
            "answer": question.encode(table, who, context, option),
            "refusal": refusal_key(question.function, question(table, who, option, *context)),
        }
        | ({"isSuggestion": True} if question.is_typed else {})
        for option in question.options(table, who, context)
    ]


def play_loop_move(table: SeededTable, id: str, everyone: list[Any]) -> None:
    """Play one of `loop_moves`.

    `everyone` is every fighter, latecomers last. As in a VTT, the table has a latecomer only once it is added.
    """
    if id == "add_latecomer":
        table.fighters = everyone[: len(table.fighters) + 1]
        loop.add_latecomer(table, table.fighters[-1])
        return
    if id in ("pass_turn", "end_fight"):
        getattr(loop, id)(table)
        return
    if id == "begin_fight":
        table.fighters = [fighter for fighter in everyone if not fighter.arrives]
        loop.begin_scene(table)
    loop.begin_round(table)


def after_action(table: SeededTable, me: Any) -> None:
    """At a table, the hooks run within the move that passes the turn."""
    if table.game.turns.has_hooks:
        loop.pass_turn(table, me)


def _in_turn_order(one: Any, other: Any) -> int:
    return -1 if loop.acts_before(one, other) else 1


class UnfitError(Exception):
    """A move cannot be made here, or not with these dice and answers."""


class RefusedError(UnfitError):
    """The rules refuse a move. The message is the key of the text that says why."""


class MoveRecorder(RecordingTable):
    """Keeps `moves` beside the steps. Its methods need the game in force."""

    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        self.everyone = list(self.fighters)
        self.moves: list[Move] = []
        self.in_a_move = False

    def act(self, action: Action[Any], arguments: tuple[Any, ...], named: dict[str, Any]) -> None:
        given = inspect.signature(action.function).bind(self, *arguments, **named)
        given.apply_defaults()
        named_live = {each.name: live for each, live in zip(action.parameters, given.args[1:], strict=True)}
        inputs = action.encode(named_live, self.scene)
        if action.row and inputs[action.row.name] == NO_ROW and not self.in_a_move:
            on = action.on if action.is_on_the_scene else f"me.{action.on}"
            cause = msg("`{action}` is given a record that is not in `{on}`", action=action.id, on=on)
            raise GameError(hinted(place_of(action.function), cause, msg("players pick one of that list’s rows")))
        for targets in (inputs[each.name] for each in action.parameters if each.is_targets and not self.in_a_move):
            if len(set(targets)) < len(targets):
                cause = msg("`{action}` is given the same target twice", action=action.id)
                raise GameError(hinted(place_of(action.function), cause, msg("players target each fighter once")))
        self.record(action.id, inputs, lambda: action.function(*given.args))

    def make(self, id: str, inputs: Mapping[str, Any] | None = None, *, force: bool = False) -> None:
        """Make a move. Raises `RefusedError` for an action that the rules refuse, unless the GM forces it."""
        if id in loop_moves(self.game):
            self.record(id, None, lambda: play_loop_move(self, id, self.everyone))
            return
        action = action_of(self.game, id)
        live = live_inputs(self, action, inputs or {})
        refusal = refusal_of(self, action, live)
        if refusal and (not force or refusal in WRONG_KIND):
            raise RefusedError(refusal)

        def play() -> None:
            if refusal:
                self.steps.append({"step": "ruling", "ruling": "forced", "reason": refusal})
            action.take(self, live)

        self.record(id, action.encode(live, self.scene), play)

    def attempt(self, id: str, inputs: Mapping[str, Any] | None = None, *, force: bool = False) -> None:
        """As `make`, but a refused move is recorded with its refusal."""
        try:
            self.make(id, inputs, force=force)
        except RefusedError as refusal:
            action = action_of(self.game, id)
            live = live_inputs(self, action, inputs or {})
            self.record(id, action.encode(live, self.scene), lambda: None, is_refused=True)
            self.moves[-1] = replace(self.moves[-1], refusal=str(refusal))

    def play(self, max_rounds: int) -> None:
        """Play a whole fight, as the agents choose."""
        self.make("begin_fight")
        while True:
            while len(self.fighters) < len(self.everyone) and self.everyone[len(self.fighters)].arrives <= self.round:
                self.make("add_latecomer")
            while self._is_contested() and loop.play_turn(self, False):
                pass
            if self.round == max_rounds or not (self._is_contested() or self._awaits_a_foe()):
                return
            self.make("begin_round")

    def _is_contested(self) -> bool:
        return loop.last_side(self, False) == loop.UNDECIDED

    def _awaits_a_foe(self) -> bool:
        awaited = self.everyone[len(self.fighters) :]
        return len({each.side for each in (*filter(loop.is_fighting, self.fighters), *awaited)}) > 1

    def record(self, id: str, inputs: Plain | None, play: Callable[[], None], *, is_refused: bool = False) -> None:
        if self.in_a_move:
            play()
            return
        first, self.in_a_move = len(self.steps), True
        play()
        if inputs is not None and not is_refused:
            after_action(self, self.everyone[inputs["me"]] if inputs.get("me") is not None else None)
        self.in_a_move = False
        display = self.display()
        actor = next(iter(display["order"]), None)
        self.moves.append(Move(id, inputs, self.steps[first:], self.world(), actor, display))

    def world(self) -> Plain:
        """The world, including the latecomers who are still awaited."""
        awaited = [encode_record(self.game.fighter, each) for each in self.everyone[len(self.fighters) :]]
        world = world_on(self, self.game)
        return world | {"fighters": world["fighters"] + awaited}

    def display(self) -> Plain:
        turns, sheet = self.game.turns, self.game.sheet
        tracked = self.fighters if self.round else []
        waiting = [each for each in tracked if loop.is_due(each)]
        waiting.sort(key=cmp_to_key(_in_turn_order))
        statuses = {status.id: status.holds for status in sheet.statuses} | {"out": turns.is_out}
        return {
            "order": [each.index for each in waiting],
            "shown": [(turns.shown or turns.priority)(me) if me in tracked else None for me in self.everyone],
            "statuses": [sorted(id for id, holds in statuses.items() if holds(me)) for me in self.everyone],
            "health": [list(sheet.health(me)) for me in self.everyone],
        }
