"""The sums that an export shows, held to those of the Python rules."""

from collections.abc import Sequence
from functools import lru_cache
from random import Random

from exporters.compiler.sums.python import explaining
from hybor_core.engine.game import Game
from hybor_core.engine.samples import blank_duel
from hybor_core.engine.sum_lines import sum_lines
from hybor_core.engine.texts import Texts
from hybor_core.locale import msg
from hybor_core.model import Plain
from simulator.duels.moves import Move
from simulator.platforms.errors import BrokenError
from simulator.verify.every_way import ExploredMove
from simulator.verify.exhaustive import every_explored_move
from simulator.verify.findings import Difference, Findings, NotReachedError
from simulator.verify.moves import Case
from simulator.verify.packing import WAYS_A_BATCH, PackedMoves
from simulator.verify.platform import Replay
from simulator.verify.replaying import ImprovisingTable
from simulator.verify.shipped import Shipped
from simulator.verify.sum_drills import drills

SUMS = "sums"
# How many moves are replayed, and how many drills.
_QUICK, _FULL = (40, 10), (150, 70)
# How many times each course of events is tried, from different states.
_EACH_STORY = 3
_NO_JOURNAL: Plain = {"rolls": [], "draws": [], "answers": []}
_Way = tuple[ExploredMove, Plain, Plain]


def sums_of(game: Game, world: Plain, move: Plain, steps: Sequence[Plain]) -> list[Plain]:
    """The sums of a move, in the form that `replay` takes, which went by these steps."""
    table = ImprovisingTable(game, world, steps, Random(0))
    with explaining(table) as sums:
        table.play(move)
    return sums


def richest(game: Game, texts: Texts, cases: Sequence[Case]) -> tuple[Plain, Move, int, list[str]]:
    """The action with the most sums: its world, its move, its target or else its fighter, and the sums' lines."""
    found = []
    for world, move in ((case.world, case.moves[0]) for case in cases):
        named = [at for role in ("foe", "me") if (at := (move.inputs or {}).get(role)) is not None]
        if named and (sums := sums_of(game, world, {"action": move.id, "inputs": move.inputs}, move.steps)):
            by_step = ([each for each in sums if each["at"] == at] for at in range(len(move.steps)))
            found.append((world, move, named[0], [line for each in by_step for line in sum_lines(texts, each)]))
    if not found:
        raise NotReachedError(msg("no action was seen to work out a sum"))
    return max(found, key=lambda each: len(each[3]))


def _story(result: Plain) -> tuple[object, ...]:
    """What happens in a move, without its numbers."""
    told = ([step.get("event"), step.get("pool"), *step.get("values", {}).values()] for step in result["steps"])
    return tuple(each for step in told for each in step if isinstance(each, str))


@lru_cache(maxsize=1)
def _ways(cases: PackedMoves, most: int) -> list[_Way]:
    """One way of each story first, then others. The search's moves are preferred, since they take every branch."""
    by_story: dict[object, dict[int, int]] = {}
    for number, case in enumerate(cases):
        for at, result in enumerate(case.results):
            if "world" in result:
                by_story.setdefault(_story(result), {}).setdefault(number, at)
    ranked = [
        each for ways in by_story.values() for each in zip(range(_EACH_STORY), reversed(ways.items()), strict=False)
    ]
    Random(0).shuffle(ranked)
    chosen: dict[int, list[int]] = {}
    for _, (number, at) in sorted(ranked, key=lambda each: each[0])[:most]:
        chosen.setdefault(number, []).append(at)
    alone = (case.only(at) for number, case in enumerate(cases) for at in chosen.get(number, ()))
    return [(case, case.journals[0], case.results[0]) for case in alone]


def check_sums(replay: Replay, part: str, shipped: Shipped, game: Game, findings: Findings) -> None:
    if findings.differences:
        return
    if shipped.record.format == 1:
        findings.not_reached(part, SUMS, msg("an older Hybor made this export"))
        return
    with game.in_force():
        cases, world = every_explored_move(game, findings.quick), blank_duel(game)
    most, drill_count = _QUICK if findings.quick else _FULL
    ways, drilled = _ways(cases, most), drills(game.texts(), drill_count)
    trials = [
        {"world": case.world, "move": case.move | {"explained": True}, "journals": [journal]}
        for case, journal, _ in ways
    ]
    trials += [{"world": world, "move": move, "journals": [_NO_JOURNAL]} for move, _ in drilled]
    try:
        results = [got for at in range(0, len(trials), WAYS_A_BATCH) for got in replay(trials[at : at + WAYS_A_BATCH])]
    except BrokenError as error:
        findings.differences.append(Difference(part, SUMS, str(error)))
        return
    for (case, _, result), got in zip(ways, results, strict=False):
        wanted = result | {"sums": sums_of(game, case.world, case.move, result["steps"])}
        if key := next((key for key in wanted if wanted[key] != got.get(key)), None):
            lines = [sum_lines(game.texts(), each.get("sums", [])) for each in (wanted, got)]
            pair = lines if lines[0] != lines[1] else (wanted[key], got.get(key))
            what, inputs = msg("the sums of {move} differ", move=case.subject), case.move.get("inputs") or {}
            dice = [step["thrown"] for step in result["steps"] if step.get("thrown")]
            findings.differences.append(Difference(part, SUMS, what, pair[0], pair[1], inputs=inputs, dice=dice))
            return
    for (_, values), got in zip(drilled, results[len(ways) :], strict=True):
        for key in (key for key in values if values[key] != got["values"][key]):
            what = msg("`{name}` differs", name=key)
            findings.differences.append(Difference(part, SUMS, what, values[key], got["values"][key]))
            return
    findings.count(part, SUMS, len(trials))
