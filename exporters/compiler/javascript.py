"""Checked functions, written as JavaScript."""

import inspect
from collections.abc import Iterator
from enum import IntEnum
from typing import Any

from exporters.compiler.declarations import Declarations, free_name
from exporters.compiler.literals import literal, object_of, string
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
    Statement,
    known_value,
)
from hybor_core.engine.dice import MOST_DRAWN, Pool
from hybor_core.model import BOOL, Kind

_LOOSEST, _UNARY, TIGHTEST = 0, 8, 9
_INFIX = {
    "or": ("||", 2),
    "and": ("&&", 3),
    "equal": ("===", 4),
    "unequal": ("!==", 4),
    "less": ("<", 5),
    "at_most": ("<=", 5),
    "greater": (">", 5),
    "at_least": (">=", 5),
    "add": ("+", 6),
    "subtract": ("-", 6),
    "multiply": ("*", 7),
}
_MATH = {"abs": "Math.abs", "min": "Math.min", "max": "Math.max"}
_HELPERS = {
    "floor_divide": "floorDiv",
    "modulo": "floorMod",
    "index": "itemAt",
    "repeat": "repeated",
    "in_list": "isIn",
    "in_set": "isInSet",
    "list_count": "countOf",
    "list_sum": "sumOf",
    "list_min": "minOf",
    "list_max": "maxOf",
    "list_pop": "popItem",
    "list_index": "indexIn",
    "list_remove": "removeItem",
    "list_insert": "insertItem",
    "range": "rangeOf",
    "in_map": "isInSet",
    "map_get": "getOr",
    "map_item": "valueAt",
    "map_pop": "popKey",
    "map_keys": "sortedKeys",
    "refuse": "refuseAnswer",
}
_METHODS = {
    "list_append": "push",
    "set_add": "add",
    "set_discard": "delete",
    "set_clear": "clear",
    "map_clear": "clear",
    "list_copy": "slice",
    "table_roll": "roll",
    "table_ask": "ask",
}
_PROPERTIES = {"list_length": "length", "set_length": "size", "map_length": "size", "value": "value"}
_FOLDS = {"any": "anyOf", "all": "allOf", "sum": "sumOver"}


def write_function(function: Function, name: str, declarations: Declarations) -> str:
    # A first pass finds the top-level names in use, so that no local hides one of them.
    probe = Writer(function, declarations, frozenset())
    probe.source(name)
    return Writer(function, declarations, frozenset(probe.used)).source(name)


def is_fixed(expr: Expr) -> bool:
    """Whether a pool can be made once, as the module loads. An impossible one must fail only where it is used."""
    *numbers, faces = expr.args
    values: list[Any] = list(map(known_value, numbers))
    listed: Any = faces.value if faces.is_constant else list(map(known_value, faces.args))
    if None in (*values, *listed) or not (faces.is_constant or faces.op == "list"):
        return False
    try:
        Pool(*values[:2], keep_highest=values[2], keep_lowest=values[3], success_on=values[4], faces=listed)
    except ValueError:
        return False
    return True


def copier(kind: Kind, of_values: str = "{}.slice()", of_containers: str = "{}.map({})") -> str:
    """A function that copies a container, with those inside it. The templates copy a list."""

    def copied(inner: Kind, source: str) -> str:
        if inner.fields:
            return f"({copier(inner, of_values, of_containers)})({source})"
        if inner.is_sequence and inner.element.is_mutable:
            return of_containers.format(source, copier(inner.element, of_values, of_containers))
        if inner.is_sequence:
            return of_values.format(source)
        return f"new {'Map' if inner.has_keys else 'Set'}({source})" if inner.is_mutable else source

    if not kind.fields:
        return f"($it) => {copied(kind, '$it')}"
    fields = object_of({name: copied(spec.kind, f"$it.{name}") for name, spec in kind.fields.items()})
    return f"($it) => $it && {fields}"


class Writer:
    def __init__(self, function: Function, declarations: Declarations, hidden: frozenset[str]) -> None:
        self.function, self.name = function, function.python.__name__
        self.declarations = declarations
        self.used: set[str] = set()
        self.locals = {name: name for name in function.temporaries}
        for name in function.locals:
            others = hidden | (set(function.locals) - {name}) | set(self.locals.values())
            self.locals[name] = free_name(name, others)

    def source(self, name: str) -> str:
        function = self.function
        summary = " ".join((inspect.getdoc(function.python) or "").split("\n\n")[0].split()).replace("*/", "* /")
        parameters = ", ".join(self.locals[each.name] for each in function.parameters)
        lines = [f"/** {summary} */"] if summary else []
        # V8 folds a call through a `const`, but must look a function declaration up each time.
        lines.append(f"const {name} = ({parameters}) => {{")
        if function.temporaries:
            lines.append(f"  let {', '.join(function.temporaries)};")
        return "\n".join([*lines, *self.block(function.body), "};"])

    def block(self, block: Block) -> Iterator[str]:
        for statement in block:
            yield from (f"  {line}" for line in self.statement(statement))

    def statement(self, statement: Statement) -> Iterator[str]:
        match statement:
            case Assign():
                yield self._assignment(statement)
            case Declare(names):
                yield f"let {', '.join(self.locals[name] for name in names)};"
            case Do(expr):
                yield f"{self.expr(expr)};"
            case Return(value):
                yield f"return {self.expr(value)};" if value else "return;"
            case Jump(keyword):
                yield f"{keyword};"
            case If():
                yield from self._if(statement, "if")
            case ForRange(name, start, stop, step, body):
                name = self.locals[name]
                # Python reads the bound once.
                end, first = (self.expr(stop), "") if stop.is_constant else (f"{name}$end", self.expr(stop))
                setup = f"let {name} = {self.expr(start)}" + (f", {end} = {first}" if first else "")
                yield f"for ({setup}; {name} {'<' if step > 0 else '>'} {end}; {name} += {step}) {{"
                yield from self.block(body)
                yield "}"
            case ForEach(name, items, body):
                # V8 inlines a counted loop more readily than for...of.
                name = self.locals[name]
                at, every = f"{name}$at", f"{name}$all"
                yield f"for (let {at} = 0, {every} = {self.expr(items)}; {at} < {every}.length; {at} += 1) {{"
                yield f"  const {name} = {every}[{at}];"
                yield from self.block(body)
                yield "}"

    def _if(self, statement: If, opening: str) -> Iterator[str]:
        yield f"{opening} ({self.expr(statement.test)}) {{"
        yield from self.block(statement.then)
        match statement.otherwise:
            case (If() as chained,):
                yield from self._if(chained, "} else if")
                return
            case (_, *_):
                yield "} else {"
                yield from self.block(statement.otherwise)
        yield "}"

    def _assignment(self, statement: Assign) -> str:
        target, value = statement.target, statement.value
        if target.op == "index":
            arguments = self._arguments((*target.args, value))
            return f"{self._helper('setItem', arguments, self.declarations.place(target.site))};"
        if target.op == "map_item":
            return f"{self.expr(target.args[0], TIGHTEST)}.set({self._arguments((target.args[1], value))});"
        is_checked = value.site in self.declarations.checks.inexact
        if value.op in ("add", "subtract", "multiply") and value.args[0] == target and not is_checked:
            return f"{self.expr(target)} {_INFIX[value.op][0]}= {self.expr(value.args[1])};"
        return f"{statement.declares} {self._primary(target)} = {self.expr(value)};".lstrip()

    def expr(self, expr: Expr, within: int = _LOOSEST) -> str:
        source, binding = self._bare(expr)
        checks = self.declarations.checks
        if expr.site in checks.may_be_none:
            return self._helper("present", source, self.declarations.place(expr.site))
        if expr.site in checks.inexact and expr.op in _INFIX:
            return self._helper("exact", source, self.declarations.place(expr.site))
        return f"({source})" if binding < within else source

    def _arguments(self, args: tuple[Expr, ...]) -> str:
        return ", ".join(map(self.expr, args))

    def _helper(self, name: str, *arguments: str) -> str:
        return f"{self.declarations.helper(name)}({', '.join(arguments)})"

    def _global(self, name: str) -> str:
        self.used.add(name.partition(".")[0])
        return name

    def _bare(self, expr: Expr) -> tuple[str, int]:
        op, args = expr.op, expr.args
        if op in _INFIX:
            symbol, binding = _INFIX[op]
            return f"{self.expr(args[0], binding)} {symbol} {self.expr(args[1], binding + 1)}", binding
        # V8 does not know that a field holds a bool, and a comparison is cheaper than its test of truth.
        tested = args[0] if op == "not" else expr
        if tested.op == "field" and tested.kind == BOOL:
            return f"{self._primary(tested)} === {literal(op != 'not')}", _INFIX["equal"][1]
        match op:
            case "const":
                source = self.declarations.value(expr.value)
                if isinstance(expr.value, IntEnum):
                    return self._global(source), TIGHTEST
                if expr.name:
                    return self._global(self.declarations.constant(expr.name, source)), TIGHTEST
                return source, _UNARY if source.startswith("-") else TIGHTEST
            case "not" | "negate":
                return ("!" if op == "not" else "-") + self.expr(args[0], TIGHTEST), _UNARY
            case "truth":
                return f"!!{self.expr(args[0], TIGHTEST)}", _UNARY
            case "number" if args[0].kind != BOOL:
                return self.expr(args[0], TIGHTEST), TIGHTEST
            case "none":
                return f"({self.expr(args[0])}, null)", TIGHTEST
            case "choice":
                return f"{self.expr(args[0], 2)} ? {self.expr(args[1], 1)} : {self.expr(args[2], 1)}", 1
            case "keep":
                return f"({self.expr(args[0])} = {self.expr(args[1])})", TIGHTEST
            case "list_clear":
                return f"{self.expr(args[0], TIGHTEST)}.length = 0", _LOOSEST
        return self._primary(expr), TIGHTEST

    def _primary(self, expr: Expr) -> str:
        op, args, declarations = expr.op, expr.args, self.declarations
        place = [declarations.place(expr.site)] if expr.can_fail or expr.site in declarations.checks.inexact else []
        if op in _MATH:
            return f"{_MATH[op]}({self._arguments(args)})"
        if op in _HELPERS:
            return self._helper(_HELPERS[op], *map(self.expr, args), *place)
        if op.startswith("pool_"):
            return f"{declarations.formulas()}.{op.removeprefix('pool_')}({', '.join([*map(self.expr, args), *place])})"
        if op in _METHODS:
            return f"{self.expr(args[0], TIGHTEST)}.{_METHODS[op]}({self._arguments(args[1:])})"
        if op in _PROPERTIES or op == "field":
            return f"{self.expr(args[0], TIGHTEST)}.{_PROPERTIES.get(op, expr.name)}"
        if op in _FOLDS:
            items = f"[...{self.expr(args[0])}]" if args[0].kind.tag == "set" else self.expr(args[0])
            return self._helper(_FOLDS[op], items, f"({self.locals[expr.name]}) => {self.expr(args[1])}", *place)
        match op:
            case "number":
                return f"Number({self.expr(args[0])})"
            case "table_draw":
                among = self.expr(args[1])
                if not 1 <= (known_value(args[1]) or 0) <= MOST_DRAWN:
                    among = self._helper("drawable", among, declarations.place(expr.site))
                return f"{self.expr(args[0], TIGHTEST)}.draw({among})"
            case "intrinsic":
                return f"{expr.name}({', '.join([*map(self.expr, args), *place])})"
            case "written":
                return f"({expr.value.format(*(self.expr(each, TIGHTEST) for each in args))})"
            case "sums":
                return f"$sums.{expr.name}({self._arguments(args)})"
            case "sum_parts":
                term = f"({self.locals[expr.name]}) => {self.expr(args[1])}"
                return f"$sums.added({self.expr(args[0], TIGHTEST)}.map({term}))"
            case "local":
                return self.locals[expr.name]
            case "of_loop":
                return f"{self.locals[expr.name]}{expr.value}"
            case "setting":
                return declarations.setting(expr.name)
            case "list":
                return f"[{self._arguments(args)}]"
            case "joined":
                return f"[{', '.join(f'...{self.expr(each, TIGHTEST)}' for each in args)}]"
            case "collect":
                steps = (f"({self.locals[expr.name]}) => {self.expr(each)}" for each in args[1:])
                return self._helper("collected", self.expr(args[0]), *steps)
            case "new":
                given = dict(zip(expr.value.names, map(self.expr, args), strict=True))
                values = given | {name: declarations.value(each) for name, each in expr.value.defaults.items()}
                # V8 gives one shape to the records whose fields are in one order.
                is_in_order = list(given) == [name for name in expr.kind.fields if name in given]
                return f"({object_of({name: values[name] for name in (expr.kind.fields if is_in_order else values)})})"
            case "copy":
                return f"({copier(expr.kind)})({self.expr(args[0])})"
            case "member":
                enum = self._global(declarations.enum(expr.kind.cls))
                return self._helper("memberOf", enum, string(expr.kind.cls.__name__), self.expr(args[0]), *place)
            case "call":
                return f"{self._global(declarations.function(expr.value))}({self._arguments(args)})"
            case "ask":
                return f"{self._global(declarations.asker(expr.value))}({self._arguments(args)})"
            case "tell":
                told = "".join(f", {self.expr(each)}" for each in args[1:])
                return f"{self.expr(args[0], TIGHTEST)}.tell({declarations.event(expr.value)}{told})"
            case "pool":
                if not is_fixed(expr):
                    return self._helper("poolOf", self._arguments(args), *place)
                source = self._helper("poolOf", self._arguments(args))
                return self._global(declarations.constant(f"{self.name}_dice", source))
        raise AssertionError(f"no JavaScript for {op}")
