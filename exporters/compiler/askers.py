"""The function behind each `table.ask`. With agents compiled in, it reaches their answers by a direct call."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import reduce
from typing import Any

from exporters.compiler.program import Program
from exporters.compiler.tree import Assign, Expr, ForEach, ForRange, Function, If, Place, Return, Statement
from hybor_core.engine.declarations import NO_WORDS, Question
from hybor_core.engine.parameters import Rule, parameters_of
from hybor_core.model import BOOL, FIGHTER, INT, NONE, TEXT, Kind, ListKind, Role

_NOTHING = Expr("const", NONE)


def asker_of(program: Program, question: Question[Any, ...], agents: Sequence[str], *, are_all: bool) -> Function:
    """Unless `agents` `are_all` those in play, a fighter who has another is asked through the table."""
    return _Asker(program, question).function(agents, are_all)


def _test(op: str, *args: Expr) -> Expr:
    return Expr(op, BOOL, args)


def _chained(op: str, tests: Sequence[Expr]) -> Expr:
    return reduce(lambda first, second: _test(op, first, second), tests)


def _number(value: int | None) -> Expr:
    return Expr("const", INT, value=value)


class _Asker:
    def __init__(self, program: Program, question: Question[Any, ...]) -> None:
        self._program, self._question, self._kind = program, question, question.option.kind
        table, me, option, *context = parameters_of(question.function)
        among = [replace(option, name="$among", kind=ListKind(item=option.kind))] * question.is_listed
        context = [replace(each, name=f"$_{each.name}") for each in context]
        self._parameters = (replace(table, name="$table"), replace(me, name="$me"), *among, *context)
        self._arguments = tuple(Expr("local", each.kind, name=each.name) for each in self._parameters)
        self._table, self._me, *rest = self._arguments
        self._among, self._context = rest[: len(among)], rest[len(among) :]
        self._option = Expr("local", replace(self._kind, optional=self._kind.may_be_optional), name="$option")

    def function(self, agents: Sequence[str], are_all: bool) -> Function:
        question, ids = self._question, list(self._program.game.agents)
        agent = Expr("field", INT, (self._me,), Role.SEAT, "agent", Place("fighter", "agent"))
        by_chooser: dict[Rule | None, list[Expr]] = {}
        for id, chooser in zip(agents, self._program.choosers(question, agents), strict=False):
            by_chooser.setdefault(chooser, []).append(_test("equal", agent, _number(ids.index(id))))
        branches = [If(_chained("or", tests), tuple(self._answer(each)), ()) for each, tests in by_chooser.items()]
        if are_all:
            body = (*branches[:-1], *branches[-1].then)
        else:
            told = Expr("list", NONE, tuple(self._context))
            asked = (self._table, Expr("const", TEXT, value=question.id), self._me, told, *self._among)
            body = (*branches, Return(Expr("table_ask", self._kind, asked)))
        names = (*(each.name for each in self._parameters), self._option.name)
        return Function(question.function, self._parameters, self._kind, body, names, (), ())

    def _answer(self, chooser: Rule | None) -> Iterator[Statement]:
        """The chooser's answer, or else the first that is legal."""
        question, kind, option = self._question, self._kind, self._option
        if chooser:
            yield Assign(option, self._call(chooser, option.kind), "const")
            yield self._give(option, *self._offered(chooser))
        elif self._among:
            yield ForEach(option.name, self._among[0], (self._give(option),))
            yield from [self._give(_NOTHING)] * kind.optional
        elif question.is_typed or kind.members:
            yield from (self._give(Expr("const", kind, value=each)) for each in kind.members or [NO_WORDS])
        elif kind.has_bounds:
            stop = Expr("add", INT, (self._most(), _number(1)))
            yield ForRange(option.name, _number(question.option.bounds.least), stop, 1, (self._give(option),))
        else:
            place = Place("table", "fighters")
            fighters = Expr("field", ListKind(item=FIGHTER, fixed=True), (self._table,), None, place.name, place)
            yield ForEach(option.name, fighters, (self._give(option),))
        yield Return(Expr("refuse", kind, (Expr("const", TEXT, value=question.id), self._me)))

    def _call(self, rule: Rule, kind: Kind) -> Expr:
        return Expr("call", kind, self._arguments, rule)

    def _most(self) -> Expr:
        bound, most = _number(self._question.option.bounds.most), self._question.most
        return Expr("min", INT, (self._call(most, INT), bound)) if most else bound

    def _offered(self, chooser: Rule) -> Iterator[Expr]:
        question, kind, option = self._question, self._kind, self._option
        if self._among:
            is_none = [_test("equal", option, _NOTHING)] * kind.optional
            yield _chained("or", [*is_none, _test("in_list", option, *self._among)])
        elif question.is_typed and chooser is not question.default:
            is_short = Expr("written", BOOL, (option,), f"[...{{}}].length <= {question.longest}")
            usual = self._call(question.default, kind) if question.default else Expr("const", kind, value=NO_WORDS)
            yield _test("or", is_short, _test("equal", option, usual))
        elif kind.has_bounds:
            yield _test("at_least", option, _number(question.option.bounds.least))
            yield _test("at_most", option, self._most())
        if kind.may_be_optional and not self._among:
            yield _test("unequal", option, _NOTHING)

    def _give(self, option: Expr, *offered: Expr) -> If:
        actors = enumerate(self._program.game.actors.values())
        others = [at for at, each in actors if not self._kind.covers(each.model)]
        fits = [Expr("written", BOOL, (option,), f"{{}}?.kind !== {at}") for at in others]
        rule = self._question.function
        refusal = Expr(
            "call", self._program.include(rule).result, (self._table, self._me, option, *self._context), rule
        )
        return If(_chained("and", [*offered, *fits, _test("equal", refusal, _NOTHING)]), (Return(option),), ())
