"""Choices between numbers, as arithmetic. Dice make a branch hard to guess, and each wrong guess stalls the CPU."""

from exporters.compiler.optimiser.folding import folded, is_harmless, is_literal
from exporters.compiler.tree import COMPARISONS, Expr, walk
from hybor_core.model import BOOL, INT

_MOST_STEPS, _MOST_NODES, _LARGEST = 5, 16, 2**20
_CHEAP = frozenset({"local", "const", "field", "watched", "not", "and", "or", "add", "subtract", *COMPARISONS})
# A test, and what is added where it holds.
_Step = tuple[Expr, int]


def as_arithmetic(choice: Expr) -> Expr | None:
    """None unless it has one cheap test, or is a ladder on one number."""
    test, if_so, otherwise = choice.args
    if _is_small(if_so) and _is_small(otherwise) and _is_cheap(test):
        return _sum(otherwise.value, [(test, if_so.value - otherwise.value)])
    number = test.args[0] if test.op in COMPARISONS else None
    rungs = list[Expr]()
    if not (number and number.op == "local" and _is_a_ladder(choice, number, rungs)):
        return None
    named = sorted({each.args[1].value for each in rungs})
    start = _value_at(choice, named[0] - 1)
    if all(each.op in ("equal", "unequal") for each in rungs):
        # An enum may be None, which JavaScript would order as 0.
        op, changes = "equal", {at: _value_at(choice, at) - start for at in named}
    else:
        edges = sorted({*named, *(at + 1 for at in named)})
        op, changes = "at_least", {at: _value_at(choice, at) - _value_at(choice, at - 1) for at in edges}
    steps = [(Expr(op, BOOL, (number, _number(at))), more) for at, more in changes.items() if more]
    return _sum(start, steps) if len(steps) <= _MOST_STEPS else None


def as_bits(test: Expr) -> Expr | None:
    """An `and` or an `or` whose operands are all worked out."""
    return Expr("written", BOOL, (_bit(test),), "{} === 1") if test.op in ("and", "or") and _is_cheap(test) else None


def _number(value: int) -> Expr:
    return Expr("const", INT, value=value)


def _is_small(expr: Expr) -> bool:
    return is_literal(expr) and type(expr.value) is int and abs(expr.value) <= _LARGEST


def _is_cheap(test: Expr) -> bool:
    """Whether all its parts may be worked out, needed or not. A comparison with None may guard another part."""
    nodes = [each for each in walk(test) if isinstance(each, Expr)]
    is_plain = all(each.op in _CHEAP and (each.op != "const" or each.value is not None) for each in nodes)
    return is_plain and len(nodes) <= _MOST_NODES and test.kind.is_switch and is_harmless(test)


def _is_a_ladder(expr: Expr, number: Expr, rungs: list[Expr]) -> bool:
    """Adds its tests to `rungs`."""
    if expr.op != "choice":
        return _is_small(expr)
    test, *arms = expr.args
    if not (test.op in COMPARISONS and test.args[0] == number and _is_small(test.args[1])):
        return False
    rungs.append(test)
    return all(_is_a_ladder(each, number, rungs) for each in arms)


def _value_at(ladder: Expr, number: int) -> int:
    while ladder.op == "choice":
        test = ladder.args[0]
        ladder = ladder.args[1 if folded(Expr(test.op, BOOL, (_number(number), test.args[1]))).value else 2]
    return int(ladder.value)


def _bit(test: Expr) -> Expr:
    if test.op in ("and", "or") and all(each.kind.is_switch for each in test.args):
        return Expr("written", INT, tuple(map(_bit, test.args)), "{} & {}" if test.op == "and" else "{} | {}")
    return Expr("written", INT, (test,), "{} | 0")


def _sum(start: int, steps: list[_Step]) -> Expr:
    """No factor is negative, since 0 times that would be -0."""
    terms = "".join(f" {'+' if more > 0 else '-'} {{}} * {abs(more)}".removesuffix(" * 1") for _, more in steps)
    return Expr("written", INT, tuple(_bit(test) for test, _ in steps), f"{start}{terms}")
