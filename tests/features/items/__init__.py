"""A game whose actions take a row of a list, and whose rules use, change, give, make and remove items."""

from pathlib import Path

from hybor_core import Game, Gauge, Section, Sheet

from . import rules

VIGOUR = Gauge("vigour", spent="wounds", size=rules.vigour, health=True)

GAME = Game(
    "items",
    folder=Path(__file__).parent,
    fighter=rules.Fighter,
    turns=rules.TURNS,
    sheet=Sheet(sections=(Section("body", (VIGOUR, "resists", "attacks", "marks")), Section("pack", ("bow", "gear")))),
    modules=(rules,),
)
