"""The checks of a Roll20 export."""

from random import Random
from typing import Any

from exporters.compiler.terms import Attribute, Prompt
from exporters.roll20.attributes import attribute_field, attribute_name, attribute_value
from exporters.roll20.bundle import macro_formulas
from exporters.roll20.escaping import as_label
from exporters.roll20.formulas import Formulas
from exporters.roll20.macros import MacroWriter
from hybor_core.engine.declarations import Roll, Tracker
from hybor_core.engine.game import Game
from hybor_core.engine.generator import Generator
from hybor_core.engine.parameters import result_of
from hybor_core.engine.reference import SeededTable
from hybor_core.engine.world import encode
from hybor_core.language import LANGUAGES
from simulator.verify.findings import BrokenError, Difference, Findings
from simulator.verify.roll20.interpreter import Context, run_macro
from simulator.verify.samples import sample_duel, sample_input
from simulator.verify.shipped import Shipped

_CASES = 150
_TRACKER = {Tracker.SET: "=", Tracker.ADD: "+", Tracker.SUBTRACT: "-"}


def check_roll20(shipped: Shipped, game: Game, findings: Findings) -> None:
    for language in LANGUAGES:
        writer, random = MacroWriter(game, language), Random(language)
        for id, formulas in macro_formulas(game).items():
            macro = shipped.text(f"macros/{language}/{id}.txt")
            with game.in_force():
                for _ in range(_CASES):
                    if difference := _check_case(macro, game.rolls[id], formulas, writer, random):
                        findings.differences.append(difference)
                        return
            findings.count("macros", id, _CASES)


def _check_case(macro: str, roll: Roll, formulas: Formulas, writer: MacroWriter, random: Random) -> Difference | None:
    game, texts = writer.game, writer.texts
    world = sample_duel(game, random)
    plain = dict(zip(("me", "foe"), world["fighters"], strict=True))
    live = dict(zip(plain, SeededTable(game, world, Generator(0)).fighters, strict=True))
    values = roll.prepare({each.name: live.get(each.name) or sample_input(each, random) for each in roll.parameters})

    attributes, answers = {}, {}
    for variable in formulas.variables:
        if isinstance(variable, Prompt):
            kind, value = variable.parameter.kind, values[variable.parameter.name]
        else:
            kind, value = attribute_field(game, variable).kind, attribute_value(game, variable, plain[variable.owner])
        if isinstance(variable, Attribute) and not writer.is_prompted(variable):
            attributes[f"{'selected' if variable.owner == 'me' else 'target'}|{attribute_name(variable)}"] = value
        else:
            answers[writer.prompt(variable)] = writer.option(kind, value)
    if roll.mode:
        answers[as_label(texts["part.mode"])] = writer.option(result_of(roll.mode), values["mode"])

    pool = values["pool"]
    thrown = [random.randint(1, pool.sides) for _ in range(pool.count)]
    values = roll.read(values, pool.read(thrown).total)
    expected: dict[str, Any] = {
        texts[f"part.{name}"]: str(values[name]) for name in ("total", "margin") if name in values
    }
    expected["tracker"] = roll.tracker and f"{_TRACKER[roll.tracker]}{values['total']}"
    unrolled = [thrown]

    def throw(count: int, sides: int) -> list[int]:
        if (count, sides) != (pool.count, pool.sides) or not unrolled:
            raise BrokenError(f"it rolls {count}d{sides} where the core rolls {pool.notation}, once")
        return unrolled.pop()

    def differs(what: str, wanted: Any = None, got: Any = None) -> Difference:
        return Difference("macros", roll.id, what, wanted, got, roll.rules, attributes | answers, [thrown])

    try:
        context = Context(lambda each: attributes.get(str(each)), lambda query: answers.get(query.prompt))
        output = run_macro(macro, context, throw)[0]
    except BrokenError as error:
        return differs(str(error))
    shown: dict[str, Any] = output.shown | {
        "tracker": next((f"{r.tracker}{r.total}" for r in output.rolls if r.tracker), None)
    }
    if roll.outcome:
        label, kind = texts[f"label.{roll.outcome.__name__}"], result_of(roll.outcome)
        expected[label] = texts.value(kind, encode(kind, values["outcome"]))
        shown[label] = shown.get(shown.get(label, ""))
    return next((differs(key, want, shown.get(key)) for key, want in expected.items() if shown.get(key) != want), None)
