"""Checked and compiled rules, kept between scenarios: a sweep or a tournament plays many under the same ones."""

from collections.abc import Hashable, Mapping, Sequence
from functools import lru_cache

from exporters.compiler.module import compile_game
from exporters.compiler.program import Program
from hybor_core.engine.game import Game
from hybor_core.engine.parameters import Rule


def module_of(game: Game, agents: Sequence[str], extra: Mapping[str, Rule]) -> str:
    """As `compile_game`."""
    return _module(program_of(game), tuple(agents), tuple(extra.items()))


@lru_cache(maxsize=16)
def _module(program: Program, agents: tuple[str, ...], extra: tuple[tuple[str, Rule], ...]) -> str:
    return compile_game(program.game, agents=agents, extra=dict(extra), program=program)


def program_of(game: Game) -> Program:
    # Each scenario has its own copy of the game, so the key is what the copy is made of.
    slot = _slot((game.turns, game.fighter, *game.agents.values(), game.rules.model_dump_json()))
    if not slot:
        slot.append(Program(game))
    return slot[0]


@lru_cache(maxsize=8)
def _slot(key: Hashable) -> list[Program]:
    return []
