"""The rules' subset of Python, compiled to JavaScript and, where it is pure arithmetic, to Roll20 formulas."""

from typing import TYPE_CHECKING

from hybor_core.lazy import lazy_names

# For the simulator, which often has no need to load the compiler.
if TYPE_CHECKING:
    from exporters.compiler.checks import check_game
    from exporters.compiler.module import compile_game
    from exporters.compiler.program import Program
    from exporters.compiler.reach import Analysis
    from exporters.compiler.turns import needs_a_turn
else:
    __getattr__, __dir__ = lazy_names(__name__)

__all__ = ["Analysis", "Program", "check_game", "compile_game", "needs_a_turn"]
