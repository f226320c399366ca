"""The declared rolls that no action makes."""

from hybor_core.engine.declarations import no_dice
from hybor_core.engine.parameters import result_of
from hybor_core.locale import msg
from simulator.verify.foundry.suite.tester import Tester


def lone_rolls(tester: Tester) -> None:
    """Each has a button on the sheet, tells what the rules read from its dice, and changes nothing."""
    tester.skip_first_release()
    game, texts = tester.game, tester.texts
    made = [action.roll for action in game.actions.values()]
    lone = (each for each in game.rolls.values() if each.pool is not no_dice and not each.tracker and each not in made)
    for roll in tester.some(lone, msg("an action or the tracker makes every roll")):
        world = tester.lay_party()
        table = tester.table(world)
        # The second hero rolls, against the first foe.
        given = {"table": table, "me": table.fighters[2]}
        for each in (each for each in roll.parameters if each.name not in given):
            given[each.name] = each.kind.decode(1 if each.kind.is_reference else each.blank(), table.fighters)
        prepared = roll.prepare(given)
        pool = prepared["pool"]
        thrown = [1 + die % pool.sides for die in range(1, pool.count + 1)]
        tester.do("loadedDice", [{"formula": pool.notation, "thrown": thrown}] if thrown else [])
        tester.do("startAction", {"id": f"roll:{roll.id}", "inputs": {"me": 2, "foe": 1}, "fighterInputs": []})
        read = roll.read(prepared, pool.read(thrown).total)
        key = "ruling.rolled_against" if roll.against else "ruling.rolled"
        lines = [texts.fill(key, {**read, "who": world["fighters"][2]["name"]})]
        for name, part in (each for each in roll.readings.items() if each[0] != "margin"):
            kind = result_of(part)
            lines.append(texts.fill("ruling.read", {"reason": texts.value(kind, kind.encode(read[name]))}))
        tester.expect(roll.id, tester.read("ann", -1, "h3")[0].startswith(texts[f"roll.{roll.id}"]), True)
        tester.expect(roll.id, tester.read("ann", -1, "[data-line]")[1:], lines)
        tester.expect_world(roll.id, world)
