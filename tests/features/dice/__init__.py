"""A game of mixed, exploding and named dice, of formulas as fields, and of a deck."""

from pathlib import Path

from hybor_core import Game

from . import rules

GAME = Game(
    "dice", folder=Path(__file__).parent, fighter=rules.Fighter, scene=rules.Scene, turns=rules.TURNS, modules=(rules,)
)
