"""The names of a verification's parts, checks and comparisons, in the reader's language.

Parts and checks keep their English names in the results, where they are keys. `tools/verify_labels.py` lists them for
the catalogues. Ids and file names are not translated.
"""

from dataclasses import replace

from hybor_core.locale import msg, translated
from simulator.verify.findings import Difference


def part_name(part: str) -> str:
    return translated(part, "verify: part")


def check_name(part: str, subject: str) -> str:
    """A check's name for the reader. A test of Foundry's suite may be followed by its version and language."""
    if part == "coverage":
        return part_name(subject)
    own = _worded(f"verify: {part} check", subject, ", ", ", ")
    return own if own != subject else _worded("verify: shared check", subject, ", ", ", ")


def label(part: str, what: str) -> str:
    """What a check compared. A detail may follow it, after a colon."""
    return _worded(f"verify: {part} comparison", what, ": ", msg(": "))


def as_shown(difference: Difference) -> Difference:
    return replace(difference, part=part_name(difference.part), subject=check_name(difference.part, difference.subject))


def _worded(context: str, text: str, separator: str, translated_separator: str) -> str:
    for head, *details in ([text], text.split(separator)):
        if (worded := translated(head, context)) != head:
            return translated_separator.join([worded, *details])
    return text
