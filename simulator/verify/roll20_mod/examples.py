"""Moves of the core with something in them to check, found in any game by seeded search."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import product
from random import Random
from typing import Any

from hybor_core.engine.declarations import Question
from hybor_core.engine.game import Game
from hybor_core.engine.generator import Generator
from hybor_core.engine.reference import SeededTable
from hybor_core.engine.world import Plain
from simulator.duels.moves import Move, MoveRecorder, UnfitError, options_offered
from simulator.verify.samples import sample_inputs, sample_world

_ATTEMPTS = 60


class Watcher(MoveRecorder):
    """Writes each question's `options` in its step.

    Players answer at random, and the GM by default, unless set to `overrule`. Needs the game in force.
    """

    def __init__(self, game: Game, world: Plain, seed: int, overrule: bool = False) -> None:
        super().__init__(game, world, Generator(7, seed))
        self._random, self._overrule = Random(seed), overrule

    def answer(self, question: Question[Any, ...], who: Any, context: tuple[Any, ...]) -> Any:
        legal = question.legal_options(self, who, context)
        if self.in_a_move and not question.gm:
            return self._random.choice(legal)
        usual = SeededTable.answer(self, question, who, context)
        if question.gm and self._overrule and len(legal) > 1:
            self._overrule = False
            return next(each for each in legal if each is not usual)
        return usual

    def ask(self, question: Question[Any, ...], who: Any, /, *context: Any, **_: Any) -> Any:
        options = options_offered(self, question, who, context)
        answer = super().ask(question, who, *context)
        self.steps[-1]["options"] = options
        return answer


@dataclass(frozen=True)
class Example:
    """One action, outside a fight, between two player characters and an extra. With no `move`, it is refused."""

    world: Plain
    seed: int
    action: str
    inputs: Plain
    move: Move | None
    refusal: str = ""


def example_of(game: Game, world: Plain, seed: int, action: str, inputs: Plain, overrule: bool = False) -> Example:
    table = Watcher(game, world, seed, overrule)
    try:
        table.make(action, inputs)
    except UnfitError as error:
        return Example(world, seed, action, inputs, None, str(error))
    return Example(world, seed, action, inputs, table.moves[0])


class Examples:
    """Made as they are needed, and kept. Needs the game in force."""

    def __init__(self, game: Game) -> None:
        self._game = game
        self._made: list[Example] = []
        self._more = self._make()

    def _make(self) -> Iterator[Example]:
        random, world = Random(0), {}
        for seed, (attempt, action) in enumerate(product(range(_ATTEMPTS), self._game.actions.values())):
            if seed % len(self._game.actions) == 0:
                world = sample_world(self._game, random, (0, 1, 0) if attempt % 2 else (0, 0, 1))
                # Or a question that picks among allies would have one answer, and never be asked.
                world["fighters"] = [each | {"present": True} for each in world["fighters"]]
            yield example_of(self._game, world, seed, action.id, sample_inputs(action, 3, random))

    def find(self, is_wanted: Callable[[Example], object]) -> Example | None:
        """None where the game has no such thing, or too seldom."""
        with suppress(StopIteration):
            at = 0
            while True:
                if at == len(self._made):
                    self._made.append(next(self._more))
                if is_wanted(self._made[at]):
                    return self._made[at]
                at += 1
        return None
