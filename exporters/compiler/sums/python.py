"""Rewritten functions, written as Python again, and a game that is played with them."""

import inspect
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from copy import copy
from dataclasses import replace
from functools import lru_cache, wraps
from typing import Any

from exporters.compiler.program import Program
from exporters.compiler.sums.tracing import Tracer
from exporters.compiler.tree import Assign, Block, Do, Expr, ForEach, ForRange, Function, If, Jump, Return
from hybor_core.engine.declarations import Action
from hybor_core.engine.dice import Pool, best_of
from hybor_core.engine.game import Game
from hybor_core.engine.parameters import Rule, parameters_of, result_of
from hybor_core.engine.seeded import RecordingTable
from hybor_core.engine.sums import Sums
from hybor_core.errors import GameError
from hybor_core.model import Plain, copy_of

_HOOKS = ("join", "start_round", "take_turn", "interrupts", "start_turn", "end_turn", "end_round", "end_fight")
_INFIX = {
    "or": "or",
    "and": "and",
    "equal": "==",
    "unequal": "!=",
    "in_list": "in",
    "in_set": "in",
    "in_map": "in",
    "less": "<",
    "at_most": "<=",
    "greater": ">",
    "at_least": ">=",
    "keep": ":=",
    "add": "+",
    "subtract": "-",
    "multiply": "*",
    "floor_divide": "//",
    "modulo": "%",
}
_FORMS = {
    **{op: f"({{0}} {symbol} {{1}})" for op, symbol in _INFIX.items()},
    **{op: f"{op}({{all}})" for op in ("abs", "min", "max")},
    **{f"list_{op}": f"{op}({{0}})" for op in ("sum", "min", "max")},
    **{op: f"{op}(map(lambda {{local}}: {{1}}, {{0}}))" for op in ("any", "all", "sum")},
    **dict.fromkeys(("list_length", "set_length", "map_length"), "len({0})"),
    **dict.fromkeys(("list_copy", "map_keys"), "list({0})"),
    **dict.fromkeys(("index", "map_item"), "{0}[{1}]"),
    "collect": "list(map(lambda {local}: {2}, filter(lambda {local}: {1}, {0})))",
    "range": "range({all})",
    "copy": "copy_of({0})",
    "sum_parts": "sums.added(map(lambda {local}: {1}, {0}))",
    "not": "(not {0})",
    "negate": "(-{0})",
    "truth": "bool({0})",
    "number": "int({0})",
    "none": "({0}, None)[1]",
    "choice": "({1} if {0} else {2})",
    "repeat": "([{0}] * {1})",
    "list": "[{all}]",
    "local": "{local}",
    "field": "{0}.{name}",
    "value": "{0}['value']",
    "sums": "sums.{name}({all})",
    "pool_add": "({0} + {1})",
    "pool_subtract": "({0} - {1})",
    "pool_multiply": "({0} * {1})",
    "pool_best": "best_of({all})",
    "pool_marked": "replace({0}, explode_on={1}, name={2})",
    "pool_isEmpty": "(not {0})",
    "pool": "Pool({0}, {1}, keep_highest={2}, keep_lowest={3}, success_on={4}, faces=tuple({5}))",
}


def _local(name: str) -> str:
    return f"kept_{name[1:]}" if name.startswith("$") else f"local_{name}"


class _Writer:
    def __init__(self, functions: dict[Rule, Function]) -> None:
        self.functions = functions
        self.names = {rule: f"rule_{number}" for number, rule in enumerate(self.functions)}
        self.constants: dict[str, Any] = {"Pool": Pool, "best_of": best_of, "replace": replace, "copy_of": copy_of}
        # So that a record's constructor knows that it is called by a rule.
        self.constants["__package__"] = "hybor_core.engine"

    def compiled(self) -> Callable[[Sums], dict[Rule, Rule]]:
        """What gives each rule's rewritten function, for one `Sums`."""
        lines = ["def rewritten(sums):"]
        for rule, function in self.functions.items():
            lines.append(f" def {self.names[rule]}({', '.join(_local(each.name) for each in function.parameters)}):")
            lines += self.block(function.body, "  ")
        lines.append(f" return {{{', '.join(f'{self.constant(rule)}: {name}' for rule, name in self.names.items())}}}")
        exec(compile("\n".join(lines), "<sums>", "exec"), self.constants)
        rewritten: Callable[[Sums], dict[Rule, Rule]] = self.constants["rewritten"]
        return rewritten

    def constant(self, value: Any) -> str:
        self.constants[name := f"constant_{len(self.constants)}"] = value
        return name

    def block(self, block: Block, indent: str) -> Iterator[str]:
        yield f"{indent}pass"
        for statement in block:
            match statement:
                case Assign(target, value):
                    yield f"{indent}{self.expr(target)} = {self.expr(value)}"
                case Do(expr):
                    yield indent + self.expr(expr)
                case Return(value):
                    yield f"{indent}return {self.expr(value) if value else None}"
                case Jump(keyword):
                    yield indent + keyword
                case If(test, then, otherwise):
                    yield from (f"{indent}if {self.expr(test)}:", *self.block(then, f"{indent} "))
                    yield from (f"{indent}else:", *self.block(otherwise, f"{indent} "))
                case ForRange(name, start, stop, step, body):
                    yield f"{indent}for {_local(name)} in range({self.expr(start)}, {self.expr(stop)}, {step}):"
                    yield from self.block(body, f"{indent} ")
                case ForEach(name, items, body):
                    yield from (f"{indent}for {_local(name)} in {self.expr(items)}:", *self.block(body, f"{indent} "))

    def expr(self, expr: Expr) -> str:
        args = list(map(self.expr, expr.args))
        match expr.op:
            case "const" | "setting":
                return self.constant(expr.value)
            case "call" if expr.value in self.names:
                return f"{self.names[expr.value]}({', '.join(args)})"
            case "call":
                named = zip(parameters_of(expr.value), args, strict=True)
                given = (
                    f"{each.name}={source}" if _is_keyword(expr.value, each.name) else source for each, source in named
                )
                return f"{self.constant(expr.value)}({', '.join(given)})"
            case "new":
                fields = (f"{name}={source}" for name, source in zip(expr.value.names, args, strict=True))
                return f"{self.constant(expr.kind.cls)}({', '.join(fields)})"
            case "joined":
                return f"[*{', *'.join(args)}]"
            case "member":
                return f"{self.constant(expr.kind.cls)}({args[0]})"
            case "tell":
                # Its reactions follow in the tree, so the table's own `tell` must not run them too.
                return f"type({args[0]}).tell({', '.join([args[0], self.constant(expr.value), *args[1:]])})"
            case "ask":
                return f"{args[0]}.{expr.op}({', '.join([self.constant(expr.value), *args[1:]])})"
            case op if op in _FORMS:
                return _FORMS[op].format(*args, all=", ".join(args), name=expr.name, local=_local(expr.name))
        # What is left is a method, as in `list_append`.
        return f"{args[0]}.{expr.op.partition('_')[2]}({', '.join(args[1:])})"


def _is_keyword(rule: Rule, name: str) -> bool:
    return inspect.signature(rule).parameters[name].kind is inspect.Parameter.KEYWORD_ONLY


def _entry(rule: Rule) -> Rule:
    """Stands for a rule that is called from outside, and calls its table's rewritten one."""
    signature, parameters = inspect.signature(rule), parameters_of(rule)

    @wraps(rule)
    def enter(*arguments: Any, **named: Any) -> Any:
        given = signature.bind(*arguments, **named)
        given.apply_defaults()
        pairs = zip(parameters, given.arguments.values(), strict=True)
        values = [Sums.part(value) if each.kind.has_bounds else value for each, value in pairs]
        return vars(values[0])["rewritten"][rule](*values)

    return enter


@lru_cache(maxsize=8)
def _tracer(game: Game) -> Tracer:
    return Tracer(Program(game))


@lru_cache(maxsize=64)
def _rewritten(game: Game, *rules: Rule) -> Callable[[Sums], dict[Rule, Rule]]:
    """These rules and those that they call, less any that has nothing to explain."""
    with game.in_force():
        tracer, reached = _tracer(game), set[Rule]()
        for rule in rules:
            # A duel plays a rule that is outside the subset. It only goes unexplained.
            with suppress(GameError):
                tracer.include(rule)
                reached.update(tracer.program.reached([rule]))
    return _Writer({rule: each for rule, each in tracer.functions.copy().items() if rule in reached}).compiled()


@lru_cache(maxsize=8)
def _with_hooks(game: Game, *rules: Rule) -> Game:
    hooks: Plain = {name: _entry(rule) for name in _HOOKS if (rule := getattr(game.turns, name)) in rules}
    traced = copy(game)
    traced.turns = replace(game.turns, **hooks)
    return traced


@lru_cache(maxsize=64)
def _entered(action: Action[Any]) -> Action[Any]:
    return replace(action, function=_entry(action.function))


@contextmanager
def explaining(table: RecordingTable) -> Iterator[list[Plain]]:
    """Puts the table's game in force, with its rewritten rules. The list fills with sums as the table plays."""
    game, sums, act = table.game, Sums(table.steps), table.act
    hooks = [getattr(game.turns, name) for name in _HOOKS]
    rewritten = vars(table)["rewritten"] = _rewritten(game, *hooks)(sums)

    def act_explained(action: Action[Any], *given: Any) -> None:
        # Most fights take few of a game's actions, so one that no hook calls waits until it is taken.
        if action.function not in rewritten:
            rewritten.update(_rewritten(game, action.function)(sums))
        act(_entered(action) if action.function in rewritten else action, *given)

    vars(table)["act"] = act_explained
    with _with_hooks(game, *(each for each in hooks if each in rewritten)).in_force():
        yield sums.shown


def explained_call(game: Game, sums: Sums, rule: Rule, values: Plain, parts: Plain) -> Plain | None:
    """The number that a part of a roll gives, if it can be explained. `parts` has those `values` that have any."""
    rewritten = _rewritten(game, rule)(sums).get(rule)
    if rewritten is None or not result_of(rule).has_bounds:
        return None
    given = [(each, values.get(each.key, each.default)) for each in parameters_of(rule)]
    part: Plain = rewritten(
        *((parts.get(each.key) or sums.part(value)) if each.kind.has_bounds else value for each, value in given)
    )
    return part
