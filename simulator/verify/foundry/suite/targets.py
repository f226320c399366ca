"""The dialog of an action that takes a list of targets."""

from hybor_core.locale import msg
from simulator.verify.foundry.suite.markup import shown_in
from simulator.verify.foundry.suite.tester import Tester


def several_targets(tester: Tester) -> None:
    """It offers those in sight and then the one who acts, and its boxes follow the targeted tokens."""
    tester.lacking = msg("no action of a player takes several targets")
    for id, action in tester.button_actions.items():
        if action.gm or not any(each.is_targets for each in action.parameters) or action.parameters[0].name != "me":
            continue
        names = [fighter["name"] for fighter in tester.lay_party()["fighters"]]
        tester.run("await fighters[3].token.update({ hidden: true });")
        tester.do("target", "ann", None)
        # With nobody targeted, it opens even where it was not asked for.
        start = "await game.system.api.startAction(id, { actor: fighters[0], ask: false, anyway: true });"
        tester.run(start, "ann", id=id)
        tester.expect(id, tester.read("ann", "window", "[data-targets] span"), [*names[1:3], names[0]])
        for targeted, ticked in (([0, 2], [False, True, True]), ([1, 2], [True, True, False])):
            tester.do("target", "ann", targeted)
            tester.expect(id, list(map(shown_in, tester.find("ann", "window", "[data-target]"))), ticked)
        tester.run("await fighters[1].token.delete();")
        tester.expect(id, list(map(shown_in, tester.find("ann", "window", "[data-target]"))), [True, False])
        return
