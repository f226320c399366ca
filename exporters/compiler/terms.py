"""Whole-number formulas over attributes and prompts, in the arithmetic that Roll20 has.

Roll20 has no comparison and no `if`, but `abs` and `floor` give both. A truth is 0 or 1.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from hybor_core.engine.parameters import Parameter


@dataclass(frozen=True)
class Attribute:
    """A fighter's field. A step of `path` that is itself an attribute is the key of a map."""

    owner: str
    path: tuple["str | Attribute", ...]


@dataclass(frozen=True)
class Prompt:
    """An input that the player gives."""

    parameter: Parameter


@dataclass(frozen=True)
class Rolled:
    """The one rolled number, which a macro can use only once."""


@dataclass(frozen=True)
class Operation:
    """`abs(a)`, `a * b` or `floor(a / b)`."""

    op: str
    args: tuple["Term", ...]


Atom = Attribute | Prompt | Rolled | Operation
Variable = Attribute | Prompt


@dataclass(frozen=True)
class Term:
    """A constant plus multiples of atoms."""

    constant: int = 0
    multiples: tuple[tuple[Atom, int], ...] = ()

    @classmethod
    def of(cls, atom: Atom) -> "Term":
        return cls(0, ((atom, 1),))

    @property
    def is_constant(self) -> bool:
        return not self.multiples

    @property
    def rolled(self) -> int:
        """How many times the rolled number is in it."""
        return dict(self.multiples).get(Rolled(), 0)

    def __add__(self, other: "Term | int") -> "Term":
        other = other if isinstance(other, Term) else Term(other)
        sums = dict(self.multiples)
        for atom, factor in other.multiples:
            sums[atom] = sums.get(atom, 0) + factor
        return Term(self.constant + other.constant, tuple(each for each in sums.items() if each[1]))

    def __sub__(self, other: "Term | int") -> "Term":
        return self + other * -1

    def __mul__(self, other: "Term | int") -> "Term":
        other = other if isinstance(other, Term) else Term(other)
        if not (self.is_constant or other.is_constant):
            return _operation("multiply", self, other)
        factor, term = (self.constant, other) if self.is_constant else (other.constant, self)
        return Term(term.constant * factor, tuple((atom, each * factor) for atom, each in term.multiples if factor))

    def __floordiv__(self, other: "Term | int") -> "Term":
        other = other if isinstance(other, Term) else Term(other)
        if other == Term(0):
            raise NotArithmeticError("it divides by zero")
        if self.is_constant and other.is_constant:
            return Term(self.constant // other.constant)
        return _operation("floor_divide", self, other)

    def __abs__(self) -> "Term":
        return Term(abs(self.constant)) if self.is_constant else _operation("abs", self)

    def variables(self) -> list[Variable]:
        """The attributes and prompts in it, in order of first use."""
        found: list[Variable] = []
        for atom, _ in self.multiples:
            if isinstance(atom, Operation):
                found.extend(variable for arg in atom.args for variable in arg.variables())
            elif not isinstance(atom, Rolled):
                found.append(atom)
        return list(dict.fromkeys(found))

    def render(self, name: Callable[[Any], str]) -> str:
        """Roll20's text. `name` spells an attribute, a prompt or the rolled number, and is put in parentheses,
        since `--1` and `++1` go wrong there."""
        parts = [(factor, _render_atom(atom, name)) for atom, factor in self.multiples]
        parts = [(factor, text if abs(factor) == 1 else f"{abs(factor)}*{text}") for factor, text in parts]
        if self.constant or not parts:
            parts.append((self.constant, str(abs(self.constant))))
        parts.sort(key=lambda part: part[0] < 0)
        text = "".join(("-" if factor < 0 else "+") + part for factor, part in parts)
        return text[1:] if text[0] == "+" else f"0{text}"


class NotArithmeticError(Exception):
    """A rule that one Roll20 formula cannot hold. The message says why, after “it”."""


def _operation(op: str, *args: Term) -> Term:
    if any(arg.rolled for arg in args):
        raise NotArithmeticError("it does more with the roll than add to it and compare it")
    return Term.of(Operation(op, args))


def _render_atom(atom: Atom, name: Callable[[Any], str]) -> str:
    if not isinstance(atom, Operation):
        return f"({name(atom)})"
    if atom.op == "abs":
        return f"abs({atom.args[0].render(name)})"
    left, right = (_render_factor(arg, name) for arg in atom.args)
    return f"({left}*{right})" if atom.op == "multiply" else f"floor({left}/{right})"


def _render_factor(term: Term, name: Callable[[Any], str]) -> str:
    is_one_piece = (term.is_constant and term.constant >= 0) or (
        term.constant == 0 and [factor for _, factor in term.multiples] == [1]
    )
    return term.render(name) if is_one_piece else f"({term.render(name)})"


def larger(a: Term, b: Term) -> Term:
    return Term(max(a.constant, b.constant)) if a.is_constant and b.is_constant else (a + b + abs(a - b)) // 2


def smaller(a: Term, b: Term) -> Term:
    return Term(min(a.constant, b.constant)) if a.is_constant and b.is_constant else (a + b - abs(a - b)) // 2


def is_not_negative(term: Term) -> Term:
    """1 from 0 up, else 0: the floor is 0 or -1."""
    return Term(int(term.constant >= 0)) if term.is_constant else term // (abs(term) + 1) + 1


def is_zero(term: Term) -> Term:
    return Term(1) // (abs(term) + 1)


def choose(truth: Term, then: Term, otherwise: Term) -> Term:
    return otherwise + truth * (then - otherwise)
