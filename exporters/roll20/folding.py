"""Moving what depends on one choice into the values of that query's options.

Roll20 gives a prompt one value, however often it is used. So a choice is folded only where every use of it is
the same formula, but for what it is multiplied by and what is added to it.
"""

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from exporters.compiler.terms import Atom, Operation, Prompt, Term, Variable, rebuilt, variables_in
from exporters.roll20.formulas import Formulas

Options = tuple[Term, ...]
_SCALES = [sign * size for size in range(1, 21) for sign in (1, -1)]


class _DifferentUsesError(Exception):
    pass


def fold(formulas: Formulas, asked: Sequence[Variable]) -> tuple[Formulas, dict[Variable, Options]]:
    """The formulas with a `placeholder` for each folded variable, and that variable's value for each of its choices.

    An option may read attributes, but none of the other `asked`: that would be a query inside a query.
    """
    folded = {}
    in_dice = {each for term in formulas.dice.terms for each in term.variables}
    for variable in (each for each in asked if each.choices and each not in in_dice):
        for in_lowest_terms in (False, True):
            folder = _Folder(variable, set(asked) - {variable}, in_lowest_terms)
            with suppress(_DifferentUsesError):
                terms = [folder.replaced(term) for term in formulas.terms]
                if folder.helps:
                    formulas, folded[variable] = formulas.with_terms(terms), folder.options
                break
    return formulas, folded


def placeholder(variable: Variable) -> Prompt:
    return Prompt(f"folded {variable!r}")


class _Folder:
    def __init__(self, variable: Variable, others: set[Variable], in_lowest_terms: bool) -> None:
        self.variable, self.in_lowest_terms = variable, in_lowest_terms
        self.others = others | {placeholder(each) for each in others}
        self.options: Options = ()

    @property
    def helps(self) -> bool:
        """Whether folding shortens the macro. A switch worth -1 is no shorter than one worth 1."""
        return self.options not in ((), (Term(0), Term(-1)))

    def _can_be_inside(self, atom: Atom) -> bool:
        return self.others.isdisjoint(variables_in(atom)) and not Term.of(atom).rolled

    def replaced(self, term: Term) -> Term:
        if self.variable not in term.variables:
            return term
        inside, rest = Term(0), Term(term.constant)
        for atom, factor in term.multiples:
            if self.variable not in variables_in(atom):
                rest += Term.of(atom) * factor
            elif self._can_be_inside(atom):
                inside += Term.of(atom) * factor
            elif isinstance(atom, Operation):
                rest += rebuilt(atom, [self.replaced(arg) for arg in atom.args]) * factor
            else:
                raise _DifferentUsesError
        if inside.is_constant:
            return rest
        options = tuple(inside.given({self.variable: choice}) for choice in self.variable.choices)
        if not self.options:
            shortest = min(self._with_neighbours(options, rest), key=lambda way: sum(each.size for each in way))
            self.options = _lowest_terms(shortest) if self.in_lowest_terms else shortest
        span = min(each.span[0] for each in self.options), max(each.span[1] for each in self.options)
        for scale in _SCALES:
            added = {mine - first * scale for mine, first in zip(options, self.options, strict=True)}
            if len(added) == 1:
                return Term.of(replace(placeholder(self.variable), span=span)) * scale + rest + added.pop()
        raise _DifferentUsesError

    def _with_neighbours(self, options: Options, rest: Term) -> Iterator[Options]:
        """The options with and without nearby terms.

        An option reads better with what it cancels: `b` or `a`, rather than `0` or `a-b`.
        """
        atoms = {atom for option in options for atom, _ in option.multiples}
        shared = Term(0, tuple(each for each in rest.multiples if each[0] in atoms))
        if len(options) > 2 and not self.in_lowest_terms:
            yield tuple(option + shared + rest.constant for option in options)
        yield tuple(option + shared for option in options)
        yield options


def _lowest_terms(options: Options) -> Options:
    numbers = (number for each in options for number in (each.constant, *(factor for _, factor in each.multiples)))
    common = math.gcd(*numbers) or 1
    return tuple(
        Term(each.constant // common, tuple((atom, factor // common) for atom, factor in each.multiples))
        for each in options
    )
