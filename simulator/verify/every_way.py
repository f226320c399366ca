"""Every way that an action can go in the rules: each throw of its dice, each draw and each legal answer."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from math import prod
from random import Random
from typing import Any, Literal

from hybor_core.engine.declarations import Question
from hybor_core.engine.dice import Pool
from hybor_core.engine.game import Game
from hybor_core.model import Plain
from simulator.paths import ForkPath, every_path
from simulator.verify.entry_points import subject_of
from simulator.verify.replaying import JournalTable

# Beyond this many ways from one state, later rolls and answers are sampled, and the report says so.
MOST_WAYS = 3000
_MOST_EXTREMES = 120
Breadth = Literal["faces", "totals", "extremes", "one"]


@dataclass(frozen=True)
class ExploredMove:
    """A move from a world, as the JavaScript `replay` takes it, with a journal and a result for each way it went."""

    world: Plain
    move: Plain
    journals: list[Plain]
    results: list[Plain]
    sampled: bool = False

    @property
    def subject(self) -> str:
        return subject_of(self.move)

    @property
    def move_id(self) -> str:
        """The move's id in a script, which has no move that opens a scene without beginning its first round."""
        return "begin_fight" if self.subject == "begin_scene" else self.subject

    def only(self, *ways: int) -> "ExploredMove":
        return replace(self, journals=[self.journals[at] for at in ways], results=[self.results[at] for at in ways])


@cache
def _throws(pool: Pool, breadth: Breadth) -> Sequence[tuple[int, ...]]:
    """The throws to try: all, one for each total, or those where every die is lowest, middling or highest."""
    if breadth == "extremes":
        sides = (1, 2, (pool.sides + 1) // 2, pool.sides - 1, pool.sides)
        return [(side,) * pool.count for side in dict.fromkeys(sides) if 1 <= side <= pool.sides]
    throws = list(pool.throws())
    return throws if breadth == "faces" else list({pool.read(each).total: each for each in throws}.values())


class _Explorer(JournalTable):
    """Follows one path through the choices that `breadth` tries, and leaves the others to chance."""

    def __init__(
        self, game: Game, world: Plain, breadth: Breadth, most: int, path: ForkPath, random: Random, seed: float
    ) -> None:
        super().__init__(game, world)
        self.breadth, self.path, self.random = breadth, path, random
        self._most, self._seed = most, seed
        self.sampled = False

    @cached_property
    def _opening(self) -> Random:
        return Random(self._seed)

    def _chance(self) -> Random:
        """The source of chance. What comes before the first fork must come out the same on every path."""
        return self.random if self.path.taken else self._opening

    def _pick(self, options: Sequence[Any], forks: bool) -> Any:
        if not forks:
            return self._chance().choice(options)
        return options[self.path.choose(len(options))]

    def _forks(self, width: int) -> bool:
        if self.breadth not in ("faces", "extremes"):
            return False
        width *= prod(self.path.widths)
        # Once one choice is left to chance, those after it cannot be counted on to come up again.
        self.sampled |= width > (self._most if self.breadth == "faces" else _MOST_EXTREMES)
        return not self.sampled

    def throw(self, who: Any, pool: Pool) -> Sequence[int]:
        ways = len(_throws(pool, "extremes")) if self.breadth == "extremes" else pool.sides**pool.count
        is_first = self.breadth == "totals" and not self.path.taken and ways <= MOST_WAYS
        if is_first or self._forks(ways):
            return list(self._pick(_throws(pool, self.breadth), True))
        return [self._chance().randint(1, pool.sides) for _ in range(pool.count)]

    def fair_draw(self, among: int) -> int:
        return int(self._pick(range(among), self._forks(among)))

    def answer(self, question: Question[Any, ...], who: Any, context: tuple[Any, ...]) -> Any:
        legal = question.legal_options(self, who, context)
        return self._pick(legal, self._forks(len(legal)))


def share_unchanged(end: Plain, start: Plain) -> None:
    """Make a world share with the one before it what the move left unchanged, since thousands are kept."""
    end["fighters"] = [_sharing(now, was) for now, was in zip(end["fighters"], start["fighters"], strict=True)]
    end["scene"] = _sharing(end["scene"], start["scene"])
    if end["sides"] == start["sides"]:
        end["sides"] = start["sides"]


def _sharing(now: Plain, was: Plain) -> Plain:
    return was if was == now else {name: was.get(name) if was.get(name) == held else held for name, held in now.items()}


def explore(
    game: Game, world: Plain, move: Plain, breadth: Breadth, random: Random, most: int = MOST_WAYS
) -> ExploredMove:
    """Play a move in as many ways as `breadth` asks for.

    `faces` tries everything up to `most` ways, `totals` each total of the first roll, `extremes` a few throws of each
    roll with every answer, and `one` a single way at random.
    """
    journals, results, sampled = [], [], False
    seed = random.random()
    for path in every_path():
        table = _Explorer(game, world, breadth, most, path, random, seed)
        results.append(table.result_of(move))
        if end := results[-1].get("world"):
            share_unchanged(end, world)
        journals.append(table.journal)
        sampled |= table.sampled and breadth == "faces"
    return ExploredMove(world, move, journals, results, sampled)
