"""The sums on Foundry's cards."""

from hybor_core.locale import msg
from simulator.verify.foundry.suite.tester import Tester
from simulator.verify.sums import lines_by_step, varied

_HIDE = "await canvas.tokens.placeables[0].document.update({ hidden: true });"


def sums_shown(tester: Tester) -> None:
    """Everyone reads a card's sums, but only a GM those of a card with a hidden fighter."""
    tester.skip_first_release()
    what, texts = msg("the sums on a card"), tester.game.texts(tester.language)
    found = tester.some(varied(tester.game, tester.cases), msg("no action was seen to work out a sum"))
    for (world, move), is_hidden in (*((each, False) for each in found), *((each, True) for each in found[:1])):
        lines = [line for step in lines_by_step(tester.game, texts, world, move) for line in step]
        tester.platform.lay(world)
        if is_hidden := is_hidden and 0 in ((move.inputs or {}).get(each) for each in ("me", "foe")):
            tester.run(_HIDE)
        tester.platform.play(move)
        shown = [tester.read(user, -1, "[data-sum]") for user in ("gm", "bob")]
        tester.expect(what, shown, [lines, [] if is_hidden else lines])
