"""Checks the compiled rules inside a shipped script on every roll, through the script's own `replay`."""

from functools import lru_cache

from hybor_core.engine.game import Game
from simulator.verify.comparison import smallest_difference
from simulator.verify.every_way import Situation, situations
from simulator.verify.findings import BrokenError, Difference, Findings
from simulator.verify.journals import journal_flaws
from simulator.verify.moves import one_move
from simulator.verify.platform import Replay
from simulator.verify.replaying import mismatch_in, replayed_mismatch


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
                findings.note_sampled(situation.subject)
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
        found = mismatch_in(replay, game, world, cases[at], expected)
        if found is None:
            continue
        case = one_move(game, world, situation.move_id, move.get("inputs"), expected["steps"])
        return smallest_difference(game, part, case, found, lambda each: replayed_mismatch(replay, game, each))
    return None
