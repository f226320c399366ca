"""A rule once it is checked: a typed tree that both back ends read."""

import ast
import operator
from collections.abc import Callable, Iterator
from dataclasses import field
from functools import cached_property
from typing import Any, NamedTuple

from hybor_core.engine.parameters import Parameter, Rule
from hybor_core.frozen import frozen
from hybor_core.model import Kind

# What makes a pool that may not be simple. Each is a function of `runtime/formulas.js`, after its prefix.
FORMULA_OPS = ("pool_add", "pool_subtract", "pool_multiply", "pool_best", "pool_marked")
COMPARISONS: dict[str, Callable[[int, int], bool]] = {
    "equal": operator.eq,
    "unequal": operator.ne,
    "less": operator.lt,
    "at_most": operator.le,
    "greater": operator.gt,
    "at_least": operator.ge,
}


class Place(NamedTuple):
    """A field. `owner` is `fighter`, `scene`, `table`, `dice` or `record`."""

    owner: str
    name: str


class Site(NamedTuple):
    """Where a piece of a rule is written. `node` is its Python syntax."""

    rule: Rule
    node: ast.expr | ast.stmt

    def __str__(self) -> str:
        return f"{self.rule.__code__.co_filename}:{self.node.lineno}"

    @property
    def code(self) -> str:
        return ast.unparse(self.node)


class Given(NamedTuple):
    """The `value` of a new record: the field that each of its `args` fills, and the live defaults of the others."""

    names: tuple[str, ...]
    defaults: dict[str, Any]


_FALLIBLE = ("index", "member", "list_min", "list_max", "pool", "list_pop", "list_index", "list_remove", "map_item")


@frozen
class Expr:
    """An operation on `args`.

    `value` is the Python object behind a `const`, `setting`, `call`, `ask` or `tell`, and `name` is that of
    a constant, setting, local or field. A field also has its `place`, and its role as `value`.
    `javascript.py` lists every `op`. What the checker adds, such as a
    conversion or a default argument, has no `site`.
    """

    op: str
    kind: Kind
    args: tuple["Expr", ...] = ()
    value: Any = field(default=None, hash=False)
    name: str = ""
    place: Place | None = None
    site: Site | None = field(default=None, compare=False)

    def but(self, **changes: Any) -> "Expr":
        """As `dataclasses.replace`, and several times as fast."""
        changed = object.__new__(Expr)
        object.__setattr__(changed, "__dict__", vars(self) | changes)
        return changed

    @property
    def is_constant(self) -> bool:
        return self.op in ("const", "setting")

    @property
    def can_fail(self) -> bool:
        """Whether the operation is impossible for some operands."""
        if self.op in ("floor_divide", "modulo"):
            return not known_value(self.args[1])
        return self.op in _FALLIBLE or self.op in FORMULA_OPS


@frozen
class Assign:
    """An assignment. `declares` is `let` or `const` where this is a local's first assignment in its scope."""

    target: Expr
    value: Expr
    declares: str = ""


@frozen
class Declare:
    names: tuple[str, ...]


@frozen
class If:
    test: Expr
    then: "Block"
    otherwise: "Block"


@frozen
class ForRange:
    name: str
    start: Expr
    stop: Expr
    step: int
    body: "Block"


@frozen
class ForEach:
    name: str
    items: Expr
    body: "Block"


@frozen
class Return:
    value: Expr | None


@frozen
class Jump:
    keyword: str


@frozen
class Do:
    expr: Expr


Statement = Assign | Declare | If | ForRange | ForEach | Return | Jump | Do
Block = tuple[Statement, ...]


@frozen
class Function:
    """A checked function. `calls` are the functions that it calls, and `temporaries` its hidden locals."""

    python: Rule
    parameters: tuple[Parameter, ...]
    result: Kind
    body: Block
    locals: tuple[str, ...]
    temporaries: tuple[str, ...]
    calls: tuple[Rule, ...]

    @cached_property
    def nodes(self) -> tuple[Statement | Expr, ...]:
        return tuple(walk(self.body))


_GROWING: dict[str, Callable[..., int]] = {
    "add": operator.add,
    "subtract": operator.sub,
    "multiply": operator.mul,
    "negate": operator.neg,
    "number": int,
}


def known_value(expr: Expr) -> int | None:
    """What a sum or product of constants and settings comes to."""
    if expr.is_constant:
        return expr.value if isinstance(expr.value, int) else None
    if expr.op not in _GROWING:
        return None
    operands = list(map(known_value, expr.args))
    return None if None in operands else _GROWING[expr.op](*operands)


def walk(*nodes: object) -> Iterator[Statement | Expr]:
    """These statements and expressions, and all those inside them."""
    waiting = list(reversed(nodes))
    while waiting:
        node = waiting.pop()
        if type(node) is Expr:
            yield node
            waiting += node.args[::-1]
        elif isinstance(node, Statement):
            yield node
            waiting += reversed(vars(node).values())
        elif isinstance(node, tuple):
            waiting += node[::-1]
