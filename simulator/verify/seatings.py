"""Cases for the turn loop's own code, in which the search has no probes.

Sampled fights have nobody who is awaited or has yielded, and never a table of one.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import product
from random import Random

from hybor_core.engine import loop
from hybor_core.engine.game import Game
from hybor_core.engine.samples import UNPLAYABLE, sample_world
from simulator.verify.entry_points import EntryPoint
from simulator.verify.every_way import ExploredMove, explore

# The side of each fighter. A quick run has the first two tables.
_TABLES = ((1, 0), (0,), (1, 1, 0), (0, 1, 0, 2))
_ROUND = 1
# There, awaited or gone; and due from the start, this round, the next or later.
_STANDINGS = [
    {"present": present, "yielded": yielded, "arrives": arrives}
    for (present, yielded), arrives in product(((True, False), (False, False), (False, True)), range(_ROUND + 3))
]


def seating_moves(game: Game, entries: Sequence[EntryPoint], quick: bool) -> Iterator[ExploredMove]:
    """Each entry point of the turn loop, with the last fighter in each standing. Needs the game in force."""
    random = Random(0)
    of_the_loop = [entry for entry in entries if any(rule.__module__ == loop.__name__ for rule in entry.rules)]
    for sides, standing in product(_TABLES[: 2 if quick else None], _STANDINGS if of_the_loop else ()):
        world = sample_world(game, random, sides)
        *others, last = (each | {"present": True, "lot": each["index"]} for each in world["fighters"])
        world |= {"round": _ROUND, "fighters": [*others, last | standing]}
        for entry in of_the_loop:
            if not (standing["present"] and entry.subject == "add_latecomer"):
                # A game may count on having two sides.
                with suppress(*UNPLAYABLE):
                    yield explore(game, world, entry.sample_move(world, random), "one", random)
