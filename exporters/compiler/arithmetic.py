"""Pure rules, worked out on symbols rather than numbers, to give Roll20 formulas."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import field, replace
from functools import reduce
from typing import Any, NoReturn

from exporters.compiler.program import Program
from exporters.compiler.terms import (
    Attribute,
    NotArithmeticError,
    Rolled,
    Span,
    Term,
    choose,
    is_not_negative,
    is_zero,
    larger,
    smaller,
)
from exporters.compiler.tree import Assign, Block, Declare, Expr, If, Return
from hybor_core.engine.dice import Mixed, Pool
from hybor_core.engine.parameters import Rule
from hybor_core.frozen import frozen
from hybor_core.model import FieldSpec, Kind, Record, fields_of


@frozen
class Reaches:
    """The test that the rolled number is at least `threshold`."""

    threshold: Term


@frozen
class Handful:
    """A `Pool` whose numbers are formulas."""

    count: Term
    sides: Term
    keep_highest: Term
    keep_lowest: Term
    success_on: Term
    faces: tuple[Term, ...]
    plus: Term = field(default_factory=lambda: Term(0))
    others: tuple[tuple[int, Pool], ...] = ()
    """Plain dice that are added or taken away, each with its sign."""

    @property
    def terms(self) -> tuple[Term, ...]:
        return self.count, self.sides, self.keep_highest, self.keep_lowest, self.success_on, self.plus

    @property
    def is_a_sum(self) -> bool:
        return bool(self.others) or self.plus != Term(0)

    def with_terms(self, terms: Sequence[Term]) -> "Handful":
        count, sides, keep_highest, keep_lowest, success_on, plus = terms
        return Handful(count, sides, keep_highest, keep_lowest, success_on, self.faces, plus, self.others)


@frozen
class Fork:
    """A choice that arithmetic cannot absorb: it tests the roll, or picks between things that are not numbers."""

    test: Term | Reaches
    then: Any
    otherwise: Any


def evaluate(program: Program, rule: Rule, values: Mapping[str, Any]) -> Any:
    """A rule's result as a `Term`, a `Handful` or a `Fork` of these. A fighter is an `Attribute` with no path.

    Raises `NotArithmeticError` for what no formula can hold.
    """
    return _apply(program, rule, [values[each.key] for each in program.include(rule).parameters])


def _apply(program: Program, rule: Rule, arguments: Sequence[Any]) -> Any:
    function = program.include(rule)
    names = {each.name: value for each, value in zip(function.parameters, arguments, strict=True)}
    return _Evaluator(program).block(function.body, names)


def fork(test: Any, then: Any, otherwise: Any) -> Any:
    if isinstance(test, Fork):
        return fork(test.test, fork(test.then, then, otherwise), fork(test.otherwise, then, otherwise))
    if not isinstance(test, Term | Reaches):
        raise NotArithmeticError("it tests a text, a list or a fighter")
    if isinstance(test, Term) and test.is_constant:
        return then if test.constant else otherwise
    if then == otherwise:
        return then
    if isinstance(test, Term) and isinstance(then, Handful) and isinstance(otherwise, Handful):
        if then.others != otherwise.others:
            _mixed()
        if then.faces != otherwise.faces:
            raise NotArithmeticError("it picks between dice with other faces")
        return then.with_terms([choose(test, *pair) for pair in zip(then.terms, otherwise.terms, strict=True)])
    are_numbers = isinstance(then, Term) and isinstance(otherwise, Term) and then.rolled == otherwise.rolled
    return choose(test, then, otherwise) if isinstance(test, Term) and are_numbers else Fork(test, then, otherwise)


def _across(operation: Callable[..., Any], *values: Any) -> Any:
    """Apply an operation to every branch of its operands."""
    for at, value in enumerate(values):
        if isinstance(value, Fork):
            then, otherwise = (
                _across(operation, *values[:at], branch, *values[at + 1 :]) for branch in (value.then, value.otherwise)
            )
            return fork(value.test, then, otherwise)
    return operation(*values)


def _at_least(left: Term, right: Term) -> Any:
    lead = left - right
    if not lead.rolled:
        return is_not_negative(lead)
    rest = lead - Term.of(Rolled()) * lead.rolled
    if lead.rolled > 0:
        return Fork(Reaches(rest * -1 if lead.rolled == 1 else (rest // lead.rolled) * -1), Term(1), Term(0))
    return Fork(Reaches((rest if lead.rolled == -1 else rest // -lead.rolled) + 1), Term(0), Term(1))


def _not(truth: Any) -> Any:
    return fork(truth, Term(0), Term(1))


def _equal(left: Any, right: Any) -> Any:
    if not (isinstance(left, Term) and isinstance(right, Term)):
        if isinstance(left, Attribute | Term) or isinstance(right, Attribute | Term):
            raise NotArithmeticError("it compares texts or fighters")
        return Term(int(left is right if isinstance(left, Record) else left == right))
    if (left - right).rolled:
        return fork(_at_least(left, right), _at_least(right, left), Term(0))
    return is_zero(left - right)


def _item(items: tuple[Any, ...], index: Term) -> Any:
    if not isinstance(items, tuple):
        raise NotArithmeticError("it looks into a fighter’s list")
    least, most = index.span
    places = range(max(least, -len(items)), min(most, len(items) - 1) + 1)
    if not places:
        raise NotArithmeticError("it reads past the end of a table")
    return reduce(lambda rest, at: fork(_equal(index, Term(at)), items[at], rest), places[1:], items[places[0]])


def _get(owner: Attribute, key: Attribute | str, fallback: Term) -> Term:
    if not isinstance(owner, Attribute) or not (isinstance(key, str) or getattr(key, "owner", None) == owner.owner):
        raise NotArithmeticError("it reads a map at a key that is not its own fighter’s")
    if fallback != Term(0):
        raise NotArithmeticError("it reads a map with a default other than 0")
    return Term.of(Attribute(owner.owner, (*owner.path, key), (min(0, owner.span[0]), max(0, owner.span[1]))))


def _extreme(pick: Callable[[Term, Term], Term], first_wins: Callable[[Term, Term], Any]) -> Callable[..., Any]:
    def of_two(a: Term, b: Term) -> Any:
        return fork(first_wins(a, b), a, b) if a.rolled or b.rolled else pick(a, b)

    return lambda *terms: reduce(lambda a, b: _across(of_two, a, b), terms)


def _mixed(*_: Any) -> NoReturn:
    raise NotArithmeticError("its dice explode, come from a formula, or are more than a fixed sum of plain dice")


def _fixed(dice: Handful) -> Pool:
    """The first pool of a sum, which must always be the same plain dice."""
    count, sides, highest, lowest, success_on = numbers = dice.terms[:5]
    if dice.faces or not all(each.is_constant for each in numbers) or success_on.constant or count.constant < 1:
        _mixed()
    try:
        return Pool(count.constant, sides.constant, keep_highest=highest.constant, keep_lowest=lowest.constant)
    except ValueError:
        _mixed()


def _add_dice(left: Any, right: Any, sign: int = 1) -> Handful:
    dice, more = (right, left) if isinstance(left, Term) and sign > 0 else (left, right)
    if not isinstance(dice, Handful) or dice.success_on != Term(0) or not isinstance(more, Term | Handful):
        _mixed()
    if isinstance(more, Term):
        return replace(dice, plus=dice.plus + more * sign)
    _fixed(dice)
    added = ((sign * inner, each) for inner, each in ((1, _fixed(more)), *more.others))
    return replace(dice, plus=dice.plus + more.plus * sign, others=(*dice.others, *added))


def _multiply_dice(left: Any, right: Any) -> Handful:
    dice, times = (right, left) if isinstance(left, Term) else (left, right)
    if not isinstance(dice, Handful) or dice.others or not dice.keep_highest == dice.keep_lowest == Term(0):
        _mixed()
    return replace(dice, count=larger(dice.count, Term(0)) * times)


_OPERATIONS: dict[str, Callable[..., Any]] = {
    "add": lambda a, b: a + b,
    "subtract": lambda a, b: a - b,
    "multiply": lambda a, b: a * b,
    "floor_divide": lambda a, b: a // b,
    "modulo": lambda a, b: a % b,
    "negate": lambda a: a * -1,
    "abs": abs,
    "number": lambda a: a,
    "member": lambda a: a,
    "max": _extreme(larger, _at_least),
    "min": _extreme(smaller, lambda a, b: _at_least(b, a)),
    "not": _not,
    "truth": lambda a: _across(_not, _equal(a, Term(0))),
    "at_least": _at_least,
    "at_most": lambda a, b: _at_least(b, a),
    "greater": lambda a, b: _at_least(a, b + 1),
    "less": lambda a, b: _at_least(b, a + 1),
    "equal": _equal,
    "unequal": lambda a, b: _across(_not, _equal(a, b)),
    "list": lambda *items: items,
    "index": _item,
    "pool": Handful,
    "pool_marked": lambda dice, explode_on, name: dice if explode_on == Term(0) else _mixed(),
    "pool_add": _add_dice,
    "pool_subtract": lambda left, right: _add_dice(left, right, -1),
    "pool_multiply": _multiply_dice,
    "pool_best": _mixed,
    "pool_isEmpty": _mixed,
    "map_get": _get,
}


def _lift(value: Any) -> Any:
    if isinstance(value, tuple | list):
        return tuple(map(_lift, value))
    if isinstance(value, Mixed) and not value.is_best and value.terms and value.terms[0][0] > 0:
        first = _add_dice(_lift(value.terms[0][1]), Term(value.plus))
        return reduce(lambda dice, term: _add_dice(dice, _lift(term[1]), term[0]), value.terms[1:], first)
    if isinstance(value, Pool):
        if isinstance(value, Mixed) or value.explode_on:
            _mixed()
        numbers = (value.count, value.sides, value.keep_highest, value.keep_lowest, value.success_on, value.faces)
        return Handful(*_lift(numbers))
    return Term(int(value)) if isinstance(value, int) else value


class _Evaluator:
    def __init__(self, program: Program) -> None:
        self.program = program

    def block(self, block: Block, names: dict[str, Any]) -> Any:
        """The result of a block. What follows an `if` is worked out once for each branch."""
        for at, statement in enumerate(block):
            match statement:
                case Declare():
                    pass
                case Assign(target, value) if target.op == "local":
                    names[target.name] = self.expr(value, names)
                case Return(Expr() as value):
                    return self.expr(value, names)
                case If(test, then, otherwise):
                    rest = block[at + 1 :]
                    return self._branch(self.expr(test, names), then + rest, otherwise + rest, names)
                case _:
                    raise NotArithmeticError("it loops, or changes something")
        raise NotArithmeticError("it gives no result")

    def _branch(self, test: Any, then: Block, otherwise: Block, names: dict[str, Any]) -> Any:
        if isinstance(test, Term) and test.is_constant:
            return self.block(then if test.constant else otherwise, names)
        return fork(test, self.block(then, dict(names)), self.block(otherwise, dict(names)))

    def expr(self, expr: Expr, names: dict[str, Any]) -> Any:
        op, args = expr.op, expr.args
        if expr.is_constant:
            return _lift(expr.value)
        match op:
            case "local":
                return names[expr.name]
            case "keep":
                return names.setdefault(args[0].name, self.expr(args[1], names))
            case "choice":
                return self._branch(self.expr(args[0], names), (Return(args[1]),), (Return(args[2]),), names)
            case "and" | "or":
                return self._logic(expr, names)
            case "field":
                return _across(lambda owner: self._field(owner, expr), self.expr(args[0], names))
            case "call":
                return self._call(expr.value, [self.expr(arg, names) for arg in args])
        if op not in _OPERATIONS:
            raise NotArithmeticError("it uses a list, a set, a map’s keys, a new record or the table")
        return _across(_OPERATIONS[op], *(self.expr(arg, names) for arg in args))

    def _logic(self, expr: Expr, names: dict[str, Any]) -> Any:
        left = self.expr(expr.args[0], names)
        is_bool = bool(expr.kind.members)
        truth = left if is_bool else _across(_OPERATIONS["unequal"], left, Term(0))
        settled = (Term(0) if expr.op == "and" else Term(1)) if is_bool else left
        if truth == Term(int(expr.op == "or")):
            return settled
        right = self.expr(expr.args[1], names)
        return fork(truth, right, settled) if expr.op == "and" else fork(truth, settled, right)

    def _call(self, rule: Rule, arguments: Sequence[Any]) -> Any:
        return _across(lambda *plain: _apply(self.program, rule, plain), *arguments)

    def _field(self, owner: Any, expr: Expr) -> Any:
        if isinstance(owner, Handful):
            return larger(owner.count, Term(0)) if expr.name == "count" else getattr(owner, expr.name)
        if isinstance(owner, Record) and not expr.kind.optional:
            return _lift(getattr(owner, expr.name))
        if not isinstance(owner, Attribute) or expr.kind.is_reference:
            raise NotArithmeticError("it reads a third fighter, or the table")
        if expr.kind.optional:
            raise NotArithmeticError("it reads a field that may be empty")
        if expr.kind.is_formula:
            _mixed()
        game, holder = self.program.game, expr.args[0].kind
        if holder.is_scalar:
            raise NotArithmeticError("it reads a part of one attribute")
        spec = fields_of(holder.cls or game.fighter)[expr.name]
        with game.in_force():
            attribute = field_attribute(owner, spec)
        return Term.of(attribute) if expr.kind.is_numeric else attribute


def values_of(kind: Kind, span: Span) -> tuple[Span, tuple[int, ...]]:
    """The span and the choices of a variable of this kind. `span` is that of a number."""
    choices = tuple(sorted(map(int, kind.members)))
    return (choices[0], choices[-1]) if choices else span, choices


def field_attribute(owner: Attribute, spec: FieldSpec) -> Attribute:
    """The attribute for a field of `owner`. Needs the game in force."""
    span, choices = values_of(spec.kind, spec.limits)
    return replace(owner, path=(*owner.path, spec.name), span=span, choices=choices)
