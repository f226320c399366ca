"""Fights by the System Reference Document 5.1. README.md has the attribution that its licence asks for."""

from pathlib import Path

from hybor_core import ActorKind, Game

from . import agents, attacks, checks, events, gear, health, magic, turns
from .model import Fighter, Hero, Monster
from .sheet import HERO_SHEET, MONSTER_SHEET, SHEET

GAME = Game(
    "d20",
    folder=Path(__file__).parent,
    fighter=Fighter,
    actors={"hero": ActorKind(Hero, sheet=HERO_SHEET), "monster": ActorKind(Monster, sheet=MONSTER_SHEET)},
    turns=turns.TURNS,
    sheet=SHEET,
    modules=(events, attacks, magic, gear, checks, health, turns, agents),
)
