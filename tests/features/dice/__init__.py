"""A game of mixed, exploding and named dice, and of formulas as fields."""

from pathlib import Path

from hybor_core import Game

from . import rules

GAME = Game("dice", folder=Path(__file__).parent, fighter=rules.Fighter, turns=rules.TURNS, modules=(rules,))
