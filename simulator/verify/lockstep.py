"""Plays the rules' moves through a platform's real entry points, and compares after each one."""

from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from itertools import takewhile

from exporters.compiler.footprints import footprints_of
from hybor_core.engine.game import Game
from hybor_core.engine.narration import Narrator
from hybor_core.locale import msg
from simulator.duels.moves import Move
from simulator.platforms.errors import BrokenError
from simulator.verify.cases import lockstep_cases
from simulator.verify.comparison import Mismatch, difference_at, smallest_difference, state_mismatches
from simulator.verify.findings import Difference, Findings
from simulator.verify.moves import Case, has_begun
from simulator.verify.platform import Observed, Platform
from simulator.verify.replaying import replayed_mismatch


@lru_cache(maxsize=4)
def cases_of(game: Game, quick: bool) -> list[Case]:
    return list(lockstep_cases(game, quick))


def check_in_lockstep(platform: Platform, part: str, game: Game, findings: Findings) -> None:
    """Play each lockstep case on a platform, up to the first difference."""
    with game.in_force():
        for case in cases_of(game, findings.quick):
            if found := first_mismatch(platform, game, case):
                difference = smallest_difference(
                    game, part, case, found, lambda each: first_mismatch(platform, game, each)
                )
                findings.differences.append(difference)
                return
            findings.count(part, case.subject)


def difference_on(platform: Platform, part: str, game: Game, case: Case) -> Difference | None:
    """The first difference when a scripted case is played by the buttons, and then by the compiled rules alone."""
    # A refused move posts nothing to compare.
    clicked = [move for move in case.moves if not move.refusal] if _has_buttons(game, case) else []
    clicked = list(takewhile(lambda move: not _wipes_the_order(game, move), clicked))
    found = first_mismatch(platform, game, replace(case, moves=clicked)) if clicked else None
    found = found or replayed_mismatch(platform.replay, game, case)
    return difference_at(game, part, case, found) if found else None


def _has_buttons(game: Game, case: Case) -> bool:
    """Whether buttons can play this case.

    No button leads to the middle of a fight, begins a round outside one, begins a fight twice, or runs hooks alone.
    """
    first, *later = [move.id for move in case.moves if move.inputs is None] or ["begin_fight"]
    return not has_begun(game, case.world) and first == "begin_fight" and {*later} <= {"begin_round", "add_latecomer"}


def _wipes_the_order(game: Game, move: Move) -> bool:
    """An action of the whole table that levels the turn order, which a table plays only once the fight is ended."""
    if move.inputs is None or "me" in move.inputs or move.id not in game.actions or move.world["round"] == 0:
        return False
    first, *others = move.world["fighters"]
    written = footprints_of(game)["action"][move.id]["reorders"]
    return any(all(each.get(name) == first.get(name) for each in others) for name in written)


def first_mismatch(platform: Platform, game: Game, case: Case) -> Mismatch | None:
    at = 0
    try:
        platform.lay(case.world)
        for at, move in enumerate(case.moves):
            if mismatch := next(_mismatches(game, move, platform.play(move)), None):
                return replace(mismatch, move=at)
    except BrokenError as error:
        return Mismatch(str(error), move=at)
    return None


def _mismatches(game: Game, move: Move, seen: Observed) -> Iterator[Mismatch]:
    names = [fighter["name"] for fighter in move.world["fighters"]]
    narrator = Narrator(game, names, "en")
    told = [(line, step) for step in move.steps if (line := narrator.line(step))]
    for (expected, step), got in zip([*told, ("", None)], [*seen.lines, ""], strict=False):
        if expected != got:
            yield Mismatch(msg("what happens differs"), expected, got, step)
    yield from state_mismatches(game, move.world["fighters"], seen.fighters)

    def named(indexes: list[int | None]) -> list[str]:
        return [names[index] for index in indexes if index is not None]

    display = move.display
    compared = {
        msg("dice left unrolled"): (0, seen.dice_left),
        msg("who acts next"): (named([move.next_actor]), named([seen.next_actor])),
        msg("the scene"): (move.world["scene"], seen.scene),
        msg("the turn order"): (named(display["order"]), named([*seen.order])),
        msg("the tracker’s numbers"): (display["shown"], seen.shown),
        msg("the statuses"): (display["statuses"], [*map(sorted, seen.statuses)]),
        msg("the token bars"): (display["health"], seen.health),
    }
    yield from (Mismatch(what, wanted, got) for what, (wanted, got) in compared.items() if got != wanted)
