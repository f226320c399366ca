"""The labels of the faults that are known to survive. `survivors/shared.toml` gives their format."""

import tomllib
from functools import cache
from pathlib import Path

from benchmarks.mutation.judging import SURVIVED
from benchmarks.mutation.plan import Planting


@cache
def _listed() -> list[tuple[str, dict[str, str]]]:
    files = [
        tomllib.loads(path.read_text(encoding="utf-8")) for path in sorted(Path(__file__).parent.glob("survivors/*"))
    ]
    return [(label, entry) for label in ("missed", "harmless") for file in files for entry in file.get(label, [])]


def label_of(planting: Planting, outcome: str) -> tuple[str, str]:
    """`harmless`, `missed` or `unlisted`, and why."""
    if outcome != SURVIVED:
        return "missed", outcome
    line, place = "".join(planting.fault.line.split()), f"{planting.game.id}, {planting.kind.name}"
    for label, entry in _listed():
        is_there = entry.get("in", "") in place and entry.get("function", planting.function) == planting.function
        if is_there and "".join(entry["fault"].split()) in line:
            return label, entry["why"]
    return "unlisted", "Label it in benchmarks/mutation/survivors/."
