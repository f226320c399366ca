"""Whatever way a rule is written, its numbers explain themselves, in Python and in JavaScript alike."""

import pytest

import hybor
from exporters.compiler.module import compile_game
from exporters.compiler.sums.javascript import label_keys
from exporters.runtime import runtime
from hybor_core.engine.sum_lines import sum_lines
from hybor_core.engine.sums import parts_of
from hybor_core.files.scenario import scenario_from
from simulator.v8 import V8
from simulator.verify.sums import sums_of
from tests.support import import_source

# Each is the body of an action. `roll` is 3d6kh2, on 4, 1 and 5.
RULES = {
    "table.tell(shown, roll.total + me.might + me.zero - foe.guard + bonus)": [
        "3d6kh2 (4, 5; dropped 1) + Might 3 − Guard 7 + Bonus −2 = 3 (S2)"
    ],
    "total = me.might\nif me.high_ground:\n    total += 2\ntotal -= FATIGUE\ntable.tell(shown, total)": [
        "Might 3 + High ground 2 − Fatigue 1 = 4 (S2)"
    ],
    "table.tell(shown, me.might + (4 if stance is Stance.BOLD else 0) + me.high_ground + flat())": [
        "Might 3 + Bold 4 + High ground 1 + Flat 6 = 14 (S2)"
    ],
    "table.tell(shown, (me.might + 1) * rules.factor - (foe.guard - foe.might))": [
        "(Might 3 + 1) × Factor 2 − (Guard 7 − Might 3) = 4 (S2)"
    ],
    "table.tell(shown, -foe.guard // 2 + me.might % 2 + abs(bonus) * 1)": [
        "((−Guard 7) ÷ 2 rounded down) + (remainder of Might 3 ÷ 2) + (Bonus −2 without its sign) = −1 (S2)"
    ],
    "table.tell(shown, min(roll.total + 1, foe.guard))\ntable.tell(shown, max(0, me.might + 1, me.zero))": [
        "(3d6kh2 (4, 5; dropped 1) + 1) capped at Guard 7 = 7 (S2)",
        "Might 3 + 1 = 4 (S2)",
    ],
    "table.tell(shown, me.skills.get('<b>{a}', 0) + sum(each.might for each in table.fighters))": [
        "<b>{a} 2 + Might 3 + Might 3 = 8 (S2)"
    ],
    "table.tell(shown, successes(roll.faces, 4))\ntable.tell(shown, max(roll.faces) + me.might)": [
        "Count (4, 1, 5 → 2) (S2)",
        "Highest (4, 1, 5 → 5) + Might 3 = 8 (S2)",
    ],
    "me.hurt += me.might + 1\ntable.tell(shown, me.hurt)": ["Might 3 + 1 = 4 (S2)"],
    "foe.hurt = roll.total + 1": ["3d6kh2 (4, 5; dropped 1) + 1 = 10 (S1)"],
    "if foe.guard + 1 <= roll.total:\n    table.tell(struck)": [
        "3d6kh2 (4, 5; dropped 1), against Guard 7 + 1 = 8 (S3)"
    ],
    "if roll.total + me.might >= 15:\n    table.tell(struck)": [
        "3d6kh2 (4, 5; dropped 1) + Might 3 = 12, against 15 (S1)"
    ],
    "if tier(roll.total, me.might):\n    table.tell(struck)": ["3d6kh2 (4, 5; dropped 1) + Might 3 = 12 (S1)"],
    "count = 0\nfor face in roll.faces:\n    count += 1\ntable.tell(shown, count + me.might)": [
        "Count 3 + Might 3 = 6 (S2)"
    ],
    "total = 0\nfor _ in range(61):\n    total += me.might\ntable.tell(shown, total)": ["180 + Might 3 = 183 (S2)"],
    "table.tell(shown, me.zero + 5)\ntable.tell(shown, roll.total)": [],
}
SOURCE = """
from enum import IntEnum
from pathlib import Path
from sys import modules
from typing import Annotated
from hybor_core import *

FATIGUE = 1

class Rules(HouseRules):
    factor: int = setting(2, "S1")

rules = Rules.in_force()

class Stance(IntEnum):
    BOLD = 0
    WARY = 1

class Fighter(Combatant):
    might: int = trait(3, least=0, most=9)
    zero: int = trait(0, least=0, most=9)
    guard: int = trait(7, least=0, most=9)
    high_ground: bool = trait(True)
    skills: dict[str, int] = trait({{}}, least=0, most=9)
    hurt: int = state(0, least=0, most=99)

@event("S2")
def shown(number: int) -> None: ...

@event("S3")
def struck() -> None: ...

def flat() -> int:
    return 6

def tier(rolled: int, added: int) -> bool:
    return rolled + added >= 13 or rolled + added <= 2

def never(me: Fighter) -> bool:
    return False

def priority(me: Fighter) -> int:
    return 0

def nothing(table: Table, me: Fighter) -> None:
    pass

{actions}
TURNS = Turns(start_round=nothing, has_turn=never, priority=priority, take_turn=nothing, is_out=never)
GAME = Game("any", folder=Path(__file__).parent, fighter=Fighter, rules=Rules, turns=TURNS, modules=[modules[__name__]])
"""
ACTION = """
@action("S1")
def act_{at}(
    table: Table, me: Fighter, foe: Fighter, bonus: Annotated[int, Input(-3, 3)] = -2, stance: Stance = Stance.BOLD
) -> None:
    roll = table.roll(me, Pool(3, 6, keep_highest=2))
    {body}
"""
IN_V8 = """function explained(world, move, journal, texts) {
  const { steps } = replay(world, move, journal);
  const sums = sumsOf(world, { move, journal }, steps);
  const narrator = new Narrator((key) => texts[key], []);
  return { steps, sums, lines: steps.flatMap((_, at) => sumsUnder(narrator, { sums }, at)) };
}"""


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    actions = "".join(ACTION.format(at=at, body=body.replace("\n", "\n    ")) for at, body in enumerate(RULES))
    game = import_source(tmp_path_factory.mktemp("any"), SOURCE.format(actions=actions)).GAME
    fighters = [{"name": "Ada", "player": True, "skills": {"<b>{a}": 2}}, {"name": "Bo"}]
    world = scenario_from({"game": "any", "fighters": fighters}, "any.toml", game=game).world
    with V8(
        compile_game(game, explained=game), runtime("world", "replay", "narration", "sums", "session/table"), IN_V8
    ) as v8:
        yield game, world, v8


@pytest.mark.parametrize(("at", "body"), list(enumerate(RULES)))
def test_a_rule_explains_itself(played, at, body):
    game, world, v8 = played
    move, texts = {"action": f"act_{at}", "inputs": {"me": 0, "foe": 1}}, game.texts("en")
    journal = {"rolls": [{"pool": "3d6kh2", "thrown": [4, 1, 5]}], "draws": [], "answers": []}
    got = v8.call("explained", world, move, journal, {key: texts[key] for key in (*texts.entries, *label_keys(game))})
    sums = sums_of(game, world, move, got["steps"])
    assert (sum_lines(texts, sums), got["lines"], got["sums"]) == (RULES[body], RULES[body], sums)
    assert_right(sums, got["steps"])


def assert_right(sums, steps):
    """Each part is what its own parts come to, and each sum is the number that its event told."""
    for each in sums:
        if "name" in each:
            value = each["total"]["value"] - (each["against"]["value"] if each.get("is_margin") else 0)
            assert value == steps[each["at"]]["values"][each["name"]]
        for part in parts_of(each):
            assert part["value"] == worked_out(part)


def worked_out(part):
    values = [each["value"] for each in part.get("parts", ())]
    match part:
        case {"op": "add"}:
            return sum(values)
        case {"op": op}:
            a, b = values[0], values[-1]
            rest = {"negate": -a, "abs": abs(a), "multiply": a * b, "min": min(a, b), "max": max(a, b)}
            return rest[op] if op in rest else divmod(a, b)[op == "modulo"]
        case {"detail": detail}:
            return detail["value"]
        case {"counted": False}:
            return sum(part["faces"]) - sum(part["dropped"])
    return part["value"]


def test_a_rule_outside_the_subset_is_played_and_not_explained(tmp_path):
    actions = ACTION.format(at=0, body="table.tell(shown, roll.total + me.might**2)")
    game = import_source(tmp_path, SOURCE.format(actions=actions)).GAME
    script = {"dice": [[4, 1, 5]], "moves": [{"action": "act_0", "me": "Ada", "foe": "Bo"}]}
    written = {"game": "any", "fighters": [{"name": "Ada", "player": True}, {"name": "Bo"}], "script": script}
    duel = hybor.duel(scenario_from(written, "any.toml", game=game))
    assert (duel.sums, duel.narrate("en")[1]) == ((), "  Shown (18)")
