"""Which kinds of actor a fighter may be at each point of a rule, as its annotation and `isinstance` tell."""

import ast
from collections.abc import Iterable
from functools import cached_property
from types import UnionType
from typing import Any, get_args

from exporters.compiler.scope import Scope, has_call, nodes_below
from exporters.compiler.tree import Expr, Place
from hybor_core.engine import loop
from hybor_core.locale import msg
from hybor_core.model import BOOL, FIGHTER, KIND, NONE, Combatant, FighterKind, Kind, ListKind, fields_of

Models = frozenset[type[Combatant]]
# By the code of an expression, the kinds that the tests so far leave it.
Facts = dict[str, Models]
_OURS = "hybor_core.engine."
_TESTS = ("isinstance", "is_fighting", "are_foes")


class Narrowing:
    """The engine's own rules are trusted: the fighters that they give out are those of a fight."""

    def __init__(self, scope: Scope) -> None:
        self._scope, self._game = scope, scope.game
        self._all: Models = frozenset(kind.model for kind in scope.game.actors.values())
        self._fighting: Models = frozenset(scope.game.models_of(FIGHTER))
        self._checks = bool(self._all) and not scope.function.__module__.startswith(_OURS)
        self._found: dict[ast.AST, Models] = {}

    @cached_property
    def _left(self) -> dict[ast.AST, Models]:
        self._block(self._scope.definition.body, {})
        return self._found

    def narrowed(self, node: ast.expr, expr: Expr) -> Expr:
        if not (self._checks and expr.kind.is_reference):
            return expr
        is_ours = expr.op in ("call", "ask") and getattr(expr.value, "function", expr.value).__module__.startswith(
            _OURS
        )
        possible = self._game.models_of(FIGHTER if is_ours else expr.kind)
        left = tuple(each for each in possible if each in self._left.get(node, self._all))
        left = left or tuple(self._left.get(node) or possible)
        return expr.but(kind=FighterKind(optional=expr.kind.optional, classes=left, exact=True))

    def check_field(self, node: ast.Attribute, owner: Kind) -> None:
        if not (self._checks and owner.is_reference):
            return
        owners = [kind.model.__name__ for kind in self._game.actors.values() if node.attr in fields_of(kind.model)]
        for model in (each for each in self._game.models_of(owner) if node.attr not in fields_of(each)):
            who = ast.unparse(node.value)
            cause = msg(
                "`{who}` may be a `{model}`, which has no `{attr}`", who=who, model=model.__name__, attr=node.attr
            )
            hint = msg("test it first, with `isinstance({who}, {owner})`", who=who, owner=" | ".join(owners or ["…"]))
            self._scope.refuse(node, cause, hint)

    def field_kind(self, owner: Kind, name: str, kind: Kind) -> Kind:
        """A field that several kinds of actor have may point at another kind in each."""
        if not (self._checks and owner.is_reference and kind.is_reference):
            return kind
        return self.either(kind, (fields_of(model)[name].kind for model in self._game.models_of(owner)))

    def either(self, kind: Kind, kinds: Iterable[Kind]) -> Kind:
        """The type of a value that is one of several."""
        if not (self._checks and kind.is_reference):
            return kind
        models = dict.fromkeys(model for each in kinds if each.is_reference for model in self._game.models_of(each))
        return FighterKind(optional=kind.optional, classes=tuple(models), exact=True)

    def check_fits(self, node: ast.AST, given: Kind, wanted: Kind) -> None:
        if given.item and wanted.item:
            self.check_fits(node, given.item, wanted.item)
        if self._checks and given.is_reference and wanted.is_reference:
            names = " | ".join(each.__name__ for each in self._game.models_of(wanted))
            for model in (each for each in self._game.models_of(given) if not wanted.covers(each)):
                cause = msg("this may be a `{model}`, where `{wanted}` is needed", model=model.__name__, wanted=names)
                self._scope.refuse(node, cause, msg("test it first with `isinstance`, or widen the annotation"))

    def test(self, node: ast.Call, who: Expr) -> Expr:
        """`isinstance(who, classes)`, as a look at the fighter's `kind`."""
        scope, models = self._scope, self._named(node.args[1])
        if not models or not who.kind.is_reference:
            hint = msg("it takes a fighter, and a class that the game’s `actors` list or extend")
            scope.refuse(node, msg("`isinstance` tells kinds of actor apart, and nothing else"), hint)
        spec, first = fields_of(self._game.fighter)[KIND], who
        if who.kind.optional and has_call(node.args[0]):
            who = scope.temporary(who.kind)
            first = Expr("keep", who.kind, (who, first))
        kind = scope.sited(node, Expr("field", spec.kind, (who,), spec.role, KIND, Place("fighter", KIND)))
        inside = [spec.kind.members[at] for at, each in enumerate(self._game.actors.values()) if each.model in models]
        outside = [each for each in spec.kind.members if each not in inside]
        if 1 in (len(inside), len(outside)):
            op, (member,) = ("equal", inside) if len(inside) == 1 else ("unequal", outside)
            found = Expr(op, BOOL, (kind, scope.constant(node, member)))
        else:
            listed = tuple(scope.constant(node, each) for each in inside)
            found = Expr("in_list", BOOL, (kind, Expr("list", ListKind(item=spec.kind), listed, tuple)))
        is_someone = Expr("unequal", BOOL, (first, Expr("const", NONE)))
        return Expr("and", BOOL, (is_someone, found)) if who.kind.optional else found

    def _named(self, node: ast.expr) -> Models:
        """The kinds that `isinstance`'s second argument stands for."""
        if isinstance(node, ast.Tuple | ast.BinOp):
            parts = node.elts if isinstance(node, ast.Tuple) else (node.left, node.right)
            return frozenset(model for each in parts for model in self._named(each))
        value: Any = self._scope.global_value(node) if self._scope.is_global(node) else ()
        classes = get_args(value) if isinstance(value, UnionType) else value if isinstance(value, tuple) else (value,)
        return frozenset(model for model in self._all for each in classes if each in model.__mro__)

    def _block(self, nodes: list[ast.stmt], facts: Facts | None) -> Facts | None:
        """The facts after these statements. None where no path runs past them."""
        for node in nodes:
            facts = None if facts is None else self._statement(node, facts)
        return facts

    def _statement(self, node: ast.stmt, facts: Facts) -> Facts | None:
        if isinstance(node, ast.If):
            yes, no = self._split(node.test, facts)
            return _merged(self._block(node.body, yes), self._block(node.orelse, no))
        after = _without_stores(node, facts)
        if isinstance(node, ast.For):
            self._split(node.iter, facts)
            self._block(node.body, after)
        else:
            self._visit(node, facts)
        return None if isinstance(node, ast.Return | ast.Break | ast.Continue) else after

    def _visit(self, node: ast.AST, facts: Facts) -> None:
        for child in ast.iter_child_nodes(node):
            if child._fields:
                self._split(child, facts)

    def _split(self, node: ast.AST, facts: Facts) -> tuple[Facts, Facts]:
        """Note what is known inside an expression. Gives the facts where it is true, and where it is false."""
        match node:
            case ast.UnaryOp(op=ast.Not()):
                return self._split(node.operand, facts)[::-1]
            case ast.BoolOp():
                order = 1 if isinstance(node.op, ast.And) else -1
                stopped: Facts | None = None
                for value in node.values:
                    facts, stops = self._split(value, facts)[::order]
                    stopped = _merged(stopped, stops)
                return (facts, stopped or {}) if order == 1 else (stopped or {}, facts)
            case ast.IfExp():
                for branch, known in zip((node.body, node.orelse), self._split(node.test, facts), strict=True):
                    self._split(branch, known)
                return facts, facts
            case ast.GeneratorExp() | ast.ListComp():
                clause = node.generators[0]
                self._split(clause.iter, facts)
                inner = _without_stores(clause.target, facts)
                for test in clause.ifs:
                    inner = self._split(test, inner)[0]
                self._split(node.elt, inner)
                return facts, facts
            case ast.Name() | ast.Attribute() | ast.Subscript() if facts and ast.unparse(node) in facts:
                self._found[node] = facts[ast.unparse(node)]
        self._visit(node, facts)
        if tested := self._tested(node):
            who, inside, outside = tested
            key = ast.unparse(who)
            models = facts.get(key, self._all)
            return facts | {key: models & inside}, facts | {key: models & outside}
        return facts, facts

    def _tested(self, node: ast.AST) -> tuple[ast.expr, Models, Models] | None:
        """Whom a test is about, with the kinds that it may be if the test holds, and if it does not."""
        fighting = self._fighting
        if isinstance(node, ast.Attribute) and node.attr == "present":
            return node.value, fighting, self._all
        if not isinstance(node, ast.Call) or ast.unparse(node.func).rpartition(".")[2] not in _TESTS:
            return None
        if not (node.args and self._scope.is_global(node.func)):
            return None
        callee = self._scope.global_value(node.func)
        if callee is isinstance and len(node.args) == 2:
            return node.args[0], (named := self._named(node.args[1])), self._all - named
        return (node.args[-1], fighting, self._all) if callee is loop.is_fighting or callee is loop.are_foes else None


def _merged(one: Facts | None, other: Facts | None) -> Facts | None:
    if one is None or other is None:
        return other if one is None else one
    return {key: one[key] | other[key] for key in one.keys() & other.keys()}


def _without_stores(node: ast.AST, facts: Facts) -> Facts:
    """Forget what was known of anything that this code assigns, or reaches through."""
    if not facts:
        return facts
    stored = [ast.unparse(each) for each in nodes_below(node) if isinstance(getattr(each, "ctx", None), ast.Store)]
    return {
        key: left
        for key, left in facts.items()
        if not any(key == e or key.startswith((f"{e}.", f"{e}[")) for e in stored)
    }
