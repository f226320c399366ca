"""The core's side of a lockstep: a fight cut into the moves that a table would make in a VTT."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from hybor_core.engine import loop
from hybor_core.engine.declarations import Action, Question
from hybor_core.engine.game import Game
from hybor_core.engine.generator import Generator
from hybor_core.engine.reference import RecordingTable, encode_values
from hybor_core.engine.world import Plain, world_on


@dataclass(frozen=True)
class Move:
    """An action with its plain inputs or, with no inputs, a step of the turn loop.

    Those steps are `begin_fight` (the scene and its first round), `begin_round`, and `add_latecomer`, which
    brings in the first fighter who is still awaited. `world` is the state after the move, and `next_actor`
    the index of whoever acts next, if anyone.
    """

    id: str
    inputs: Plain | None
    steps: Sequence[Plain]
    world: Plain
    next_actor: int | None

    @property
    def dice(self) -> list[list[int]]:
        return [step["thrown"] for step in self.steps if step["step"] == "roll"]


class MoveTable(RecordingTable):
    """Records moves. The GM's questions take their default, and a fighter's any legal answer at random."""

    def __init__(self, game: Game, world: Mapping[str, Any], generator: Generator) -> None:
        super().__init__(game, world, generator)
        self.moves: list[Move] = []
        self._in_a_move = False

    def answer(self, question: Question[Any, ...], who: Any, context: tuple[Any, ...]) -> Any:
        if question.gm or not self._in_a_move:
            return super().answer(question, who, context)
        legal = question.legal_options(self, who, context)
        return legal[self.generator.below(len(legal))]

    def act(self, action: Action[Any], arguments: tuple[Any, ...], named: dict[str, Any]) -> None:
        given = inspect.signature(action.function).bind(self, *arguments, **named)
        given.apply_defaults()
        inputs = encode_values(action.parameters, given.args[1:])
        self.record(action.id, inputs, lambda: action.function(*given.args))

    def record(self, id: str, inputs: Plain | None, play: Callable[[], None]) -> None:
        if self._in_a_move:
            play()
            return
        first, self._in_a_move = len(self.steps), True
        play()
        self._in_a_move = False
        actor = loop.next_actor(self) if self.round else None
        index = actor.index if actor else None
        self.moves.append(Move(id, inputs, self.steps[first:], world_on(self, self.game), index))

    def play(self, max_rounds: int) -> None:
        """A whole fight. Needs the game in force."""
        self.record("begin_fight", None, self._begin_fight)
        while True:
            while loop.play_turn(self, False):
                pass
            if self.round == max_rounds or loop.last_side(self, False) != loop.UNDECIDED:
                return
            self.record("begin_round", None, lambda: loop.begin_round(self))

    def _begin_fight(self) -> None:
        loop.begin_scene(self)
        loop.begin_round(self)
