"""The character sheet of Embers."""

from hybor_core import Gauge, Look, Section, Sheet, Shortcut

from .rules import Fighter, keep_nerve, rules


def grit(me: Fighter) -> int:
    return me.grit


def embers(me: Fighter) -> int:
    return rules.embers


SHEET = Sheet(
    sections=(
        Section("traits", ("edge", "nerve", "grit", "drilled")),
        Section(
            "condition",
            (
                Gauge("grit_left", spent="hurts", size=grit, health=True),
                Gauge("embers", spent="embers_burnt", size=embers, boxes=True),
            ),
        ),
    ),
    shortcuts=(Shortcut("nerve", keep_nerve, {}),),
    look=Look(accent="#a8430f", dark_accent="#ffab5e"),
)
