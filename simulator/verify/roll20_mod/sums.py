"""The sums in the Mod's messages."""

from hybor_core.locale import msg
from simulator.platforms.roll20_mod.sandbox import EVERYONE
from simulator.verify.findings import expect
from simulator.verify.lockstep import cases_of
from simulator.verify.roll20_mod.campaign import token_id
from simulator.verify.roll20_mod.driver import ModDriver
from simulator.verify.session.examples import first
from simulator.verify.sums import lines_by_step, varied


def check_sums_shown(mod: ModDriver) -> None:
    """The table reads each sum once, unless a token of the move is on the GM's layer."""
    mod.skip_first_release()
    found = list(varied(mod.game, cases_of(mod.game, mod.quick)))
    hidden = first(found, msg("no action was seen to work out a sum"))
    for (world, move), is_hidden in (*((each, False) for each in found), (hidden, True)):
        mod.lay(world, "fr")
        lines = [line for step in lines_by_step(mod.game, mod.texts, world, move) for line in step]
        if is_hidden and (me := (move.inputs or {}).get("me")) is not None:
            mod.sandbox.edit(token_id(me), {"layer": "gmlayer"})
            lines = []
        mod.play(move)
        told = (each for each in mod.posts if each.to == EVERYONE and each.lines)
        expect(
            msg("the sums on a card"), lines, [row for each in told for row in each.rows[1:] if row not in each.lines]
        )
