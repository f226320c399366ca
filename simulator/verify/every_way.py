"""Every way that an action can go on the core: each throw of its dice, each draw and each legal answer."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from random import Random
from typing import Any, Literal

from exporters.compiler.program import Program
from exporters.compiler.reach import reach_of
from hybor_core.engine.declarations import Action, Question
from hybor_core.engine.dice import Pool
from hybor_core.engine.game import Game
from hybor_core.engine.world import Plain
from simulator.verify.replaying import JournalTable
from simulator.verify.samples import blend, sample_duel, sample_inputs, sample_moment
from simulator.verify.thresholds import variations

# Beyond this many ways for one situation, later rolls and answers are sampled, and the report says so.
MOST_WAYS = 3000
_MOMENTS, _MOMENTS_WITHOUT_DICE, _TRIES_EACH = 300, 40, 4
_CORNER_MOMENTS, _MOST_CORNERS = 40, 120
_LOOP_STEPS = ("begin_scene", "begin_round", "add_latecomer")
Breadth = Literal["faces", "totals", "corners", "one"]


@dataclass(frozen=True)
class Situation:
    """A move from a world, as the JavaScript `replay` takes it, with a journal and a result for each way it went."""

    subject: str
    world: Plain
    move: Plain
    journals: list[Plain]
    results: list[Plain]
    sampled: bool = False

    @property
    def move_id(self) -> str:
        """As a script has it, where no move opens a scene without beginning its first round."""
        return "begin_fight" if self.subject == "begin_scene" else self.subject


@cache
def _throws(pool: Pool, breadth: Breadth) -> Sequence[tuple[int, ...]]:
    """All of them, one for each total, or those where every die is lowest, middling or highest."""
    if breadth == "corners":
        sides = (1, 2, (pool.sides + 1) // 2, pool.sides - 1, pool.sides)
        return [(side,) * pool.count for side in dict.fromkeys(sides) if 1 <= side <= pool.sides]
    throws = list(pool.throws())
    return throws if breadth == "faces" else list({pool.read(each).total: each for each in throws}.values())


class _Explorer(JournalTable):
    """Follows `path`, a choice for each fork, and takes the first branch of every fork past its end."""

    def __init__(
        self, game: Game, world: Plain, breadth: Breadth, path: list[int], random: Random, seed: float
    ) -> None:
        super().__init__(game, world)
        self.breadth, self.path, self.random = breadth, path, random
        self._opening = Random(seed)
        self.widths: list[int] = []
        self.sampled = False

    def _chance(self) -> Random:
        """Whatever comes before the first fork must come out the same on every path."""
        return self.random if self.widths else self._opening

    def _pick(self, options: Sequence[Any], forks: bool) -> Any:
        if not forks:
            return self._chance().choice(options)
        self.widths.append(len(options))
        return options[self.path[len(self.widths) - 1] if len(self.widths) <= len(self.path) else 0]

    def _forks(self, width: int) -> bool:
        if self.breadth not in ("faces", "corners"):
            return False
        for earlier in self.widths:
            width *= earlier
        # Once one choice is left to chance, those after it cannot be counted on to come up again.
        self.sampled |= width > (MOST_WAYS if self.breadth == "faces" else _MOST_CORNERS)
        return not self.sampled

    def throw(self, who: Any, pool: Pool) -> Sequence[int]:
        ways = len(_throws(pool, "corners")) if self.breadth == "corners" else pool.sides**pool.count
        is_first = self.breadth == "totals" and not self.widths and ways <= MOST_WAYS
        if is_first or self._forks(ways):
            return list(self._pick(_throws(pool, self.breadth), True))
        return [self._chance().randint(1, pool.sides) for _ in range(pool.count)]

    def fair_draw(self, among: int) -> int:
        return int(self._pick(range(among), self._forks(among)))

    def answer(self, question: Question[Any, ...], who: Any, context: tuple[Any, ...]) -> Any:
        legal = question.legal_options(self, who, context)
        return self._pick(legal, self._forks(len(legal)))


def _compacted(result: Plain, start: Plain, shared: dict[str, Any]) -> Plain:
    """Thousands of results are kept, and most repeat a few steps and states, so equal parts become one object."""

    def share(part: Any) -> Any:
        return shared.setdefault(repr(part), part)

    result["steps"] = [share(step) for step in result["steps"]]
    if end := result.get("world"):
        pairs = zip(start["fighters"], end["fighters"], strict=True)
        end["fighters"] = [was if was == now else share(now) for was, now in pairs]
        result["world"] = share(end | {key: start[key] for key in ("scene", "sides") if start[key] == end[key]})
    return result


def explore(game: Game, world: Plain, move: Plain, breadth: Breadth, random: Random) -> Situation:
    """`faces` tries everything, `totals` each total of the first roll, `corners` a few throws of each roll with
    every answer, and `one` a single way at random."""
    journals, results, sampled = [], [], False
    path: list[int] = []
    seed = random.random()
    shared: dict[str, Any] = {}
    while True:
        table = _Explorer(game, world, breadth, path, random, seed)
        results.append(_compacted(table.result_of(move), world, shared))
        journals.append(table.journal)
        sampled |= table.sampled and breadth == "faces"
        path = path + [0] * (len(table.widths) - len(path))
        while path and path[-1] + 1 == table.widths[len(path) - 1]:
            path.pop()
        if not path:
            return Situation(move.get("action") or move["loop"], world, move, journals, results, sampled)
        path[-1] += 1


def situations(game: Game, quick: bool) -> Iterator[Situation]:
    """Needs the game in force."""
    program, explored = Program(game), set()
    for action in game.actions.values():
        random = Random(action.id)
        rolls_dice = reach_of(program, action.function).rolls_dice
        # A GM's tool that wraps another action's roll has no new dice to go through.
        if rolls_dice and not quick and not (action.gm and action.roll and action.roll in explored):
            explored.add(action.roll)
            yield from _every_roll(game, action, random)
            yield from _corners(game, action, random)
        yield from _moments(game, action, 3 if quick else _MOMENTS if rolls_dice else _MOMENTS_WITHOUT_DICE, random)
    for step in _LOOP_STEPS:
        random = Random(step)
        for _ in range(1 if quick else _MOMENTS_WITHOUT_DICE):
            yield explore(game, *_loop_step(step, sample_moment(game, random), random), "one", random)


def _loop_step(step: str, world: Plain, random: Random) -> tuple[Plain, Plain]:
    if step != "add_latecomer":
        return world | {"round": random.randint(0, 2)}, {"loop": step}
    *others, last = world["fighters"]
    return world | {"fighters": [*others, last | {"present": False}]}, {"loop": step, "who": len(others)}


def _every_roll(game: Game, action: Action[...], random: Random) -> Iterator[Situation]:
    """For each pool that the action can roll, every face; then every total, for each variation of its inputs."""
    for world, inputs in _one_for_each_pool(game, action, random):
        yield explore(game, world, {"action": action.id, "inputs": inputs}, "faces", random)
        for varied in variations(game, action, world, inputs):
            yield explore(game, world, {"action": action.id, "inputs": varied}, "totals", random)


def _one_for_each_pool(game: Game, action: Action[...], random: Random) -> Iterator[tuple[Plain, Plain]]:
    """Where there is a choice, the situation that leaves most answers open."""
    best: dict[str, tuple[int, Plain, Plain]] = {}
    for _ in range(150):
        world = sample_duel(game, random)
        inputs = sample_inputs(action, 2, random)
        steps = explore(game, world, {"action": action.id, "inputs": inputs}, "one", random).results[0]["steps"]
        pool = next((step["pool"] for step in steps if step["step"] == "roll"), None)
        asked = (step for step in steps if step["step"] == "ask" and not game.questions[step["question"]].gm)
        open_answers = sum(option["refusal"] is None for step in asked for option in step["options"])
        if pool and open_answers > best.get(pool, (-1,))[0]:
            best[pool] = (open_answers, world, inputs)
    return (best[pool][1:] for pool in sorted(best))


def _corners(game: Game, action: Action[...], random: Random) -> Iterator[Situation]:
    """Extreme dice in many states, where rare results are. A way is kept if its events are like none so far."""
    seen: set[tuple[Any, ...]] = set()
    allowed = (each for each in _moments(game, action, _CORNER_MOMENTS, random) if "world" in each.results[0])
    for moment in allowed:
        situation, kept = explore(game, moment.world, moment.move, "corners", random), []
        for at, result in enumerate(situation.results):
            told = (step for step in result["steps"] if step["step"] == "tell")
            story = tuple(
                (step["event"], step["values"].get("who") == moment.move["inputs"].get("me")) for step in told
            )
            if story not in seen:
                seen.add(story)
                kept.append(at)
        if kept:
            journals, results = ([entries[at] for at in kept] for entries in (situation.journals, situation.results))
            yield replace(situation, journals=journals, results=results)


def _moments(game: Game, action: Action[...], count: int, random: Random) -> Iterator[Situation]:
    """Seeded states, in and out of a fight. A refusal is kept the first few times that its reason comes up."""
    refusals: list[str] = []
    allowed: list[Situation] = []
    for _ in range(count * _TRIES_EACH):
        world = sample_moment(game, random) if random.random() < 0.8 else sample_duel(game, random)
        inputs = sample_inputs(action, len(world["fighters"]), random)
        if allowed and refusals[-1] and random.random() < 0.7:
            # An action that is seldom allowed is sought near where it was.
            near = random.choice(allowed)
            world, inputs = blend(game, near.world, world, random), near.move["inputs"]
        elif "foe" in inputs and "me" in inputs and random.random() < 0.03:
            inputs["foe"] = inputs["me"]
        situation = explore(game, world, {"action": action.id, "inputs": inputs}, "one", random)
        refusals.append(refusal := situation.results[0].get("refusal", ""))
        if not refusal:
            allowed.append(situation)
        if not refusal or refusals.count(refusal) <= 8:
            yield situation
        if len(allowed) == count:
            return
