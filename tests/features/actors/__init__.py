"""Heroes, monsters, and a crew that never fights."""

from pathlib import Path

from hybor_core import ActorKind, Game, Gauge, Section, Sheet, Status

from . import rules
from .rules import Crew, Fighter, Hero, Monster

WOUNDS = Gauge("health", spent="wounds", size=rules.full_health, health=True)
SHEET = Sheet(
    sections=(
        Section("body", ("might", "toughness", WOUNDS)),
        Section("growth", ("level", Gauge("luck", spent="luck_spent", size=rules.luck_of, boxes=True), rules.rank)),
        Section("hunger", ("ferocity",)),
    ),
    statuses=(Status("spent", rules.is_spent),),
)
CREW_SHEET = Sheet(sections=(Section("standing", ("tier", Gauge("cover", spent="heat", size=rules.cover_of))),))

GAME = Game(
    "band",
    folder=Path(__file__).parent,
    fighter=Fighter,
    actors={"hero": Hero, "monster": Monster, "crew": ActorKind(Crew, sheet=CREW_SHEET, fights=False)},
    turns=rules.TURNS,
    sheet=SHEET,
    modules=(rules,),
)
