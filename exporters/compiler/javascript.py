"""Checked functions, written as JavaScript."""

import inspect
from collections.abc import Iterator
from enum import IntEnum
from typing import Any

from exporters.compiler.literals import literal, string
from exporters.compiler.names import Names, free_name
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
)
from hybor_core.engine.declarations import Question
from hybor_core.engine.dice import Pool
from hybor_core.engine.kinds import BOOL
from hybor_core.engine.parameters import Rule

_LOOSEST, _UNARY, _TIGHTEST = 0, 8, 9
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
_FUNCTIONS = {
    "floor_divide": "floorDiv",
    "modulo": "floorMod",
    "number": "Number",
    "abs": "Math.abs",
    "min": "Math.min",
    "max": "Math.max",
    "index": "itemAt",
    "repeat": "repeated",
    "in_list": "isIn",
    "in_set": "isInSet",
    "list_count": "countOf",
    "list_sum": "sumOf",
    "list_min": "minOf",
    "list_max": "maxOf",
    "map_get": "getOr",
}
_METHODS = {
    "list_append": "push",
    "set_add": "add",
    "set_discard": "delete",
    "set_clear": "clear",
    "table_roll": "roll",
    "table_draw": "draw",
}
_PROPERTIES = {"list_length": "length", "set_length": "size"}
_FOLDS = {
    "any": "{items}.some(({name}) => {body})",
    "all": "{items}.every(({name}) => {body})",
    "sum": "sumOf({items}.map(({name}) => {body}))",
}


class Declarations:
    """What the functions of one module refer to: each other, enums and constants."""

    def __init__(self) -> None:
        self.names = Names()
        self.enums: dict[type[IntEnum], str] = {}
        self.constants: dict[str, str] = {}

    def function(self, rule: Rule) -> str:
        return self.names.of(rule, rule.__name__)

    def asker(self, question: Question[Any, ...]) -> str:
        return self.names.of(question, f"ask_{question.id}")

    def enum(self, cls: type[IntEnum]) -> str:
        return self.enums.setdefault(cls, self.names.of(cls, cls.__name__))

    def constant(self, wanted: str, source: str) -> str:
        name = self.names.of((wanted, source), wanted)
        self.constants[name] = source
        return name

    def value(self, value: Any) -> str:
        if isinstance(value, IntEnum):
            return f"{self.enum(type(value))}.{value.name}"
        if isinstance(value, tuple | list):
            return f"[{', '.join(map(self.value, value))}]"
        if isinstance(value, Pool):
            parts = (value.count, value.sides, value.keep_highest, value.keep_lowest, value.success_on, value.faces)
            return f"poolOf({', '.join(map(self.value, parts))})"
        return literal(value)


def write_function(function: Function, declarations: Declarations) -> str:
    # A first pass finds the top-level names in use, so that no local hides one of them.
    probe = _Writer(function, declarations, frozenset())
    probe.source()
    return _Writer(function, declarations, frozenset(probe.used)).source()


def _is_fixed(expr: Expr) -> bool:
    return expr.is_constant or (expr.op in ("add", "subtract", "multiply", "list") and all(map(_is_fixed, expr.args)))


class _Writer:
    def __init__(self, function: Function, declarations: Declarations, hidden: frozenset[str]) -> None:
        self.function = function
        self.declarations = declarations
        self.used: set[str] = set()
        self.locals = {name: name for name in function.temporaries}
        for name in function.locals:
            others = hidden | (set(function.locals) - {name}) | set(self.locals.values())
            self.locals[name] = free_name(name, others)

    def source(self) -> str:
        function = self.function
        summary = " ".join((inspect.getdoc(function.python) or "").split("\n\n")[0].split()).replace("*/", "* /")
        parameters = ", ".join(self.locals[each.name] for each in function.parameters)
        lines = [f"/** {summary} */"] if summary else []
        # V8 folds a call through a `const`, but must look a function declaration up each time.
        lines.append(f"const {self.declarations.function(function.python)} = ({parameters}) => {{")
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
            return f"setItem({self._arguments((*target.args, value))});"
        if value.op in ("add", "subtract", "multiply") and value.args[0] == target:
            return f"{self.expr(target)} {_INFIX[value.op][0]}= {self.expr(value.args[1])};"
        return f"{statement.declares} {self._primary(target)} = {self.expr(value)};".lstrip()

    def expr(self, expr: Expr, within: int = _LOOSEST) -> str:
        source, binding = self._bare(expr)
        return f"({source})" if binding < within else source

    def _arguments(self, args: tuple[Expr, ...]) -> str:
        return ", ".join(map(self.expr, args))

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
                    return self._global(source), _TIGHTEST
                if expr.name:
                    return self._global(self.declarations.constant(expr.name, source)), _TIGHTEST
                return source, _UNARY if source.startswith("-") else _TIGHTEST
            case "not" | "negate":
                return ("!" if op == "not" else "-") + self.expr(args[0], _TIGHTEST), _UNARY
            case "choice":
                return f"{self.expr(args[0], 2)} ? {self.expr(args[1], 1)} : {self.expr(args[2], 1)}", 1
            case "keep":
                return f"({self.expr(args[0])} = {self.expr(args[1])})", _TIGHTEST
            case "list_clear":
                return f"{self.expr(args[0], _TIGHTEST)}.length = 0", _LOOSEST
        return self._primary(expr), _TIGHTEST

    def _primary(self, expr: Expr) -> str:
        op, args, declarations = expr.op, expr.args, self.declarations
        if op in _FUNCTIONS:
            return f"{_FUNCTIONS[op]}({self._arguments(args)})"
        if op in _METHODS:
            return f"{self.expr(args[0], _TIGHTEST)}.{_METHODS[op]}({self._arguments(args[1:])})"
        if op in _PROPERTIES or op == "field":
            return f"{self.expr(args[0], _TIGHTEST)}.{_PROPERTIES.get(op, expr.name)}"
        if op in _FOLDS:
            items, body = self.expr(args[0], _TIGHTEST), self.expr(args[1])
            return _FOLDS[op].format(items=items, name=self.locals[expr.name], body=body)
        match op:
            case "local":
                return self.locals[expr.name]
            case "setting":
                return f"rules.{expr.name}"
            case "list":
                return f"[{self._arguments(args)}]"
            case "member":
                enum = self._global(declarations.enum(expr.kind.cls))
                return f"memberOf({enum}, {string(expr.kind.cls.__name__)}, {self.expr(args[0])})"
            case "call":
                return f"{self._global(declarations.function(expr.value))}({self._arguments(args)})"
            case "ask":
                return f"{self._global(declarations.asker(expr.value))}({self._arguments(args)})"
            case "tell":
                values = "".join(f", {self.expr(each)}" for each in args[1:])
                return f"{self.expr(args[0], _TIGHTEST)}.tell(Events.{expr.value.id}{values})"
            case "pool":
                source = f"poolOf({self._arguments(args)})"
                if not all(map(_is_fixed, args)):
                    return source
                return self._global(declarations.constant(f"{self.function.python.__name__}_dice", source))
        raise AssertionError(f"no JavaScript for {op}")
