"""A rule once it is checked: a typed tree that both back ends read."""

from dataclasses import dataclass
from typing import Any

from hybor_core.engine.kinds import Kind
from hybor_core.engine.parameters import Parameter, Rule


@dataclass(frozen=True)
class Expr:
    """An operation on `args`.

    `value` is the Python object behind a `const`, `setting`, `call`, `ask` or `tell`, and `name` is that of
    a constant, setting, local or field. `javascript.py` lists every `op`.
    """

    op: str
    kind: Kind
    args: tuple["Expr", ...] = ()
    value: Any = None
    name: str = ""

    @property
    def is_constant(self) -> bool:
        return self.op in ("const", "setting")


@dataclass(frozen=True)
class Assign:
    """`declares` is `let` or `const` where this is a local's first assignment in its scope."""

    target: Expr
    value: Expr
    declares: str = ""


@dataclass(frozen=True)
class Declare:
    names: tuple[str, ...]


@dataclass(frozen=True)
class If:
    test: Expr
    then: "Block"
    otherwise: "Block"


@dataclass(frozen=True)
class ForRange:
    name: str
    start: Expr
    stop: Expr
    step: int
    body: "Block"


@dataclass(frozen=True)
class ForEach:
    name: str
    items: Expr
    body: "Block"


@dataclass(frozen=True)
class Return:
    value: Expr | None


@dataclass(frozen=True)
class Jump:
    keyword: str


@dataclass(frozen=True)
class Do:
    expr: Expr


Statement = Assign | Declare | If | ForRange | ForEach | Return | Jump | Do
Block = tuple[Statement, ...]


@dataclass(frozen=True)
class Function:
    """`calls` are the functions it calls, `writes` the fields it changes, `temporaries` its hidden locals."""

    python: Rule
    parameters: tuple[Parameter, ...]
    result: Kind
    body: Block
    locals: tuple[str, ...]
    temporaries: tuple[str, ...]
    calls: tuple[Rule, ...]
    writes: frozenset[str]
