"""The fields that a scenario never uses: everyone starts with them false, 0 or empty, and no rule changes that."""

from collections.abc import Iterable, Iterator

from exporters.compiler.optimiser.sampled import Field
from exporters.compiler.program import Program
from exporters.compiler.tree import Assign, Expr, known_value
from hybor_core.engine.parameters import Rule


def field_of(expr: Expr) -> Field | None:
    place = expr.place
    return (expr.args[0].kind.cls, place.name) if place and place.owner == "record" else place


def blank_fields(program: Program, at_first: Iterable[Field], rules: Iterable[Rule]) -> frozenset[Field]:
    """Those that are blank `at_first` and stay so. `rules` are all those that will run."""
    return frozenset(set(at_first) - set(_filled(program, rules)))


def _filled(program: Program, rules: Iterable[Rule]) -> Iterator[Field | None]:
    for function in program.reached(rules).values():
        for node in function.nodes:
            if isinstance(node, Assign) and not (node.value.is_constant and known_value(node.value) == 0):
                yield field_of(node.target)
