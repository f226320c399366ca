"""A card and its dice belong to the player and the actor whose action it is."""

from hybor_core.locale import msg
from simulator.verify.foundry.suite.cards import plain_roll, rolls_of
from simulator.verify.foundry.suite.tester import Tester

_TUMBLING, _LONG_AFTER = 2000, 60_000
_SPEAKER = """
  const [{ id, name }] = canvas.tokens.placeables;
  return { scene: canvas.scene.id, token: id, actor: fighters[0].id, alias: name };
"""


def authors(tester: Tester) -> None:
    """The player is the card's author, and still cannot change or delete it."""
    tester.skip_first_release()
    if not (found := plain_roll(tester)):
        return
    world, move = found
    tester.platform.lay(world)
    tester.platform.play(move)
    (message,) = tester.messages()
    tester.expect(msg("a card’s author"), (message["author"], message["speaker"]), ("ann", tester.run(_SPEAKER)))
    tester.do("log")
    tester.run("const [card] = game.messages; await card.update({ content: '' }); await card.delete();", "ann")
    tester.expect_notice("ann", tester.ui("card_kept"))
    tester.expect(msg("a card’s author"), tester.messages(), [message])
    tester.run("await (await ChatMessage.create({})).update({ content: 'Hello' });", "ann")
    tester.run("await game.messages.contents[0].delete();")
    tester.expect("a plain message", [each["content"] for each in tester.messages()], ["Hello"])


def dice_in_3d(tester: Tester) -> None:
    """Dice So Nice shows each roll once, in its player's colours, and nothing is written until it lands."""
    tester.skip_first_release()
    if not (found := plain_roll(tester)):
        return
    (world, move), what = found, msg("3D dice")
    tester.do("diceSoNice", True)
    for mode, viewers in (("public", ["ann", "bob", "gm", "gm2"]), ("gm", ["ann", "gm", "gm2"])):
        tester.platform.lay(world)
        tester.do("mode", "ann", mode)
        tester.do("background", "gm", mode == "gm")
        tester.open_card(move)
        tester.expect(what, tester.messages(), [])
        tester.expect_world(what, world)
        tester.do("elapse", _TUMBLING * len(rolls_of(move)) if mode == "public" else _LONG_AFTER)
        shown = [each for each in tester.do("log") if "tumbles" in each]
        tester.expect(what, [sorted(each["viewers"]) for each in shown], [viewers] * len(rolls_of(move)))
        tester.expect(what, (shown[0]["colours"], shown[0]["speaker"]), ("ann", tester.run(_SPEAKER)))
        tester.expect(what, [each["sound"] for each in tester.messages()], [None])
        tester.expect_world(what, move.world)
    tester.run("await ChatMessage.create({ rolls: [(await new Roll('1d6').evaluate()).toJSON()] });", "bob")
    tester.expect(what, {each["colours"] for each in tester.do("log") if "tumbles" in each}, {"bob"})
    tester.do("diceSoNice", False)
    tester.do("background", "gm", False)
