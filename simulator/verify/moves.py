"""The rules' side of a lockstep: cases, played with seeded dice or played again from another world."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from exporters.compiler.simulator_only import unplayed_in
from hybor_core.engine.declarations import Question
from hybor_core.engine.dice import Pool
from hybor_core.engine.game import Game
from hybor_core.engine.generator import Generator
from hybor_core.engine.seeded import RecordingTable, SeededTable
from hybor_core.locale import msg
from hybor_core.model import Plain, Role, blank_record, fields_of
from simulator.duels.bounds import bounded_fields
from simulator.duels.moves import Move, MoveRecorder, UnfitError
from simulator.platforms.errors import BrokenError


@dataclass(frozen=True)
class Case:
    """Moves that the rules made from a world. `subject` is what a report counts it under."""

    subject: str
    world: Plain
    moves: Sequence[Move]


def has_begun(game: Game, world: Plain) -> bool:
    """Whether a world holds any of a fight's bookkeeping. Needs the game in force."""
    blank = blank_record(game.fighter)
    tracks = [name for name, spec in fields_of(game.fighter).items() if spec.role is Role.TRACK]
    return world["round"] > 0 or any(each[name] != blank[name] for each in world["fighters"] for name in tracks)


def can_be_stored(game: Game, move: Move) -> bool:
    """Whether a move ends within every field's bounds.

    No platform can keep a state out of its bounds, and whether play leads there is for `check_bounds` to judge.
    """
    table = SeededTable(game, move.world, Generator(0))
    return all(field.excess_on(table) is None for field in bounded_fields(game))


class MoveTable(MoveRecorder):
    """A table with seeded dice, which gives any legal answer at random.

    Turns go as the agents choose, unless `random_choices` is set.
    """

    random_choices = 0
    """Out of 100, how often a turn is chosen at random, and the GM departs from the default."""

    def answer(self, question: Question[Any, ...], who: Any, context: tuple[Any, ...]) -> Any:
        if (question.gm or not self.in_a_move) and self.generator.below(100) >= self.random_choices:
            return super().answer(question, who, context)
        legal = question.legal_options(self, who, context)
        return legal[self.generator.below(len(legal))]

    def play(self, max_rounds: int) -> None:
        world, first = self.world(), len(self.moves)
        super().play(max_rounds)
        if cause := unplayable(self.game, Case("", world, self.moves[first:])):
            raise BrokenError(cause)


class Given:
    """The dice, draws and answers of some steps, to be used again in their order."""

    def __init__(self, steps: Iterable[Plain]) -> None:
        self._left = [step for step in steps if step["step"] != "tell"]

    def take(self, **wanted: Any) -> Plain | None:
        """The next step that fits. Those before it are dropped."""
        for at, step in enumerate(self._left):
            if wanted.items() <= step.items():
                del self._left[: at + 1]
                return step
        return None


class RepeatingTable(RecordingTable):
    """A table whose dice and answers come from `given`.

    Once nothing there fits, it raises `UnfitError`, unless it `improvises`.
    """

    given = Given(())
    improvises = False

    def _next(self, **wanted: Any) -> Plain | None:
        step = self.given.take(**wanted)
        if step is None and not self.improvises:
            raise UnfitError
        return step

    def throw(self, who: Any, pool: Pool) -> Sequence[int]:
        step = self._next(pool=pool.notation)
        return list(step["thrown"]) if step else super().throw(who, pool)

    def fair_draw(self, among: int) -> int:
        step = self._next(among=among)
        return int(step["drawn"]) if step else super().fair_draw(among)

    def answer(self, question: Question[Any, ...], who: Any, context: tuple[Any, ...]) -> Any:
        if not (step := self._next(question=question.id)):
            return super().answer(question, who, context)
        for option in question.matching(self, who, context, step["answer"]):
            return option
        raise UnfitError


class RepeatingMoves(MoveRecorder, RepeatingTable):
    pass


def repeat(game: Game, subject: str, world: Plain, moves: Sequence[Move]) -> Case | None:
    """The same moves, dice and answers from another world; None where they do not fit it."""
    table = RepeatingMoves(game, world, Generator(0))
    table.given = Given(step for move in moves for step in move.steps)
    try:
        for move in moves:
            table.attempt(move.id, move.inputs, force=move.is_forced)
            if bool(table.moves[-1].refusal) != bool(move.refusal):
                return None
    except UnfitError:
        return None
    return Case(subject, world, table.moves)


def unplayable(game: Game, case: Case) -> str:
    """Why the clicks of a simulated fight do not give that fight, where its turns act outside their actions."""
    causes = [str(each) for each in unplayed_in(game) if each.what in ("change", "fire")]
    if not causes:
        return ""
    memory = dict.fromkeys(name for name, spec in fields_of(game.fighter).items() if spec.role is Role.MEMORY)

    def states(played: Case) -> list[Plain]:
        return [move.world | {"fighters": [each | memory for each in move.world["fighters"]]} for move in played.moves]

    clicked = repeat(game, case.subject, case.world, case.moves)
    if clicked and states(clicked) == states(case):
        return ""
    return "\n  ".join([msg("a simulated fight goes otherwise than the same moves at a table"), *causes])


def one_move(game: Game, world: Plain, id: str, inputs: Plain | None, steps: Iterable[Plain]) -> Case:
    """A move on the dice and answers of these steps, then on seeded ones if it needs more."""
    table = RepeatingMoves(game, world, Generator(0))
    table.given, table.improvises = Given(steps), True
    table.attempt(id, inputs)
    return Case(id, world, table.moves)
