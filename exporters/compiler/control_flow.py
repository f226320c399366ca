"""How the analysis of `reach.py` follows statements: down every branch, and round a loop until nothing is new."""

from abc import ABC, abstractmethod
from collections import Counter

from exporters.compiler.effects import ROUND
from exporters.compiler.moves import handed_over, moved_rows
from exporters.compiler.origins import (
    NONE,
    NOTHING,
    Fresh,
    Origins,
    State,
    joined,
)
from exporters.compiler.storing import Storing
from exporters.compiler.tree import (
    COMPARISONS,
    Assign,
    Block,
    Do,
    Expr,
    ForEach,
    ForRange,
    If,
    Jump,
    Return,
    Statement,
    known_value,
)

_MOST_SINGLE_PASSES = 12


class ControlFlow(Storing, ABC):
    """A statement's method says whether any path goes on past it. `Analysis` describes `live_only` and `round`."""

    def __init__(self, state: State, live_only: bool, round: int | None) -> None:
        super().__init__(state)
        self._live_only, self._round = live_only, round
        self.returns: list[State] = []
        self.jumps: dict[str, list[State]] = {}

    @abstractmethod
    def value(self, expr: Expr) -> Origins: ...

    @abstractmethod
    def _assign(self, target: Expr, value: Expr) -> None: ...

    @abstractmethod
    def _note_endless(self, containers: Origins, body: Block) -> None: ...

    def block(self, block: Block) -> bool:
        self.moved.update(moved_rows(block))
        self.handed_over.update(handed_over(block))
        return all(map(self._statement, block))

    def _statement(self, statement: Statement) -> bool:
        match statement:
            case Assign(target, value):
                self._assign(target, value)
            case Do(expr):
                self.value(expr)
            case Return(value):
                result = self.value(value) if value else NOTHING
                self.returns.append(State(self.state.names | {"$result": result}, self.state.heap))
                return False
            case Jump(keyword):
                self.jumps[keyword].append(self.state)
                return False
            case If(test, then, otherwise):
                starts = self._test(test)
                return self._resume(*map(self._after, starts, (then, otherwise)))
            case ForRange(name, start, stop, _, body):
                self.value(start), self.value(stop)
                self._loop(name, NOTHING, body)
            case ForEach(name, items, body):
                self._loop(name, self.value(items), body)
        return True

    def _after(self, start: State | None, block: Block) -> State | None:
        return self.state if self._resume(start) and self.block(block) else None

    def _resume(self, *states: State | None) -> bool:
        state = joined(*states)
        self.state = state or self.state
        return state is not None

    def _test(self, test: Expr) -> tuple[State | None, State | None]:
        """The state if a condition holds, and the state if it does not."""
        if test.op == "not":
            holds, fails = self._test(test.args[0])
            return fails, holds
        if test.op in ("and", "or"):
            holds, fails = self._test(test.args[0])
            going_on, settled = (holds, fails) if test.op == "and" else (fails, holds)
            holds, fails = self._test(test.args[1]) if self._resume(going_on) else (None, None)
            return (holds, joined(fails, settled)) if test.op == "and" else (joined(holds, settled), fails)
        self.value(test)
        if self._live_only and (known := self._known(test)) is not None:
            return (self.state, None) if known else (None, self.state)
        holds, fails = self.state.copy(), self.state
        match test:
            case Expr("equal" | "unequal", args=(Expr("local") as local, Expr("const", value=None))):
                (fails if test.op == "equal" else holds).names[local.name] -= NONE
        return holds, fails

    def _known(self, expr: Expr) -> int | None:
        if expr.op not in COMPARISONS:
            return self._round if expr.place == ROUND else known_value(expr)
        left, right = map(self._known, expr.args)
        return None if left is None or right is None else COMPARISONS[expr.op](left, right)

    def _loop(self, name: str, containers: Origins, body: Block) -> None:
        """Run a loop.

        A fresh list that is among the items once gets a pass of its own, so that it may be stored once.
        """
        outer, exits, hidden = self.jumps, [self.state.copy()], self.state.names.get(name)
        items = Counter(self.state.heap.items_of(containers))
        once = frozenset(item for item, times in items.items() if times == 1 and isinstance(item, Fresh))
        once = once if len(once) <= _MOST_SINGLE_PASSES else frozenset()
        self.state.names[f"$loop {name}"] = containers | once

        def run_pass(item: Origins) -> bool:
            listed = Counter(self.state.heap.items_of(containers)) - Counter(once)
            self.state.names[name], self.jumps = item.union(listed), {"break": exits, "continue": []}
            self._note_endless(containers, body)
            goes_on = self._resume(self._after(self.state, body), *self.jumps["continue"])
            exits.extend([self.state.copy()] * goes_on)
            return goes_on

        def settle() -> None:
            seen = set()
            while (shape := (self.state.shape(), self.state.heap == exits[0].heap)) not in seen and run_pass(NOTHING):
                seen.add(shape)

        start = self.state.copy()
        settle()
        # Its pass may be the first, or any later one.
        earlier = joined(start, *exits[1:]) or start
        for item in once:
            self._resume(self.state, State(earlier.names, self.state.heap | earlier.heap))
            run_pass(frozenset({item}))
        if once:
            settle()
        self.jumps = outer
        self._resume(*exits)
        self.state.names[name] = hidden or NOTHING
