"""Rules rewritten to run on unknown values, so that one run holds for many states. `unknowns.js` is the other half.

An unknown number may pass through locals, calls, sums and comparisons, and into a field. Any other use first asks
for its value, as does any read of a field that is not a number.
"""

from collections.abc import Callable, Collection
from dataclasses import dataclass, replace
from functools import reduce

from exporters.compiler.reach import Analysis
from exporters.compiler.tree import (
    Assign,
    Block,
    Do,
    Expr,
    ForEach,
    ForRange,
    Function,
    If,
    Place,
    Return,
    Statement,
    walk,
)
from hybor_core.engine.parameters import Rule
from hybor_core.model import NONE
from simulator.machine.pauses import ARITHMETIC, FRAME

_ON_UNKNOWNS = {"add", "subtract", "multiply", "negate", "abs", "min", "max"}
_ON_UNKNOWNS |= {"equal", "unequal", "less", "at_most", "greater", "at_least"}
_KNOWN = "$known"
_TOTAL = Place("dice", "total")


def untold(function: Function, analysis: Analysis) -> Function:
    """A function less what it works out only to tell it, which would tell states apart for nothing."""

    def is_idle(expr: Expr) -> bool:
        if expr.can_fail or expr.kind.optional or expr.site in analysis.checked:
            return False
        if expr.op == "call":
            effects = analysis.of(expr.value)
            return not (effects.acts or effects.can_fail)
        return expr.op in {*ARITHMETIC, "field", "and", "or"}

    def matters(expr: Expr) -> bool:
        return not all(is_idle(each) for each in walk(expr) if isinstance(each, Expr))

    def kept(block: Block) -> Block:
        written = list[Statement]()
        for it in block:
            match it:
                case Do(Expr("tell", args=told)):
                    written += map(Do, filter(matters, told))
                case If(test, then, otherwise):
                    # V8 would compile a branch that the house rules close, and all that it calls.
                    holds = _settled(test)
                    then, otherwise = () if holds is False else kept(then), () if holds else kept(otherwise)
                    written += [If(test, then, otherwise)] if then or otherwise or matters(test) else []
                case ForRange() | ForEach():
                    written.append(replace(it, body=kept(it.body)))
                case _:
                    written.append(it)
        return tuple(written)

    return replace(function, body=kept(function.body))


def _settled(test: Expr) -> bool | None:
    """What a test comes to, where a constant or a setting decides it."""
    if test.op == "and" and _settled(test.args[0]) is False:
        return False
    return test.value if test.is_constant and isinstance(test.value, bool) else None


@dataclass(frozen=True)
class Tracing:
    """Rewrites the functions of one module.

    Args:
        unknown: The fields that hold unknown values.
        answering: The rules whose results go to code that is not rewritten.
    """

    unknown: Collection[Place]
    answering: Collection[Rule]

    def __call__(self, function: Function) -> Function:
        result = self._known if function.python in self.answering else self._flowing
        return replace(function, body=self._block(function.body, result))

    def _block(self, block: Block, result: Callable[[Expr], Expr]) -> Block:
        return tuple(self._statement(each, result) for each in block)

    def _statement(self, it: Statement, result: Callable[[Expr], Expr]) -> Statement:
        match it:
            case Assign(target, value):
                stored = self._flowing if target.op == "local" or target.place in self.unknown else self._known
                return replace(it, target=self._on_known(target), value=stored(value))
            case Do(expr):
                return Do(self._flowing(expr))
            case Return(Expr() as value):
                return Return(result(value))
            case If(test, then, otherwise):
                return If(self._known(test), self._block(then, result), self._block(otherwise, result))
            case ForRange(name, start, stop, step, body):
                return ForRange(name, self._known(start), self._known(stop), step, self._block(body, result))
            case ForEach(name, items, body):
                return ForEach(name, self._known(items), self._block(body, result))
        return it

    def _flowing(self, expr: Expr) -> Expr:
        """An expression whose value may be an unknown number."""
        if expr.op in (FRAME, "call", "choice", "keep"):
            return replace(expr, op="list" if expr.op == FRAME else expr.op, args=tuple(map(self._flowing, expr.args)))
        if expr.op in _ON_UNKNOWNS and all(each.kind.is_numeric and not each.kind.optional for each in expr.args):
            args = tuple(map(self._flowing, expr.args))
            call = replace(expr, op="intrinsic", name=f"${expr.op}", args=args)
            if not any(map(self._may_be_unknown, args)):
                return replace(expr, args=args)
            return reduce(lambda *pair: replace(call, args=pair), args) if len(args) > 1 else call
        expr = self._on_known(expr)
        if expr.place not in self.unknown or expr.kind.has_bounds:
            return expr
        # The writer's test of a switch, and its check for None, must see the value and not the field.
        return replace(_value_of(replace(expr, kind=NONE, site=None)), kind=expr.kind, site=expr.site)

    def _on_known(self, expr: Expr) -> Expr:
        return replace(expr, args=tuple(map(self._known, expr.args)))

    def _known(self, expr: Expr) -> Expr:
        expr = self._flowing(expr)
        return _value_of(expr) if self._may_be_unknown(expr) else expr

    def _may_be_unknown(self, expr: Expr) -> bool:
        if expr.op == "field":
            return expr.place == _TOTAL or expr.place in self.unknown
        is_passed_on = expr.op in ("local", "call", "choice", "keep") or (
            expr.op == "intrinsic" and expr.name != _KNOWN
        )
        return is_passed_on and expr.kind.has_bounds


def _value_of(expr: Expr) -> Expr:
    return Expr("intrinsic", expr.kind, (expr,), name=_KNOWN)
