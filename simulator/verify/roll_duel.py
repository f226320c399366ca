"""A scripted duel for a roll that a macro got wrong. It shows how the rules read the same dice."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from random import Random
from typing import Any

from hybor_core.engine.declarations import Action, Roll, choices_of
from hybor_core.engine.dice import Pool
from hybor_core.engine.game import Game
from hybor_core.engine.generator import Generator
from hybor_core.engine.reference import encode_values
from hybor_core.engine.world import Plain, encode, encode_record
from simulator.duels.moves import MoveRecorder, UnfitError
from simulator.verify.moves import Case
from simulator.verify.samples import sample_duel, sample_inputs
from simulator.verify.shrinking import scenario_of

_ROLES = ("me", "foe")
_SEAT = ("name", "index", "side", "player")


class _OneThrow(MoveRecorder):
    """The first dice are given. Any after them are seeded."""

    def __init__(self, game: Game, world: Plain, pool: Pool, thrown: Sequence[int]) -> None:
        super().__init__(game, world, Generator(0))
        self._first: tuple[Pool, Sequence[int]] | None = (pool, thrown)

    def throw(self, who: Any, pool: Pool) -> Sequence[int]:
        first, self._first = self._first, None
        if first is None:
            return super().throw(who, pool)
        if first[0] != pool:
            raise UnfitError
        return list(first[1])


def duel_of_roll(game: Game, roll: Roll, prepared: Mapping[str, Any], thrown: Sequence[int]) -> Plain | None:
    """From the result of `roll.prepare`. None unless an action makes that very roll. Needs the game in force."""
    world = sample_duel(game, Random(0))
    for index, role in enumerate(_ROLES):
        if prepared.get(role) is not None:
            seat = {name: world["fighters"][index][name] for name in _SEAT}
            world["fighters"][index] = encode_record(game.fighter, prepared[role]) | seat
    actions = sorted((each for each in game.actions.values() if each.roll is roll), key=lambda each: each.gm)
    for action in actions:
        for inputs in _inputs_to_try(action, roll, prepared):
            table = _OneThrow(game, world, prepared["pool"], thrown)
            # A macro is tried at the ends of every range, where the rest of an action may have no answer.
            with suppress(UnfitError, ArithmeticError, ValueError, IndexError):
                table.make(action.id, inputs)
                if table.moves[0].dice[:1] == [list(thrown)]:
                    return scenario_of(game, Case(action.id, world, table.moves))
    return None


def _inputs_to_try(action: Action[...], roll: Roll, prepared: Mapping[str, Any]) -> Iterator[Plain]:
    """A macro asks for the mode, where an action works it out. So each switch that bears on the mode is tried."""
    sampled = sample_inputs(action, len(_ROLES), Random(0))
    inputs = {each.name: sampled[each.name] for each in action.parameters if each.required}
    given = [each for each in action.parameters if each.name in prepared and each.name not in _ROLES]
    inputs |= encode_values(given, [prepared[each.name] for each in given])
    inputs |= {role: index for index, role in enumerate(_ROLES) if role in sampled}
    yield inputs
    mode_alone = {each.name for each in roll.parameters} - {each.name for each in replace(roll, mode=None).parameters}
    for each in given:
        if each.name in mode_alone and each.kind.tag in ("bool", "enum"):
            yield from (inputs | {each.name: encode(each.kind, value)} for value in choices_of(each.kind))
