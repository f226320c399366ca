"""How two snapshots differ, in the words of the cards."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from hybor_core.locale import msg
from simulator.snapshots.snapshot_file import REFUSED, TEXT, Rows, Snapshot


@dataclass(frozen=True)
class MacroChange:
    """One difference, seen in this many `cases`, the first of them in `situation`."""

    macro: str
    what: str
    situation: str
    cases: int


def changes_between(old: Snapshot, new: Snapshot) -> list[MacroChange]:
    changes = []
    for macro in sorted({*old, *new}):
        if macro not in old or macro not in new:
            what = msg("a new macro") if macro in new else msg("this macro is gone")
            changes.append(MacroChange(macro, what, "", 1))
            continue
        found = [
            (what, at)
            for at in {**old[macro], **new[macro]}
            for what in _in_situation(old[macro].get(at), new[macro].get(at))
        ]
        first_seen = dict(reversed(found))
        counts = Counter(what for what, _ in found)
        changes += [MacroChange(macro, what, first_seen[what], cases) for what, cases in counts.items()]
    return changes


def _now_and_before(now: str | None, before: str | None) -> str:
    now, before = (msg("nothing") if each is None else each for each in (now, before))
    return msg("{now}, was {before}", now=now, before=before)


def _in_situation(old: Rows | None, new: Rows | None) -> Iterator[str]:
    if old is None or new is None:
        yield msg("a case is new") if old is None else msg("a case is gone")
        return
    if old.get(REFUSED) != new.get(REFUSED):
        causes = (", ".join(rows.get(REFUSED, {}).values()) or msg("it runs") for rows in (new, old))
        yield _now_and_before(*causes)
        return
    for dice in (each for each in new if each in old and each != TEXT):
        yield from _in_row(old[dice], new[dice])
    yield from _in_row(old.get(TEXT, {}), new.get(TEXT, {}), anchored=False)
    if (before := [each for each in old if each not in (*new, TEXT)]) or any(each not in (*old, TEXT) for each in new):
        now = [each for each in new if each not in (*old, TEXT)]
        pools = [re.sub(r":[ \d]*", "", each[-1]) if each else "" for each in (now, before)]
        yield msg("the dice: ") + _now_and_before(pools[0] or None, pools[1] or None)


def _in_row(old: dict[str, str], new: dict[str, str], anchored: bool = True) -> Iterator[str]:
    """How a row changed.

    A named outcome is located by the numbers that lead to it: the first, and the one just before it.
    """
    steady: list[str] = []
    for label in {**new, **old}:
        now, before = new.get(label), old.get(label)
        is_a_number = bool(re.fullmatch(r"-?[\d.]+", now or ""))
        if now == before:
            steady += [_number(label, new[label])] if anchored and is_a_number else []
            continue
        anchor = "" if is_a_number else ", ".join(dict.fromkeys([*steady[:1], *steady[-1:]]))
        change = _now_and_before(_unshared(now, before), _unshared(before, now))
        yield (anchor or label) + msg(": ") + change + (f" ({label})" if anchor else "")


def _unshared(cell: str | None, other: str | None) -> str | None:
    """A cell's text or, for a legend, only the entries that changed."""
    shared = (other or "").split(" · ")
    return cell and (" · ".join(entry for entry in cell.split(" · ") if entry not in shared) or cell)


def _number(label: str, value: str) -> str:
    return msg("a total of {value}", value=value) if label.lower() == "total" else f"{label} {value}"
