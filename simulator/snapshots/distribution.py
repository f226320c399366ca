"""The exact odds of each number that a macro shows."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import combinations_with_replacement, product

from hybor_core.locale import msg
from simulator.platforms.roll20_macros.dice import Number
from simulator.platforms.roll20_macros.expansion import decode_entities
from simulator.platforms.roll20_macros.formula import evaluate_formula
from simulator.platforms.roll20_macros.interpreter import REUSE, Formula, MacroError, lines_of
from simulator.snapshots.outputs import legends_in, rows_of

MOST_STEPS = 150_000
# Dice that explode or are rolled again can go on for ever, so a branch this unlikely is not followed.
_NEGLIGIBLE = Fraction(1, 10**7)
_NO_EFFECT = re.compile(r"\[[^\[\]]*\]|c[sf][<>=]?\d+|floor|ceil|round|abs")
_ONLY_SUMS = re.compile(r"(?:[-+*/%().\s\d]|d\d)*")

Chances = dict[Number, Fraction]
_Faces = tuple[int, ...]


@dataclass(frozen=True)
class Distribution:
    """The chance of each thing that one row shows. `mean` is None for words, and where a tail was not followed."""

    label: str
    chances: dict[str, Fraction]
    mean: Fraction | None

    @property
    def not_followed(self) -> Fraction:
        return 1 - sum(self.chances.values(), Fraction())


class _UnthrownError(Exception):
    pass


class _Solver:
    def __init__(self) -> None:
        self.steps = 0

    def spend(self, steps: int) -> None:
        self.steps += steps
        if self.steps > MOST_STEPS:
            raise MacroError(
                msg(
                    "its exact odds take more than {most_steps} steps; try fewer dice in one roll",
                    most_steps=MOST_STEPS,
                )
            )

    def nested(self, formula: Formula, earlier: Sequence[Chances]) -> Chances:
        """The chances of a roll that holds other rolls. These are independent, since each is used once."""
        chances: Chances = defaultdict(Fraction)
        pieces = [{each: Fraction(1)} if isinstance(each, str) else earlier[each] for each in formula.pieces]
        for chosen in product(*(piece.items() for piece in pieces)):
            weight = math.prod(chance for _, chance in chosen)
            for total, chance in self.flat("".join(str(text) for text, _ in chosen)):
                chances[total] += chance * weight
        return chances

    def flat(self, text: str) -> Iterator[tuple[Number, Fraction]]:
        """Each total of a formula with no inner roll, and its chance.

        It replays the dice so far, and branches at the first that is missing.
        """
        ways = self.by_total if _ONLY_SUMS.fullmatch(_NO_EFFECT.sub("", text)) else self.by_faces
        can_go_on = bool(re.search(r"\d[!r]", text))
        waiting: list[tuple[tuple[_Faces, ...], Fraction]] = [((), Fraction(1))]
        while waiting:
            thrown, chance = waiting.pop()
            self.spend(1 + len(text) // 100 + sum(map(len, thrown)) // 50)
            try:
                yield _replayed(text, thrown), chance
            except _UnthrownError as missing:
                if chance > _NEGLIGIBLE or not can_go_on:
                    count, sides = missing.args
                    waiting += [((*thrown, faces), chance * n / sides**count) for faces, n in ways(count, sides)]

    def by_faces(self, count: int, sides: int) -> Iterator[tuple[_Faces, int]]:
        """Each handful, whatever its order, with the number of ways to throw it."""
        self.spend(math.comb(count + sides - 1, count) * (1 + count // 20) // 4)
        for faces in combinations_with_replacement(range(1, sides + 1), count):
            yield faces, math.factorial(count) // math.prod(map(math.factorial, Counter(faces).values()))

    def by_total(self, count: int, sides: int) -> Iterator[tuple[_Faces, int]]:
        """One handful for each total."""
        self.spend(count * count * sides * sides // 200 if count > 1 else sides // 4)
        ways = [1]
        for _ in range(count):
            ways = [sum(ways[max(0, at - sides + 1) : at + 1]) for at in range(len(ways) + sides - 1)]
        for above, number in enumerate(ways):
            each, more = divmod(above, count)
            yield (each + 2,) * more + (each + 1,) * (count - more), number


def _replayed(text: str, thrown: tuple[_Faces, ...]) -> Number:
    left = iter(thrown)

    def throw(count: int, sides: int) -> _Faces:
        if (faces := next(left, None)) is None:
            raise _UnthrownError(count, sides)
        return faces

    return evaluate_formula(text, throw)


def distributions(expanded: str) -> list[Distribution]:
    solver, found, lines = _Solver(), [], lines_of(expanded)
    for number, line in enumerate(lines, 1):
        rolls: list[Chances] = []
        for formula in line.formulas:
            rolls.append(solver.nested(formula, rolls))
        legends, is_first = legends_in(line.fields), True
        for key, value in rows_of(line).items():
            places, label = REUSE.findall(value), decode_entities(key)
            for at, place in enumerate(places, 1):
                totals = sorted(rolls[int(place)].items())
                rows: dict[str, dict[str, Fraction]] = defaultdict(lambda: defaultdict(Fraction))
                name = f"{label} ({at})" if len(places) > 1 else label
                for total, chance in totals:
                    readings = legends.read(str(total)) if is_first else {}
                    for row, shown in ({name: legends.named(label, str(total))} | readings).items():
                        rows[row][shown] += chance
                has_mean = label not in legends.keys and sum(chance for _, chance in totals) == 1
                mean = sum((Fraction(total) * chance for total, chance in totals), Fraction()) if has_mean else None
                prefix, is_first = f"{number}. " if len(lines) > 1 else "", False
                found += [
                    Distribution(prefix + row, dict(each), mean if row == name else None) for row, each in rows.items()
                ]
    return found
