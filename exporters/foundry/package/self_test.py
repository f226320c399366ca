"""The self-test's cases: each action, played by the Python rules, for the owner to replay in a real Foundry."""

from collections.abc import Iterator
from itertools import islice

from exporters.foundry.client import actor_source
from hybor_core.engine import loop
from hybor_core.engine.declarations import Action
from hybor_core.engine.game import Game
from hybor_core.engine.generator import Generator
from hybor_core.engine.parameters import call_by_name
from hybor_core.engine.seeded import RecordingTable, encode_values
from hybor_core.engine.world import world_on
from hybor_core.errors import InputError
from hybor_core.files.content import ready_characters
from hybor_core.files.loading import blame
from hybor_core.model import Plain, Side, blank_record

_CASES_EACH, _TRIES = 3, 12


def self_test_data(game: Game, system_id: str) -> Plain:
    """The self-test's data.

    `actors` stand for the fighters of `world`. An action that neither can take as a fight starts has no case.
    """
    with game.in_force():
        fighters = _fighters(game)
        sides = [blank_record(Side), blank_record(Side)]
        start = {"round": 0, "scene": blank_record(game.scene), "sides": sides, "fighters": fighters}
        try:
            table = RecordingTable(game, start, Generator(0))
            loop.begin_scene(table)
            loop.begin_round(table)
            world = world_on(table, game)
            cases = [
                case for action in game.actions.values() for case in islice(_cases(game, world, action), _CASES_EACH)
            ]
        except InputError:
            raise
        except Exception as error:
            raise blame(error, game.folder) from error
    actors = [actor_source(game, fighter, system_id=system_id) for fighter in world["fighters"]]
    return {"actors": actors, "world": world, "cases": cases}


def _fighters(game: Game) -> list[Plain]:
    ready, blank = ready_characters(game), blank_record(game.fighter)
    pair = [
        next((each for each in ready if each["player"] is player), blank | {"name": name, "player": player})
        for name, player in (("A", True), ("B", False))
    ]
    return [fighter | {"index": index, "side": index, "agent": 0} for index, fighter in enumerate(pair)]


def _cases(game: Game, world: Plain, action: Action[...]) -> Iterator[Plain]:
    for seed in range(_TRIES):
        table = RecordingTable(game, world, Generator(seed))
        me, foe = table.fighters if seed % 2 == 0 else table.fighters[::-1]
        inputs = {each.name: {"me": me, "foe": foe}.get(each.name, each.default) for each in action.parameters}
        if action.refusal and call_by_name(action.refusal, {"table": table, **inputs}) is not None:
            continue
        plain = encode_values(action.parameters, list(inputs.values()))
        action.function(table, *inputs.values())
        after = zip(world["fighters"], world_on(table, game)["fighters"], strict=True)
        rolls = _steps(table, "roll", "pool", "thrown")
        yield {
            "move": {"action": action.id, "inputs": plain},
            "rolls": rolls,
            "draws": _steps(table, "draw", "among", "drawn"),
            "answers": _steps(table, "ask", "question", "who", "answer"),
            "told": _steps(table, "tell", "event", "values"),
            "changes": [{name: value for name, value in now.items() if value != was[name]} for was, now in after],
        }
        if not rolls:
            return


def _steps(table: RecordingTable, kind: str, *keys: str) -> list[Plain]:
    return [{key: step[key] for key in keys} for step in table.steps if step["step"] == kind]
