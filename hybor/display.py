"""What an interface needs besides the library: the language of messages, and results in words."""

from typing import TYPE_CHECKING

from hybor_core.lazy import lazy_names

if TYPE_CHECKING:
    from hybor._differences import difference_lines
    from hybor._printing import print_result, print_wins
    from hybor._printing_odds import print_odds
    from hybor_core.language import current_language, system_language
    from hybor_core.locale import marked, message_language, message_languages, msg, msg_in, translated
    from hybor_core.parsing.problems import system_cause
    from simulator.reports.numbers import whole
    from simulator.reports.results import Result
    from simulator.reports.saving import check_destinations
    from simulator.reports.verdicts import scale
    from simulator.sampling.verdict import rounded
    from simulator.verify.verdict import verdict
else:
    __getattr__, __dir__ = lazy_names(__name__)

__all__ = [
    "Result",
    "check_destinations",
    "current_language",
    "difference_lines",
    "marked",
    "message_language",
    "message_languages",
    "msg",
    "msg_in",
    "print_odds",
    "print_result",
    "print_wins",
    "rounded",
    "scale",
    "system_cause",
    "system_language",
    "translated",
    "verdict",
    "whole",
]
