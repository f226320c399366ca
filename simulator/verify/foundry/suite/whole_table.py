"""Actions that name no fighter, such as a new session, reach everyone: in the fight, on the map, or on no map."""

from collections.abc import Iterator
from contextlib import suppress
from random import Random

from hybor_core.engine.declarations import Action
from hybor_core.engine.samples import sample_inputs, sample_world
from hybor_core.locale import msg
from hybor_core.model import Plain
from simulator.duels.moves import Move, UnfitError
from simulator.verify.foundry.storage import fighter_in
from simulator.verify.foundry.suite.tester import Tester

_TRIES = 60
_DELETE_TOKEN = "await canvas.scene.tokens.contents.at(-1).delete();"


def whole_table(tester: Tester) -> None:
    actions = [each for each in tester.game.actions.values() if not any(p.kind.is_reference for p in each.parameters)]
    tester.lacking = msg("no action for the whole table was seen to change a fighter without asking a question")
    for action in actions:
        for world, move in _changing_the_last(tester, action, (0, 1, 1, 0)):
            for fighting in ([], [0, 1]):
                _lay(tester, world, fighting)
                _expect_reach(tester, msg("a hero with no token"), world, move, _DELETE_TOKEN)
        for world, move in _changing_the_last(tester, action, (0, 1, 1)):
            _lay(tester, world, [0, 1])
            _expect_reach(tester, msg("a token outside the fight"), world, move, "")
        # With no scene there is no token whose sheet the driver could open.
        for world, move in _changing_the_last(tester, action, (0, 0)) if action.gm else ():
            _lay(tester, world, [])
            _expect_reach(tester, msg("a world with no scene"), world, move, "await canvas.scene.delete();")


def _changing_the_last(tester: Tester, action: Action[...], sides: tuple[int, ...]) -> Iterator[tuple[Plain, Move]]:
    """A world in which the action changes the last fighter, if one can be found."""
    random = Random(0)
    for _ in range(_TRIES):
        table = tester.table(world := sample_world(tester.game, random, sides))
        with suppress(UnfitError):
            table.make(action.id, sample_inputs(action, len(sides), random))
            move = table.moves[0]
            if not move.questions and move.world["fighters"][-1] != world["fighters"][-1]:
                yield world, move
                return


def _lay(tester: Tester, world: Plain, fighting: list[int]) -> None:
    tester.platform.lay(world)
    if fighting:
        tester.do("enlist", fighting)


def _expect_reach(tester: Tester, what: str, world: Plain, move: Move, preparation: str) -> None:
    """The action changes everyone as the rules do, and its undo changes them back."""
    uuids = tester.run("return fighters.map(({ uuid }) => uuid);")

    def expect(expected: Plain) -> None:
        actors = tester.run("return uuids.map((uuid) => fromUuidSync(uuid).toObject());", uuids=uuids)
        for wanted, actor in zip(expected["fighters"], actors, strict=True):
            fighter = fighter_in(tester.game, actor, tester.platform.blank, uuids)
            tester.expect(f"{move.id}, {what}", fighter, {name: wanted[name] for name in fighter})

    tester.run(preparation)
    tester.do("loadDice", move.steps)
    tester.do(
        "startAction",
        {
            "id": move.id,
            "inputs": move.inputs,
            "gm": tester.game.actions[move.id].gm,
            "fighterInputs": [],
            "mayBeHidden": True,
        },
    )
    expect(move.world)
    tester.do("click", "gm", -1, "[data-undo]")
    expect(world)
