"""A small game to grow your own from. Every command takes this folder in place of a game's id."""

from pathlib import Path

from hybor_core import Game

from . import agents, rules
from .sheet import SHEET

GAME = Game(
    "starter",
    folder=Path(__file__).parent,
    fighter=rules.Fighter,
    rules=rules.Rules,
    turns=rules.TURNS,
    sheet=SHEET,
    modules=(rules, agents),
)
