"""What is worked out from one fighter's traits alone is worked out once, as it is seated, and kept in a field."""

from exporters.compiler.optimiser.folding import is_harmless
from exporters.compiler.optimiser.watching import ME, of_me
from exporters.compiler.tree import Expr
from hybor_core.model import CHANGED_IN_PLAY


def _owners(expr: Expr) -> set[Expr | None]:
    """The fighters whose traits it reads, and None if it reads anything else."""
    if expr.op in ("local", "watched") or (expr.op == "field" and expr.value in CHANGED_IN_PLAY):
        return {None}
    if expr.op == "field" and expr.args[0].kind.is_reference:
        return {expr.args[0] if expr.args[0].op == "local" else None}
    if expr.op in ("and", "or", "choice") and not _owners(expr.args[0]):
        # Its fighter may go unread, and so may be None.
        return {None}
    found = set[Expr | None]()
    for each in expr.args:
        found |= _owners(each)
        if None in found:
            break
    return found


class Traits:
    def __init__(self) -> None:
        self.fields: dict[Expr, str] = {}
        """By what each holds, which is of `ME`."""

    def kept(self, expr: Expr) -> tuple[Expr, str] | None:
        """The fighter and the field to read in its place, if there is one."""
        is_a_read = not expr.args or (expr.op == "field" and expr.args[0].op == "local")
        if is_a_read or not (expr.kind.is_numeric or expr.kind.is_switch):
            return None
        match list(_owners(expr)):
            case [Expr() as owner] if is_harmless(value := of_me(expr), {ME}):
                return owner, self.fields.setdefault(value, f"$trait{len(self.fields)}")
        return None
