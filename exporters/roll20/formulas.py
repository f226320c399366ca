"""A declared roll, as the formulas of one macro."""

from dataclasses import dataclass
from enum import IntEnum
from typing import Any

from exporters.compiler.arithmetic import evaluate
from exporters.compiler.bands import Bands, bands_of
from exporters.compiler.program import Program
from exporters.compiler.terms import Attribute, NotArithmeticError, Prompt, Rolled, Term, Variable
from hybor_core.engine.declarations import Roll
from hybor_core.engine.dice import Pool
from hybor_core.engine.parameters import Rule, parameters_of, result_of

ROLLED = Term.of(Rolled())


@dataclass(frozen=True)
class Formulas:
    """`pools` has the dice for each mode, or under None where the roll has no modes.

    `margin` is a formula of the total. `bands` are thresholds on the margin if there is one, else on the total.
    Each of `legend` is a reading of the total, with its thresholds.
    """

    pools: dict[IntEnum | None, Pool]
    modifier: Term
    against: Term | None
    margin: Term | None
    bands: Bands | None
    legend: dict[Rule, Bands]

    @property
    def variables(self) -> list[Variable]:
        terms = [self.modifier, self.margin, *(self.bands.thresholds if self.bands else ())]
        return list(dict.fromkeys(each for term in terms if term for each in term.variables()))


def formulas_of(program: Program, roll: Roll) -> Formulas:
    """Raises `NotArithmeticError` for a roll that no macro can make."""
    values: dict[str, Any] = {
        each.name: Attribute(each.name, ()) if each.kind.tag == "fighter" else Term.of(Prompt(each))
        for each in roll.parameters
    }
    modes: list[IntEnum | None] = list(result_of(roll.mode).cls) if roll.mode else [None]
    pools = {mode: evaluate(program, roll.pool, values | {"mode": Term(int(mode or 0))}) for mode in modes}
    if not all(isinstance(pool, Pool) and not pool.faces and not pool.success_on for pool in pools.values()):
        raise NotArithmeticError("its dice are not a plain sum, or depend on more than the mode")
    others = (part for name, part in roll.parts.items() if name not in ("mode", "pool"))
    if any(each.name in ("mode", "pool", "modifier") for part in others for each in parameters_of(part)):
        raise NotArithmeticError("it reads its mode or its modifier a second time")

    def number(part: Rule | None) -> Term | None:
        result = part and evaluate(program, part, values)
        if part and not isinstance(result, Term):
            raise NotArithmeticError(f"`{part.__name__}` is not a sum")
        return result

    def bands(part: Rule, given: dict[str, Any]) -> Bands:
        return bands_of(evaluate(program, part, given), sorted(result_of(part).cls))

    modifier = number(roll.modifier) or Term(0)
    against = values["against"] = number(roll.against)
    values["total"] = ROLLED
    margin = number(roll.margin)
    read = values
    if margin is not None:
        if abs(margin.rolled) != 1:
            raise NotArithmeticError("its margin is not the total moved by a fixed amount")
        # The chain of inline rolls hands on the margin alone, so the total is worked back from it.
        read = values | {"margin": ROLLED, "total": (ROLLED - (margin - ROLLED * margin.rolled)) * margin.rolled}
    legend = {part: bands(part, values | {"margin": margin}) for part in roll.legend}
    return Formulas(pools, modifier, against, margin, roll.outcome and bands(roll.outcome, read), legend)
