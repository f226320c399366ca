"""Embers: duels on a pool of d6 that counts successes, with a few embers to burn for more."""

from pathlib import Path

from hybor_core import Game

from . import agents, rules
from .sheet import SHEET

GAME = Game(
    "embers",
    folder=Path(__file__).parent,
    fighter=rules.Fighter,
    rules=rules.Rules,
    turns=rules.TURNS,
    sheet=SHEET,
    modules=(rules, agents),
)
