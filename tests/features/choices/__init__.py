"""A game with several targets, an ally as a target, questions that offer a list, and one that takes a text."""

from pathlib import Path

from hybor_core import Game, Gauge, Section, Sheet

from . import rules

GAME = Game(
    "choices",
    folder=Path(__file__).parent,
    fighter=rules.Fighter,
    turns=rules.TURNS,
    sheet=Sheet(sections=(Section("body", (Gauge("vigour", spent="wounds", size=rules.vigour, health=True),)),)),
    modules=(rules,),
)
