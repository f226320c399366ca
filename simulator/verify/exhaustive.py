"""Checks the compiled rules inside a shipped script on every roll, through the script's own `replay`."""

from collections.abc import Iterator
from functools import lru_cache, partial

from hybor_core.engine.game import Game
from simulator.verify.comparison import smallest_difference
from simulator.verify.every_way import Situation
from simulator.verify.findings import BrokenError, Difference, Findings
from simulator.verify.journals import journal_flaws
from simulator.verify.moves import one_move
from simulator.verify.platform import Replay
from simulator.verify.replaying import mismatch_in, replayed_mismatch
from simulator.verify.situations import situations

# A call into V8 costs as much as replaying a way or two.
_WAYS_A_CALL = 100


@lru_cache(maxsize=2)
def _situations(game: Game, quick: bool) -> list[Situation]:
    return list(situations(game, quick))


def check_every_roll(replay: Replay, part: str, game: Game, findings: Findings) -> None:
    """`replay` is that of `Platform`. It stops at the first difference."""
    with game.in_force():
        for batch in _batches(_situations(game, findings.quick)):
            if difference := _difference_in(replay, part, game, batch):
                findings.differences.append(difference)
                return
            for situation in batch:
                findings.count(part, situation.subject, len(situation.results))
                if situation.sampled:
                    findings.note_sampled(situation.subject)
        if flaw := next(journal_flaws(replay, game, _situations(game, findings.quick)), None):
            findings.differences.append(Difference(part, "replay", flaw))


def _batches(situations: list[Situation]) -> Iterator[list[Situation]]:
    batch, ways = [], 0
    for situation in situations:
        batch.append(situation)
        ways += len(situation.results)
        if ways >= _WAYS_A_CALL or situation is situations[-1]:
            yield batch
            batch, ways = [], 0


def _difference_in(replay: Replay, part: str, game: Game, batch: list[Situation]) -> Difference | None:
    try:
        results = iter(replay([{"world": each.world, "move": each.move, "journals": each.journals} for each in batch]))
    except BrokenError:
        # Tried one by one, the way that throws shows itself.
        results = iter([])
    for each in batch:
        for journal, expected in zip(each.journals, each.results, strict=True):
            if expected.items() <= next(results, {}).items():
                continue
            if found := mismatch_in(replay, game, each.world, each.move, journal, expected):
                case = one_move(game, each.world, each.move_id, each.move.get("inputs"), expected["steps"])
                return smallest_difference(game, part, case, found, partial(replayed_mismatch, replay, game))
    return None
