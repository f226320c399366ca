"""Whole-number formulas over attributes and prompts, kept short by what is known of their bounds.

A truth is 0 or 1. `spelling.py` writes a formula in the arithmetic that Roll20 has.
"""

import math
import operator
from collections.abc import Callable, Iterable, Mapping
from dataclasses import field
from functools import cached_property
from itertools import product
from typing import Any

from hybor_core.frozen import frozen
from hybor_core.locale import LazyMessage
from hybor_core.model import LARGEST_NUMBER

Span = tuple[int, int]
ANY_NUMBER: Span = (-LARGEST_NUMBER, LARGEST_NUMBER)
_MOST_CELLS = 256
# Each branch of a rule may double its formula, so a long rule is given up early.
_MOST_ATOMS = 20_000


class NotArithmeticError(Exception):
    """A rule that one Roll20 formula cannot hold."""

    def __init__(self, english: str, /, **values: object) -> None:
        # The coverage pages give the reason in every language.
        self.reason = LazyMessage(english, **values)
        super().__init__(self.reason)


def too_long() -> NotArithmeticError:
    return NotArithmeticError("its formula is too long for a macro")


@frozen
class Attribute:
    """A fighter's field. A step of `path` that is itself an attribute is the key of a map.

    `choices` are the values of a switch or an enum.
    """

    owner: str
    path: tuple["str | Attribute", ...]
    span: Span = field(default=ANY_NUMBER, compare=False)
    choices: tuple[int, ...] = field(default=(), compare=False)


@frozen
class Prompt:
    """An input that the player gives, or the part of the roll with this name."""

    name: str
    span: Span = field(default=ANY_NUMBER, compare=False)
    choices: tuple[int, ...] = field(default=(), compare=False)


@frozen
class Rolled:
    """The one rolled number, which a macro can use only once."""


@frozen
class Operation:
    op: str
    args: tuple["Term", ...]


@frozen
class Lookup:
    """A number for each way of setting some switches and enums. The last key varies fastest."""

    keys: tuple["Variable", ...]
    cells: tuple[int, ...]


Variable = Attribute | Prompt
Atom = Variable | Rolled | Operation | Lookup


@frozen(eq=False)
class Term:
    """A constant plus multiples of atoms."""

    constant: int = 0
    multiples: tuple[tuple[Atom, int], ...] = ()

    @classmethod
    def of(cls, atom: Atom) -> "Term":
        return cls(0, ((atom, 1),))

    @cached_property
    def _identity(self) -> tuple[int, frozenset[tuple[Atom, int]]]:
        return self.constant, frozenset(self.multiples)

    def __hash__(self) -> int:
        return hash(self._identity)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Term) and self._identity == other._identity

    @property
    def is_constant(self) -> bool:
        return not self.multiples

    @property
    def atom(self) -> Atom | None:
        """The formula's atom, if it is that atom alone."""
        return self.multiples[0][0] if not self.constant and [each for _, each in self.multiples] == [1] else None

    @cached_property
    def rolled(self) -> int:
        """The multiple of the rolled number in the formula."""
        return next((factor for atom, factor in self.multiples if isinstance(atom, Rolled)), 0)

    @cached_property
    def variables(self) -> tuple[Variable, ...]:
        """The formula's variables, in order of first use."""
        return tuple(dict.fromkeys(each for atom, _ in self.multiples for each in variables_in(atom)))

    @cached_property
    def size(self) -> int:
        """How many variables its text names."""
        return sum(_size(atom) for atom, _ in self.multiples)

    @cached_property
    def span(self) -> Span:
        """Bounds that hold every value of the formula."""
        ends = [sorted(end * factor for end in _span(atom)) for atom, factor in self.multiples]
        return self.constant + sum(low for low, _ in ends), self.constant + sum(high for _, high in ends)

    def __add__(self, other: "Term | int") -> "Term":
        other = _term(other)
        sums = dict(self.multiples)
        for atom, factor in other.multiples:
            sums[atom] = sums.get(atom, 0) + factor
        return Term(self.constant + other.constant, tuple(each for each in sums.items() if each[1]))

    def __sub__(self, other: "Term | int") -> "Term":
        return self + other * -1

    def __mul__(self, other: "Term | int") -> "Term":
        other = _term(other)
        if not (self.is_constant or other.is_constant):
            (left, a), (right, b) = _common_factor(self), _common_factor(other)
            return _operation("multiply", left, right) * (a * b)
        factor, term = (self.constant, other) if self.is_constant else (other.constant, self)
        return Term(term.constant * factor, tuple((atom, each * factor) for atom, each in term.multiples if factor))

    def __floordiv__(self, other: "Term | int") -> "Term":
        return self if other in (1, Term(1)) else _operation("floor_divide", self, _divisor(_term(other)))

    def __mod__(self, other: "Term | int") -> "Term":
        return _operation("modulo", self, _divisor(_term(other)))

    def __abs__(self) -> "Term":
        return self if self.span[0] >= 0 else self * -1 if self.span[1] <= 0 else _operation("abs", self)

    def given(self, values: Mapping[Variable, int]) -> "Term":
        """The formula once these variables are known."""
        if (known := tuple(map(values.get, self.variables))) not in self._cases:
            parts = (_given(atom, values) * factor for atom, factor in self.multiples)
            self._cases[known] = sum(parts, Term(self.constant))
        return self._cases[known]

    @cached_property
    def _cases(self) -> dict[tuple[int | None, ...], "Term"]:
        """What `given` has worked out. Formulas share their parts, and a card asks for each many times."""
        return {(None,) * len(self.variables): self}


def _term(value: Term | int) -> Term:
    return value if isinstance(value, Term) else Term(value)


def _common_factor(term: Term) -> tuple[Term, int]:
    factor = math.gcd(term.constant, *(each for _, each in term.multiples))
    factor = -factor if term.constant <= 0 and all(each < 0 for _, each in term.multiples) else factor
    return Term(term.constant // factor, tuple((atom, each // factor) for atom, each in term.multiples)), factor


def _divisor(term: Term) -> Term:
    """The divisor, with 1 in place of 0. Both branches of a choice are worked out, and neither may divide by zero."""
    if term == Term(0):
        raise NotArithmeticError("it divides by zero")
    return term + is_zero(term) if term.span[0] <= 0 <= term.span[1] else term


def variables_in(atom: Atom) -> Iterable[Variable]:
    if isinstance(atom, Operation):
        return (each for arg in atom.args for each in arg.variables)
    return atom.keys if isinstance(atom, Lookup) else () if isinstance(atom, Rolled) else (atom,)


def _size(atom: Atom) -> int:
    if isinstance(atom, Operation):
        return sum(arg.size for arg in atom.args) * (2 if atom.op == "clamp" else 1)
    return len(atom.keys) if isinstance(atom, Lookup) else 1


def _span(atom: Atom) -> Span:
    if isinstance(atom, Lookup):
        return min(atom.cells), max(atom.cells)
    if not isinstance(atom, Operation):
        return ANY_NUMBER if isinstance(atom, Rolled) else atom.span
    spans = [arg.span for arg in atom.args]
    farthest = max(map(abs, spans[0]))
    if atom.op == "abs":
        return 0, farthest
    if atom.op == "modulo":
        return min(0, spans[1][0] + 1), max(0, spans[1][1] - 1)
    if atom.op == "floor_divide" and spans[1][0] <= 0 <= spans[1][1]:
        return -farthest, farthest
    corners = [_NUMBERS[atom.op](*corner) for corner in product(*spans)]
    return min(corners), max(corners)


def _given(atom: Atom, values: Mapping[Variable, int]) -> Term:
    if isinstance(atom, Operation):
        return rebuilt(atom, [arg.given(values) for arg in atom.args])
    if isinstance(atom, Lookup):
        cells = dict(zip(product(*(key.choices for key in atom.keys)), atom.cells, strict=True))
        free = [key for key in atom.keys if key not in values]
        return tabulated(free, lambda case: cells[tuple({**values, **case}[key] for key in atom.keys)])
    return Term.of(atom) if isinstance(atom, Rolled) or atom not in values else Term(values[atom])


def _worth(term: Term, values: Mapping[Variable, int]) -> int:
    return term.given(values).constant


def tabulated(keys: Iterable[Variable], worth: Callable[[dict[Variable, int]], int]) -> Term:
    """A function of switches and enums: a plain sum if it is one, else a lookup on the keys that matter."""
    keys = tuple(keys)
    cells = {case: worth(dict(zip(keys, case, strict=True))) for case in product(*(key.choices for key in keys))}
    origin = next(iter(cells))

    def moved(case: tuple[int, ...], at: int, choice: int) -> int:
        return cells[(*case[:at], choice, *case[at + 1 :])]

    used = [at for at in range(len(keys)) if any(cells[case] != moved(case, at, origin[at]) for case in cells)]
    steps = {at: (moved(origin, at, keys[at].choices[1]) - cells[origin]) for at in used}
    line = Term(cells[origin] - sum(step * origin[at] for at, step in steps.items()))
    if all(cell == line.constant + sum(step * case[at] for at, step in steps.items()) for case, cell in cells.items()):
        return sum((Term.of(keys[at]) * step for at, step in steps.items()), line)
    kept = [
        cell for case, cell in cells.items() if all(at in used or case[at] == origin[at] for at in range(len(keys)))
    ]
    return Term.of(Lookup(tuple(keys[at] for at in used), tuple(kept)))


def _as_lookup(function: Callable[..., int], *args: Term) -> Term | None:
    """The function as a lookup, if it depends on a few enums alone. Several switches are left to be multiplied."""
    keys = list(dict.fromkeys(each for arg in args for each in arg.variables))
    sizes = [len(key.choices) for key in keys]
    if any(arg.rolled for arg in args) or not 0 < math.prod(sizes) <= _MOST_CELLS or (len(keys) > 1 and max(sizes) < 3):
        return None
    return tabulated(keys, lambda case: function(*(_worth(arg, case) for arg in args)))


def _operation(op: str, *args: Term) -> Term:
    if any(arg.rolled for arg in args):
        raise NotArithmeticError("it does more with the roll than add to it and compare it")
    if all(arg.is_constant for arg in args):
        return Term(_NUMBERS[op](*(arg.constant for arg in args)))
    if sum(arg.size for arg in args) > _MOST_ATOMS:
        raise too_long()
    term = _as_lookup(_NUMBERS[op], *args) or Term.of(Operation(op, args))
    return Term(term.span[0]) if term.span[0] == term.span[1] else term


def clamp(term: Term, least: int, most: int) -> Term:
    if isinstance(inner := term.atom, Operation) and inner.op == "clamp":
        low, high = (min(max(end.constant, least), most) for end in inner.args[1:])
        return clamp(inner.args[0], low, high)
    if least <= term.span[0] and term.span[1] <= most:
        return term
    return _operation("clamp", term, Term(least), Term(most))


# A clamp with this as one of its ends has no such end.
ENDLESS = 10**15


def larger(a: Term, b: Term) -> Term:
    a, b = (b, a) if a.is_constant else (a, b)
    return clamp(a, b.constant, ENDLESS) if b.is_constant else b + clamp(a - b, 0, ENDLESS)


def smaller(a: Term, b: Term) -> Term:
    a, b = (b, a) if a.is_constant else (a, b)
    return clamp(a, -ENDLESS, b.constant) if b.is_constant else b + clamp(a - b, -ENDLESS, 0)


def is_positive(term: Term) -> Term:
    if term.span[0] >= 0 and term.span[1] <= 1:
        return term
    if not term.constant and all(factor > 0 and _span(atom)[0] >= 0 for atom, factor in term.multiples):
        # Where nothing is negative, a part need not be brought down to 1 first.
        parts = (_unless_tested(atom) for atom, _ in term.multiples)
        term = sum(parts, Term(0))
    return _operation("positive", term)


def _unless_tested(atom: Atom) -> Term:
    is_a_test = isinstance(atom, Operation) and atom.op == "positive" and atom.args[0].span[0] >= 0
    return atom.args[0] if is_a_test and isinstance(atom, Operation) else Term.of(atom)


def is_not_negative(term: Term) -> Term:
    return is_positive(term + 1)


def is_zero(term: Term) -> Term:
    return _as_lookup(lambda value: int(value == 0), term) or Term(1) - is_positive(abs(term))


def choose(truth: Term, then: Term, otherwise: Term) -> Term:
    """The shorter of the ways to write `then if truth else otherwise`."""
    if lookup := _as_lookup(lambda holds, a, b: a if holds else b, truth, then, otherwise):
        return lookup
    if len(truth.variables) == 1 and len((switch := truth.variables[0]).choices) == 2:
        on, off = sorted(switch.choices, key=lambda choice: -_worth(truth, {switch: choice}))
        if _worth(truth, {switch: on}) != _worth(truth, {switch: off}):
            then, otherwise = then.given({switch: on}), otherwise.given({switch: off})
    if then == Term(1) and otherwise.span[0] >= 0 and otherwise.span[1] <= 1:
        return is_positive(truth + otherwise)
    shared = Term(0, tuple(each for each in then.multiples if each in otherwise.multiples))
    untruth = Term(1) - truth
    ways = (
        otherwise + truth * (then - otherwise),
        then + untruth * (otherwise - then),
        shared + truth * (then - shared) + untruth * (otherwise - shared),
    )
    return min(ways, key=lambda way: way.size)


def rebuilt(operation: Operation, args: list[Term]) -> Term:
    """The same operation on other arguments, simplified afresh."""
    term: Term = _TERMS[operation.op](*args)
    return term


_NUMBERS: dict[str, Callable[..., int]] = {
    "multiply": operator.mul,
    "floor_divide": operator.floordiv,
    "modulo": operator.mod,
    "abs": abs,
    "positive": lambda value: int(value > 0),
    "clamp": lambda value, least, most: min(max(value, least), most),
}
_TERMS: dict[str, Callable[..., Any]] = _NUMBERS | {
    "floor_divide": lambda a, b: _operation("floor_divide", a, b),
    "modulo": lambda a, b: _operation("modulo", a, b),
    "positive": is_positive,
    "clamp": lambda term, least, most: clamp(term, least.constant, most.constant),
}
