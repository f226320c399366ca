"""The core's side of a lockstep: cases, played with seeded dice or played again from another world."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from hybor_core.engine.declarations import Question
from hybor_core.engine.dice import Pool
from hybor_core.engine.game import Game
from hybor_core.engine.generator import Generator
from hybor_core.engine.world import Plain, decode
from simulator.duels.moves import Move, MoveRecorder, UnfitError


@dataclass(frozen=True)
class Case:
    """Moves that the core made from a world. `subject` is what a report counts it under."""

    subject: str
    world: Plain
    moves: Sequence[Move]


class MoveTable(MoveRecorder):
    """Seeded dice, and any legal answer at random. Turns go as the agents choose, unless `whims` is set."""

    whims = 0
    """Out of 100, how often a turn is chosen at random, and the GM departs from the default."""

    def answer(self, question: Question[Any, ...], who: Any, context: tuple[Any, ...]) -> Any:
        if (question.gm or not self.in_a_move) and self.generator.below(100) >= self.whims:
            return super().answer(question, who, context)
        legal = question.legal_options(self, who, context)
        return legal[self.generator.below(len(legal))]


class _RepeatingTable(MoveRecorder):
    def __init__(self, game: Game, world: Plain, moves: Sequence[Move]) -> None:
        super().__init__(game, world, Generator(0))
        self._given = [step for move in reversed(moves) for step in reversed(move.steps) if step["step"] != "tell"]

    def _next(self, **wanted: Any) -> Plain:
        while self._given and not wanted.items() <= self._given[-1].items():
            self._given.pop()
        if not self._given:
            raise UnfitError
        return self._given.pop()

    def throw(self, who: Any, pool: Pool) -> Sequence[int]:
        return list(self._next(pool=pool.notation)["thrown"])

    def fair_draw(self, among: int) -> int:
        return int(self._next(among=among)["drawn"])

    def answer(self, question: Question[Any, ...], who: Any, context: tuple[Any, ...]) -> Any:
        answer = decode(question.option.kind, self._next(question=question.id)["answer"], self.fighters)
        if answer not in question.legal_options(self, who, context):
            raise UnfitError
        return answer


def repeat(game: Game, subject: str, world: Plain, moves: Sequence[Move]) -> Case | None:
    """The same moves, dice and answers from another world; None where they do not fit it."""
    table = _RepeatingTable(game, world, moves)
    try:
        for move in moves:
            table.make(move.id, move.inputs)
    except UnfitError:
        return None
    return Case(subject, world, table.moves)
