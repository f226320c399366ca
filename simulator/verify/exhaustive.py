"""Checks the compiled rules inside a shipped script, through the script's own `replay`."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache, partial

from hybor_core.engine.abilities import Abilities
from hybor_core.engine.declarations import Action
from hybor_core.engine.game import Game
from hybor_core.engine.samples import blank_duel
from hybor_core.engine.turns import Turns
from hybor_core.locale import msg
from hybor_core.model import Plain, blank_record
from simulator.platforms.errors import BrokenError
from simulator.verify.branches.unreached import measured
from simulator.verify.comparison import Mismatch, smallest_difference
from simulator.verify.entry_points import ROLLS, VIEWS, entry_of, entry_points
from simulator.verify.every_way import ExploredMove
from simulator.verify.findings import Difference, Findings
from simulator.verify.journals import JournalChecks
from simulator.verify.moves import one_move
from simulator.verify.packing import PackedMoves, batches_of, in_pieces
from simulator.verify.platform import Replay
from simulator.verify.replaying import completed, mismatch_in, replayed_mismatch
from simulator.verify.sampled_moves import sampled_moves
from simulator.verify.search.mutations import Candidate
from simulator.verify.search.search import Search, explored, search
from simulator.verify.seatings import seating_moves

_SEAT = ("side", "present", "yielded", "arrives")


@dataclass(frozen=True)
class _Rules:
    """A game, which equals its copies with other texts, so that they share their cases."""

    actions: tuple[Action[...], ...]
    turns: Turns
    settings: str
    abilities: Abilities
    game: Game = field(compare=False)


@lru_cache(maxsize=2)
def _cases_of(rules: _Rules, quick: bool, only: frozenset[str] | None) -> tuple[PackedMoves, Search]:
    cases = PackedMoves(sampled_moves(rules.game, quick, only))
    found = search(rules.game, cases, quick, only)
    cases.extend(found.cases)
    return cases, found


def _cases(game: Game, quick: bool, only: frozenset[str] | None = None) -> tuple[PackedMoves, Search]:
    rules = _Rules(tuple(game.actions.values()), game.turns, repr(game.rules), game.abilities, game)
    return _cases_of(rules, quick, only)


def found_moves(game: Game, quick: bool) -> PackedMoves:
    """The moves that the search kept. Needs the game in force."""
    return _cases(game, quick)[1].cases


def every_explored_move(game: Game, quick: bool) -> PackedMoves:
    """The sampled moves, then those that the search kept. Needs the game in force."""
    return _cases(game, quick)[0]


def check_every_roll(
    replay: Replay,
    part: str,
    game: Game,
    findings: Findings,
    shipped: Game | None = None,
    has_tracker: bool = True,
    is_apart: bool = False,
) -> None:
    """Compare `replay` (see `Platform`) with the rules on the explored moves, up to the first difference.

    Args:
        shipped: The share of the game that this part holds, if it is not the whole.
        is_apart: No other part is judged by this `game`, so cases are found for this one's entry points alone.
    """
    with game.in_force():
        entries = tried = list(entry_points(shipped or game, has_tracker))
        if _only_plays(replay, game):
            tried = [entry for entry in entries if entry.subject not in (ROLLS, VIEWS)]
            for subject in sorted({entry.subject for entry in entries} & {ROLLS, VIEWS}):
                reason = msg("an older Hybor made this export")
                findings.not_reached(part, subject, reason)

        names, judge = {entry_of(entry.move) for entry in tried}, game
        packed, found = _cases(game, findings.quick, frozenset(each.subject for each in tried) if is_apart else None)
        cases: Iterable[ExploredMove] = (case for case in packed if entry_of(case.move) in names)
        if shipped and game.abilities and not shipped.abilities.in_play:
            judge = game.for_fighters(())
            cases = _played_without_abilities(judge, cases)
        with judge.in_force():
            agrees = _all_agree(replay, part, judge, cases, findings)
        if agrees:
            reached = frozenset().union(*(found.reached.get(name, ()) for name in names))
            findings.note_lines(measured(found.probed.goals(entries), reached))
            _check_seatings(replay, part, game, list(seating_moves(game, tried, findings.quick)), findings)


def _played_without_abilities(game: Game, cases: Iterable[ExploredMove]) -> Iterator[ExploredMove]:
    """The same cases for a part that uses no ability, which spares it a search of its own. Needs that game in force."""
    for case in cases:
        ways = (explored(game, Candidate(case.world, case.move, each.get("steps", ()))) for each in case.results)
        yield from filter(None, ways) if any(map(game.abilities.concern, case.world["fighters"])) else [case]


def _check_seatings(replay: Replay, part: str, game: Game, cases: list[ExploredMove], findings: Findings) -> None:
    """A duel cannot script these tables, so a difference shows where each fighter stands."""
    for case in cases:
        if found := mismatch_in(replay, game, case.world, case.move, case.journals[0], case.results[0]):
            seats = {each["name"]: {name: each[name] for name in _SEAT} for each in case.world["fighters"]}
            subject, inputs = case.move.get("id") or case.move_id, {"round": case.world["round"], "fighters": seats}
            findings.differences.append(Difference(part, subject, found.what, found.expected, found.got, inputs=inputs))
            return
        findings.count(part, case.subject)


def _only_plays(replay: Replay, game: Game) -> bool:
    """Whether `replay` is an older one, which knows neither rolls nor views and takes a view for a loop step."""
    trial = {
        "world": blank_duel(game),
        "move": {"view": "turns", "id": "is_out", "who": 0, "loop": "begin_scene"},
        "journals": [{"rolls": [], "draws": [], "answers": []}],
    }
    try:
        return "values" not in replay([trial])[0]
    except BrokenError:
        return False


def _all_agree(replay: Replay, part: str, game: Game, cases: Iterable[ExploredMove], findings: Findings) -> bool:
    journals = JournalChecks(replay, game)
    for batch in batches_of(cases):
        for pieces in batches_of(piece for case in batch for piece in in_pieces(case)):
            if difference := _difference_in(replay, part, game, pieces):
                findings.differences.append(difference)
                return False
        for case in batch:
            journals.note(case)
            refusals = sum("refusal" in result for result in case.results)
            findings.count(part, case.subject, len(case.results) - refusals)
            findings.count_refusals(part, case.subject, refusals)
            if case.sampled:
                findings.note_sampled(case.subject)
    if flaw := next(journals.flaws(), None):
        findings.differences.append(Difference(part, "replay", flaw))
    return flaw is None


def _difference_in(replay: Replay, part: str, game: Game, batch: list[ExploredMove]) -> Difference | None:
    """The first difference in a batch of moves.

    The ways of a failed batch are tried one by one, to show a small case. It fails even if none of them does.
    """
    ways = [(case, *way) for case in batch for way in zip(case.journals, case.results, strict=True)]
    try:
        results = replay([{"world": each.world, "move": each.move, "journals": each.journals} for each in batch])
    except BrokenError as error:
        suspects, what = ways, str(error)
    else:
        pairs = zip(ways, [*results, *[{}] * len(ways)], strict=False)
        suspects = [way for way, got in pairs if not way[2].items() <= completed(got, way[0].world).items()]
        what = msg("its result differs")
    for case, journal, expected in suspects:
        if found := mismatch_in(replay, game, case.world, case.move, journal, expected):
            if "values" in expected:
                return _value_difference(game, part, case, expected, found)
            played = one_move(game, case.world, case.move_id, case.move.get("inputs"), expected["steps"])
            return smallest_difference(game, part, played, found, partial(replayed_mismatch, replay, game))
    if not suspects:
        return None
    cause = msg("each case passes alone, but not when it follows others: {what}", what=what)
    return Difference(part, suspects[0][0].subject, cause)


def _value_difference(game: Game, part: str, case: ExploredMove, expected: Plain, found: Mismatch) -> Difference:
    """The difference in a roll's or a view's values.

    A duel cannot script these moves on every target, so the inputs show what is unusual about the fighters.
    """
    move, blank = case.move, blank_record(game.fighter)
    inputs = dict(move["inputs"]) if "roll" in move else {"me": move["who"]}
    for role in inputs.keys() & {"me", "foe"}:
        if inputs[role] is not None:
            fighter = case.world["fighters"][inputs[role]]
            inputs[role] = {name: value for name, value in fighter.items() if value != blank[name]}
    rules = game.rolls[move["roll"]].rules if "roll" in move else ()
    dice = [step["thrown"] for step in expected["steps"] if step.get("thrown")]
    return Difference(part, move.get("roll") or move["id"], found.what, found.expected, found.got, rules, inputs, dice)
