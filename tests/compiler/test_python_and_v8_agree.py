from random import Random

import pytest

import hybor
from exporters.compiler.arithmetic import evaluate
from exporters.compiler.module import compile_game
from exporters.compiler.program import Program
from exporters.compiler.spelling import spell
from exporters.compiler.terms import Attribute, Term
from simulator.platforms.roll20_macros.formula import evaluate_formula
from simulator.v8 import V8
from tests.compiler.programs import HEADER, ProgramWriter
from tests.support import import_source

ATTEMPT = """
function attempt(name, a, b, c) {
  const log = [];
  try { return [GAME.extra[name](a, b, c, log), log]; } catch (error) {
    if (error instanceof RangeError) return ["error", log];
    throw error;
  }
}"""


def written(folder, seed, count, pure=False):
    writer = ProgramWriter(seed, pure)
    sources = {f"rule_{number}": writer.function(f"rule_{number}") for number in range(count)}
    module = import_source(folder, "\n\n".join([HEADER, *sources.values()]) + "\n")
    return sources, {name: getattr(module, name) for name in sources}


def attempt(rule, *numbers):
    log = []
    try:
        return [rule(*numbers, log), log]
    except (ZeroDivisionError, IndexError):
        return ["error", log]


@pytest.mark.parametrize("seed", range(8))
def test_random_programs_give_the_same_results_errors_and_order_of_calls(seed, tmp_path):
    sources, rules = written(tmp_path, seed, 50)
    random, results = Random(seed), []
    with V8(compile_game(hybor.load_game("hybor"), extra=rules), ATTEMPT) as v8:
        for name, rule in rules.items():
            cases = [[random.randint(-12, 12) for _ in range(3)] for _ in range(20)]
            expected = [attempt(rule, *case) for case in cases]
            assert v8.value(f"{cases}.map((each) => attempt('{name}', ...each))") == expected, sources[name]
            results += [result for result, _ in expected]
    assert 0 < results.count("error") < len(results) / 2


@pytest.mark.parametrize("seed", range(4))
def test_pure_programs_give_the_same_results_as_roll20_formulas(seed, tmp_path):
    sources, rules = written(tmp_path, seed, 12, pure=True)
    random, program, compared = Random(seed), Program(hybor.load_game("hybor")), 0
    for name, rule in rules.items():
        if len(sources[name]) > 260:
            continue  # A formula repeats its parts, so that of a long rule outgrows any macro.
        term = evaluate(program, rule, {each: Term.of(Attribute("me", (each,))) for each in ("a", "b", "new")})
        for _ in range(5):
            values = {each: random.randint(-12, 12) for each in ("a", "b", "new")}
            formula = spell(term, lambda attribute, values=values: str(values[attribute.path[0]]))
            assert evaluate_formula(formula, None) == rule(**values), sources[name]
            compared += 1
    assert compared >= 15


def test_division_and_modulo_round_toward_minus_infinity(tmp_path):
    module = import_source(tmp_path, "def both(a: int, b: int) -> list[int]:\n    return [a // b, a % b]\n")
    with V8(compile_game(hybor.load_game("hybor"), extra={"both": module.both})) as v8:
        assert v8.call("GAME.extra.both", -7, 2) == [-4, 1]
        assert v8.call("GAME.extra.both", 7, -2) == [-4, -1]
        assert v8.call("GAME.extra.both", -7, -2) == [3, -1]
