"""A rule is refused at its line, fails at its line everywhere, or gives one result everywhere."""

import re

import pytest

import hybor
from exporters.compiler.module import compile_game
from exporters.compiler.program import Program
from exporters.compiler.reach import reach_of
from exporters.runtime import runtime
from simulator.sampling.job import WORTH_REMEMBERING, job_for
from simulator.sampling.python_tally import play_in_python
from simulator.v8 import V8, ScriptError
from tests.compiler.small_game import assert_all_agree, place_of, small_fight

QUESTION = "@question()\ndef dare(table: Table, me: Fighter, option: bool, slots: list[int]) -> Stance | None:\n"
# The rule, and parts of its refusal. The line to blame is marked `# here`, or else is the one in `spend`.
REFUSED = {
    "a trait, in a helper": ("return spend(me.charges)", "`me.charges` (from", "`state`"),
    "a constant, in a helper": ("return spend(STEPS)", "`STEPS`", "copy"),
    "a setting": ("return spend(rules.steps)", "`rules.steps`", "copy"),
    "a setting, directly": ("rules.steps.append(1)  # here\nreturn 0", "`rules.steps`", "copy"),
    "the faces of dice": ("return spend(table.roll(me, Pool(1, 2)).faces)", ".faces`", "copy"),
    "a tuple": ("return spend((1, 2))", "`(1, 2)`", "not a tuple"),
    "a trait, through a result": ("return spend(same(me.charges))", "`me.charges`", "`state`"),
    "a trait, on one branch": ("return spend(me.log if me.hurt else me.charges)", "`me.charges`", "`state`"),
    "a trait, in a list": ("for each in [me.log, me.charges]:\n    spend(each)\nreturn 0", "`me.charges`", "`state`"),
    "a trait, on a later pass": (
        "a, b = me.log, me.log\nfor _ in range(3):\n    spend(a)\n    a = b\n    b = me.charges\nreturn 0",
        "`me.charges`",
        "`state`",
    ),
    "a trait, put in by a helper": (
        "def fill(rows: list[list[int]], me: Fighter) -> None:\n    rows.append(me.charges)\n---\n"
        "rows: list[list[int]] = []\nfill(rows, me)\nreturn sum(spend(row) for row in rows)",
        "`me.charges`",
        "`state`",
    ),
    "a default": (
        "def f(slots: list[int] = ()) -> int:\n    return spend(slots)\n---\nreturn f()",
        "cannot be",
        "tuple",
    ),
    "the table's fighters": ("table.fighters.clear()  # here\nreturn 0", "`table.fighters`", "copy"),
    "the scenario's set": ("quarry = me.quarry\nquarry.add(foe)  # here\nreturn 0", "`me.quarry`", "copy"),
    "a repeated row": ("me.grid = [[0] * 2] * 2  # here\nme.grid[0][0] += 1\nreturn 0", "two places", "new list"),
    "a row added twice": (
        "row = [0]\nfor _ in range(2):\n    me.grid.append(row)  # here\nme.grid[0][0] += 1\nreturn 0",
        "two places",
        "new list",
    ),
    "a row for everyone": (
        "row = blank()\nfor one in table.fighters:\n    one.log = row  # here\nreturn spend(me.log)",
        "two places",
        "new list",
    ),
    "a row in two fields": (
        "row = [0]\nme.log = row\nme.grid[0] = row  # here\nreturn spend(me.log)",
        "shared with `log`",
        "new list",
    ),
    "a row changed by its old name": (
        "row = [0]\nme.grid = [row, row]  # here\nrow.append(1)\nreturn 0",
        "two places",
        "new list",
    ),
    "a row from a loop's later passes": (
        "rows = [[0]]\nfor row in [[1]] * 3:\n    rows.append(row)  # here\n    rows = me.grid\n"
        "return spend(me.grid[0])",
        "two places",
        "new list",
    ),
    "a copied row": ("me.grid[0] = me.grid[1]  # here\nreturn spend(me.grid[0])", "two places", "new list"),
    "another's list": ("me.log = foe.log  # here\nreturn spend(me.log)", "two places", "new list"),
    "a field's list in a row": ("me.grid.append(me.log)  # here\nreturn spend(me.log)", "with `log`", "new list"),
    "a trait's list in a field": ("me.log = same(me.charges)  # here\nreturn spend(me.log)", "`me.charges`", "new"),
    "dice in a row": (
        "me.grid = [table.roll(me, Pool(1, 2)).faces]  # here\nreturn spend(me.grid[0])",
        ".faces`",
        "new list",
    ),
    "a tuple in a field": ("me.log = (1, 2)  # here\nreturn spend(me.log)", "a tuple in `log`", "not a tuple"),
    "an endless loop": (
        "log = me.log\nfor each in log:\n    me.log.append(each)  # here\nreturn 0",
        "its loop runs over",
        "second list",
    ),
    "a question that changes a field": (
        f"{QUESTION}    me.big += 1  # here\n    return None\n---\nreturn int(table.ask(dare, me, me.log))",
        "`dare` may be called any number of times",
        "an action",
    ),
    "a question that changes its context": (
        f"{QUESTION}    spend(slots)\n    return None\n---\nreturn int(table.ask(dare, me, [1]))",
        "`dare` may be called any number of times",
        "an action",
    ),
    "a question that draws": (
        f"{QUESTION}    table.draw(2)  # here\n    return None\n---\nreturn int(table.ask(dare, me, me.log))",
        "`dare` may be called any number of times",
        "an action",
    ),
}
AGREED = {
    "a helper reads a trait and changes a state": "return first(me.charges) + first(STEPS) + first() + spend(me.log)",
    "one helper gives both": "return first(same(me.charges)) + spend(same(me.log)) + spend(same([me.hurt]))",
    "a name is a trait, then a state": "a = me.charges\nn = a[0]\na = me.log\nreturn n + spend(a)",
    "a tracked record": "return spend(me.pouch.ammo)",
    "new rows": (
        "me.grid.clear()\nfor _ in range(2):\n    row = blank()\n    me.grid.append(row)\nreturn spend(foe.grid[1])"
    ),
    "rows from a list": (
        "for row in [blank(), blank()]:\n    me.grid.append(row)\nreturn spend(foe.grid[-1]) + len(me.grid)"
    ),
    "a row that is replaced once stored": (
        "rows: list[list[int]] = [[0]]\nrow = [0]\nfor n in range(3):\n    row.append(n)\n    if n != me.hurt:\n"
        "        rows.append(row)\n        row = [n]\nrows.append(row)\nme.grid = rows\nreturn spend(foe.grid[1])"
    ),
    "swapped rows": "me.grid[0], me.grid[1] = me.grid[1], me.grid[0]\nreturn spend(me.grid[0])",
    "swapped by a name": "row = me.grid[0]\nme.grid[0] = me.grid[1]\nme.grid[1] = row\nreturn spend(me.grid[0])",
    "shifted rows": "me.grid = [me.grid[1], [me.hurt]]\nreturn spend(me.grid[0])",
    "shared, and never changed": (
        "me.grid = [me.charges] * 2\nme.grid.append(STEPS)\nreturn len(foe.grid) + foe.grid[0][0]"
    ),
    "shared between locals": "rows = [[0] * 2] * 2\nrows[0][0] = me.hurt\nreturn rows[1][0]",
    "another's list grows": "for each in me.log:\n    foe.log.append(each + 1)\nreturn len(me.log)",
    "a list grows under a sum": (
        "def grown(log: list[int]) -> int:\n    if len(log) < 3:\n        log.append(1)\n    return 1\n---\n"
        "log = [0]\nreturn sum(grown(log) for each in log) + any(len(log) > 9 for each in log)"
    ),
    "None in a name": "s = Stance.LOW\ns = me.stance\nme.stance = Stance.HIGH\nreturn 2 if s else 0",
    "None in a parameter": (
        "def bold(s: Stance) -> bool:\n    return bool(s)\n---\nn = bold(me.stance)\nme.stance = Stance.HIGH\nreturn n"
    ),
    "None compared with a number": (
        "s = Stance.LOW\ns = me.stance\nme.stance = Stance.LOW\nreturn (s == 0) + (s in STEPS)"
    ),
    "None tested by the caller": (
        "def worth(s: Stance) -> int:\n    return s + 1\n---\n"
        "n = worth(me.stance) if me.stance is not None else 0\nme.stance = Stance.HIGH\nreturn n"
    ),
    "None in a local list": "met: list[Fighter] = []\nmet.append(me.rival)\nme.rival = foe\nreturn foe in met",
    "None from a call": (
        "def f() -> Stance | None:\n    return nothing()\n---\nreturn (f() is None) + (nothing() is None)"
    ),
    "faces that change later": (
        "faces = [1]\npool = Pool(True, 1, faces=faces)\nfaces[0] = 2\nreturn table.roll(me, pool).total"
    ),
    "an impossible pool that is never made": (
        "return table.roll(me, Pool(1, rules.no_sides)).total if me.hurt > 20 else 1"
    ),
    "a setting that is a map": "return rules.prices.get('axe', 0) + STEPS.count(1)",
    "a context named as the answer is": (
        "def bold(table: Table, me: Fighter, option: int) -> bool:\n    return option > 0\n@question(default=bold)\n"
        "def dare(table: Table, me: Fighter, yes: bool, option: int) -> Stance | None:\n    return None\n---\n"
        "return table.ask(dare, me, me.hurt)"
    ),
    "large numbers": "me.big = me.big * 9001 - 7\nreturn (-9007199254740991 % (me.big + 9)) + me.big // 7",
}
# The rule, whose line marked `# here` fails, and a part of the message.
FAILING = {
    "a draw among none": ("return table.draw(me.hurt)  # here", "draw"),
    "a draw below none": ("return table.draw(-3)  # here", "draw"),
    "a huge draw": ("return table.draw(10000000000 + me.hurt)  # here", "draw"),
    "a die with no sides": ("return table.roll(me, Pool(1, rules.no_sides)).total  # here", "pool"),
    "too many dice": ("return table.roll(me, Pool(101 + me.hurt, 2)).total  # here", "pool"),
    "huge faces": ("return table.roll(me, Pool(2, 1, faces=(9007199254740991,))).total  # here", "too large"),
    "a division by zero": ("return 6 % len(me.spare)  # here", "zero"),
    "an index out of range": ("me.log[-2] = 1  # here\nreturn 0", "range"),
    "the least of nothing": ("return min(me.spare)  # here", "empty"),
    "no such member": ("return Stance(me.hurt + 2)  # here", "Stance"),
    "a growing field": ("me.big *= 100000000  # here\nreturn 0", "2**53"),
    "a growing local": ("n = 3\nfor _ in range(60):\n    n += n  # here\nreturn 0", "2**53"),
    "an intermediate result": ("n = 99999999 + me.hurt\nreturn (\n    n * n  # here\n    // n\n)", "2**53"),
    "a parameter": ("def f(n: int) -> int:\n    return n * n  # here\n---\nreturn f(f(f(f(11))))", "2**53"),
    "an item": ("me.log[0] = 9007199254740991\nme.log[0] += 1  # here\nreturn 0", "2**53"),
    "a sum": ("return sum([9007199254740991, 2, -9])  # here", "2**53"),
    "a value that is only told": ("me.big = 99999999\ntable.tell(shown, foe.big * foe.big)  # here\nreturn 0", "2**53"),
    "None as a number": ("s = Stance.LOW\ns = me.stance\nreturn STEPS[s]  # here", "None"),
    "None from a result": (
        "def f(me: Fighter) -> Stance:\n    return me.stance\n---\nreturn f(me) < 1  # here",
        "None",
    ),
    "None in a field": ("me.guard = me.stance  # here\nreturn 0", "None"),
    "None in a set": ("me.hated.add(me.rival)  # here\nreturn 0", "None"),
    "None in a stored list": ("met = [foe]\nmet.append(me.rival)\nme.met = met  # here\nreturn 0", "None"),
    "None rolls": ("return table.roll(me.rival, Pool(1, 2)).total  # here", "None"),
}


@pytest.mark.parametrize("case", REFUSED)
def test_what_would_have_two_meanings_is_refused_at_its_line(case, tmp_path):
    text, cause, hint = REFUSED[case]
    fight, file = small_fight(tmp_path, text)
    with pytest.raises(hybor.GameError) as refusal:
        compile_game(fight.game)
    before, _, after = str(refusal.value).partition("Hint:")
    assert before.startswith(place_of(file, "# here" if "# here" in text else "# spend") + ": ")
    assert cause in before
    assert hint in after


@pytest.mark.parametrize("case", AGREED)
def test_python_v8_the_memo_and_exact_odds_agree(case, tmp_path):
    assert_all_agree(small_fight(tmp_path, AGREED[case])[0])


def test_a_bool_in_a_number_field_is_stored_as_a_number(tmp_path):
    fight, _ = small_fight(tmp_path, "foe.big = foe.hurt > 9\nreturn 0")
    assert {repr(each["big"]) for each in hybor.duel(fight, seed=1).world["fighters"]} - {"1"} == {"0"}


def test_a_large_draw_is_the_same_in_python_and_in_v8(tmp_path):
    fight, _ = small_fight(tmp_path, "return table.draw(4000000007)")
    assert job_for(fight).play(7, 0, 200, each_fight=True) == play_in_python(fight, 7, 0, 200, each_fight=True)


@pytest.mark.parametrize("case", FAILING)
def test_what_cannot_be_done_fails_at_its_line_in_python_and_in_v8(case, tmp_path):
    text, cause = FAILING[case]
    fight, file = small_fight(tmp_path, text)
    place = place_of(file, "# here")
    with pytest.raises(hybor.GameError, match=f"^{re.escape(place)}: .*{re.escape(cause)}"):
        for seed in range(20):
            hybor.duel(fight, seed=seed)
    with pytest.raises(hybor.GameError, match=f"RangeError: {re.escape(place[len(str(tmp_path)) + 1 :])}: "):
        job_for(fight, WORTH_REMEMBERING).play(7, 0, 40)
    with pytest.raises(hybor.GameError, match=f"^{re.escape(place)}: "):
        hybor.odds(fight)


def test_the_script_of_an_export_names_the_line_and_not_the_folder(tmp_path):
    fight, file = small_fight(tmp_path, "return table.draw(me.hurt)  # here")
    script = compile_game(fight.game)
    move = {"action": "attack", "inputs": {"me": 0, "foe": 1}}
    journal = {"rolls": [{"pool": "1d2", "thrown": [2]}], "draws": [], "answers": []}
    place = place_of(file, "# here")[len(str(tmp_path)) + 1 :]
    with V8(script, runtime("world", "replay")) as v8, pytest.raises(ScriptError, match=f"{place}: this draw"):
        v8.call("replay", fight.world, move, journal)
    assert tmp_path.name not in script


def test_only_what_the_entry_points_reach_is_emitted(tmp_path):
    fight, _ = small_fight(tmp_path, "return rules.no_sides + Stance.LOW")
    names = ("rules.no_sides", "floorMod", "next_actor", "prices", "floorDiv", "function exact", "blank =")
    emitted = [compile_game(fight.game, without=left_out) for left_out in ((), ("next_actor", "rules"))]
    assert [[name for name in names if name in script] for script in emitted] == [list(names[:4]), list(names[:2])]


def test_exact_odds_name_the_line_of_a_failure_too_rare_to_sample(tmp_path, monkeypatch):
    monkeypatch.setattr("simulator.exact.fight._FIGHTS_TO_FIND_AN_ERROR", 5)
    fight, file = small_fight(tmp_path, "return table.draw(min(table.draw(5000), 1))  # here")
    with hybor.speaking("fr"), pytest.raises(hybor.GameError) as error:
        hybor.odds(fight)
    assert str(error.value) == f"{place_of(file, '# here')}: ce tirage est impossible"


def test_a_change_counts_for_its_field_under_any_name(tmp_path):
    fight, _ = small_fight(tmp_path, "row = [1]\nfoe.grid = [row]\nreturn spend(same(me.log)) + first(me.spare)")
    effects = reach_of(Program(fight.game), fight.game.actions["attack"].function)
    assert effects.writes == {"ready", "hurt", "grid", "log"}
    assert {place.name for place in effects.of_others} == {"hurt", "grid"}


@pytest.mark.parametrize(
    ("part", "takes", "cause"),
    [
        ("mode", "dice: Dice", "`dice`"),
        ("outcome", "faces: list[int]", "cannot give `faces`"),
        ("outcome", "table: Table", "cannot give `table`"),
        ("outcome", "total: Dice", "`total` is given a value of type int"),
        ("outcome", "me: int", "`me` is given a value of type fighter"),
        ("mode", "total: int", "`total` is not yet known"),
        ("mode", "modifier: int", "`modifier` is not yet known"),
    ],
)
def test_a_part_of_a_roll_takes_only_what_a_roll_can_give(part, takes, cause, tmp_path):
    text = f"def part({takes}) -> Stance:\n    return Stance.LOW\nROLL = Roll('roll', {part}=part)\n---\nreturn 0"
    with pytest.raises(hybor.GameError, match=rf"\.py:\d+: .*{re.escape(cause)}"):
        small_fight(tmp_path, text)
