"""Moves of the rules with something in them to check, found in any game by seeded search."""

from collections.abc import Iterable, Iterator, Mapping
from copy import copy
from itertools import count, islice, takewhile, tee
from random import Random
from typing import Any, TypeVar

from hybor_core.engine import loop
from hybor_core.engine.declarations import Question
from hybor_core.engine.game import Game
from hybor_core.engine.generator import Generator
from hybor_core.engine.names import LOOP_MOVES
from hybor_core.engine.samples import sample_inputs, sample_world
from hybor_core.engine.seeded import SeededTable
from hybor_core.locale import msg
from hybor_core.model import Plain, Role, blank_record, fields_of
from simulator.duels.moves import Move, MoveRecorder, options_offered
from simulator.verify.casting import ready_made
from simulator.verify.every_way import share_unchanged
from simulator.verify.findings import NotReachedError
from simulator.verify.moves import can_be_stored

_ATTEMPTS = 60
T = TypeVar("T")


class Watcher(MoveRecorder):
    """A table that writes each question's `options` in its step.

    Players answer at random, and the GM by default. Needs the game in force.
    """

    def __init__(self, game: Game, world: Plain, seed: int) -> None:
        super().__init__(game, world, Generator(7, seed))
        self._random = Random(seed)

    def answer(self, question: Question[Any, ...], who: Any, context: tuple[Any, ...]) -> Any:
        if self.in_a_move and not question.gm:
            return self._random.choice(question.legal_options(self, who, context))
        return SeededTable.answer(self, question, who, context)

    def make(self, id: str, inputs: Mapping[str, Any] | None = None, *, force: bool = False) -> None:
        if id in LOOP_MOVES:
            need_fights(self.game)
        super().make(id, inputs, force=force)

    def stored_moves(self) -> list[Move]:
        """Its moves, up to the first that leaves a field's bounds."""
        return list(takewhile(lambda move: can_be_stored(self.game, move), self.moves))

    def ask(self, question: Question[Any, ...], who: Any, /, *context: Any, **_: Any) -> Any:
        options = options_offered(self, question, who, context)
        answer = super().ask(question, who, *context)
        self.steps[-1]["options"] = options
        return answer


def need_fights(game: Game) -> None:
    if not game.has_fights:
        raise NotReachedError(msg("the game has no fights"))


def first(found: Iterable[T], lack: str) -> T:
    """The first thing found, which a check needs. If there is none, the check is not reached, and `lack` says why."""
    for each in found:
        return each
    raise NotReachedError(lack)


def waits(game: Game, move: Move) -> list[Plain]:
    """The steps at which a move waits, where the GM's questions take their default."""
    return [step for step in move.questions if not game.questions[step["question"]].gm]


def turns_after(game: Game, world: Plain) -> list[Move]:
    """The actions of the next turn in a fight, as the fighter's agent plays it."""
    table = Watcher(game, world, 0)
    loop.play_turn(table, False)
    return table.moves


def changes_between(before: Plain, after: Plain) -> list[tuple[int | None, str]]:
    """The fields that differ, each with the index of its fighter, or with None for the scene's."""
    start, end = ([*enumerate(each["fighters"]), (None, each["scene"])] for each in (before, after))
    return [
        (at, name) for (at, was), (_, now) in zip(start, end, strict=True) for name in was if was[name] != now[name]
    ]


class Example:
    """One action on seeded dice, outside a fight, between two player characters and an extra."""

    def __init__(self, game: Game, world: Plain, seed: int, action: str, inputs: Plain, force: bool = False) -> None:
        self._game, self._seed, self.world, self.inputs = game, seed, world, inputs
        table = Watcher(game, world, seed)
        table.attempt(action, inputs, force=force)
        self.move = table.moves[0]
        share_unchanged(self.move.world, world)
        # A sampled state may be one step from its bounds, where play never comes.
        self.is_playable = not self.move.refusal and can_be_stored(game, self.move)
        self.waits = waits(game, self.move) if self.is_playable else []

    def again(self, *, world: Plain | None = None, inputs: Plain | None = None, force: bool = False) -> "Example":
        return Example(self._game, world or self.world, self._seed, self.move.id, inputs or self.inputs, force)

    def edited(self, index: int, name: str, value: Any) -> "Example":
        """The same example, after one field of a fighter has changed."""
        fighters = [each | {name: value} if at == index else each for at, each in enumerate(self.world["fighters"])]
        return self.again(world=self.world | {"fighters": fighters})

    def is_player(self, index: int) -> bool:
        return bool(self.world["fighters"][index]["player"])

    def changes(self) -> list[tuple[int | None, str]]:
        return changes_between(self.world, self.move.world)

    def changes_on_sheets(self) -> list[tuple[int, str]]:
        """The changes that a player could also type on their sheet."""
        specs = fields_of(self._game.fighter)
        own = [(at, name) for at, name in self.changes() if at is not None and self.is_player(at)]
        return [(at, name) for at, name in own if specs[name].role is Role.STATE and specs[name].kind.is_scalar]


class Examples:
    """The examples that can be played, made as they are needed, and kept. Needs the game in force.

    Args:
        present: Whether the fighters count as present.
    """

    def __init__(self, game: Game, *, present: bool) -> None:
        self._game = game
        self._start = tee(self._make(present), 1)[0]

    def _make(self, present: bool) -> Iterator[Example]:
        random, seeds = Random(0), count()
        for attempt in range(_ATTEMPTS):
            world = sample_world(self._game, random, (0, 1, 0) if attempt % 2 else (0, 0, 1))
            world = ready_made(self._game, world, random) if attempt % 4 > 1 else world
            world["fighters"] = [each | {"present": present} for each in world["fighters"]]
            for action in self._game.actions.values():
                yield Example(self._game, world, next(seeds), action.id, sample_inputs(action, 3, random))

    def tried(self) -> Iterator[Example]:
        """Every example, those that cannot be played included."""
        return copy(self._start)

    def __iter__(self) -> Iterator[Example]:
        return (each for each in self.tried() if each.is_playable)

    def refused(self) -> Iterator[Example]:
        """The examples that the rules refuse: first once their fighter has no health left, then as they come."""
        for example in islice(self.tried(), _ATTEMPTS):
            if "me" in example.inputs and self._game.actions[example.move.id].refusal:
                table = Watcher(self._game, example.world, 0)
                table.attempt("gm-health", {"me": example.inputs["me"], "health_change": -1000})
                if (hurt := example.again(world=table.world())).move.refusal:
                    yield hurt
        yield from (each for each in self.tried() if each.move.refusal)

    def unhurt(self, seed: int = 0) -> Plain:
        """A world with a player character, an extra, and a second player character."""
        world, blank = sample_world(self._game, Random(seed), (0, 1, 0)), blank_record(self._game.fighter)
        fresh = {gauge.spent: blank[gauge.spent] for gauge in self._game.sheet.gauges}
        return world | {
            "fighters": [each | fresh for each in world["fighters"]],
            "scene": blank_record(self._game.scene),
        }
