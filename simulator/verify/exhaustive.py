"""Checks the compiled rules inside a shipped script on every roll, through the script's own `replay`."""

from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from typing import Any

from hybor_core.engine.game import Game
from hybor_core.engine.narration import Narrator
from hybor_core.engine.world import Plain
from hybor_core.language import tr
from simulator.duels.moves import Move
from simulator.verify.comparison import Mismatch, smallest_difference, state_mismatches
from simulator.verify.every_way import Situation, situations
from simulator.verify.findings import BrokenError, Difference, Findings
from simulator.verify.journals import journal_flaws
from simulator.verify.moves import Case
from simulator.verify.platform import Replay


@lru_cache(maxsize=2)
def _situations(game: Game, quick: bool) -> list[Situation]:
    return list(situations(game, quick))


def check_every_roll(replay: Replay, part: str, game: Game, findings: Findings) -> None:
    """`replay` is that of `Platform`. It stops at the first difference."""
    with game.in_force():
        for situation in _situations(game, findings.quick):
            if difference := _difference_in(replay, part, game, situation):
                findings.differences.append(difference)
                return
            findings.count(part, situation.subject, len(situation.results))
            if situation.sampled:
                findings.note(
                    tr(
                        f"{situation.subject} can go too many ways: some of its rolls were sampled.",
                        f"{situation.subject} a trop d’issues : certains jets sont échantillonnés.",
                    )
                )
        if flaw := next(journal_flaws(replay, game, _situations(game, findings.quick)), None):
            findings.differences.append(Difference(part, "replay", flaw))


def _difference_in(replay: Replay, part: str, game: Game, situation: Situation) -> Difference | None:
    world, move = situation.world, situation.move
    cases = [{"move": move, "journal": journal} for journal in situation.journals]
    try:
        results = replay(world, cases)
    except BrokenError:
        results = []
    for at, expected in enumerate(situation.results):
        if results and expected.items() <= results[at].items():
            continue
        found = _mismatch(replay, game, world, cases[at], expected)
        if found is None:
            continue
        if "refusal" in expected or "loop" in move:
            rules = (game.turns if "loop" in move else game.actions[situation.subject]).rules
            dice = [roll["thrown"] for roll in situation.journals[at]["rolls"]]
            return Difference(
                part, situation.subject, found.what, found.expected, found.got, rules, move.get("inputs", {}), dice
            )
        made = Move(situation.subject, move["inputs"], expected["steps"], expected["world"], None, {})
        case = Case(situation.subject, world, [made])
        return smallest_difference(game, part, case, found, lambda each: replayed_mismatch(replay, game, each))
    return None


def replayed_mismatch(replay: Replay, game: Game, case: Case) -> Mismatch | None:
    """The first mismatch when a case's actions are each given to `replay`."""
    world = case.world
    for at, move in enumerate(case.moves):
        journal = {
            name: [step for step in move.steps if step["step"] == kind and step.get("thrown") != []]
            for name, kind in (("rolls", "roll"), ("draws", "draw"), ("answers", "ask"))
        }
        made = {"loop": move.id} if move.inputs is None else {"action": move.id, "inputs": move.inputs}
        asked = {"move": made, "journal": journal}
        if mismatch := _mismatch(replay, game, world, asked, {"steps": move.steps, "world": move.world}):
            return replace(mismatch, move=at)
        world = move.world
    return None


def _mismatch(replay: Replay, game: Game, world: Plain, case: Plain, expected: Plain) -> Mismatch | None:
    try:
        return next(_mismatches(game, world, expected, replay(world, [case])[0]), None)
    except BrokenError as error:
        return Mismatch(str(error))


def _mismatches(game: Game, world: Plain, expected: Plain, got: Plain) -> Iterator[Mismatch]:
    narrator = Narrator(game, [fighter["name"] for fighter in world["fighters"]])

    def words(step: Any) -> Any:
        try:
            return narrator.line(step)
        except (LookupError, TypeError, ValueError):
            return None

    if expected.get("refusal") != got.get("refusal"):
        yield Mismatch(tr("why it is refused", "le motif du refus"), expected.get("refusal"), got.get("refusal"))
    ends = [{"step": "end"}], [got.get("need") or {"step": "end"}]
    for wanted, step in zip([*expected["steps"], *ends[0]], [*got.get("steps", []), *ends[1]], strict=False):
        if wanted != {key: value for key, value in step.items() if key != "options" or key in wanted}:
            lines = words(wanted), words(step)
            shown = (lines[0] or wanted, lines[1] or step) if lines[0] != lines[1] else (wanted, step)
            yield Mismatch(tr("what happens differs", "le déroulement diffère"), *shown, wanted)
    if "world" in expected:
        after = got.get("world") or {"fighters": [{}] * len(world["fighters"])}
        yield from state_mismatches(game, expected["world"]["fighters"], after["fighters"])
        for key, wanted in expected["world"].items():
            if wanted != after.get(key):
                yield Mismatch(key, wanted, after.get(key))
