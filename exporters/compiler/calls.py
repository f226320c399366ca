"""Checks calls: other rules, the table's verbs, a few built-ins, and the methods of lists, sets and maps."""

import ast
from collections.abc import Sequence
from dataclasses import replace
from enum import IntEnum
from types import FunctionType
from typing import TYPE_CHECKING, Any, NoReturn

from exporters.compiler.scope import Scope, has_call
from exporters.compiler.tree import Expr
from hybor_core.engine.declarations import Action, Event, Question
from hybor_core.engine.dice import Pool
from hybor_core.engine.parameters import Input, Parameter, Rule, parameters_of, result_of
from hybor_core.language import tr
from hybor_core.model import BOOL, DICE, FIGHTER, INT, NONE, POOL, TEXT, EnumKind, Kind, ListKind

if TYPE_CHECKING:
    from exporters.compiler.expressions import Expressions

_POOL_PARAMETERS = (
    *(Parameter(name, INT, True, None, Input()) for name in ("count", "sides")),
    *(Parameter(name, INT, False, 0, Input()) for name in ("keep_highest", "keep_lowest", "success_on")),
    Parameter("faces", ListKind(item=INT), False, (), Input()),
)
_ITEM = replace(NONE, optional=True)
# For each owner and method: the types that it takes, and what it gives.
_METHODS: dict[tuple[str, str], tuple[tuple[Kind, ...], Kind]] = {
    ("list", "append"): ((_ITEM,), NONE),
    ("list", "clear"): ((), NONE),
    ("list", "count"): ((_ITEM,), INT),
    ("set", "add"): ((FIGHTER,), NONE),
    ("set", "discard"): ((FIGHTER,), NONE),
    ("set", "clear"): ((), NONE),
    ("map", "get"): ((TEXT, INT), INT),
    ("table", "roll"): ((FIGHTER, POOL), DICE),
    ("table", "draw"): ((INT,), INT),
}


def _what_can_be_called() -> str:
    return tr(
        "rules may call other rules, `Pool`, and abs, min, max, len, sum, any, all, int and bool",
        "une règle peut appeler d’autres règles, `Pool`, et abs, min, max, len, sum, any, all, int et bool",
    )


class Calls:
    def __init__(self, scope: Scope, expressions: "Expressions") -> None:
        self.scope = scope
        self.expressions = expressions

    def of(self, node: ast.Call) -> Expr:
        if any(isinstance(each, ast.Starred) for each in node.args) or any(not each.arg for each in node.keywords):
            cause = tr("unpacking is outside the subset", "déballer des arguments avec `*` est interdit dans une règle")
            hint = tr("pass each argument", "passez chaque argument")
            self.scope.refuse(node, cause, hint)
        if not self.scope.is_global(node.func):
            if not isinstance(node.func, ast.Attribute):
                cause = tr(
                    f"`{ast.unparse(node.func)}` cannot be called",
                    f"`{ast.unparse(node.func)}` ne peut pas être appelé",
                )
                self.scope.refuse(node, cause, _what_can_be_called())
            return self._method(node, node.func)
        callee = self.scope.global_value(node.func)
        if isinstance(node.func, ast.Attribute) and isinstance(getattr(callee, "__self__", None), tuple | list | dict):
            return self._method(node, node.func)
        if isinstance(callee, Event):
            cause = tr(f"`{callee.id}` is an event", f"`{callee.id}` est un événement")
            hint = tr(f"write `table.tell({callee.id}, ...)`", f"écrivez `table.tell({callee.id}, ...)`")
            self.scope.refuse(node, cause, hint)
        if isinstance(callee, Action | Question):
            callee = callee.function
        if isinstance(callee, FunctionType):
            return self._rule(node, callee)
        if callee is Pool:
            if len(node.args) > 2:
                cause = tr(
                    "a pool takes its count and sides, then keywords",
                    "`Pool` prend le nombre de dés et de faces, puis des arguments nommés",
                )
                hint = tr("write `keep_highest=2`", "écrivez `keep_highest=2`")
                self.scope.refuse(node, cause, hint)
            return Expr("pool", POOL, self._bind(node, node.args, _POOL_PARAMETERS))
        if not node.keywords and (built_in := self._built_in(node, callee)):
            return built_in
        self.scope.refuse_code(node, _what_can_be_called())

    def length(self, node: ast.expr, items: Expr) -> Expr:
        if items.kind.tag not in ("list", "set"):
            cause = tr(f"{items.kind} has no length", f"le type {items.kind} n’a pas de longueur")
            hint = tr("use a list or a set", "utilisez une liste ou un ensemble")
            self.scope.refuse(node, cause, hint)
        return Expr(f"{items.kind.tag}_length", INT, (items,))

    def _rule(self, node: ast.Call, function: Rule) -> Expr:
        if not function.__annotations__:
            cause = tr(
                f"`{ast.unparse(node.func)}` is not a typed rule",
                f"`{ast.unparse(node.func)}` n’est pas une règle typée",
            )
            self.scope.refuse(node, cause, _what_can_be_called())
        self.scope.calls.append(function)
        return Expr("call", result_of(function), self._bind(node, node.args, parameters_of(function)), function)

    def _bind(self, node: ast.Call, positional: list[ast.expr], wanted: tuple[Parameter, ...]) -> tuple[Expr, ...]:
        """Every argument in the order of the parameters, defaults included."""
        names = [each.name for each in wanted]
        given = dict(zip(names, positional, strict=False)) | {str(each.arg): each.value for each in node.keywords}
        missing = [each.name for each in wanted if each.required and each.name not in given]
        if missing or given.keys() - names or len(given) != len(positional) + len(node.keywords):
            self._refuse_arguments(node, names)
        if list(given) != [name for name in names if name in given] and any(map(has_call, given.values())):
            cause = tr(
                "these arguments would run in another order", "ces arguments seraient évalués dans un autre ordre"
            )
            hint = tr(f"give them as ({', '.join(names)})", f"donnez-les dans l’ordre ({', '.join(names)})")
            self.scope.refuse(node, cause, hint)
        return tuple(
            self.expressions.typed(given[each.name], each.kind)
            if each.name in given
            else Expr("list", each.kind, value=tuple)
            if each.default == ()
            else self.scope.convert(node, self.scope.constant(node, each.default), each.kind)
            for each in wanted
        )

    def _refuse_arguments(self, node: ast.Call, wanted: Sequence[object]) -> NoReturn:
        cause, listed = tr("the arguments do not fit", "les arguments ne conviennent pas"), ", ".join(map(str, wanted))
        self.scope.refuse(node, cause, tr(f"it takes ({listed})", f"il faut ({listed})"))

    def _built_in(self, node: ast.Call, callee: Any) -> Expr | None:
        of, typed, args = self.expressions.of, self.expressions.typed, node.args
        if callee in (min, max) and len(args) > 1:
            kinds = {of(each).kind for each in args}
            kind = kinds.pop() if len(kinds) == 1 and next(iter(kinds)).tag == "enum" else INT
            return Expr(callee.__name__, kind, tuple(typed(each, INT) for each in args))
        if len(args) != 1:
            return None
        if callee in (any, all, sum) and isinstance(args[0], ast.GeneratorExp):
            return self._fold(args[0], callee.__name__)
        if callee in (min, max, sum):
            return Expr(f"list_{callee.__name__}", INT, (typed(args[0], ListKind(item=INT)),))
        if callee is abs:
            return Expr("abs", INT, (typed(args[0], INT),))
        if callee is int:
            number = typed(args[0], INT)
            return number if number.kind == INT else Expr("number", INT, (number,))
        if callee is bool:
            return self.expressions.truth(args[0])
        if callee is len:
            return self.length(node, of(args[0]))
        if isinstance(callee, type) and issubclass(callee, IntEnum):
            self.scope.check_exact(node, callee)
            return Expr("member", EnumKind(callee), (typed(args[0], INT),))
        return None

    def _fold(self, node: ast.GeneratorExp, op: str) -> Expr:
        scope, clause = self.scope, node.generators[0]
        items = self.expressions.of(clause.iter)
        if len(node.generators) > 1 or not isinstance(clause.target, ast.Name) or items.kind.tag != "list":
            cause = tr("this generator is outside the subset", "ce générateur est interdit dans une règle")
            hint = tr("write `for one_name in a_list`, once", "écrivez `for un_nom in une_liste`, une seule fois")
            scope.refuse(node, cause, hint)
        name = clause.target.id
        kinds, assigned = dict(scope.kinds), set(scope.assigned)
        scope.kinds[name] = items.kind.element
        scope.assigned.add(name)
        tests = [self.expressions.truth(test) for test in clause.ifs]
        body = self.expressions.typed(node.elt, INT) if op == "sum" else self.expressions.truth(node.elt)
        scope.kinds, scope.assigned = kinds, assigned
        kind = INT if op == "sum" else BOOL
        neutral = Expr("const", kind, value={"sum": 0, "any": False, "all": True}[op])
        for test in reversed(tests):
            body = Expr("choice", kind, (test, body, neutral))
        return Expr(op, kind, (items, body), name=name)

    def _method(self, node: ast.Call, method: ast.Attribute) -> Expr:
        # A record-only field may be written to, though `of` would refuse to read it.
        is_a_field = isinstance(method.value, ast.Attribute) and not self.scope.is_global(method.value)
        if is_a_field and isinstance(method.value, ast.Attribute) and method.attr in ("append", "clear"):
            owner = self.expressions.field(method.value)
        else:
            owner = self.expressions.of(method.value)
        if node.keywords:
            cause = tr(f"`{method.attr}` takes no keywords", f"`{method.attr}` ne prend pas d’argument nommé")
            hint = tr("give the arguments in order", "donnez les arguments dans l’ordre")
            self.scope.refuse(node, cause, hint)
        if owner.kind.tag == "table" and method.attr in ("ask", "tell") and node.args:
            return self._verb(node, owner, method.attr)
        if (owner.kind.tag, method.attr) not in _METHODS:
            known = [name for tag, name in _METHODS if tag == owner.kind.tag]
            hint = (
                tr(f"it has {', '.join(known)}", f"il a {', '.join(known)}")
                if known
                else tr("write a function that takes it", "écrivez une fonction qui le prend en paramètre")
            )
            cause = tr(
                f"{owner.kind} has no method `{method.attr}`",
                f"le type {owner.kind} n’a pas de méthode `{method.attr}`",
            )
            self.scope.refuse(node, cause, hint)
        takes, gives = _METHODS[owner.kind.tag, method.attr]
        takes = tuple(owner.kind.element if kind == _ITEM else kind for kind in takes)
        if len(node.args) != len(takes):
            self._refuse_arguments(node, takes)
        arguments = (self.expressions.typed(each, kind) for each, kind in zip(node.args, takes, strict=True))
        return Expr(f"{owner.kind.tag}_{method.attr}", gives, (owner, *arguments))

    def _verb(self, node: ast.Call, table: Expr, verb: str) -> Expr:
        first, *rest = node.args
        declared = self.scope.global_value(first) if self.scope.is_global(first) else None
        what, known = ("question", self.scope.game.questions) if verb == "ask" else ("event", self.scope.game.events)
        if not isinstance(declared, Question | Event) or known.get(declared.id) is not declared:
            hint = tr(
                f"declare it with `@{what}(...)`, in one of the game's `modules`",
                f"il faut une déclaration `@{what}(...)`, dans l’un des `modules` du jeu",
            )
            name = ast.unparse(first)
            if verb == "ask":
                cause = tr(f"`{name}` is not one of the game's questions", f"`{name}` n’est pas une question du jeu")
            else:
                cause = tr(f"`{name}` is not one of the game's events", f"`{name}` n’est pas un événement du jeu")
            self.scope.refuse(node, cause, hint)
        if isinstance(declared, Event):
            return Expr("tell", NONE, (table, *self._bind(node, rest, declared.values)), declared)
        wanted = (parameters_of(declared.function)[1], *declared.context)
        return Expr("ask", declared.option.kind, (table, *self._bind(node, rest, wanted)), declared)
