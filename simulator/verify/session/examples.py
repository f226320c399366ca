"""Moves of the rules with something in them to check, found in any game by seeded search."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import chain, product
from random import Random
from typing import Any

from hybor_core.engine.declarations import Question
from hybor_core.engine.game import Game
from hybor_core.engine.generator import Generator
from hybor_core.engine.reference import SeededTable
from hybor_core.model import Plain, blank_record
from simulator.duels.moves import Move, MoveRecorder, UnfitError, options_offered
from simulator.verify.findings import NotReachedError
from simulator.verify.samples import sample_inputs, sample_world

_ATTEMPTS = 60


class Watcher(MoveRecorder):
    """Writes each question's `options` in its step.

    Players answer at random, and the GM by default. Needs the game in force.
    """

    def __init__(self, game: Game, world: Plain, seed: int) -> None:
        super().__init__(game, world, Generator(7, seed))
        self._random = Random(seed)

    def answer(self, question: Question[Any, ...], who: Any, context: tuple[Any, ...]) -> Any:
        if self.in_a_move and not question.gm:
            return self._random.choice(question.legal_options(self, who, context))
        return SeededTable.answer(self, question, who, context)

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

    def edited(self, index: int, name: str, value: Any) -> Plain:
        """Its world, with one field of a fighter changed."""
        fighters = self.world["fighters"]
        return self.world | {"fighters": [*fighters[:index], fighters[index] | {name: value}, *fighters[index + 1 :]]}


class Examples:
    """Made as they are needed, and kept. `present` goes to every fighter. Needs the game in force."""

    def __init__(self, game: Game, *, present: bool) -> None:
        self._game, self._present = game, present
        self._kept: list[Example] = []
        self._more = self._make()

    def _make(self) -> Iterator[Example]:
        random, world = Random(0), {}
        for seed, (attempt, action) in enumerate(product(range(_ATTEMPTS), self._game.actions.values())):
            if seed % len(self._game.actions) == 0:
                world = sample_world(self._game, random, (0, 1, 0) if attempt % 2 else (0, 0, 1))
                world["fighters"] = [each | {"present": self._present} for each in world["fighters"]]
            self._kept.append(self._played(world, seed, action.id, sample_inputs(action, 3, random)))
            yield self._kept[-1]

    def _played(self, world: Plain, seed: int, action: str, inputs: Plain) -> Example:
        table = Watcher(self._game, world, seed)
        try:
            table.make(action, inputs)
        except UnfitError as error:
            return Example(world, seed, action, inputs, None, str(error))
        return Example(world, seed, action, inputs, table.moves[0])

    def again(self, example: Example, world: Plain | None = None) -> Move | None:
        """Its action on the same seed, perhaps from another world. None if the rules refuse it."""
        return self._played(world or example.world, example.seed, example.action, example.inputs).move

    def find(self, is_wanted: Callable[[Example], object]) -> Example | None:
        """None where the game has no such thing, or too seldom."""
        return next(filter(is_wanted, chain(self._kept[:], self._more)), None)

    def made(self, is_wanted: Callable[[Example, Move], object]) -> tuple[Example, Move] | None:
        """The same, among those that the rules allow."""
        example = self.find(lambda each: each.move and is_wanted(each, each.move))
        return (example, example.move) if example and example.move else None

    def needed(self, is_wanted: Callable[[Example, Move], object], lack: str) -> tuple[Example, Move]:
        """The same, for a check that cannot do without. `lack` says what was not found."""
        if not (found := self.made(is_wanted)):
            raise NotReachedError(lack)
        return found

    def unhurt(self, seed: int = 0) -> Plain:
        """A world with a player character, an extra, and a second player character."""
        world, blank = sample_world(self._game, Random(seed), (0, 1, 0)), blank_record(self._game.fighter)
        fresh = {gauge.spent: blank[gauge.spent] for gauge in self._game.sheet.gauges}
        return world | {
            "fighters": [each | fresh for each in world["fighters"]],
            "scene": blank_record(self._game.scene),
        }
