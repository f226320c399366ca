"""Plays the core's moves through a platform's real entry points, and compares after each one."""

from collections.abc import Iterator, Sequence
from random import Random
from typing import Any

from hybor_core.engine.game import Game
from hybor_core.engine.generator import Generator
from hybor_core.engine.kinds import fields_of
from hybor_core.engine.narration import Narrator
from hybor_core.engine.parameters import call_by_name
from hybor_core.engine.world import Plain
from hybor_core.language import tr
from simulator.verify.findings import BrokenError, Difference, Findings
from simulator.verify.moves import Move, MoveTable
from simulator.verify.platform import Observed, Platform, is_compared
from simulator.verify.samples import sample_duel, sample_input

_CASES_PER_ACTION = 40
_FIGHTS, _ROUNDS = 4, 6


def check_in_lockstep(platform: Platform, part: str, game: Game, findings: Findings) -> None:
    """Stops at the first difference."""
    with game.in_force():
        for subject, world, moves in _cases(game):
            if difference := _first_difference(platform, part, game, world, moves):
                findings.differences.append(difference)
                return
            findings.count(part, subject)


def _cases(game: Game) -> Iterator[tuple[str, Plain, Sequence[Move]]]:
    random = Random(0)
    for action in game.actions.values():
        for case in range(_CASES_PER_ACTION if action.roll else 2):
            world = sample_duel(game, random)
            table = MoveTable(game, world, Generator(1, case))
            fighters = dict(zip(("me", "foe"), table.fighters, strict=True))
            inputs = {each.name: fighters.get(each.name) or sample_input(each, random) for each in action.parameters}
            allowed = not action.refusal or call_by_name(action.refusal, {"table": table, **inputs}) is None
            if allowed and "me" in inputs:
                action(table, **inputs)
                yield action.id, world, table.moves
    for fight in range(_FIGHTS):
        world = sample_duel(game, random)
        table = MoveTable(game, world, Generator(2, fight))
        table.play(_ROUNDS)
        yield "fights", world, table.moves


def _first_difference(
    platform: Platform, part: str, game: Game, world: Plain, moves: Sequence[Move]
) -> Difference | None:
    platform.lay(world)
    for move in moves:
        try:
            mismatch = next(_mismatches(game, move, platform.play(move)), None)
        except BrokenError as error:
            mismatch = (str(error), None, None)
        if mismatch:
            rules = game.actions[move.id].rules if move.inputs is not None else game.turns.rules
            return Difference(part, move.id, *mismatch, rules, move.inputs or {}, move.dice)
    return None


def _mismatches(game: Game, move: Move, seen: Observed) -> Iterator[tuple[str, Any, Any]]:
    names = [fighter["name"] for fighter in move.world["fighters"]]
    narrator = Narrator(game, names, "en")
    lines = [line for step in move.steps if (line := narrator.line(step))]
    for expected, got in zip([*lines, ""], [*seen.lines, ""], strict=False):
        if expected != got:
            yield tr("what happens differs", "le déroulement diffère"), expected, got
    for name, expected_fighter, fighter in zip(names, move.world["fighters"], seen.fighters, strict=True):
        for field, spec in fields_of(game.fighter).items():
            if is_compared(spec) and expected_fighter[field] != fighter.get(field):
                yield f"{name}: {field}", expected_fighter[field], fighter.get(field)
    if seen.dice_left:
        yield tr("dice left unrolled", "dés non lancés"), 0, seen.dice_left
    if move.next_actor != seen.next_actor:
        actors = ("-" if index is None else names[index] for index in (move.next_actor, seen.next_actor))
        yield tr("who acts next", "qui agit ensuite"), next(actors), next(actors)
