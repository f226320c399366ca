"""Rows that move within a list of lists, as in a swap. They leave their old place, so they are not shared."""

from collections.abc import Iterator
from itertools import groupby

from exporters.compiler.tree import Assign, Block, Expr, Site, Statement, known_value, walk


def moved_rows(block: Block) -> Iterator[Site | None]:
    """The sites of the assigned values that are moved rows, or lists of them."""
    for is_plain, statements in groupby(block, _is_plain_assignment):
        if is_plain:
            yield from _moves([each for each in statements if isinstance(each, Assign)])


def _is_plain_assignment(statement: Statement) -> bool:
    """Whether this assigns a mutable value with no call, so that nothing sees the rows between two such assignments."""
    if not isinstance(statement, Assign) or not statement.value.kind.is_mutable:
        return False
    return not any(isinstance(each, Expr) and each.op in ("call", "ask") for each in walk(statement))


def _moves(run: list[Assign]) -> list[Site | None]:
    kept: dict[str, tuple[Expr, int]] = {}
    sites, rows, targets = [], [], []
    for at, (target, value) in enumerate((each.target, each.value) for each in run):
        if target.op == "local":
            kept[target.name] = value, at
            continue
        source, read_at = kept.get(value.name, (value, at)) if value.op == "local" else (value, at)
        taken = [each for each in (source.args if source.op == "list" else [source]) if not _is_new(each)]
        overwritten = [each.target for each in run[read_at:]]
        own_list = target.args[0] if target.op == "index" and source.op != "list" else target
        are_its_rows = all(row.op == "index" and row.args[0] == own_list for row in taken)
        if taken and are_its_rows and all(row in overwritten or own_list in overwritten for row in taken):
            sites.append(value.site)
            rows += taken
            targets.append(target)
    if any(isinstance(each, Expr) and each.op == "local" and each.name in kept for each in walk(*rows)):
        return []
    is_swap = len(rows) == 2 and rows == targets[::-1]
    indexes = [known_value(row.args[1]) for row in rows]
    are_distinct = len({index for index in indexes if index is not None and index >= 0}) == len(rows)
    return sites if len(rows) == 1 or is_swap or are_distinct else []


def _is_new(expr: Expr) -> bool:
    return expr.op in ("list", "repeat") and not expr.kind.element.is_mutable
