"""Roll20's dice and arithmetic, for one formula that holds no other roll. Numbers are JavaScript's."""

import math
import operator
import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import NoReturn

from hybor_core.locale import msg
from simulator.platforms.roll20_macros.dice import Modifiers, Number, Point, Throw, Thrown, throw_term
from simulator.platforms.roll20_macros.errors import MAX_NESTING, MacroError, excerpt, not_modelled, past_limit

Node = Callable[[Throw, list[Thrown]], Number]

_MOST_MODIFIERS = 100
_GAP = re.compile(r"(?:\s+|\[[^\[\]]*\])*")
_NUMBER = re.compile(r"\d{1,20}(?:\.\d{1,20})?|\.\d{1,20}", re.ASCII)
_PLAIN_NUMBER = re.compile(r"(?:(\d{1,15})|\((-?\d{1,15})\))(?![\w.])", re.ASCII)
_PLAIN_ITEMS = re.compile(r"[^{}\[dD]+(?=\})")
_DIE = re.compile(r"d(?:(\d{1,9})|(f)|(\())", re.ASCII | re.IGNORECASE)
_BARE_DICE = re.compile(r"\s*\d*d\d")
_FUNCTION = re.compile(r"(floor|ceil|round|abs)\(")
_MODIFIER = re.compile(
    r"(kh|kl|k|dh|dl|d|cs|cf|ro|r|!!|!p|!|f|sa|sd|s|(?=[<>=]))(?:([<>=]?)(\d{1,9}))?", re.ASCII | re.IGNORECASE
)
_FUNCTIONS: dict[str, Callable[[Number], Number]] = {
    "floor": math.floor,
    "ceil": math.ceil,
    "round": lambda value: math.floor(value + 0.5),
    "abs": abs,
}
_OPERATORS: dict[str, Callable[[Number, Number], Number]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": lambda left, right: float(left) * right,
    "/": operator.truediv,
    "%": math.fmod,
    "**": math.pow,
}


def evaluate_formula(text: str, throw: Throw) -> Number:
    return roll_formula(text, throw)[0]


def roll_formula(text: str, throw: Throw) -> tuple[Number, list[Thrown]]:
    """The total, and the dice of each term in the order thrown."""
    dice: list[Thrown] = []
    return _worked_out(text, _parsed(text), throw, dice), dice


def _worked_out(text: str, node: Node, throw: Throw, dice: list[Thrown]) -> Number:
    try:
        total = node(throw, dice)
        whole = int(total)
    except (ArithmeticError, ValueError):
        cause = msg("it divides by zero, or its result is too large")
        raise MacroError(f"[[{excerpt(text)}]]: {cause}") from None
    return whole if whole == total else total


@lru_cache(maxsize=4096)
def _parsed(text: str) -> Node:
    parser = _Parser(text)
    node = parser.whole()
    if parser.dice_terms:
        return node
    total = _worked_out(text, node, _no_dice, [])
    return lambda throw, dice: total


@lru_cache(maxsize=256)
def _plain_items(text: str) -> list[Node]:
    """A group's items as constants.

    A group's numbers stay the same from throw to throw, while what they are compared with changes.
    """
    parser = _Parser(text)
    items = parser.items()
    if parser.at < len(text):
        parser.out_of_place()
    return [_constant(_worked_out(text, item, _no_dice, [])) for item in items]


def _no_dice(count: int, sides: int) -> tuple[int, ...]:
    return ()


def _chained(first: Node, rest: list[tuple[str, Node]]) -> Node:
    steps = [(_OPERATORS[symbol], node) for symbol, node in rest]

    def chain(throw: Throw, dice: list[Thrown]) -> Number:
        value = first(throw, dice)
        for apply, node in steps:
            value = apply(value, node(throw, dice))
        return value

    return chain if rest else first


def _constant(value: Number) -> Node:
    return lambda throw, dice: value


@dataclass
class _Parser:
    text: str
    at: int = 0
    depth: int = 0
    dice_terms: int = 0
    groups: int = 0

    def refuse(self, cause: str) -> NoReturn:
        raise MacroError(f"[[{excerpt(self.text)}]]: {cause}")

    def unknown(self, cause: str) -> NoReturn:
        where = f"[[{excerpt(self.text)}]]"
        raise not_modelled(msg("{cause}, in {where}", cause=cause, where=where))

    def match(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        found = pattern.match(self.text, self.at)
        self.at = found.end() if found else self.at
        return found

    def take(self, *symbols: str) -> str:
        """Consume one of some symbols of the same length, after any spaces and `[labels]`."""
        if self.text[self.at : self.at + 1] in " [\t\n":
            self.match(_GAP)
        if not self.text.startswith(symbols, self.at):
            return ""
        self.at += len(symbols[0])
        return self.text[self.at - len(symbols[0]) : self.at]

    def out_of_place(self) -> NoReturn:
        rest = excerpt(self.text[self.at :].strip())
        if not rest:
            self.refuse(msg("it ends too soon"))
        if rest[0].isalpha():
            self.unknown(f"`{rest}`")
        self.refuse(msg("`{rest}` is out of place", rest=rest))

    def whole(self) -> Node:
        node = self.sum()
        rest = self.text[self.at :]
        # Words after a formula are a comment.
        is_comment = self.text[self.at - 1] in " ]" and rest[:2].isalpha()
        return self.out_of_place() if rest and not is_comment else node

    def sum(self) -> Node:
        self.depth += 1
        if self.depth > MAX_NESTING:
            raise past_limit(MAX_NESTING, msg("levels of brackets"))
        if self.take("+") and self.take("+", "-"):
            self.refuse(msg("two signs follow each other"))
        first, rest = self.product(leading=True), []
        while sign := self.take("+", "-"):
            if (second := self.take("+", "-")) and sign + second != "+-":
                self.refuse(
                    msg("Roll20 gets `{sign}{second}` wrong; put the number in parentheses", sign=sign, second=second)
                )
            if second and self.take("+", "-"):
                self.refuse(msg("three signs follow each other"))
            rest.append((second or sign, self.product(leading=False)))
        self.depth -= 1
        return _chained(first, rest)

    def product(self, leading: bool) -> Node:
        first, rest = self.power(signed=leading), []
        while symbol := self.take("*", "/", "%"):
            rest.append((symbol, self.power(signed=True)))
        return _chained(first, rest)

    def power(self, signed: bool) -> Node:
        negative, base = self.signed_factor(signed)
        if not self.take("**"):
            return base
        _, exponent = self.signed_factor(True)
        if negative or self.take("**"):
            self.unknown(msg("a power that needs parentheses"))
        return _chained(base, [("**", exponent)])

    def signed_factor(self, signed: bool) -> tuple[bool, Node]:
        if not (signed and self.take("-")):
            return False, self.factor()
        if _BARE_DICE.match(self.text, self.at):
            self.unknown(msg("a negative number of dice"))
        return True, _chained(_constant(0), [("-", self.factor())])

    def closed(self) -> Node:
        node = self.sum()
        return node if self.take(")") else self.out_of_place()

    def factor(self) -> Node:
        if self.take("{"):
            return self.group()
        if plain := self.match(_PLAIN_NUMBER):
            return _constant(int(plain[1] or plain[2]))
        if function := self.match(_FUNCTION):
            apply, argument = _FUNCTIONS[function[1]], self.closed()
            return lambda throw, dice: apply(argument(throw, dice))
        dice_before, count = self.dice_terms, None
        if self.take("("):
            count = self.closed()
        elif number := self.match(_NUMBER):
            count = _constant(float(number[0]) if "." in number[0] or len(number[0]) > 15 else int(number[0]))
        if self.text.startswith("t[", self.at):
            self.unknown(msg("a rollable table"))
        if not (die := self.match(_DIE)):
            return count or self.out_of_place()
        sides = self.closed() if die[3] else _constant(3 if die[2] else int(die[1]))
        if self.dice_terms > dice_before:
            self.refuse(msg("dice that count other dice need their own [[ ]]"))
        return self.dice(count or _constant(1), sides, bool(die[2]))

    def dice(self, count: Node, sides: Node, fudge: bool) -> Node:
        self.dice_terms += 1
        modifiers, whole = self.modifiers(), _FUNCTIONS["round"]

        def term(throw: Throw, dice: list[Thrown]) -> Number:
            size = int(whole(count(throw, dice))), int(whole(sides(throw, dice)))
            dice.append(thrown := throw_term(*size, fudge, modifiers, throw))
            return modifiers.total(thrown.kept if thrown.dropped else thrown.faces)

        return term

    def modifiers(self) -> Modifiers:
        found, start = Modifiers(), self.at
        while modifier := self.match(_MODIFIER):
            if self.at - start > _MOST_MODIFIERS:
                raise past_limit(_MOST_MODIFIERS, msg("characters of modifiers on one term"))
            name = modifier[1].lower()
            point = Point(modifier[2] or "=", int(modifier[3])) if modifier[3] else None
            if name[:1] in ("k", "d") and not found.keep and not modifier[2]:
                found.keep = ({"k": "kh", "d": "dl"}.get(name, name), point.number if point else 1)
            elif name[:1] == "!" and not found.explode:
                found.explode, found.explode_on = name, point
            elif name in ("r", "ro"):
                (found.reroll if name == "r" else found.reroll_once).append(point or Point("=", 1))
            elif name in ("cs", "cf") and point:
                (found.critical if name == "cs" else found.fumble).append(point)
            elif not name and not point:
                self.refuse(msg("a compare point is a whole number, from 0 up"))
            elif not name and not found.success:
                found.success = point
            elif name == "f" and point and found.success and not found.failure:
                found.failure = point
            elif name[:1] != "s" or point:
                self.unknown(msg("`{modifier}` at this place", modifier=modifier[0]))
        if found.explode and (found.reroll or found.reroll_once):
            self.unknown(msg("dice that both explode and are rolled again"))
        return found

    def items(self) -> list[Node]:
        items: list[Node] = []
        has_dice = set()
        while not items or self.take(","):
            before = self.dice_terms
            items.append(self.sum())
            has_dice.add(self.dice_terms > before)
        if len(has_dice) > 1:
            self.refuse(msg("a group cannot mix dice and plain numbers"))
        return items

    def group(self) -> Node:
        self.groups += 1
        groups, start, dice_before = self.groups, self.at, self.dice_terms
        plain = self.match(_PLAIN_ITEMS)
        items = _plain_items(plain[0]) if plain else self.items()
        inside = self.text[start : self.at]
        if not self.take("}"):
            self.out_of_place()
        if self.groups > groups:
            self.refuse(msg("a group inside a group needs its own [[ ]]"))
        modifiers = self.modifiers()
        if modifiers != Modifiers(modifiers.keep, modifiers.success, modifiers.failure):
            self.refuse(msg("a group can only keep, drop and count"))
        if len(items) == 1 and modifiers != Modifiers():
            return self.die_by_die(items[0], inside, self.dice_terms - dice_before, modifiers)

        def group(throw: Throw, dice: list[Thrown]) -> Number:
            totals = [item(throw, dice) for item in items]
            dropped = set(modifiers.dropped(totals))
            return modifiers.total([total for at, total in enumerate(totals) if at not in dropped])

        return group

    def die_by_die(self, item: Node, inside: str, terms: int, modifiers: Modifiers) -> Node:
        """A group of one item keeps or counts single dice. For a count, what is added goes to each die."""
        is_a_sum = re.fullmatch(r"[\s\dd+]*(?:[-+(][-+\s\d()]*)?", re.sub(r"\[[^\[\]]*\]", "", inside))
        if not (terms and is_a_sum) or (modifiers.success and (terms > 1 or modifiers.keep)):
            self.unknown(msg("this group of one item"))

        def group(throw: Throw, dice: list[Thrown]) -> Number:
            total = item(throw, dice)
            faces = [face for thrown in dice[-terms:] for face in thrown.faces]
            added, dropped = total - sum(faces), set(modifiers.dropped(faces))
            if modifiers.success:
                return modifiers.total([face + added for face in faces])
            first = 0
            for at in range(-terms, 0):
                places = range(len(dice[at].faces))
                dice[at] = replace(dice[at], dropped=tuple(place for place in places if first + place in dropped))
                first += len(places)
            return total - sum(faces[place] for place in dropped)

        return group
