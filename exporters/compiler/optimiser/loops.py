"""Loops over the fighters: written out for a few, and over bits for many."""

from collections.abc import Iterator
from dataclasses import replace

from exporters.compiler.javascript import Writer
from exporters.compiler.optimiser.watching import FIGHTERS, Filter
from exporters.compiler.tree import Block, Expr, ForEach, ForRange, If, Jump, Statement, walk

# In nodes, for all the copies of a loop's body.
_MOST_UNROLLED = 400


def _jumping(block: Block, jumps: dict[str, str]) -> Block:
    """A loop's body, with other words for its own `break` and `continue`."""

    def moved(statement: Statement) -> Statement:
        match statement:
            case Jump(keyword):
                return Jump(jumps.get(keyword, keyword))
            case If(_, then, otherwise):
                return replace(statement, then=_jumping(then, jumps), otherwise=_jumping(otherwise, jumps))
        return statement

    return tuple(map(moved, block))


def unrolled(writer: Writer, over: ForEach, seats: int) -> list[str]:
    """Each copy has a constant for its fighter, so V8 checks nothing about it. Empty where that would not pay."""
    if over.items.place != FIGHTERS or not seats:
        return []
    name, nodes = over.name, list(walk(over.body))
    if seats * len(nodes) > _MOST_UNROLLED or any(isinstance(each, ForEach | ForRange) for each in nodes):
        return []
    body = list(writer.block(_jumping(over.body, {"break": f"break {name}all", "continue": f"break {name}one"})))
    copies = ([f"{name}one: {{", f"  const {name} = $seat{at};", *body, "}"] for at in range(seats))
    return [f"{name}all: {{", *(f"  {line}" for copy in copies for line in copy), "}"]


def filtered(writer: Writer, over: ForEach, found: Filter, words: int) -> Iterator[str]:
    """The fighters come from bits, 32 at a time. These are read again at each pass if the last may change them."""
    name, fighters = over.name, f"{over.name}all"
    word, bits, at = "0" if words == 1 else f"{name}word", f"{name}bits", f"{name}at"
    masks = [f"$word({each.name}$set + {word})" for each in found.watches]
    masks += [f"{writer.expr(each)}[{word}]" for each in found.sets]
    masks += [f"{'' if own else '~'}$word($WORDS * {writer.expr(side)} + {word})" for side, own in found.sides]
    acts = {each.op for each in walk(over.body) if isinstance(each, Expr)}
    may_change = not acts.isdisjoint(("run", "store", *["set_add"] * bool(found.sets)))
    wanted, start = " & ".join(masks), f"{fighters} = {writer.expr(over.items)}"
    if words > 1:
        yield f"{fighters}: for (let {word} = 0, {start}; {word} << 5 < {fighters}.length; {word} += 1)"
    start = f"{fighters}: for (let {start}, " if words == 1 else "for (let "
    left = f"{wanted} & (-2 << {at})" if may_change else f"{bits} & ({bits} - 1)"
    yield f"{start}{at}, {bits} = {wanted}; {bits} !== 0; {bits} = {left}) {{"
    yield f"  {at} = $lowestBit({bits});"
    yield f"  const {name} = {fighters}[({word} << 5) | {at}];"
    yield from (*writer.block(_jumping(over.body, {"break": f"break {fighters}"})), "}")
