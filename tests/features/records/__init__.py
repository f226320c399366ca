"""A game whose rules make, change, move and remove records, and write to a map."""

from pathlib import Path

from hybor_core import Game, Gauge, Section, Sheet

from . import rules

GAME = Game(
    "records",
    folder=Path(__file__).parent,
    fighter=rules.Fighter,
    scene=rules.Scene,
    turns=rules.TURNS,
    sheet=Sheet(sections=(Section("body", (Gauge("vigour", spent="wounds", size=rules.vigour, health=True),)),)),
    modules=(rules,),
)
