"""The character sheet. A field that is not listed here goes to a last section."""

from hybor_core import Gauge, Section, Sheet

from .rules import Fighter, rules


def full_health(me: Fighter) -> int:
    return me.health


def luck_points(me: Fighter) -> int:
    return rules.luck_points


SHEET = Sheet(
    sections=(
        Section("traits", ("might", "guard", "health")),
        Section(
            "condition",
            (
                Gauge("health_left", spent="damage_taken", size=full_health, health=True),
                Gauge("luck", spent="luck_spent", size=luck_points, boxes=True),
            ),
        ),
    )
)
