"""Reads the legend of a macro's card, such as `≤5 failure · 6–8 success`."""

import re
from dataclasses import dataclass

from simulator.platforms.roll20_macros.expansion import decode_entities

ENTRIES = re.compile(r"\s+·\s+(?=[≤≥]?-?\d)")
_SPAN = re.compile(r"([≤≥]?)(-?\d{1,6})(?:–(-?\d{1,6}))?\s+(.*)")


@dataclass(frozen=True)
class Span:
    """Some totals of a legend, and their name. An open end is None."""

    low: int | None
    high: int | None
    name: str

    def holds(self, total: int) -> bool:
        return (self.low is None or self.low <= total) and (self.high is None or total <= self.high)


def spans_in(row: str) -> list[Span | None]:
    """A legend's spans, with None for an entry that cannot be read."""
    return [
        span
        and Span(
            None if span[1] == "≤" else int(span[2]),
            None if span[1] == "≥" else int(span[3] or span[2]),
            decode_entities(span[4]),
        )
        for span in map(_SPAN.fullmatch, ENTRIES.split(row))
    ]
