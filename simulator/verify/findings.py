"""What a verification finds."""

import json
import traceback
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from hybor_core.locale import msg
from simulator.platforms.errors import BrokenError
from simulator.verify.branches.unreached import Unreached


class NotReachedError(Exception):
    """A check has nothing to try. The message says why, in the reader's language."""


class MismatchError(BrokenError):
    """Something shown or stored is not what the rules give. Given two dicts, it keeps only the keys that differ."""

    def __init__(self, what: str, expected: Any = None, got: Any = None) -> None:
        super().__init__(what)
        if isinstance(expected, dict) and isinstance(got, dict):
            names = [name for name in {**expected, **got} if expected.get(name) != got.get(name)]
            expected, got = ({name: side.get(name) for name in names} for side in (expected, got))
        self.expected, self.got = expected, got


def arose_in(folders: tuple[Path, ...], error: Exception) -> bool:
    """Whether code of these folders, such as a game's rules, was running when the error was raised."""
    files = (Path(frame.filename) for frame in traceback.extract_tb(error.__traceback__))
    return any(file.is_relative_to(folder) for file in files for folder in folders)


def expect(what: str, expected: Any, got: Any) -> None:
    if expected != got:
        raise MismatchError(what, expected, got)


@dataclass(frozen=True)
class Difference:
    """One place where an export differs from the rules.

    `part` is the kind of file (`foundry`, `macros`, `sheet`, `mod`), `subject` the action, roll or file, and
    `rules` the rulebook's entries behind it. `scenario` is a scripted duel that shows it, where there is one.
    """

    part: str
    subject: str
    what: str
    expected: Any = None
    got: Any = None
    rules: tuple[str, ...] = ()
    inputs: dict[str, Any] = field(default_factory=dict)
    dice: list[list[int]] = field(default_factory=list)
    scenario: dict[str, Any] | None = None
    place: str = ""

    def as_json(self) -> dict[str, Any]:
        return asdict(self)

    def lines(self) -> list[str]:
        rules = f" ({', '.join(self.rules)})" if self.rules else ""
        colon = msg(":")
        details = {
            msg("inputs"): self.inputs or None,
            msg("dice"): self.dice or None,
            msg("expected"): self.expected,
            msg("got"): self.got,
        }
        shown = (
            f"  {name}{colon} {json.dumps(value, ensure_ascii=False)}"
            for name, value in details.items()
            if value is not None
        )
        return [f"{self.part}, {self.subject}{rules}{colon} {self.what}", *shown]


@dataclass
class Findings:
    """The answers of the checks. Each agrees (`count`), differs (`differences`) or tried nothing (`not_reached`).

    `covered`, `refusals` and `reasons` are by part, then by subject. `lines` says of each line and branch of the
    rules whether a compared case ran it. A `quick` run tries a small sample of each check.
    """

    quick: bool = False
    differences: list[Difference] = field(default_factory=list)
    covered: dict[str, dict[str, int]] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    reasons: dict[str, dict[str, str]] = field(default_factory=dict)
    refusals: dict[str, dict[str, int]] = field(default_factory=dict)
    lines: dict[Unreached, bool] = field(default_factory=dict)
    not_automated: list[str] = field(default_factory=list)

    def not_reached(self, part: str, subject: str, reason: str) -> None:
        """Say that a check tried nothing, and why. This is withdrawn if the same subject has a case that agrees."""
        if not self.covered.get(part, {}).get(subject):
            self.reasons.setdefault(part, {}).setdefault(subject, reason)

    def has_answer(self, part: str, subject: str) -> bool:
        """Whether a check has cases that agree, or has said why it has none."""
        return subject in self.covered.get(part, {}) or subject in self.reasons.get(part, {})

    def note(self, text: str) -> None:
        """Say that something was not checked in full."""
        if text not in self.notes:
            self.notes.append(text)

    def note_sampled(self, subject: str) -> None:
        self.note(msg("{subject} can go too many ways: some of its rolls were sampled.", subject=subject))

    def note_lines(self, lines: Iterable[tuple[Unreached, bool]]) -> None:
        for line, has_run in lines:
            self.lines[line] = has_run or self.lines.get(line, False)

    def merge(self, other: "Findings") -> None:
        self.differences += other.differences
        self.notes += other.notes
        self.not_automated += other.not_automated
        for part, subjects in other.covered.items():
            for subject, cases in subjects.items():
                self.count(part, subject, cases)
        self.note_lines(other.lines.items())
        for part, subjects in other.refusals.items():
            for subject, cases in subjects.items():
                self.count_refusals(part, subject, cases)
        for part, reasons in other.reasons.items():
            for subject, reason in reasons.items():
                self.not_reached(part, subject, reason)

    def count(self, part: str, subject: str, cases: int = 1) -> None:
        """Record cases that ran and agreed."""
        if cases:
            subjects = self.covered.setdefault(part, {})
            subjects[subject] = subjects.get(subject, 0) + cases
            self.reasons.get(part, {}).pop(subject, None)

    def count_refusals(self, part: str, subject: str, cases: int = 1) -> None:
        """Record cases in which both sides refused an action. They say nothing of what the action does."""
        if cases:
            subjects = self.refusals.setdefault(part, {})
            subjects[subject] = subjects.get(subject, 0) + cases
            self.not_reached(part, subject, msg("the rules refused it every time"))


@contextmanager
def reported(findings: Findings, part: str, subject: str) -> Iterator[None]:
    """A `BrokenError` in the block becomes a difference, and a `NotReachedError` a check that tried nothing."""
    try:
        yield
    except NotReachedError as error:
        findings.not_reached(part, subject, str(error))
    except BrokenError as error:
        findings.differences.append(Difference(part, subject, str(error), error.expected, error.got))
