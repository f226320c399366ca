"""Rules with their constants folded, their dead branches dropped and their small helpers written in.

V8 would do much of this itself, but only after thousands of fights, and within a budget that a turn soon spends.

The trees that come out have a few more `op`s: `run` calls a `Routine`, `store` assigns to all but a local, `then` is
JavaScript's comma, `exact` and `present` are the checks, and `watched` reads what a watch has kept (`watching.py`).
A `field` or a `watched` keeps its `site` only where its owner may be None. A kind does not tell that, since a rule may
put None in any local that holds a fighter, a record or an enum. No two locals of a module have one name.
"""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum
from functools import cached_property
from itertools import count
from typing import Any

from exporters.compiler.askers import asker_of
from exporters.compiler.checks import Checks
from exporters.compiler.optimiser.blanks import field_of
from exporters.compiler.optimiser.folding import NOTHING, folded, is_atom, is_harmless, is_literal, parted, then
from exporters.compiler.optimiser.sampled import Field
from exporters.compiler.program import Program
from exporters.compiler.tree import (
    Assign,
    Block,
    Do,
    Expr,
    ForEach,
    ForRange,
    Function,
    If,
    Jump,
    Return,
    Site,
    Statement,
    walk,
)
from hybor_core.engine.declarations import Question
from hybor_core.engine.parameters import Rule
from hybor_core.model import BOOL, INT, NONE, Kind

# In nodes. Past this, a call costs less than V8 takes to compile each copy.
_MOST_INLINED = 60
_ARITHMETIC = ("add", "subtract", "multiply")
_OF_NOTHING = {"list_length": 0, "set_length": 0, "map_length": 0, "in_set": False}
# The copies of one large rule, each for other literal arguments.
_MOST_COPIES = 3
Called = Rule | Question[Any, ...]
# Literal arguments, by their position.
_Known = tuple[tuple[int, Expr], ...]


@dataclass(frozen=True, eq=False)
class Routine:
    """A function of the optimised module."""

    name: str
    parameters: tuple[Expr, ...]
    body: Block

    @cached_property
    def nodes(self) -> tuple[Statement | Expr, ...]:
        return tuple(walk(self.body))

    @cached_property
    def assigned(self) -> Counter[str]:
        return assigned_in(self.nodes)

    @cached_property
    def expression(self) -> Expr | None:
        """The whole body as one expression, unless it has a loop."""
        return None if any(isinstance(each, ForEach | ForRange) for each in self.nodes) else _joined(self.body)


def assigned_in(nodes: Collection[Statement | Expr]) -> Counter[str]:
    """How many places assign to each local."""
    names = [each.name for each in nodes if isinstance(each, ForEach | ForRange)]
    names += [each.target.name for each in nodes if isinstance(each, Assign) and each.target.op == "local"]
    return Counter(names + [each.args[0].name for each in nodes if isinstance(each, Expr) and each.op == "keep"])


def _joined(block: Block) -> Expr:
    match block[0] if block else None:
        case Return(value):
            return value or NOTHING
        case Assign(target, value):
            return then(Expr("keep", target.kind, (target, value)), _joined(block[1:]))
        case Do(expr):
            return then(expr, _joined(block[1:]))
        case If(test, if_so, otherwise):
            returns = any(isinstance(each, Return) for each in walk(if_so, otherwise))
            branches = [_joined(each + block[1:] if returns else each) for each in (if_so, otherwise)]
            chosen = Expr("choice", branches[0].kind, (test, *branches))
            return chosen if returns else then(chosen, _joined(block[1:]))
    return NOTHING


def _may_be_repeated(argument: Expr) -> bool:
    """A choice between two literals is, so that a comparison with it folds to its test."""
    is_a_pair = argument.op == "choice" and all(map(is_literal, argument.args[1:]))
    return is_atom(argument.args[0] if is_a_pair else argument)


def _is_an_idle_loop(statement: Statement, later: Block) -> bool:
    """Whether it only sets locals that nothing reads afterwards, as is left of some once their tests are folded."""
    if not (isinstance(statement, ForEach) and is_harmless(statement.items)):
        return False
    if not all(isinstance(each, Assign) and is_harmless(each.value, also=("keep",)) for each in statement.body):
        return False
    read = {each.name for each in walk(later) if isinstance(each, Expr) and each.op == "local"}
    return read.isdisjoint(assigned_in(tuple(walk(statement))))


def _done(expr: Expr) -> Block:
    """For its effects alone."""
    done = then(expr, NOTHING)
    return () if done is NOTHING else (Do(done.args[0]),)


class Inliner:
    """Makes the routines of one module.

    Args:
        agents: All those in play.
        apart: Rules that stay calls of one routine, so that they can be told apart later.
        blanks: The fields that are false, 0 or empty throughout, by their record and their name.
    """

    def __init__(
        self,
        program: Program,
        checks: Checks,
        agents: Sequence[str],
        apart: Collection[Rule],
        blanks: Collection[Field],
    ) -> None:
        self.program, self.checks, self.blanks, self.numbers = program, checks, blanks, count()
        self._agents, self._apart = agents, apart
        self.watched: dict[Rule, str] = {}
        """The rules whose answer for each fighter is kept in a field, from now on."""
        self._routines: dict[tuple[Called, _Known], Routine] = {}
        self._askers: dict[Called, Function] = {}
        self._copies = Counter[Called]()

    def _function(self, called: Called) -> Function:
        if not isinstance(called, Question):
            return self.program.include(called)
        if called not in self._askers:
            self._askers[called] = asker_of(self.program, called, self._agents, are_all=True)
        return self._askers[called]

    def routine(self, called: Called, known: _Known = ()) -> Routine:
        """It has no parameters for the arguments that are `known`."""
        if (called, known) not in self._routines:
            function, values = self._function(called), dict(known)
            frame = _Frame(self, self.checks, assigned_in(function.nodes))
            frame.names |= {function.parameters[at].name: value for at, value in known}
            unknown = (each for at, each in enumerate(function.parameters) if at not in values)
            parameters = tuple(frame.fresh(each.name, each.kind) for each in unknown)
            name = f"ask_{called.id}" if isinstance(called, Question) else called.__name__
            self._routines[called, known] = made = self.made(name, parameters, frame.block(function.body))
            self._copies[called] += len(made.nodes) > _MOST_INLINED
        return self._routines[called, known]

    def call(self, called: Called, args: tuple[Expr, ...]) -> tuple[Routine, tuple[Expr, ...]]:
        """The routine for these arguments, and those that it still takes."""
        known = tuple((at, each) for at, each in enumerate(args) if is_literal(each) and called not in self._apart)
        if known:
            function = self._function(called)
            assigned = assigned_in(function.nodes)
            known = tuple((at, each) for at, each in known if function.parameters[at].name not in assigned)
        if (called, known) not in self._routines and self._copies[called] >= _MOST_COPIES:
            known = ()
        return self.routine(called, known), tuple(each for at, each in enumerate(args) if at not in dict(known))

    def if_made(self, rule: Rule) -> Routine | None:
        return self._routines.get((rule, ()))

    def is_apart(self, routine: Routine) -> bool:
        return routine in map(self.if_made, self._apart)

    def made(self, name: str, parameters: tuple[Expr, ...], body: Block) -> Routine:
        kept = (each for at, each in enumerate(body) if not _is_an_idle_loop(each, body[at + 1 :]))
        return Routine(f"${next(self.numbers)}_{name}", parameters, tuple(kept))

    def whole(self, rule: Rule, *arguments: Expr) -> Expr | None:
        """A call with all that it calls written in, however large. None if the rule has a loop."""
        routine = self.routine(rule)
        return (
            _Frame(self, None, routine.assigned, is_greedy=True).inlined(routine, arguments)
            if routine.expression
            else None
        )


class _Frame:
    """One copy of one function. `checks` are None where it has them written in already."""

    def __init__(
        self, inliner: Inliner, checks: Checks | None, assigned: Counter[str], is_greedy: bool = False
    ) -> None:
        self._assigned = assigned
        self._inliner, self._checks, self._is_greedy = inliner, checks, is_greedy
        self.names: dict[str, Expr] = {}

    def fresh(self, name: str, kind: Kind) -> Expr:
        self.names[name] = Expr("local", kind, name=f"{name.partition('$')[0]}${next(self._inliner.numbers)}_")
        return self.names[name]

    def block(self, block: Block) -> Block:
        kept: list[Statement] = []
        for statement in block:
            kept += self._statement(statement)
            if kept and isinstance(kept[-1], Return | Jump):
                break
        return tuple(kept)

    def _statement(self, statement: Statement) -> Iterator[Statement]:
        match statement:
            case Assign(Expr("local") as target, value, declares):
                before, value = parted(self.expr(value))
                yield from _done(before)
                if not self._stands_for(target, value, declares == "const"):
                    yield Assign(
                        self.fresh(target.name, target.kind) if declares else self._local(target), value, declares
                    )
            case Assign(target, value):
                target = target.but(args=tuple(map(self.expr, target.args)))
                yield Do(Expr("store", NONE, (target, self.expr(value))))
            case Do(expr):
                yield from _done(self.expr(expr))
            case Return(value):
                yield Return(value and self.expr(value))
            case Jump():
                yield statement
            case If(test, if_so, otherwise):
                before, test = parted(self.expr(test))
                yield from _done(before)
                if is_literal(test):
                    yield from self.block(if_so if test.value else otherwise)
                elif any(blocks := (self.block(if_so), self.block(otherwise))):
                    yield If(test, *blocks)
                else:
                    yield from _done(test)
            case ForRange(name, start, stop, step, body):
                start, stop = self.expr(start), self.expr(stop)
                yield ForRange(self.fresh(name, INT).name, start, stop, step, self.block(body))
                del self.names[name]
            case ForEach(name, items, body):
                # Once folded, it may be an empty list, which does not know what it holds.
                kind, items = items.kind.element, self.expr(items)
                over = ForEach(self.fresh(name, kind).name, items, self.block(body))
                yield from [over] if over.body or not (items.place and items.place.owner == "table") else []
                del self.names[name]

    def _stands_for(self, local: Expr, value: Expr, is_const: bool = False) -> bool:
        """Whether a value is a literal that can replace this local, which it does from then on."""
        # In an `expression`, the one assignment may be written in several branches.
        is_set_once = self._assigned[local.name] == 1 and is_literal(self.names.get(local.name, value))
        if is_fixed := is_literal(value) and (is_const or is_set_once):
            self.names[local.name] = value
        return is_fixed

    def _local(self, expr: Expr) -> Expr:
        return self.names.get(expr.name) or self.fresh(expr.name, expr.kind)

    def _doubtful_site(self, read: Expr) -> Site | None:
        """None where the fighter or the record that it reads cannot be None."""
        return None if self._checks and read.site not in self._checks.read_from_none else read.site

    def _blank_owner(self, expr: Expr) -> Expr | None:
        """The owner of one of the blank fields, unless it may be None."""
        checks = self._checks
        if not checks or field_of(expr) not in self._inliner.blanks:
            return None
        return None if self._doubtful_site(expr) or expr.site in checks.may_be_none else expr.args[0]

    def expr(self, expr: Expr) -> Expr:
        made, checks = self._unchecked(expr), self._checks
        if checks and expr.site in checks.may_be_none:
            return folded(Expr("present", replace(made.kind, optional=False), (made,), site=expr.site))
        if checks and expr.op in _ARITHMETIC and expr.site in checks.inexact:
            return folded(Expr("exact", INT, (made,), site=expr.site))
        return made

    def _unchecked(self, expr: Expr) -> Expr:
        op = expr.op
        if op == "local":
            return self._local(expr)
        if is_literal(expr):
            return Expr("const", expr.kind, value=expr.value.value if isinstance(expr.value, IntEnum) else expr.value)
        if not expr.kind.item and (owner := self._blank_owner(expr)):
            return then(self.expr(owner), Expr("const", expr.kind, value=expr.kind.blank()))
        if op in _OF_NOTHING and self._blank_owner(expr.args[-1]):
            first, owner = (self.expr(each) for each in (*(expr.args[:-1] or [NOTHING]), *expr.args[-1].args))
            return then(then(first, owner), Expr("const", expr.kind, value=_OF_NOTHING[op]))
        if op == "keep":
            value = self.expr(expr.args[1])
            is_fixed = self._stands_for(expr.args[0], parted(value)[1])
            return value if is_fixed else expr.but(args=(self._local(expr.args[0]), value))
        if op in ("any", "all", "sum", "collect"):
            return self._outlined(expr)
        if op in ("and", "or", "choice"):
            (before, first), rest = parted(self.expr(expr.args[0])), expr.args[1:]
            if not is_literal(first):
                return folded(expr.but(args=(first, *map(self.expr, rest))))
            if op == "choice":
                return then(before, self.expr(rest[0] if first.value else rest[1]))
            return then(before, self.expr(rest[0]) if bool(first.value) == (op == "and") else first)
        args = tuple(map(self.expr, expr.args))
        if op not in ("call", "ask", "run"):
            site = self._doubtful_site(expr) if op == "field" else expr.site
            return folded(Expr(op, expr.kind, args, expr.value, expr.name, expr.place, site))
        inliner = self._inliner
        if op == "call" and expr.value in inliner.watched:
            return Expr("watched", BOOL, args, name=inliner.watched[expr.value], site=self._doubtful_site(expr))
        routine, args = (expr.value, args) if op == "run" else inliner.call(expr.value, args)
        is_small = self._is_greedy or len(routine.nodes) <= _MOST_INLINED
        if is_small and not inliner.is_apart(routine) and routine.expression:
            return _Frame(inliner, None, routine.assigned, self._is_greedy).inlined(routine, args)
        return Expr("run", expr.kind, args, routine)

    def inlined(self, routine: Routine, arguments: tuple[Expr, ...]) -> Expr:
        assert routine.expression
        kept = []
        for parameter, argument in zip(routine.parameters, arguments, strict=True):
            before, value = argument.args if argument.op == "then" else (NOTHING, argument)
            if _may_be_repeated(value) and parameter.name not in routine.assigned:
                self.names[parameter.name] = value
                kept.append(before)
            else:
                kept.append(Expr("keep", parameter.kind, (self.fresh(parameter.name, parameter.kind), argument)))
        result = self.expr(routine.expression)
        for each in reversed(kept):
            result = then(each, result)
        return result

    def _outlined(self, fold: Expr) -> Expr:
        """`any`, `all`, `sum` or a comprehension, as a routine with a loop. A closure would be made at each call."""
        (items, term, *collected), frame = fold.args, _Frame(self._inliner, self._checks, Counter())
        used = (each for each in walk(fold) if isinstance(each, Expr) and each.op == "local")
        given = {each.name: self.names[each.name] for each in used if each.name in self.names}
        parameters = tuple(frame.fresh(name, each.kind) for name, each in given.items())
        result, is_any = Expr("local", fold.kind, name="$result"), fold.op == "any"
        step: Statement
        if fold.op == "sum":
            start, step = Expr("const", INT, value=0), Assign(result, Expr("add", INT, (result, term), site=fold.site))
        elif collected:
            start, step = Expr("list", fold.kind), If(term, (Do(Expr("list_append", NONE, (result, *collected))),), ())
        else:
            start, found = (Expr("const", BOOL, value=each) for each in (not is_any, is_any))
            step = If(term if is_any else Expr("not", BOOL, (term,)), (Return(found),), ())
        declares = "const" if fold.op in ("any", "all") else "let"
        body = frame.block((Assign(result, start, declares), ForEach(fold.name, items, (step,)), Return(result)))
        return Expr("run", fold.kind, tuple(given.values()), self._inliner.made(fold.op, parameters, body))
