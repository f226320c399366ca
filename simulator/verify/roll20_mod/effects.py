"""The markers of the rules' effects, which the GM may set by hand."""

from hybor_core.locale import msg
from simulator.verify.findings import NotReachedError, expect
from simulator.verify.roll20_mod.campaign import token_id
from simulator.verify.roll20_mod.driver import ModDriver


def check_effect_markers(mod: ModDriver) -> None:
    """A marker adds its effect, for as many rounds as its digit says, and taking it off ends the effect."""
    assert mod.game.effects
    kind, markers = mod.game.effects.kinds[0].name.lower(), {each.id: each.marker for each in mod.game.sheet.statuses}
    if [*markers.values()].count(markers[kind]) > 1:
        raise NotReachedError(msg("two statuses share a marker"))
    world = mod.examples.unhurt()
    mod.lay(world | {"fighters": [each | {"effects": []} for each in world["fighters"]]})
    for typed, rounds in ((f"{markers[kind]}@3", [3]), ("", []), (markers[kind], [0])):
        mod.sandbox.edit(token_id(0), {"statusmarkers": typed})
        if mod.saved["cards"]:
            raise NotReachedError(msg("a reaction asks a question"))
        held = [each["rounds"] for each in mod.observe().fighters[0]["effects"] if each["kind"] == kind]
        painted = mod.sandbox.token(token_id(0))["statusmarkers"].split(",")
        drawn = [each for each in painted if each.split("@")[0] == markers[kind]]
        expect(msg("an effect on a token"), (rounds, [typed] * len(rounds)), (held, drawn))
