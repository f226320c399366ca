"""What a game's declarations add to a checked function, or take from it.

Reactions are written after each `tell` of their event, so that the analysis and every target see plain calls. The turn
loop loses the branches for hooks that the game does not have.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache, wraps
from operator import is_
from typing import Any

from exporters.compiler.scope import SubsetError
from exporters.compiler.tree import Assign, Block, Do, Expr, ForEach, ForRange, Function, If, Place, Statement, walk
from hybor_core.engine import loop
from hybor_core.engine.game import Game
from hybor_core.engine.parameters import Rule
from hybor_core.engine.reacting import reactions_to, who_reacts
from hybor_core.engine.reactions import Reaction
from hybor_core.engine.table import Table
from hybor_core.errors import hinted
from hybor_core.locale import msg
from hybor_core.model import BOOL, FIGHTER, NONE, ListKind

_OF_THE_TURNS = ("has_hooks", "has_timers", "hooks_may_rest")
_COPIES: dict[Rule, tuple[Rule, frozenset[Reaction]]] = {}


@cache
def _during(rule: Rule, reactions: frozenset[Reaction]) -> Rule:
    """A copy of a rule that does not provoke these reactions. With it, no woven function calls itself."""

    @wraps(rule)
    def copy(*arguments: Any, **named: Any) -> Any:
        (table, *_) = (each for each in (*arguments, *named.values()) if isinstance(each, Table))
        under_way = vars(table)["under_way"]
        added = reactions - under_way
        under_way |= added
        try:
            return rule(*arguments, **named)
        finally:
            under_way -= added

    _COPIES[copy] = rule, reactions
    return copy


def as_written(rule: Rule) -> Rule:
    return _COPIES[rule][0] if rule in _COPIES else rule


def woven(game: Game, rule: Rule, checked: Callable[[Rule], Function]) -> Function:
    """`checked` gives a function as it is written."""
    function = checked(as_written(rule))
    if not game.reactions and rule.__module__ != loop.__name__:
        return function
    weaver = _Weaver(game, function, _COPIES[rule][1] if rule in _COPIES else frozenset(), checked)
    body = weaver.block(function.body)
    calls = tuple(each.value for each in walk(body) if isinstance(each, Expr) and each.op == "call")
    return replace(function, python=rule, body=body, calls=calls, temporaries=tuple(weaver.temporaries))


class _Weaver:
    def __init__(
        self, game: Game, function: Function, under_way: frozenset[Reaction], checked: Callable[[Rule], Function]
    ) -> None:
        self.game, self.under_way, self.checked = game, under_way, checked
        self.temporaries = list(function.temporaries)
        self.is_the_loop = function.python.__module__ == loop.__name__

    def block(self, block: Block) -> Block:
        return tuple(each for statement in block for each in self.statement(statement))

    def statement(self, statement: Statement) -> Iterator[Statement]:
        match statement:
            case If(Expr("const") as test, then, otherwise) if self.is_the_loop and test.name in _OF_THE_TURNS:
                yield from self.block(then if test.value else otherwise)
            case If(test, then, otherwise):
                yield If(self.expr(test), self.block(then), self.block(otherwise))
            case Do(Expr("tell") as told) if self.provoked_by(told):
                yield from self.reactions(told)
            case _:
                parts: dict[str, Any] = {
                    name: self.expr(each) for name, each in vars(statement).items() if isinstance(each, Expr)
                }
                parts |= {"body": self.block(statement.body)} if isinstance(statement, ForEach | ForRange) else {}
                yield replace(statement, **parts)

    def expr(self, expr: Expr) -> Expr:
        if expr.op == "tell" and self.provoked_by(expr):
            cause = msg("`{event}` has a reaction", event=expr.value.id)
            raise SubsetError(hinted(str(expr.site), cause, msg("tell it on a line of its own")))
        value = self.callee(expr.value, self.under_way) if expr.op == "call" else expr.value
        args = tuple(map(self.expr, expr.args))
        return expr if value is expr.value and all(map(is_, args, expr.args)) else expr.but(args=args, value=value)

    def provoked_by(self, told: Expr) -> list[Reaction]:
        return [each for each in reactions_to(self.game, told.value) if each not in self.under_way]

    def callee(self, rule: Rule, under_way: frozenset[Reaction]) -> Rule:
        """The rule itself, unless it could provoke a reaction that is under way."""
        reached, again = [rule] if under_way else [], set[Reaction]()
        for each in reached:
            function = self.checked(each)
            told = (node.value for node in function.nodes if isinstance(node, Expr) and node.op == "tell")
            provoked = [reaction for event in told for reaction in reactions_to(self.game, event)]
            again |= under_way.intersection(provoked)
            further = (*function.calls, *(reaction.function for reaction in provoked if reaction not in under_way))
            reached += [other for other in dict.fromkeys(further) if other not in reached]
        return _during(rule, frozenset(again)) if again else rule

    def temporary(self, like: Expr) -> Expr:
        self.temporaries.append(f"${len(self.temporaries) + 1}")
        return Expr("local", like.kind, name=self.temporaries[-1], site=like.site)

    def reactions(self, told: Expr) -> Iterator[Statement]:
        """The values are worked out once, since a reaction may change what they were read from."""
        kept = []
        for each in told.args:
            is_steady = each.op in ("local", "const")
            kept.append(each if is_steady else self.temporary(each))
            yield from () if is_steady else [Assign(kept[-1], self.expr(each))]
        yield Do(replace(told, args=tuple(kept)))
        (table, *values), site = kept, told.site
        place = Place("table", "fighters")
        fighters = Expr("field", ListKind(item=FIGHTER, fixed=True), (table,), None, place.name, place, site)
        for reaction in self.provoked_by(told):
            me = self.temporary(Expr("local", FIGHTER, site=site))
            function = self.callee(reaction.function, self.under_way | {reaction})
            call = Expr("call", NONE, (table, me, *(values[at] for at in reaction.takes)), function, site=site)
            test = Expr("call", BOOL, (table, me), who_reacts(self.game, reaction), site=site)
            yield ForEach(me.name, fighters, (If(test, (Do(call),), ()),))
