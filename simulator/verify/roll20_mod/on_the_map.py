"""Checks that tokens and moves agree, and of what a token's menu says of its fighter's ties."""

from math import dist

from hybor_core.locale import msg
from simulator.platforms.roll20_mod.sandbox import GM
from simulator.verify.findings import expect
from simulator.verify.on_the_map import DRAGGED_METRES, dragging, naming, striding
from simulator.verify.roll20_mod.campaign import PAGE, controller, token_id
from simulator.verify.roll20_mod.driver import ModDriver
from simulator.verify.roll20_mod.platform import dice_of, find_button

_SQUARE = 70
_IN_METRES = ("edit", PAGE, {"scale_units": "m", "scale_number": 1})


def _spot(mod: ModDriver, index: int) -> tuple[float, float]:
    [token] = (each for each in mod.sandbox.seen["graphic"] if each["_id"] == token_id(index))
    return token["left"], token["top"]


def check_token_moves(mod: ModDriver) -> None:
    """A token goes as far as its card says, and comes back when the card is undone."""
    for example, (who, other, metres) in striding(mod.game, mod.examples):
        mod.lay(example.world)
        player, command = mod.command_for(example.move.id, example.inputs)
        measured = [each.name for each in mod.game.actions[example.move.id].parameters if each.bounds.measured]
        command = " ".join([command, *(f"--{name} {example.inputs[name]}" for name in measured)])
        gap = abs(metres) + 2
        places = {who: {"left": gap * _SQUARE, "top": 700}, other: {"left": 0, "top": 700}}
        mod.sandbox.do(_IN_METRES, *(("place", token_id(index), place) for index, place in places.items()))
        mod.sandbox.send(player, command, after=[("load", dice_of(example.move.steps))])
        expect(msg("the metres between two tokens"), gap + metres, dist(_spot(mod, who), _spot(mod, other)) / _SQUARE)
        mod.accept(GM, mod.undo())
        expect("undo", (gap * _SQUARE, 700), _spot(mod, who))


def check_dragged_tokens(mod: ModDriver) -> None:
    """A drag in a fight is paid for. A player's that the rules refuse goes back, until the GM allows it."""
    world, opening, paid, refused = dragging(mod.game, mod.examples)
    mod.lay(world)
    for move in opening:
        mod.play(move)
    mod.sandbox.do(_IN_METRES)
    before, far = mod.state(), DRAGGED_METRES * _SQUARE
    if refused and refused.inputs:
        me = refused.inputs["me"]
        posts = mod.sandbox.edit(token_id(me), {"left": far})
        why = mod.said("mod.put_back", name=mod.names()[me], why=mod.texts[str(refused.refusal)])
        told = [each.rows[0] for each in mod.sandbox.read_by(controller(mod.fighters[me]), posts)]
        expect(refused.id, ([why], (0, 0), before), (told, _spot(mod, me), mod.state()))
        mod.sandbox.send(GM, find_button(posts, mod.said("mod.button.place")).command)
        expect(refused.id, ((far, 0), before), (_spot(mod, me), mod.state()))
    me = (paid.inputs or {})["me"]
    mod.posts = mod.sandbox.edit(token_id(me), {"top": far})
    mod.expect_move(paid, mod.observe())
    mod.accept(GM, mod.undo())
    expect("undo", ((0, 0), before), (_spot(mod, me), mod.state()))


def check_named_fighters(mod: ModDriver) -> None:
    world, index, named = naming(mod.game)
    mod.lay(world)
    rows = mod.type(GM, "menu", token_id(index))[0].rows
    wanted = [f"{mod.said(f'label.{id}')} \u2194 {', '.join(names)}" for id, names in named.items()]
    expect("menu", wanted, list(rows[1 : len(wanted) + 1]))
