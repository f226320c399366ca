"""What the checker knows inside one function: its source, its names and their types."""

import ast
import builtins
import inspect
import linecache
from dataclasses import replace
from enum import IntEnum
from functools import lru_cache
from types import CodeType
from typing import Any, NoReturn

from exporters.compiler.tree import Expr, Site
from hybor_core.engine.dice import Mixed, Pool
from hybor_core.engine.effect_rules import effects
from hybor_core.engine.exactness import is_exact, too_large
from hybor_core.engine.game import Game
from hybor_core.engine.parameters import Rule, parameters_of
from hybor_core.errors import GameError, hinted, place_of, warn_of_code
from hybor_core.locale import msg
from hybor_core.model import BOOL, INT, NONE, POOL, TEXT, Combatant, EnumKind, Kind, ListKind, Record, RecordKind


class SubsetError(GameError):
    """Code that the compiler does not take. The message has its file, its line and a hint."""


@lru_cache(maxsize=1024)
def definition_of(function: Rule, code: CodeType) -> ast.FunctionDef:
    """The syntax tree of a function. `code` is part of the key, since a function may be given another."""
    if hasattr(function, "__wrapped__"):
        name, inner = function.__name__, inspect.unwrap(function)
        cause = msg("a decorator replaces `{name}`", name=name)
        hint = msg("write what it adds as a plain function, and call that")
        raise SubsetError(hinted(place_of(inner), cause, hint))
    linecache.checkcache(code.co_filename)
    if not (lines := linecache.getlines(code.co_filename, function.__globals__)):
        cause = msg("the source cannot be read")
        hint = msg("keep rules in a .py file, saved as UTF-8")
        raise SubsetError(hinted(place_of(function), cause, hint))
    definition = _definitions_in("".join(lines)).get(code.co_firstlineno)
    if not definition or definition.name != function.__name__:
        cause = msg("this is not a plain function")
        raise SubsetError(hinted(place_of(function), cause, msg("write it with `def`")))
    return definition


@lru_cache(maxsize=64)
def _definitions_in(source: str) -> dict[int, ast.FunctionDef]:
    """A file's functions, by their first line, which may be a decorator's."""
    found, blocks = {}, list[ast.AST]([ast.parse(source)])
    for block in blocks:
        if isinstance(block, ast.FunctionDef):
            found[block.decorator_list[0].lineno if block.decorator_list else block.lineno] = block
        for name in ("body", "orelse", "handlers", "finalbody", "cases"):
            blocks += getattr(block, name, ())
    return found


class Scope:
    def __init__(self, game: Game, function: Rule) -> None:
        self.game = game
        self.function = function
        self.definition = definition_of(function, function.__code__)
        self.kinds: dict[str, Kind] = {each.name: each.kind for each in parameters_of(function)}
        self.assigned: set[str] = set(self.kinds)
        """The locals that certainly have a value at the point being checked."""
        self.temporaries: list[str] = []
        self.calls: list[Rule] = []

    def _place(self, node: ast.AST) -> str:
        return f"{self.function.__code__.co_filename}:{getattr(node, 'lineno', self.definition.lineno)}"

    def sited(self, node: ast.expr | ast.stmt, expr: Expr) -> Expr:
        return expr if expr.site else expr.but(site=Site(self.function, node))

    def refuse(self, node: ast.AST, cause: str, hint: str) -> NoReturn:
        raise SubsetError(hinted(self._place(node), cause, hint))

    def warn(self, node: ast.AST, cause: str, hint: str) -> None:
        warn_of_code(self._place(node), cause, hint)

    def refuse_code(self, node: ast.AST, hint: str, code: str = "") -> NoReturn:
        """Refuse code that the subset does not have at all. `code` names it, where the node's first line would not."""
        code = code or ast.unparse(node).splitlines()[0]
        self.refuse(node, msg("`{code}` is outside the subset", code=code), hint)

    def is_local(self, name: str) -> bool:
        code = self.function.__code__
        return name in self.assigned or name in self.kinds or name in (*code.co_varnames, *code.co_cellvars)

    def is_global(self, node: ast.expr) -> bool:
        """Whether this is a name from outside the function, or an attribute of one."""
        if isinstance(node, ast.Attribute):
            return self.is_global(node.value)
        return isinstance(node, ast.Name) and not self.is_local(node.id)

    def global_value(self, node: ast.expr) -> Any:
        if isinstance(node, ast.Attribute):
            try:
                return getattr(self.global_value(node.value), node.attr)
            except AttributeError:
                cause = msg("`{code}` does not exist", code=ast.unparse(node))
                hint = msg("check its spelling")
                if self.global_value(node.value) is effects and not self.game.effects:
                    hint = msg("give the fighter `effects: list[YourEffect] = state([])`")
                self.refuse(node, cause, hint)
        assert isinstance(node, ast.Name)
        cells = dict(zip(self.function.__code__.co_freevars, self.function.__closure__ or (), strict=True))
        if node.id in cells:
            return cells[node.id].cell_contents
        for names in (self.function.__globals__, vars(builtins)):
            if node.id in names:
                return names[node.id]
        cause = msg("`{node}` is not defined", node=node.id)
        hint = msg("check its spelling, or import it")
        self.refuse(node, cause, hint)

    def constant(self, node: ast.AST, value: Any, name: str = "") -> Expr:
        self.check_exact(node, value)
        return Expr("const", self._kind_of_value(node, value), value=value, name=name)

    def check_exact(self, node: ast.AST, value: Any) -> None:
        if not is_exact(value):
            raise SubsetError(too_large(self._place(node), ast.unparse(node)))

    def _kind_of_value(self, node: ast.AST, value: Any) -> Kind:
        if isinstance(value, IntEnum):
            return EnumKind(type(value))
        if kind := {bool: BOOL, int: INT, str: TEXT, type(None): NONE, Pool: POOL, Mixed: POOL}.get(type(value)):
            return kind
        if isinstance(value, Record) and not isinstance(value, Combatant):
            return RecordKind(type(value))
        if isinstance(value, tuple) and len(kinds := {self._kind_of_value(node, each) for each in value}) == 1:
            return ListKind(item=kinds.pop(), fixed=True)
        if isinstance(value, float):
            cause = msg("fractions are not allowed")
            hint = msg("use whole numbers, and divide with `//`")
            self.refuse(node, cause, hint)
        hint = msg(
            "a constant is a whole number, a bool, a text, an enum, a pool, a record, or a tuple of one of these"
        )
        cause = msg("a {name} is not allowed here", name=type(value).__name__)
        self.refuse(node, cause, hint)

    def temporary(self, kind: Kind) -> Expr:
        self.temporaries.append(f"${len(self.temporaries) + 1}")
        return Expr("local", kind, name=self.temporaries[-1])

    def convert(self, node: ast.AST, expr: Expr, wanted: Kind) -> Expr:
        """The expression as a value of the wanted type."""
        kind = expr.kind
        if wanted == INT and kind == BOOL:
            return Expr("number", INT, (expr,))
        if wanted == INT and kind.tag == "enum":
            return expr if expr.is_constant else Expr("number", INT, (expr,))
        if kind == NONE and wanted.optional:
            return as_none(expr)
        if expr.op == "list" and not expr.args and wanted.tag == "list":
            return expr
        if expr.op == "collect" and wanted.is_sequence:
            item = self.convert(node, expr.args[2], wanted.element)
            return replace(expr, kind=replace(kind, item=wanted.element), args=(*expr.args[:2], item))
        if expr.op in ("list", "repeat") and wanted.is_sequence and wanted.element.optional:
            # A new list may hold None later, whatever it starts with.
            count = expr.args[1:] if expr.op == "repeat" else ()
            items = (self.convert(node, each, wanted.element) for each in expr.args[: len(expr.args) - len(count)])
            return replace(expr, kind=replace(kind, item=wanted.element), args=(*items, *count))
        if (kind.tag, kind.cls) == (wanted.tag, wanted.cls) and _bare(kind.item) == _bare(wanted.item):
            return expr
        if expr.op in ("list", "choice") and kind.is_sequence and wanted.is_sequence and kind.element.optional:
            # As in `[] if foe is None else [foe]`: a new list's items are taken as they would be one by one.
            tests, each_as = (expr.args[:1], wanted) if expr.op == "choice" else ((), wanted.element)
            parts = (self.convert(node, each, each_as) for each in expr.args[len(tests) :])
            return replace(expr, kind=replace(kind, item=wanted.element), args=(*tests, *parts))
        if wanted.tag == "enum":
            hint = msg("write `{name}(...)`", name=wanted.cls.__name__)
        elif kind.is_sequence and wanted == INT:
            hint = msg("a list grows with `append`, `[*one, *other]` joins two, and `len` counts one")
        elif kind.fields and wanted.fields and issubclass(kind.cls, wanted.cls):
            hint = msg("a place holds one class of record: tell its sorts apart with an enum field")
        else:
            hint = msg("a name keeps one type throughout")
        cause = msg("this is {kind}, where {wanted} is needed", kind=kind, wanted=wanted)
        self.refuse(node, cause, hint)


def as_none(expr: Expr) -> Expr:
    """Make a call with no result give None, as in Python. In JavaScript it could give anything at all."""
    return Expr("none", NONE, (expr,)) if expr.kind == NONE and expr.op not in ("const", "none") else expr


def _bare(kind: Kind | None) -> Kind | None:
    return kind and replace(kind, fixed=False, item=_bare(kind.item))


def has_call(node: ast.AST) -> bool:
    """Whether a node holds a call, which may change a fighter or roll dice, so must run once, in Python's order."""
    return any(isinstance(each, ast.Call) for each in nodes_below(node))


@lru_cache(maxsize=4096)
def nodes_below(node: ast.AST) -> tuple[ast.AST, ...]:
    """A node and all its descendants. Cached, since a sweep checks the same functions under each of its house rules."""
    found = [node]
    # As `ast.walk`, which takes four times as long.
    for each in found:
        for child in vars(each).values():
            if type(child) is list:
                found += [item for item in child if isinstance(item, ast.AST)]
            elif isinstance(child, ast.AST) and not isinstance(child, ast.expr_context):
                found.append(child)
    return tuple(found)
