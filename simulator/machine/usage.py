"""What some rules, and all that they call, can read and change."""

from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from exporters.compiler.program import Program
from exporters.compiler.tree import Assign, Block, Do, Expr, ForEach, ForRange, If, Return
from hybor_core.engine.parameters import Rule

_COMPARISONS = frozenset({"equal", "unequal", "less", "at_most", "greater", "at_least"})
_EFFECTS = frozenset(
    {"list_append", "list_clear", "set_add", "set_discard", "set_clear", "table_roll", "table_draw", "ask", "tell"}
)


class Place(NamedTuple):
    """A field. `owner` is `fighter`, `scene`, `table`, `dice` or `record`."""

    owner: str
    name: str


ROUND = Place("table", "round")


class Usage:
    """A value that is only told is not read, since nothing in the fight depends on it.

    Args:
        agents: The agents whose answers a question may reach.
        apart: Functions to leave out.
    """

    def __init__(
        self, program: Program, agents: Sequence[str], rules: Iterable[Rule], apart: Collection[Rule] = ()
    ) -> None:
        self._program, self._agents, self._seen = program, agents, set(apart)
        self.reads: set[Place] = set()
        self.writes: set[Place] = set()
        self.has_effects = False
        self.can_fail = False
        self.round_compared_with: list[Expr] = []
        """Such a comparison does not put `ROUND` among the reads."""
        for rule in rules:
            self._enter(rule)

    @property
    def dice_reading(self) -> str:
        """The most that is seen of any roll: its `total`, its `kept` dice, or its `faces`."""
        return next((name for name in ("faces", "kept") if Place("dice", name) in self.reads), "total")

    def _enter(self, rule: Rule | None) -> None:
        if rule is not None and rule not in self._seen:
            self._seen.add(rule)
            self._block(self._program.include(rule).body)

    def _block(self, block: Block) -> None:
        for statement in block:
            match statement:
                case Assign(target, value):
                    self._assign(target, value)
                case If(test, then, otherwise) if test.is_constant:
                    self._block(then if test.value else otherwise)
                case If(Expr("not", args=(test,)), then, otherwise) if test.is_constant:
                    self._block(otherwise if test.value else then)
                case If(test, then, otherwise):
                    self._read(test)
                    self._block(then + otherwise)
                case ForRange(_, start, stop, _, body):
                    self._read(start, stop)
                    self._block(body)
                case ForEach(_, items, body):
                    self._read(items)
                    self._block(body)
                case Do(expr) | Return(Expr() as expr):
                    self._read(expr)

    def _assign(self, target: Expr, value: Expr) -> None:
        self.has_effects |= target.op != "local"
        if place := self.place(target):
            self.writes.add(place)
        if place != ROUND:
            self._read(*target.args, value)

    def place(self, expr: Expr) -> Place | None:
        if expr.op != "field":
            return None
        owner = expr.args[0].kind
        return Place("scene" if owner.cls is self._program.game.scene else owner.tag, expr.name)

    def _read(self, *exprs: Expr) -> None:
        for expr in exprs:
            self.has_effects |= expr.op in _EFFECTS
            self.can_fail |= _can_fail(expr)
            args = expr.args
            if place := self.place(expr):
                self.reads.add(place)
            elif expr.op == "call":
                self._enter(expr.value)
            elif expr.op == "ask":
                question, agents = expr.value, self._program.game.agents
                choosers = (agents[id].answers.get(question.id) or question.default for id in self._agents)
                for rule in (question.function, question.most, *choosers):
                    self._enter(rule)
            elif expr.op == "tell":
                # Whom a risk befalls is counted.
                counted = 2 if expr.value.risk else 1
                args = (*args[:counted], *filter(self._matters, args[counted:]))
            elif expr.op in _COMPARISONS and [self.place(each) for each in args].count(ROUND) == 1:
                args = tuple(each for each in args if self.place(each) != ROUND)
                self.round_compared_with.extend(args)
            self._read(*args)

    def _matters(self, expr: Expr) -> bool:
        """A told value is still worked out, so it must not meet stale fields where it could act or fail."""
        alone = Usage(self._program, self._agents, ())
        alone._read(expr)
        return alone.has_effects or alone.can_fail


def _can_fail(expr: Expr) -> bool:
    if expr.op in ("floor_divide", "modulo"):
        return not expr.args[1].is_constant
    reaches_into_none = expr.op in ("field", "call") and any(each.kind.optional for each in expr.args)
    return reaches_into_none or expr.op in ("index", "member", "list_min", "list_max", "pool")
