"""Roll20's dice and arithmetic, for one flat formula."""

import math
import re
from collections.abc import Callable
from fractions import Fraction
from typing import NoReturn

from simulator.verify.findings import BrokenError

Throw = Callable[[int, int], list[int]]
_TOKEN = re.compile(r"\s*(\d+d\d+(?:k[hl]\d+)?|\d+|floor|ceil|abs|[-+*/(){},<>])")
_DICE = re.compile(r"(\d+)d(\d+)(?:k([hl])(\d+))?")
_FUNCTIONS: dict[str, Callable[[Fraction], int | Fraction]] = {"floor": math.floor, "ceil": math.ceil, "abs": abs}


def evaluate_formula(text: str, throw: Throw) -> Fraction:
    """`throw(count, sides)` gives the dice."""
    return _Formula(text, throw).whole()


class _Formula:
    def __init__(self, text: str, throw: Throw) -> None:
        self.text, self.throw = text, throw
        self.tokens: list[str] = _TOKEN.findall(text)[::-1]
        self.dice_seen = 0
        if "".join(reversed(self.tokens)) != "".join(text.split()):
            self.refuse("it has syntax that we do not model")

    def refuse(self, cause: str) -> NoReturn:
        raise BrokenError(f"[[{self.text}]]: {cause}")

    def take(self, *wanted: str) -> str | None:
        return self.tokens.pop() if self.tokens and self.tokens[-1] in wanted else None

    def whole(self) -> Fraction:
        value = self.sum()
        if self.tokens:
            self.refuse(f"`{self.tokens[-1]}` is out of place")
        return value

    def sum(self) -> Fraction:
        value = -self.product() if self.take("+", "-") == "-" else self.product()
        while sign := self.take("+", "-"):
            negative = sign == "-" or self.take("-")
            value += -self.product() if negative else self.product()
        return value

    def product(self) -> Fraction:
        value = self.factor()
        while symbol := self.take("*", "/"):
            factor = self.factor()
            if symbol == "/" and not factor:
                self.refuse("it divides by zero")
            value = value * factor if symbol == "*" else value / factor
        return value

    def factor(self) -> Fraction:
        token = self.tokens.pop() if self.tokens else self.refuse("it ends too soon")
        if token.isdigit():
            return Fraction(token)
        if dice := _DICE.fullmatch(token):
            self.dice_seen += 1
            faces = sorted(self.throw(int(dice[1]), int(dice[2])), reverse=dice[3] == "h")
            return Fraction(sum(faces[: int(dice[4])] if dice[3] else faces))
        if token in _FUNCTIONS:
            return Fraction(_FUNCTIONS[token](self.factor()))
        if token == "{":
            return self.count()
        value = self.sum() if token == "(" else self.refuse(f"`{token}` is out of place")
        return value if self.take(")") else self.refuse("a parenthesis is not closed")

    def count(self) -> Fraction:
        dice_before, items = self.dice_seen, [self.sum()]
        while self.take(","):
            items.append(self.sum())
        comparison = self.take("}") and self.take("<", ">")
        if not comparison or self.dice_seen > dice_before or len(items) < 2:
            self.refuse("we model only groups of two or more numbers, compared with one")
        if not (self.tokens and self.tokens[-1].isdigit()):
            self.refuse("a compare point is a whole number, not negative")
        point = int(self.tokens.pop())
        return Fraction(sum(item <= point if comparison == "<" else item >= point for item in items))
