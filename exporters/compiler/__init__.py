"""The rules' subset of Python, compiled to JavaScript and, where it is pure arithmetic, to Roll20 formulas."""

from typing import TYPE_CHECKING

from hybor_core.lazy import lazy_names

# For the simulator, which often has no need to load the compiler.
if TYPE_CHECKING:
    from exporters.compiler.checks import check_game
    from exporters.compiler.growth import inexact_sites
    from exporters.compiler.module import compile_game
    from exporters.compiler.optimiser.blanks import blank_fields
    from exporters.compiler.program import Program
    from exporters.compiler.reach import Analysis
    from exporters.compiler.roots import answers_of, shipped_rules
    from exporters.compiler.scope import definition_of
    from exporters.compiler.turns import needs_a_turn
else:
    __getattr__, __dir__ = lazy_names(__name__)

__all__ = [
    "Analysis",
    "Program",
    "answers_of",
    "blank_fields",
    "check_game",
    "compile_game",
    "definition_of",
    "inexact_sites",
    "needs_a_turn",
    "shipped_rules",
]
