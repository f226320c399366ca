"""What the checks of a package's files share."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

from exporters.foundry.package.packs import mismatches
from hybor_core.locale import msg
from simulator.verify.findings import Difference, Findings, reported

PART = "package"
# What is wrong, what was expected, and what was found.
Faults = Iterator[tuple[str, Any, Any]]
_MOST_SHOWN = 5


def report(findings: Findings, subject: str, faults: Faults, cases: int = 1) -> None:
    with reported(findings, PART, subject):
        found = [Difference(PART, subject, *fault) for fault in islice(faults, _MOST_SHOWN)]
        findings.differences += found
        findings.count(PART, subject, 0 if found else cases)


def unlike(expected: Any, got: Any) -> Faults:
    """Where `got` does not hold what is expected. It may have more keys."""
    return ((msg("`{path}` differs", path=path), one, other) for path, one, other in mismatches(expected, got))


def about(name: object, faults: Iterable[tuple[str, Any, Any]]) -> Faults:
    return ((msg("{name}: {what}", name=name, what=what), one, other) for what, one, other in faults)


def missing(key: str) -> tuple[str, None, None]:
    return msg("`{key}` is missing", key=key), None, None


def unless_sorted(folder: Any) -> Faults:
    """A fault unless the folder is sorted by hand or by name. Foundry refuses any other way."""
    if folder.get("sorting") not in ("m", "a"):
        yield from unlike({"sorting": "m"}, folder)
