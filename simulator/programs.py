"""Checked rules, kept between scenarios: a sweep or a tournament plays many under the same ones."""

from collections.abc import Hashable
from functools import lru_cache

from exporters.compiler.program import Program
from hybor_core.engine.game import Game


def program_of(game: Game) -> Program:
    # Each scenario has its own copy of the game, so the key is what the copy is made of.
    slot = _slot((game.turns, game.fighter, *game.agents.values(), game.rules.model_dump_json()))
    if not slot:
        slot.append(Program(game))
    return slot[0]


@lru_cache(maxsize=8)
def _slot(key: Hashable) -> list[Program]:
    return []
