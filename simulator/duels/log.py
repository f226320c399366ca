"""A duel's steps in words, each with its rules and its sums."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from hybor_core.engine.narration import Narrator
from hybor_core.files.scenario import Scenario
from hybor_core.language import Language
from hybor_core.model import Plain


class Entry(NamedTuple):
    """`kind` is that of its step, or `round`, `refusal` or `ending`. A step that has only sums has an empty `line`."""

    kind: str
    line: str
    rules: Sequence[str] = ()
    sums: Sequence[Plain] = ()


def entries_of(
    scenario: Scenario, steps: Sequence[Plain], sums: Sequence[Plain], language: Language | None
) -> list[Entry]:
    game, narrator, entries = scenario.game, Narrator(scenario.game, scenario.names, language), []
    sums_at = defaultdict(list)
    for each in sums:
        sums_at[each["at"]].append(each)
    for at, step in enumerate(steps):
        declared = game.events.get(step.get("event", "")) or game.questions.get(step.get("question", ""))
        if (line := narrator.line(step)) or sums_at[at]:
            kind = "round" if step.get("event") == "round_begins" else step["step"]
            entries.append(Entry(kind, line or "", declared.rules if declared else (), sums_at[at]))
    return entries
