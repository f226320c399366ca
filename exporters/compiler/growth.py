"""How large each number can grow, so that only arithmetic that may pass 2**53 is checked as it runs.

A size is a bound on a number's absolute value. That of a variable covers all that is ever assigned to it.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Sequence
from functools import partial
from math import prod
from typing import Any

from exporters.compiler.effects import ROUND
from exporters.compiler.pools import holds_pools
from exporters.compiler.program import Program
from exporters.compiler.tree import FORMULA_OPS, Assign, Expr, ForEach, ForRange, Function, Return, Site, known_value
from hybor_core.engine.dice import MAX_DICE, MAX_SIDES, Pool
from hybor_core.engine.exactness import LARGEST_EXACT
from hybor_core.engine.parameters import Parameter, Rule, parameters_of
from hybor_core.model import LARGEST_NUMBER, FieldSpec, FromRules, fields_of, numbers_in
from hybor_core.model.pools import MAX_EXPLOSIONS, MAX_TERMS

# No line runs more often than this in one fight, and no list is longer. So a count cannot outgrow its steps by more.
_MOST_STEPS = 2**32
_FACES = "faces"
# A formula has more dice than a pool, so its faces count as larger.
_IN_A_FORMULA = LARGEST_NUMBER * MAX_TERMS * (MAX_EXPLOSIONS + 2)
_GROWING = ("add", "subtract", "multiply", "list_sum", "sum")
# How many times a variable is added into its own new value, and the size of the rest.
_Sum = tuple[int, int]


def inexact_sites(program: Program, roots: Collection[Rule], unbounded: Collection[Rule] = ()) -> set[Site]:
    """The arithmetic that may give an inexact number. The roots in `unbounded` may be given any number."""
    sizes = _Sizes(program, roots, unbounded)
    return {expr.site for expr in sizes.growing if expr.site and sizes.unchecked(expr) > LARGEST_EXACT}


class _Sizes:
    def __init__(self, program: Program, roots: Collection[Rule], unbounded: Collection[Rule]) -> None:
        self._program, self._game = program, program.game
        self._assigned: dict[Hashable, list[Expr]] = defaultdict(list)
        self._given: dict[Hashable, list[Callable[[], int]]] = defaultdict(list)
        self._sizes: dict[Hashable, int] = {}
        self.growing: list[Expr] = []
        self._give(_FACES, _IN_A_FORMULA if holds_pools(self._game) else MAX_SIDES)
        self._writes_maps = False
        for function in program.reached(roots).values():
            self._collect(function)
        for rule in roots:
            for each in parameters_of(rule):
                self._give(each.key, _size_of_input(each))
                self._link((rule, each.name), each.key)
                self._give((rule, each.name), LARGEST_EXACT if rule in unbounded else 0)
        for roll in self._game.rolls.values():
            for name, part in roll.parts.items():
                self._link(name, part)
        self._given["total"].append(lambda: MAX_DICE * self._variable(_FACES) + self._variable("modifier"))

    def _give(self, variable: Hashable, size: int) -> None:
        self._given[variable].append(lambda: size)

    def _link(self, variable: Hashable, source: Hashable) -> None:
        self._given[variable].append(partial(self._variable, source))

    def _collect(self, function: Function) -> None:
        """Note what a function assigns to each variable: its result, one of its locals, a field, or an input's name."""
        rule = function.python
        for node in function.nodes:
            if type(node) is Expr and node.op in ("local", "field"):  # most are, and `match` is slow
                continue
            match node:
                case Assign(Expr("local", name=name), value) | Expr("keep", args=(Expr(name=name), value)):
                    self._assigned[rule, name].append(value)
                case Assign(target, value):
                    self._assigned[self._variable_of(target)].append(value)
                    self._writes_maps |= target.op == "map_item"
                case Expr("new", args=args):
                    for name, value in zip(node.value.names, args, strict=True):
                        self._assigned[node.kind.cls, name].append(value)
                case Return(Expr() as value):
                    self._assigned[rule].append(value)
                case ForRange(name, start, stop):
                    self._assigned[rule, name] += [start, stop]
                case ForEach(name, items) | Expr("any" | "all" | "sum" | "collect", name=name, args=(items, *_)):
                    self._given[rule, name].append(partial(self._item, items))
                case Expr("call", args=args):
                    self._pass(node.value, args)
                case Expr("ask", args=args):
                    question = node.value
                    self._pass(question.function, question.told(args[2:]), 3)
                    if question.is_listed:
                        self._given[question.function, question.option.name].append(partial(self._size, node))
                    for other in (question.most, *self._program.choosers(question, list(self._game.agents))):
                        self._pass(other, args[2:], 2)
                    self._pass(question.default, args[2:], 2)
                case Expr("pool", args=args):
                    self._given[_FACES].append(partial(self._item, args[-1]))
                case Expr(op) if op in FORMULA_OPS:
                    self._give(_FACES, _IN_A_FORMULA)
                case Expr("const" | "setting", value=value):
                    self._give(_FACES, _largest_face(value))
            if isinstance(node, Expr) and node.op in _GROWING:
                self.growing.append(node)

    def _pass(self, rule: Rule | None, args: Iterable[Expr], skipped: int = 0) -> None:
        if rule:
            for name, arg in zip(rule.__code__.co_varnames[skipped:], args, strict=False):
                self._assigned[rule, name].append(arg)

    def _variable(self, variable: Hashable) -> int:
        if variable not in self._sizes:
            # One that depends on itself, other than by adding to itself, can be anything.
            self._sizes[variable] = LARGEST_EXACT
            sums = [self._as_sum(each, variable) for each in self._assigned[variable]]
            sums += [(0, size()) for size in self._given[variable]]
            start = max((rest for times, rest in sums if times == 0), default=0)
            step = max((rest if times == 1 else LARGEST_EXACT for times, rest in sums if times), default=0)
            self._sizes[variable] = min(start + step * _MOST_STEPS, LARGEST_EXACT)
        return self._sizes[variable]

    def _as_sum(self, expr: Expr, variable: Hashable) -> _Sum:
        if self._variable_of(expr) == variable:
            return 1, 0
        if expr.op not in ("add", "subtract", "min", "max", "choice"):
            return 0, self._size(expr)
        times, rests = zip(*(self._as_sum(each, variable) for each in _bounding(expr)), strict=True)
        if expr.op in ("add", "subtract"):
            return sum(times), sum(rests)
        # What stands beside the variable here is a value that it may take, and not a step.
        self._given[variable] += [partial(int, rest) for count, rest in zip(times, rests, strict=True) if not count]
        return max(times), max(rest for count, rest in zip(times, rests, strict=True) if count == max(times))

    def _variable_of(self, expr: Expr) -> Hashable:
        if expr.place and expr.place.owner == "record":
            return expr.args[0].kind.cls, expr.name
        return (expr.site.rule, expr.name) if expr.op == "local" and expr.site else expr.place

    def _size(self, expr: Expr) -> int:
        return min(self.unchecked(expr), LARGEST_EXACT)

    def unchecked(self, expr: Expr) -> int:
        """The size of an expression whose operands are exact."""
        if expr.kind.members:
            return max(abs(int(member)) for member in expr.kind.members)
        if not expr.kind.has_bounds:
            return 0
        args = expr.args
        match expr.op:
            case "const" | "setting":
                return self._item(expr)
            case "local":
                return self._variable(self._variable_of(expr)) if expr.site else LARGEST_EXACT
            case "field":
                return self._field(expr)
            case "call":
                return self._variable(expr.value)
            case "ask":
                return self._item(args[2]) if expr.value.is_listed else _size_of_input(expr.value.option)
            case "add" | "subtract":
                return sum(map(self._size, args))
            case "multiply":
                return prod(map(self._size, args))
            case "floor_divide":
                return self._size(args[0])
            case "modulo" | "keep":
                return self._size(args[1])
            case "index" | "list_min" | "list_max" | "list_pop" | "map_item":
                return self._item(args[0])
            case "map_get" | "map_pop":
                return max(self._item(args[0]), self._size(args[2]))
            case "list_length" | "set_length" | "map_length" | "list_count" | "list_index":
                return _MOST_STEPS
            case "list_sum" | "sum":
                length = MAX_DICE if self._is_of_dice(args[0]) else _MOST_STEPS
                return length * (self._size(args[1]) if expr.op == "sum" else self._item(args[0]))
        return max(map(self._size, _bounding(expr)))

    def _is_of_dice(self, expr: Expr) -> bool:
        place = expr.place
        return place is not None and place.owner == "dice"

    def _field(self, expr: Expr) -> int:
        place = self._variable_of(expr)
        if self._is_of_dice(expr):
            return MAX_DICE * self._variable(_FACES)
        if expr.value is None and place != ROUND:
            # An attribute of a kind, which has no declaration.
            return LARGEST_NUMBER
        if place not in self._sizes:
            self._give(place, LARGEST_NUMBER if place == ROUND else self._declared(self._spec(expr)))
        return self._variable(place) if place in self._assigned or place == ROUND else self._declared(self._spec(expr))

    def _spec(self, expr: Expr) -> FieldSpec:
        return fields_of(expr.args[0].kind.cls or self._game.fighter)[expr.name]

    def _item(self, expr: Expr) -> int:
        """The size of each number in a value, at any depth. A list that rules can change may hold anything."""
        if expr.is_constant:
            # A sweep's house rules must not move the checks.
            bound = self._declared(fields_of(type(self._game.rules))[expr.name]) if expr.op == "setting" else 0
            return max([bound, *map(abs, _integers_in(expr.value))])
        if expr.op == "list" and (expr.value is tuple or not expr.args) and not expr.kind.element.is_mutable:
            return max(map(self._size, expr.args), default=0)
        if expr.op == "index":
            return self._item(expr.args[0])
        if self._is_of_dice(expr):
            return self._variable(_FACES)
        if expr.op == "range":
            return max(map(self._size, expr.args))
        if expr.op == "field" and expr.value and not self._assigned.get(self._variable_of(expr)):
            is_kept = not self._spec(expr).changes_in_play or (expr.kind.has_keys and not self._writes_maps)
            return self._declared(self._spec(expr)) if is_kept else LARGEST_EXACT
        return LARGEST_EXACT

    def _declared(self, spec: FieldSpec) -> int:
        settings, declared = fields_of(type(self._game.rules)), spec.declared
        with self._game.in_force():
            sizes = [abs(number) for number in numbers_in(spec.blank())]
        for bound in filter(None, (declared.least, declared.most, declared.default_from)):
            sizes.append(self._declared(settings[bound.name]) if isinstance(bound, FromRules) else abs(bound))
        return max(sizes, default=0)


def _bounding(expr: Expr) -> Sequence[Expr]:
    """The operands that a result's size depends on. Held between two constants, a number depends on those alone."""
    return [*_limits(expr, "min"), *_limits(expr, "max")] if expr.op in ("min", "max") else expr.args


def _limits(expr: Expr, op: str) -> list[Expr]:
    """Operands that bound a result from above, for `min`, or from below, for `max`."""
    if expr.op not in ("min", "max"):
        return [expr]
    constants = [each for each in expr.args if expr.op == op and known_value(each) is not None]
    return constants or [limit for each in expr.args for limit in _limits(each, op)]


def _size_of_input(parameter: Parameter) -> int:
    return max(map(abs, (*parameter.limits, *_integers_in(parameter.default))))


def _integers_in(value: Any) -> Iterable[int]:
    """The integers in a value, at any depth, enums and bools included."""
    inside = value.values() if isinstance(value, dict) else value if isinstance(value, list | tuple) else ()
    return [value] if isinstance(value, int) else [number for each in inside for number in _integers_in(each)]


def _largest_face(value: Any) -> int:
    if isinstance(value, tuple):
        return max(map(_largest_face, value), default=0)
    if not isinstance(value, Pool):
        return 0
    return max(map(abs, value.faces), default=0) if value.is_simple else _IN_A_FORMULA
