"""The sums on Foundry's cards."""

from hybor_core.locale import msg
from simulator.verify.foundry.suite.tester import Tester
from simulator.verify.sums import richest

_HIDE = "await canvas.tokens.placeables[at].document.update({ hidden: true });"


def sums_shown(tester: Tester) -> None:
    """Everyone reads a card's sums, but only a GM those of a move against a hidden fighter, or by one."""
    tester.skip_first_release()
    world, move, at, lines = richest(tester.game, tester.game.texts(tester.language), tester.cases)
    for is_hidden in (False, True):
        tester.platform.lay(world)
        if is_hidden:
            tester.run(_HIDE, at=at)
        tester.platform.play(move)
        shown = [tester.read(user, -1, "[data-sum]") for user in ("gm", "bob")]
        tester.expect(msg("the sums on a card"), shown, [lines, [] if is_hidden else lines])
        folded = tester.read("gm", -1, ".rules-folded")
        thrown = tuple(f"{step['pool']} (" for step in move.steps if step["step"] == "roll")
        tester.expect(msg("the sums on a card"), [line for line in folded if line.startswith(thrown)], [])
        tester.expect(msg("the sums on a card"), len(tester.find("gm", -1, ".rules-unfold")), int(bool(folded)))
