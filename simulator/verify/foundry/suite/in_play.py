"""What a game declares for the table alone: tokens that move, named fighters, hidden actions, an item's states."""

from random import Random

from hybor_core.engine.samples import sample_world
from hybor_core.locale import msg
from simulator.verify.foundry.platform import SQUARES_APART
from simulator.verify.foundry.suite.markup import capitalised
from simulator.verify.foundry.suite.tester import Tester
from simulator.verify.on_the_map import DRAGGED_METRES, dragging, naming, striding
from simulator.verify.session.examples import Examples

_SQUARE, _WORLDS = 100, 20
_DRAG = "const { document } = fighters[at].getActiveTokens()[0]; await document.update({ y: document.y + far });"


def token_spots(tester: Tester) -> list[list[float]]:
    return list(tester.run("return canvas.scene.tokens.map(({ x, y }) => [x, y]);"))


def _undo(tester: Tester) -> None:
    tester.do("click", "gm", -1, "[data-undo]")


def token_moves(tester: Tester) -> None:
    """A token goes as far as its card says, short of the other, and comes back when the card is undone."""
    for example, (who, other, metres) in striding(tester.game, Examples(tester.game, present=False)):
        tester.platform.lay(example.world)
        before = token_spots(tester)
        tester.platform.play(example.move)
        spots = token_spots(tester)
        gap = max(abs(one - two) for one, two in zip(spots[who], spots[other], strict=True)) / _SQUARE
        tester.expect(msg("the metres between two tokens"), gap, max(1, abs(who - other) * SQUARES_APART + metres))
        tester.expect(msg("the tokens on one square"), spots.count(spots[who]), 1)
        _undo(tester)
        tester.expect("undo", token_spots(tester), before)


def dragged_tokens(tester: Tester) -> None:
    """A drag in a fight is paid for. One that the rules refuse is the GM's alone to make, and is free."""
    world, opening, paid, refused = dragging(tester.game, Examples(tester.game, present=False))
    tester.platform.lay(world)
    for move in opening:
        tester.platform.play(move)
    before, far = token_spots(tester), DRAGGED_METRES * _SQUARE
    if refused and refused.inputs:
        me = refused.inputs["me"]
        owner = tester.run('return ["ann", "bob"].find((user) => fighters[at].ownership[user]);', at=me)
        tester.do("log")
        tester.run(_DRAG, owner, at=me, far=far)
        tester.expect_notice(owner, capitalised(tester.texts[str(refused.refusal)]))
        tester.expect(refused.id, token_spots(tester), before)
        tester.run(_DRAG, at=me, far=far)
        before[me][1] += far
        tester.expect(refused.id, token_spots(tester), before)
        tester.expect_world(refused.id, opening[-1].world)
    tester.run(_DRAG, at=(paid.inputs or {})["me"], far=far)
    tester.expect_world(paid.id, paid.world)
    _undo(tester)
    tester.expect("undo", token_spots(tester), before)
    tester.expect_world("undo", opening[-1].world)


def named_fighters(tester: Tester) -> None:
    """The sheet and the tracker name them, but a player does not read the name of one who is hidden."""
    world, index, named = naming(tester.game)
    tester.platform.lay(world)
    tester.do("enlist", list(range(len(world["fighters"]))))
    tester.run("await fighters[2].token.update({ hidden: true });")
    for user, unseen in (("gm", ""), ("ann", world["fighters"][2]["name"])):
        seen = {id: ", ".join(name for name in names if name != unseen) for id, names in named.items()}
        pairs = {id: {"label": tester.texts[f"label.{id}"], "value": value} for id, value in seen.items() if value}
        labels = {id: tester.texts.fill("ui.pair", pair) for id, pair in pairs.items()}
        tester.do("sheet", user, index)
        for id, label in labels.items():
            tester.expect("statuses", tester.read(user, "window", f'[data-status="{id}"]'), [label])
        rows = [each.attributes["data-rules-ties"] for each in tester.find(user, "tracker", "[data-rules-ties]")]
        tester.expect("statuses", " · ".join(labels.values()) in rows, True)


def hidden_actions(tester: Tester) -> None:
    """An action that a fighter is not offered has no button, and its macro says so."""
    game, random = tester.game, Random(0)
    for action in tester.some(
        (each for each in game.actions.values() if game.may_hide(each) and not each.on), msg("no action is hidden")
    ):
        worlds = (sample_world(game, random, (0, 1)) for _ in range(_WORLDS))
        for world in [each for each in worlds if not action.is_offered(tester.table(each).fighters[0])][:1]:
            tester.platform.lay(world)
            tester.do("sheet", "gm", 0)
            tester.expect(action.id, tester.read("gm", "window", f'[data-id="{action.id}"]'), [])
            tester.run("await game.system.api.startAction(id, { actor: fighters[0] });", id=action.id)
            tester.expect_notice("gm", tester.ui("not_offered"))


def item_states(tester: Tester) -> None:
    """A state of the item in hand stays with that item when another is drawn."""
    specs = (spec for spec in tester.specs.values() if spec.declared.of_item and spec.kind.is_scalar)
    for spec in tester.some(specs, msg("no state describes an item")):
        tester.lay_party()
        make = "return (await fighters[0].createEmbeddedDocuments('Item', [{ name: 'New', type }]))[0].id;"
        one, two = (tester.run(make, type=spec.declared.of_item) for _ in range(2))
        fresh, used = spec.blank(), spec.kind.other(spec.blank(), spec.limits)
        tester.do("sheet", "ann", 0)
        tester.do("click", "ann", "window", f'[name="equip.{two}"]')
        tester.run("await fighters[0].update({ system: { [name]: used } });", name=spec.name, used=used)
        for item, value in ((one, fresh), (two, used)):
            tester.do("click", "ann", "window", f'[name="equip.{item}"]')
            tester.expect(f"system.{spec.name}", tester.source(0)["system"][spec.name], value)
        tester.run("await fighters[0].items.get(id).delete();", id=two)
        tester.expect(f"system.{spec.name}", tester.source(0)["system"][spec.name], fresh)
