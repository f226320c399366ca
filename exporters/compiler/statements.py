"""Checks a whole function against the subset."""

import ast
from collections import Counter
from collections.abc import Iterator
from typing import TypeGuard

from exporters.compiler.decks import shuffled
from exporters.compiler.expressions import ARITHMETIC, Expressions
from exporters.compiler.scope import Scope, as_none, has_call, nodes_below
from exporters.compiler.shorthands import extension, loop_over_keys
from exporters.compiler.tree import (
    Assign,
    Block,
    Declare,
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
from hybor_core.engine.decks import shuffle
from hybor_core.engine.game import Game
from hybor_core.engine.parameters import Rule, parameters_of, result_of
from hybor_core.locale import msg
from hybor_core.model import CHANGED_IN_PLAY, INT, NONE, Kind, Record, kind_of, why_no_kind

_SHIFTING = ("list_remove", "list_pop", "list_insert")
_NO_REFUSAL = (Return(Expr("const", NONE)),)
_KEYWORDS = (ast.While, ast.Match, ast.Try, ast.Raise, ast.Assert, ast.Global)


def _hint_for(node: ast.stmt) -> str:
    match node:
        case ast.While():
            return msg("use `for _ in range(limit)` and `break`, so that the loop must end")
        case ast.Match():
            return msg("use `if` and `elif`")
        case ast.Try():
            return msg("test the condition with `if`")
        case ast.Raise():
            return msg("return a refusal from the action's or the question's function")
        case ast.Assert():
            return msg("check it in a test")
        case ast.For(target=ast.Tuple()):
            return msg(
                "loop with one name, as over `range(len(items))` for positions; only a map’s `items()` gives two"
            )
        case ast.Delete():
            return msg("use `pop` or `remove`")
        case ast.Global():
            return msg("keep what changes in a fighter's or the scene's fields")
        case ast.FunctionDef() | ast.Import() | ast.ImportFrom():
            return msg("move it to the top of the module")
    return msg("split it into plain assignments, `if` and `for`")


def check_function(game: Game, function: Rule) -> Function:
    """A function as a typed tree. Raises `SubsetError` outside the subset. Needs the game in force."""
    return _Statements(Scope(game, function)).function()


def _stored_names(node: ast.AST) -> list[str]:
    """The names assigned below a node. A loop's own name is not among them."""
    skipped, names = set[ast.AST](), []
    for each in nodes_below(node):
        if type(each) is ast.Name:
            names += [each.id] if type(each.ctx) is ast.Store and each not in skipped else []
        elif type(each) is ast.For or type(each) is ast.comprehension:
            own = each.target.elts if isinstance(each.target, ast.Tuple) else [each.target]
            skipped.update(own[:1] if isinstance(each, ast.For) else own)
    return names


def _is_collected(node: object) -> TypeGuard[Expr]:
    return isinstance(node, Expr) and node.op == "collect"


def _leaves(block: Block) -> bool:
    """Whether no path runs past the end of this block."""
    last = block[-1] if block else None
    return isinstance(last, Return | Jump) or (isinstance(last, If) and _leaves(last.then) and _leaves(last.otherwise))


def _shifts(block: Block, items: Expr) -> Iterator[Site]:
    """Where a loop's body takes from or inserts in its own list, and may then go on to another pass."""
    if block and (isinstance(block[-1], Return) or block[-1] == Jump("break")):
        return
    for statement in block:
        if isinstance(statement, If):
            yield from (*_shifts(statement.then, items), *_shifts(statement.otherwise, items))
        elif isinstance(statement, Do | Assign):
            calls = (each for each in walk(statement) if isinstance(each, Expr) and each.op in _SHIFTING)
            yield from (each.site for each in calls if each.site and each.args[0] == items)


class _Statements:
    def __init__(self, scope: Scope) -> None:
        self.scope = scope
        self.expressions = Expressions(scope)
        self.result = result_of(scope.function)
        self.declared = set(scope.kinds)
        self.loop_names: set[str] = set()
        self.stores = Counter(_stored_names(scope.definition))
        self.names = [each for each in nodes_below(scope.definition) if type(each) is ast.Name]

    def function(self) -> Function:
        scope, definition = self.scope, self.scope.definition
        body = self.block(definition.body)
        if self.result != NONE and not _leaves(body):
            cause = msg("`{definition}` can end without a result", definition=definition.name)
            hint = msg("end it with `return`")
            scope.refuse(definition.body[-1], cause, hint)
        if self.result == NONE and any(each.function is scope.function for each in scope.game.questions.values()):
            if body not in ((), _NO_REFUSAL):
                cause = msg("a question that gives None refuses nothing, so its body is `...`")
                scope.refuse(definition.body[-1], cause, msg("to refuse an option, give an enum `| None`"))
            body = _NO_REFUSAL
        parameters = parameters_of(scope.function)
        names = [each.id for each in self.names if type(each.ctx) is ast.Store]
        names += [each.name for each in walk(body) if isinstance(each, ForRange | ForEach) or _is_collected(each)]
        return Function(
            scope.function,
            parameters,
            self.result,
            body,
            tuple(dict.fromkeys([*(each.name for each in parameters), *names])),
            tuple(scope.temporaries),
            tuple(scope.calls),
        )

    def block(self, nodes: list[ast.stmt]) -> Block:
        declared = set(self.declared)
        block: Block = ()
        for node in nodes:
            if _leaves(block):
                cause = msg("this line can never run")
                hint = msg("remove it")
                self.scope.refuse(node, cause, hint)
            block += tuple(self.statement(node))
        self.declared = declared
        return block

    def statement(self, node: ast.stmt) -> list[Statement]:
        match node:
            case ast.Pass() | ast.Expr(value=ast.Constant()):
                return []
            case ast.Expr(value=ast.Call(func) as call) if self._names(func, shuffle):
                return self.statement(shuffled(self.scope, call))
            case ast.Expr(ast.Call(ast.Attribute(owner, "extend"), [added], [])) if self._is_a_list(owner):
                return self.statement(extension(self.scope, node, owner, added))
            case ast.AugAssign(owner, ast.Add(), added) if self._is_a_list(owner):
                return self.statement(extension(self.scope, node, owner, added))
            case ast.Expr(value=ast.Call()):
                return [Do(self.expressions.of(node.value))]
            case ast.Break() | ast.Continue():
                return [Jump(type(node).__name__.lower())]
            case ast.Return():
                return self._return(node)
            case ast.Assign(targets=[ast.Tuple() as targets], value=ast.Tuple() as values):
                return self._assign_many(targets, values)
            case ast.Assign(targets=[ast.Tuple()]):
                self.scope.refuse_code(node, msg("give the list a name, then read its entries as `[0]`, `[1]`…"))
            case ast.Assign(targets=[target]):
                return self._assign_late(target, node.value)
            case ast.AnnAssign(target=ast.Name() as name, value=ast.expr() as value):
                self.scope.kinds.setdefault(name.id, self._annotation(node.annotation))
                return [self._assign(name, self.expressions.of(value))]
            case ast.AugAssign() if type(node.op) in ARITHMETIC and not has_call(node.target):
                result = self.expressions.arithmetic(ARITHMETIC[type(node.op)], node.target, node.value)
                return [self._assign(node.target, self.scope.sited(node, result))]
            case ast.If():
                return self._if(node)
            case ast.For(target=ast.Name() as name, orelse=[]):
                return self._for(node, name.id)
            case ast.For(orelse=[]) if over_keys := loop_over_keys(self.scope, self.expressions, node):
                return self.statement(over_keys)
        keyword = type(node).__name__.lower() if isinstance(node, _KEYWORDS) else ""
        self.scope.refuse_code(node, _hint_for(node), keyword)

    def _names(self, node: ast.expr, function: object) -> bool:
        return self.scope.is_global(node) and self.scope.global_value(node) is function

    def _is_a_list(self, node: ast.expr) -> bool:
        if isinstance(node, ast.Attribute) and not self.scope.is_global(node):
            # `of` would refuse to read a record-only field.
            return self.expressions.field(node).kind.is_sequence
        return not has_call(node) and self.expressions.of(node).kind.is_sequence

    def _annotation(self, node: ast.expr) -> Kind:
        try:
            return kind_of(eval(ast.unparse(node), dict(self.scope.function.__globals__)))
        except (TypeError, NameError) as error:
            hint = msg("use int, bool, str, an enum, a fighter, or a list of these")
            self.scope.refuse(node, why_no_kind(f"`{ast.unparse(node)}`", error), hint)

    def _return(self, node: ast.Return) -> list[Statement]:
        if node.value is not None:
            return [Return(self.expressions.typed(node.value, self.result))]
        return [Return(None if self.result == NONE else self.scope.convert(node, Expr("const", NONE), self.result))]

    def _kept(self, node: ast.expr) -> Assign:
        value = self.expressions.of(node)
        return Assign(self.scope.sited(node, self.scope.temporary(value.kind)), as_none(value))

    def _assign_many(self, targets: ast.Tuple, values: ast.Tuple) -> list[Statement]:
        if len(targets.elts) != len(values.elts):
            cause = msg("the two sides differ in length")
            hint = msg("give one value for each name")
            self.scope.refuse(targets, cause, hint)
        kept = [self._kept(value) for value in values.elts]
        return [*kept, *(self._assign(target, each.target) for target, each in zip(targets.elts, kept, strict=True))]

    def _assign_late(self, target: ast.expr, value: ast.expr) -> list[Statement]:
        """Assign through a temporary where the order matters.

        Python finds the target after the value, JavaScript before, and a call could move it meanwhile.
        """
        steady = isinstance(target.value if isinstance(target, ast.Attribute) else target, ast.Name)
        if steady or not (has_call(value) or has_call(target)):
            return [self._assign(target, self.expressions.of(value))]
        kept = self._kept(value)
        return [kept, self._assign(target, kept.target)]

    def _assign(self, node: ast.expr, value: Expr) -> Assign:
        scope = self.scope
        if isinstance(node, ast.Name):
            return self._assign_local(node, value)
        if not isinstance(node, ast.Attribute | ast.Subscript) or (
            scope.is_global(node) and not isinstance(scope.global_value(node.value), Record)
        ):
            cause = msg("`{code}` cannot be assigned", code=ast.unparse(node))
            hint = msg("assign to a local or to a fighter's field")
            scope.refuse(node, cause, hint)
        if isinstance(node, ast.Subscript):
            target = self.expressions.subscript(node)
        else:
            target = self.expressions.field(node)
            self._check_writable(node, target)
        self.expressions.actors.check_fits(node, value.kind, target.kind)
        return Assign(target, scope.convert(node, value, target.kind))

    def _check_writable(self, node: ast.Attribute, target: Expr) -> None:
        assert target.place
        scope, owner = self.scope, target.place.owner
        is_the_loop = owner == "table" and scope.function.__module__.startswith("hybor_core.engine.")
        changes_in_play = target.value in CHANGED_IN_PLAY and owner in ("fighter", "scene", "record")
        if not is_the_loop and not changes_in_play:
            hint = (
                msg("declare the field with `state` or `track`")
                if owner == "record"
                else msg("declare it on the fighter or the scene, with `state` or `track`")
            )
            cause = msg("rules cannot change `{attr}`", attr=node.attr)
            scope.refuse(node, cause, hint)
        if target.kind.tag in ("set", "map"):
            hint = (
                msg("change it with `[key] = ...`, `pop` and `clear`")
                if target.kind.has_keys
                else msg("change it with `add`, `discard` and `clear`")
            )
            scope.refuse(node, msg("`{code}` cannot be assigned", code=ast.unparse(node)), hint)

    def _assign_local(self, node: ast.Name, value: Expr) -> Assign:
        scope, name = self.scope, node.id
        if name in self.loop_names:
            cause = msg("`{name}` belongs to its loop", name=name)
            hint = msg("use another name")
            scope.refuse(node, cause, hint)
        if name not in scope.kinds and (value.kind == NONE or (value.op == "list" and not value.args)):
            cause = msg("the type of `{name}` is unknown", name=name)
            hint = msg("annotate it, as in `{name}: list[int] = []`", name=name)
            scope.refuse(node, cause, hint)
        kind = scope.kinds.setdefault(name, value.kind)
        self.expressions.actors.check_fits(node, value.kind, kind)
        declares = "" if name in self.declared else "const" if self.stores[name] == 1 else "let"
        self.declared.add(name)
        scope.assigned.add(name)
        return Assign(Expr("local", kind, name=name), scope.convert(node, value, kind), declares)

    def _if(self, node: ast.If) -> list[Statement]:
        scope = self.scope
        used_later = {each.id for each in self.names if each.lineno > (node.end_lineno or 0)}
        wanted = (used_later & self.stores.keys()) - self.declared
        hoisted = tuple(name for name in dict.fromkeys(_stored_names(node) if wanted else ()) if name in wanted)
        self.declared.update(hoisted)
        test, before = self.expressions.truth(node.test), set(scope.assigned)
        then = self.block(node.body)
        after_then, scope.assigned = scope.assigned, before
        otherwise = self.block(node.orelse)
        if _leaves(otherwise):
            scope.assigned = after_then
        elif not _leaves(then):
            scope.assigned &= after_then
        return [*([Declare(hoisted)] if hoisted else []), If(test, then, otherwise)]

    def _for(self, node: ast.For, name: str) -> list[Statement]:
        scope, over = self.scope, node.iter
        if name in self.declared:
            cause = msg("`{name}` already has a value", name=name)
            hint = msg("give the loop a name of its own")
            scope.refuse(node, cause, hint)
        if isinstance(over, ast.Call) and scope.is_global(over.func) and scope.global_value(over.func) is range:
            start, stop, step = self.expressions.containers.range(over)
            return [ForRange(name, start, stop, step, self._loop_body(node, name, INT))]
        items = self.expressions.containers.looped(over)
        if not items.kind.is_sequence:
            hint = msg("loop over `range(...)` or a list; for a set, loop over `table.fighters` and test with `in`")
            cause = msg("a loop cannot run over {kind}", kind=items.kind)
            scope.refuse(over, cause, hint)
        body = self._loop_body(node, name, items.kind.element)
        for site in _shifts(body, items):
            cause = msg("this shifts the list that its loop runs over, which would then miss or repeat items")
            scope.refuse(site.node, cause, msg("loop over a copy: `list({code})`", code=ast.unparse(over)))
        return [ForEach(name, items, body)]

    def _loop_body(self, node: ast.For, name: str, kind: Kind) -> Block:
        scope = self.scope
        assigned = set(scope.assigned)
        scope.kinds[name] = kind
        for names in (scope.assigned, self.declared, self.loop_names):
            names.add(name)
        body = self.block(node.body)
        self.declared.remove(name)
        self.loop_names.remove(name)
        del scope.kinds[name]
        scope.assigned = assigned
        return body
