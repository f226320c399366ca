"""What Roll20 leaves out: the selection, from a command that picks a target, and whispers to a GM who is away."""

import re

from hybor_core.locale import msg
from simulator.platforms.roll20_mod.sandbox import GM
from simulator.verify.findings import expect
from simulator.verify.roll20_mod import campaign
from simulator.verify.roll20_mod.campaign import character_id, token_id
from simulator.verify.roll20_mod.driver import ModDriver
from simulator.verify.session.examples import first


def check_targets(mod: ModDriver) -> None:
    """A command with a target acts for the token that it names, or else for a player's only one."""
    mod.skip_first_release()
    aimed = (each for each in mod.examples if "me" in each.inputs and each.inputs.get("foe") is not None)
    own = (each for each in aimed if each.is_player(each.inputs["me"]) and not mod.game.actions[each.move.id].gm)
    example = first(own, msg("no player’s action has a target"))
    me, foe = token_id(example.inputs["me"]), token_id(example.inputs["foe"])
    for named in (" --me @{selected|token_id}", ""):
        mod.lay(example.world)
        player, command = mod.command_for(example.move.id, example.inputs)
        typed = re.sub(r" --foe \S+", " --foe @{target|token_id}", command.replace(f" --me {me}", named))
        line = mod.sandbox.expanded(typed, [me], foe)
        mod.expect_move(example.move, mod.play(example.move, (player, line, [me])))
    mod.sandbox.do(("add", campaign.token("-Twin", character_id(example.inputs["me"]))))
    for sender in (player, GM):
        mod.expect_only(line, mod.sandbox.send(sender, line, [me]), sender, "mod.error.who_acts")


def check_welcome(mod: ModDriver) -> None:
    """A script that is saved while the GM is away greets them when they come, once."""
    mod.skip_first_release()
    player = campaign.controller(mod.lay_three()["fighters"][0])
    # With no state of its own, the Mod has no language chosen.
    mod.speak(mod.game.languages[0])

    def told(who: str, *, online: bool) -> list[str]:
        return [each.rows[0] for each in mod.sandbox.edit(who, {"_online": online})]

    for state, greeting, repeated in (({}, "title", 0), ({mod.name: {"version": 99}}, "mod.error.newer_state", 1)):
        told(GM, online=False)
        expect("ready", [], mod.sandbox.do(("restart", state)) + mod.sandbox.do(("restart",)))
        expect("ready", [], told(player, online=True))
        expect("ready", [mod.said(greeting)], told(GM, online=True))
        expect("ready", [mod.said(greeting)] * repeated, told(GM, online=False) + told(GM, online=True))
