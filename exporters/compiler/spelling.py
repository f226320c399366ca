"""A formula as Roll20 text. Roll20 has no comparison, no `if` and no table, so these become plain arithmetic."""

from collections.abc import Callable
from typing import Any

from exporters.compiler.terms import ENDLESS, Atom, Lookup, Operation, Term, Variable
from hybor_core.frozen import frozen

# JavaScript's numbers hold this many digits exactly.
MOST_DIGITS = 15


def spell(term: Term, name: Callable[[Any], str], label: Callable[[Atom | None], str] | None = None) -> str:
    """A formula as Roll20 text.

    `name` spells an attribute, a prompt or the rolled number, which is put in parentheses, since Roll20 gets `--1` and
    `++1` wrong. `label` gives the words that follow each part of the sum, and its constant, for None.
    """
    if label is None:
        return _Speller(name).sum(term)
    texts = ((atom, factor, _Speller(name).atom(atom)) for atom, factor in term.multiples)
    parts = [(factor, f"{text if text[0] == '(' else f'({text})'}[{label(atom)}]") for atom, factor, text in texts]
    constant = [(1 if term.constant > 0 else -1, f"{abs(term.constant)}[{label(None)}]")] if term.constant else []
    return _joined(parts + constant, 0)


def far_beyond(term: Term) -> int:
    """A round number that leaves room for values well outside the bounds, which nothing enforces in Roll20."""
    power: int = 10 ** max(3, len(str(5 * max(map(abs, term.span)))))
    return power


@frozen
class _Speller:
    name: Callable[[Any], str]

    def sum(self, term: Term) -> str:
        parts = [(factor, self.atom(atom)) for atom, factor in term.multiples]
        return _joined(parts, term.constant)

    def factor(self, term: Term) -> str:
        is_one_piece = term.atom is not None or (term.is_constant and term.constant >= 0)
        return self.sum(term) if is_one_piece else f"({self.sum(term)})"

    def atom(self, atom: Atom) -> str:
        if isinstance(atom, Lookup):
            return self.lookup(atom.keys, atom.cells)
        if not isinstance(atom, Operation):
            return f"({self.name(atom)})"
        first = atom.args[0]
        match atom.op:
            case "abs":
                return f"abs({self.sum(first)})"
            case "positive":
                return f"ceil({self.factor(first)}/{far_beyond(first)})"
            case "clamp":
                return self.clamp(first, atom.args[1].constant, atom.args[2].constant)
        left, right = map(self.factor, atom.args)
        if atom.op == "modulo":
            # JavaScript's remainder takes the sign of the left side, and Python's that of the right.
            return f"(({left}%{right}+{right})%{right})"
        return f"({left}*{right})" if atom.op == "multiply" else f"floor({left}/{right})"

    def clamp(self, term: Term, least: int, most: int) -> str:
        """A clamp as arithmetic: the middle of the two ends, plus half the difference between the distances to them."""
        parts, constant = [], 0
        for end, sign in ((least, 1), (most, -1)):
            if abs(end) == ENDLESS:
                parts.append((1, self.factor(term)))
            else:
                parts.append((sign, f"abs({self.sum(term - end)})"))
                constant += end
        return f"(({_joined(parts, constant)})/2)"

    def place(self, key: Variable) -> str:
        """Which of its choices a key has, from 0."""
        first, *others = key.choices
        if others == list(range(first + 1, first + 1 + len(others))):
            return self.factor(Term.of(key) - first)
        steps = [(1, self.atom(Operation("positive", (Term.of(key) - choice,)))) for choice in key.choices[:-1]]
        return f"({_joined(steps, 0)})"

    def lookup(self, keys: tuple[Variable, ...], cells: tuple[int, ...]) -> str:
        """A table as arithmetic: its cells are a number's digits, and the keys pick one.

        A long table is cut into several.
        """
        strides, stride = [], len(cells)
        for key in keys:
            strides.append((stride := stride // len(key.choices), self.place(key)))
        index, least = _joined(strides, 0), min(cells)
        spread = max(cells) - least + 1
        base = 10 ** len(str(spread - 1))
        base = base if base ** len(cells) <= 10**MOST_DIGITS else max(spread, 2)
        length = max(count for count in range(1, 64) if count == 1 or base**count <= 10**MOST_DIGITS)
        parts = []
        for start in range(0, len(cells), length):
            digits = sum((cell - least) * base**at for at, cell in enumerate(cells[start : start + length]))
            if len(cells) <= length:
                parts.append((1, f"(floor({digits}/{base}**({index}))%{base})"))
            elif digits:
                # Past its last digit a number gives 0. Before its first, the index is sent past the last.
                parts.append((1, f"(floor({digits}/{base}**(({index}+{len(cells) - start})%{len(cells)}))%{base})"))
        return parts[0][1] if len(parts) == 1 and not least else f"({_joined(parts, least)})"


def _joined(parts: list[tuple[int, str]], constant: int) -> str:
    """The text of a sum of multiples and a constant. It never starts with a sign."""
    parts = [(factor, text if abs(factor) == 1 else f"{abs(factor)}*{text}") for factor, text in parts]
    if constant or not parts:
        parts.append((constant, str(abs(constant))))
    parts.sort(key=lambda part: part[0] < 0)
    text = "".join(("-" if factor < 0 else "+") + part for factor, part in parts)
    return text[1:] if text[0] == "+" else f"0{text}"
