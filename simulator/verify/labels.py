"""The names of a verification's parts, checks and comparisons, in the reader's language.

Parts and checks keep their English names in the results, where they are keys. Ids and file names have no French.
"""

import tomllib
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

from hybor_core.language import tr
from simulator.verify.findings import Difference


@cache
def french_labels() -> dict[str, Any]:
    return tomllib.loads((Path(__file__).parent / "labels.fr.toml").read_text(encoding="utf-8"))


def part_name(part: str) -> str:
    return tr(part, french_labels()["parts"].get(part, part))


def check_name(part: str, subject: str) -> str:
    """A test of Foundry's suite may be followed by its version and language."""
    if part == "coverage":
        return part_name(subject)
    checks = french_labels()["checks"]
    return _worded(checks["shared"] | checks.get(part, {}), subject, ", ", ", ")


def label(part: str, what: str) -> str:
    """What a check compared. A detail may follow it, after a colon."""
    return _worded(french_labels()["labels"][part], what, ": ", " : ")


def as_shown(difference: Difference) -> Difference:
    return replace(difference, part=part_name(difference.part), subject=check_name(difference.part, difference.subject))


def _worded(french: dict[str, str], text: str, separator: str, french_separator: str) -> str:
    head, *details = [text] if text in french else text.split(separator)
    return tr(text, french_separator.join([french[head], *details]) if head in french else text)
