"""Each kind of dice, with set throws, in Python and in V8."""

import pytest

import hybor
from exporters.compiler.module import compile_game
from hybor_core.engine.generator import Generator
from hybor_core.engine.seeded import SeededTable
from hybor_core.files.scenario import load_scenario
from simulator.v8 import V8
from tests.support import ROOT, import_source

EMBERS = ROOT / "examples" / "embers"
# What a rule gives, the pools that it must roll with their throws, and the result. The fighter's edge is 4.
CASES = {
    "any number of sides": ("[roll(Pool(2, 137)).total]", {"2d137": [137, 20]}, [157]),
    "custom faces": ("[roll(Pool(4, 3, faces=(-1, 0, 1))).total]", {"4d3": [1, 1, 2, 3]}, [-1]),
    "sized by a trait": ("[roll(Pool(me.edge - 1, 8)).total]", {"3d8": [8, 1, 2]}, [11]),
    "empty": ("[roll(Pool(me.edge - 9, 8)).total]", {"0d8": []}, [0]),
    "keep highest": ("roll(Pool(4, 20, keep_highest=2)).kept", {"4d20kh2": [9, 20, 3, 10]}, [10, 20]),
    "keep lowest": ("[roll(Pool(3, 20, keep_lowest=2)).total]", {"3d20kl2": [9, 20, 10]}, [19]),
    "successes": ("[roll(Pool(4, 10, success_on=8)).total]", {"4d10": [7, 8, 10, 1]}, [2]),
    "one die": ("[roll(Pool(3, 6)).faces[-1]]", {"3d6": [6, 1, 4]}, [4]),
    "count of a face": ("[roll(Pool(3, 6)).faces.count(1)]", {"3d6": [1, 5, 1]}, [2]),
    "opposed": ("[roll(Pool(1, 8)).total - roll(Pool(1, 6)).total]", {"1d8": [2], "1d6": [5]}, [-3]),
    "reroll once": ("reroll(table, me, [1, 5, 2], sides=6, up_to=2)", {"2d6": [1, 6]}, [5, 1, 6]),
    "nothing to reroll": ("reroll(table, me, [3, 5], sides=6, up_to=2)", {}, [3, 5]),
    "explode": ("explode(table, me, [6, 6], sides=6, on=6, cap=9)", {"2d6": [6, 1], "1d6": [2]}, [6, 6, 6, 1, 2]),
    "explode to the cap": ("explode(table, me, [6, 2], sides=6, on=6, cap=1)", {"1d6": [6]}, [6, 2, 6]),
    "successes of faces": ("[successes([6, 4, 5], 5)]", {}, [2]),
}
SOURCE = """
from hybor_core import Combatant, Pool, Table, explode, reroll, successes

def rule(table: Table, me: Combatant) -> list[int]:
    return {}
"""
IN_V8 = """
function withThrows(throws) {
  const roll = (who, pool) => {
    const [notation, thrown] = throws.shift();
    if (!notation.startsWith(`${pool.count}d${pool.sides}`)) throw new Error(`another pool than ${notation}`);
    return pool.read(thrown);
  };
  return [GAME.extra.rule({ roll }, { edge: 4 }), throws];
}"""


@pytest.mark.parametrize("case", CASES)
def test_dice(case, tmp_path):
    expression, throws, expected = CASES[case]
    rule = import_source(tmp_path, SOURCE.format(expression.replace("roll(Pool", "table.roll(me, Pool"))).rule
    game, left = hybor.load_game(EMBERS), dict(throws)
    table = SeededTable(game, load_scenario(EMBERS / "scenarios" / "demo.toml", game=game).world, Generator(0))
    table.throw = lambda who, pool: left.pop(pool.notation)
    assert (list(rule(table, table.fighters[0])), left) == (expected, {})
    with V8(compile_game(game, extra={"rule": rule}), IN_V8) as v8:
        assert v8.call("withThrows", list(throws.items())) == [expected, []]
