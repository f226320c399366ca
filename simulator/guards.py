"""Gives the Python rules the checks that their compiled form has, so that both fail at the same line.

A function with such a check is given new code, from its own source and with its own line numbers.
"""

import ast
from collections import defaultdict
from collections.abc import Iterable, Iterator
from copy import deepcopy
from functools import partial
from threading import Lock
from types import CodeType
from typing import Any, TypeVar

from exporters import compiler
from hybor_core.engine.exactness import LARGEST_EXACT
from hybor_core.engine.game import Game
from hybor_core.engine.loop import play_fight
from hybor_core.engine.parameters import Rule
from hybor_core.errors import GameError
from hybor_core.locale import msg

ValueT = TypeVar("ValueT")
# A node's type and its span in its file.
_Key = tuple[type, int, int, int | None, int | None]

_lock = Lock()
_guarded_games: set[tuple[object, ...]] = set()
_checks: dict[Rule, dict[_Key, str]] = {}


def inexact_number() -> str:
    return msg("a number has passed 2**53, where JavaScript would round it. Keep it down with `min` and `max`")


def missing_value() -> str:
    return msg("a value is None where its type does not allow it. Test it first, with `is not None`")


def _exact(number: int) -> int:
    if abs(number) > LARGEST_EXACT:
        raise OverflowError(inexact_number())
    return number


def _exact_sum(numbers: Iterable[int]) -> int:
    total = 0
    for number in numbers:
        total = _exact(total + number)
    return total


def _present(value: ValueT) -> ValueT:
    if value is None:
        raise TypeError(missing_value())
    for item in value if isinstance(value, list | tuple) else ():
        _present(item)
    return value


_CHECKERS: dict[str, Any] = {f"<{each.__name__}>": each for each in (_exact, _exact_sum, _present)}


def guard(game: Game) -> None:
    """Add the checks to a game's rules, once.

    Functions outside the subset never run as JavaScript, and stay as they are.
    """
    parts = (game.fighter, game.turns, *game.actions.values(), *game.agents.values())
    with _lock:
        if parts in _guarded_games:
            return
        program = compiler.Program(game)
        answers_of = partial(compiler.answers_of, program)
        agents = [id for id in game.agents if all(_compiles(program, each) for each in answers_of([id]))]
        candidates = (*compiler.shipped_rules(game), *answers_of(agents), play_fight)
        roots = [rule for rule in dict.fromkeys(candidates) if _compiles(program, rule)]
        wanted: dict[Rule, dict[_Key, str]] = defaultdict(dict)
        for rule, node in compiler.inexact_sites(program, roots):
            wanted[rule][_key(node)] = "<_exact_sum>" if isinstance(node, ast.Call) else "<_exact>"
        for rule, node in _may_be_none(compiler.Analysis(program, agents), roots):
            wanted[rule][_key(node)] = "<_present>"
        for rule, checks in wanted.items():
            if not checks.items() <= _checks.setdefault(rule, {}).items():
                _checks[rule] |= checks
                _recompile(rule, _checks[rule])
        _guarded_games.add(parts)


def _compiles(program: "compiler.Program", rule: Rule) -> bool:
    try:
        program.include(rule)
    except GameError:
        return False
    return True


def _may_be_none(analysis: "compiler.Analysis", roots: Iterable[Rule]) -> Iterator[tuple[Rule, ast.expr | ast.stmt]]:
    for rule in roots:
        try:
            yield from analysis.of(rule).may_be_none
        except GameError:
            continue  # It asks a question that is outside the subset.


def _key(node: ast.expr | ast.stmt) -> _Key:
    return type(node), node.lineno, node.col_offset, node.end_lineno, node.end_col_offset


class _Checking(ast.NodeTransformer):
    def __init__(self, checks: dict[_Key, str]) -> None:
        self._checks = checks

    def visit(self, node: ast.AST) -> Any:
        self.generic_visit(node)
        if not isinstance(node, ast.expr | ast.stmt) or _key(node) not in self._checks:
            return node
        checker = ast.Name(self._checks[_key(node)], ast.Load())
        if isinstance(node, ast.AugAssign):
            assigned = ast.parse(ast.unparse(node.target), mode="eval").body
            check = ast.Expr(ast.Call(checker, [assigned], []))
            for each in ast.walk(check):
                ast.copy_location(each, node)
            return [node, check]
        assert isinstance(node, ast.expr)
        arguments = node.args if isinstance(node, ast.Call) and checker.id == "<_exact_sum>" else [node]
        return ast.copy_location(ast.Call(checker, arguments, []), node)


def _recompile(rule: Rule, checks: dict[_Key, str]) -> None:
    rule.__globals__.update(_CHECKERS)
    rule.__code__ = code_for(rule, _Checking(checks).visit(deepcopy(compiler.definition_of(rule, rule.__code__))))


def code_for(rule: Rule, definition: ast.FunctionDef) -> CodeType:
    """A rewritten definition, compiled so that it can take the place of the rule's code."""
    code = rule.__code__
    # Inside a function that takes them, the rule's free variables stay free.
    module = ast.parse(f"def outer({', '.join(code.co_freevars)}): pass")
    outer = module.body[0]
    assert isinstance(outer, ast.FunctionDef)
    outer.body.append(definition)
    codes = [compile(ast.fix_missing_locations(module), code.co_filename, "exec", dont_inherit=True)]
    for each in codes:
        codes += [inner for inner in each.co_consts if isinstance(inner, CodeType)]
    return next(each for each in codes[2:] if each.co_name == rule.__name__)
