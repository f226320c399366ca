"""Rules that a pass of the optimiser could misread."""

import pytest

from hybor_core.files.scenario import scenario_from
from tests.compiler.small_game import SOURCE, small_fight
from tests.speed.test_optimised import BAND, assert_plays_as_python, seated
from tests.support import import_source

pytestmark = pytest.mark.filterwarnings("ignore::hybor.HyborWarning")
# A rule with a loop is not written into its caller.
PITFALLS = {
    "an enum that is None is not its member 0": """
def stance_of(me: Fighter) -> Stance | None:
    if me.hurt > 1:
        return Stance.HIGH
    return None

def worth(stance: Stance | None) -> int:
    return 1 if stance == Stance.LOW else 2 if stance == Stance.HIGH else 0
---
return worth(stance_of(me))
""",
    "a fighter who may be None is read only behind its guard": """
ward = me
ward = me.rival
has_one, total = ward is not None, 0
for other in table.fighters:
    if ward is not None and other.side == ward.side and is_fighting(other):
        total += 1
me.rival = foe
return total + (1 if has_one and is_fighting(ward) else 0) + (len(STEPS) > 2 and ward.index > 0)
""",
    "switches come from a helper whose first result is empty": """
def hits(me: Fighter) -> list[bool]:
    if me.hurt > 1:
        return []
    return [True, me.ready]
---
return sum(int(hit) == 1 for hit in hits(me))
""",
    "a local is set after two ways of not returning": """
def one(table: Table) -> int:
    table.tell(shown, 1)
    return 1

def bonus(me: Fighter, number: int) -> int:
    if me.hurt > 0:
        if me.ready:
            return 0
    more = number + 1
    return more
---
return sum(bonus(me, one(table)) for _ in range(2))
""",
    "texts and names are those that the optimiser writes with": """
seated = (1, 2)
---
words: list[str] = []
for step in seated:
    if me.hurt < step:
        words.append("{word}")
return len(words)
""",
}


@pytest.mark.parametrize("name", PITFALLS)
def test_a_band_plays_as_in_python_where(name, tmp_path):
    assert_plays_as_python(seated(small_fight(tmp_path, PITFALLS[name])[0], BAND), 6)


def test_a_record_whose_size_is_0_is_cleared_between_two_fights(tmp_path):
    body = "    me.weapon.shots += 1\n    if me.weapon.shots == 1:\n        table.tell(shown, 1)\n    return 1"
    fields = "    size: int = trait(0)\n    shots: int = track(0)\n    ammo:"
    game = import_source(tmp_path, SOURCE.format(helpers="", body=body).replace("    ammo:", fields)).GAME
    encounters = [{"name": name, "fighters": [{"name": "Bo", "hurt": 2}]} for name in ("First", "Second")]
    written = {"game": "small", "fighters": [{"name": "Ada"}], "encounters": encounters}
    assert_plays_as_python(scenario_from(written, "small.toml", game=game), 12)
