"""What a lockstep plays: single actions, chosen to end in as many ways as can be found, and whole fights."""

from collections.abc import Iterator
from contextlib import suppress
from random import Random

from exporters.coverage.table import FIGHTS
from hybor_core.engine.declarations import Action
from hybor_core.engine.game import Game
from hybor_core.engine.generator import Generator
from hybor_core.engine.samples import sample_duel, sample_inputs, sample_world
from hybor_core.engine.world import Plain
from simulator.duels.moves import Move, UnfitError
from simulator.verify.moves import Case, MoveTable

_TRIES, _ROUNDS, _MOVES = 80, 3, 24
_WHIMS = 30
# Each fighter's side, and the round in which the last one arrives.
_CASTS = (((0, 1), 0), ((0, 1), 0), ((0, 1, 0, 1), 2), ((0, 1, 2), 0))


def lockstep_cases(game: Game, quick: bool) -> Iterator[Case]:
    """The smallest come first. Needs the game in force."""
    for action in game.actions.values():
        yield from _action_cases(game, action, quick)
    for number, (sides, arrives) in enumerate(_CASTS[:1] if quick else _CASTS):
        yield _fight(game, number, sides, arrives, _MOVES // 4 if quick else _MOVES)


def _marks(move: Move) -> set[str]:
    """What a move shows that another might not."""
    marks = {" ".join(str(step.get(key)) for key in ("event", "pool", "question", "answer")) for step in move.steps}
    marks |= {f"{name} {bool(value)}" for name, value in (move.inputs or {}).items()}
    if move.dice:
        marks |= {statuses[0] for statuses in move.display["statuses"] if statuses}
    return marks


def _action_cases(game: Game, action: Action[...], quick: bool) -> Iterator[Case]:
    random, seen = Random(action.id), set[str]()
    for number in range(_TRIES):
        world = sample_duel(game, random)
        table = MoveTable(game, world, Generator(1, number))
        table.whims = _WHIMS
        with suppress(UnfitError):
            table.make(action.id, sample_inputs(action, 2, random))
            if not (marks := _marks(table.moves[0]) | {"made"}) <= seen:
                seen |= marks
                yield Case(action.id, world, table.moves)
                if quick:
                    return


def _standing(game: Game, random: Random, sides: tuple[int, ...]) -> Plain:
    """A world in which nobody is out yet."""
    for _ in range(_TRIES):
        world = sample_world(game, random, sides)
        if not any(map(game.turns.is_out, MoveTable(game, world, Generator(0)).fighters)):
            break
    return world


def _fight(game: Game, number: int, sides: tuple[int, ...], arrives: int, most_moves: int) -> Case:
    random = Random(number)
    world = _standing(game, random, sides)
    for fighter in world["fighters"]:
        fighter["agent"] = random.randrange(len(game.agents))
    world["fighters"][-1]["arrives"] = arrives
    table = MoveTable(game, world, Generator(2, number))
    table.whims = _WHIMS if number else 0
    table.play(_ROUNDS)
    arrival = next((at for at, move in enumerate(table.moves) if move.id == "add_latecomer"), 0)
    return Case(FIGHTS, world, table.moves[: max(most_moves, arrival + most_moves // 4)])
