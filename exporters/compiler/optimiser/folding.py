"""Expressions made simpler, with the same value, the same effects and the same errors."""

import operator
from collections.abc import Callable, Iterator, Mapping, Set
from typing import Any

from exporters.compiler.tree import COMPARISONS, Expr
from hybor_core.engine.exactness import is_exact
from hybor_core.model import BOOL, NONE

NOTHING = Expr("const", NONE)
# These change nothing.
_READINGS = frozenset(
    {
        *("local", "const", "setting", "then", "not", "truth", "and", "or", "choice", "field", *COMPARISONS),
        *("add", "subtract", "multiply", "floor_divide", "modulo", "negate", "number", "min", "max", "abs"),
        *("list_length", "set_length", "map_length", "in_list", "in_set", "in_map", "map_get", "watched"),
    }
)
_FOLDED: dict[str, Callable[..., Any]] = {
    "add": operator.add,
    "subtract": operator.sub,
    "multiply": operator.mul,
    "negate": operator.neg,
    **COMPARISONS,
    "not": operator.not_,
    "truth": bool,
    "number": int,
    "abs": abs,
    "min": min,
    "max": max,
}
# An expression, and whether it holds. None for one that is only worked out.
Test = tuple[Expr, bool | None]


def is_literal(expr: Expr) -> bool:
    return expr.is_constant and (expr.value is None or isinstance(expr.value, int | str))


def is_atom(expr: Expr) -> bool:
    """Whether it may be read twice, or not at all."""
    return expr.op == "local" or is_literal(expr)


def conjuncts(expr: Expr, holds: bool, named: Mapping[str, Expr]) -> Iterator[Test]:
    """All that is known, in the order of its working out, if a condition holds or if it does not."""
    op, args = expr.op, expr.args
    if op == "not":
        yield from conjuncts(args[0], not holds, named)
    elif op == "local" and expr.name in named:
        yield from conjuncts(named[expr.name], holds, named)
    elif op == ("and" if holds else "or"):
        yield from (test for each in args for test in conjuncts(each, holds, named))
    elif op == "then":
        yield from ((args[0], None), *conjuncts(args[1], holds, named))
    elif op == "choice" and (ruled_out := [at for at in (1, 2) if is_literal(args[at]) and args[at].value != holds]):
        yield from conjuncts(args[0], ruled_out[0] == 2, named)
        yield from conjuncts(args[3 - ruled_out[0]], holds, named)
    else:
        yield expr, holds


def not_none(*tests: Test) -> set[Expr]:
    unequal = (expr.args for expr, holds in tests if (expr.op, holds) in (("unequal", True), ("equal", False)))
    return {left for left, right in unequal if right.is_constant and right.value is None}


def is_harmless(expr: Expr, present: Set[Expr] = frozenset(), also: tuple[str, ...] = ()) -> bool:
    """Whether it changes nothing and cannot fail, where those `present` are not None. `also` are further `op`s."""
    op, args = expr.op, expr.args
    if not (op in _READINGS or op in also) or expr.can_fail:
        return False
    if op in ("field", "watched") and expr.site and args[0] not in present:
        return False
    if op not in ("and", "or", "choice"):
        return all(is_harmless(each, present, also) for each in args)
    return is_harmless(args[0], present, also) and all(
        is_harmless(each, present | not_none(*conjuncts(args[0], holds, {})), also)
        for each, holds in zip(args[1:], (op != "or", False), strict=False)
    )


def then(first: Expr, second: Expr) -> Expr:
    """`second`, once `first` has been worked out."""
    if first.op == "then" and is_harmless(first.args[1]):
        first = first.args[0]
    if is_harmless(first):
        return second
    if second.op == "then":
        first, second = then(first, second.args[0]), second.args[1]
    return Expr("then", second.kind, (first, second))


def parted(expr: Expr) -> tuple[Expr, Expr]:
    """What is worked out first, and the rest. That is a literal wherever the value is known."""
    return (expr.args[0], expr.args[1]) if expr.op == "then" and is_literal(expr.args[1]) else (NOTHING, expr)


def _is_among_literals(expr: Expr) -> bool:
    return is_literal(expr) or (expr.op == "choice" and all(map(_is_among_literals, expr.args[1:])))


def folded(expr: Expr) -> Expr:
    """An operation whose operands are folded already."""
    op, args = expr.op, expr.args
    if op in _FOLDED and all(map(is_literal, args[1:])):
        before, first = parted(args[0])
        values = [each.value for each in (first, *args[1:])]
        is_known = is_literal(first) and (None not in values or op in ("equal", "unequal"))
        if is_known and is_exact(value := _FOLDED[op](*values)):
            return then(before, Expr("const", expr.kind, value=value))
        if op in ("equal", "unequal") and args[0].op == "choice" and _is_among_literals(args[0]):
            test, *arms = args[0].args
            return folded(Expr("choice", BOOL, (test, *(folded(Expr(op, BOOL, (arm, args[1]))) for arm in arms))))
    if op == "pool" and args[-1].op == "list" and all(map(is_literal, args[-1].args)):
        faces = Expr("const", args[-1].kind, value=tuple(each.value for each in args[-1].args))
        return expr.but(args=(*args[:-1], faces))
    if op in ("exact", "present") and is_literal(args[0]) and args[0].value is not None:
        return args[0]
    if op in ("and", "or") and expr.kind.is_switch and is_literal(args[1]):
        return args[0] if args[1].value == (op == "and") else then(*args)
    if op == "choice" and is_literal(args[1]) and is_literal(args[2]):
        if args[1].value == args[2].value:
            return then(*args[:2])
        if all(isinstance(each.value, bool) for each in args[1:]) and args[0].kind.is_switch:
            return args[0] if args[1].value else Expr("not", BOOL, args[:1])
    if op in ("add", "subtract", "multiply") and is_literal(args[1]) and args[1].value == (op == "multiply"):
        return args[0]
    return then(*args) if op == "then" else expr
