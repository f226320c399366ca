"""What goes wrong during an evening: a forged request, a lost connection, a secret to keep."""

from hybor_core.locale import msg
from hybor_core.model import Plain, blank_record
from simulator.verify.foundry.suite.cards import asking, plain_roll
from simulator.verify.foundry.suite.driver import SEND
from simulator.verify.foundry.suite.tester import Tester


def bad_requests(tester: Tester) -> None:
    if not (found := plain_roll(tester)):
        return
    world, move = found
    tester.platform.lay(world)
    tester.run("await ChatMessage.create({ content: '<p>Hello</p>' });")
    tester.expect("a plain message", tester.read("ann", -1, "p"), ["Hello"])
    tester.expect("a plain message", tester.run(SEND, request={"undo": True, "revision": 1}), None)
    tester.expect("a deleted message", tester.run(SEND, request={"undo": True, "message": "gone"}), None)
    tester.expect("a player who claims to be the GM", tester.run(SEND, "ann", request={"user": "gm"}), "ui.not_yours")

    told: Plain = {"id": move.id, "inputs": move.inputs, "fighterInputs": [], "mayBeHidden": True}
    breaks = "const name = `${game.system.id}.${query}`; CONFIG.queries[name] = async () => { throw new Error(name); };"
    tester.run(breaks, "ann", query="roll")
    tester.do("loadDice", move.steps)
    tester.do("startAction", told, "ann")
    tester.expect_world("dice that a player could not throw", move.world)
    tester.platform.lay(world)
    tester.run(breaks, query="card")
    _, failures = tester.platform.attempt("startAction", told, "ann")
    tester.expect("a request that fails", failures, [f"{tester.platform.id}.card"])
    tester.expect_notice("ann", tester.ui("failed"))
    tester.platform.reload()


def private_questions(tester: Tester) -> None:
    for world, move in asking(tester, gm=False):
        is_the_players = move.questions[0]["who"] == 0
        for mode in ("blind", "public"):
            tester.platform.lay(world)
            for user in ("gm", "ann"):
                tester.do("mode", user, mode)
            tester.open_card(move)
            unseen = [tester.ui("unseen")] * (is_the_players and mode == "blind")
            tester.expect(msg("roll mode {mode}", mode=mode), tester.read("gm", -1, "[data-unseen]"), unseen)
            called = (
                ["ann"] if is_the_players and mode == "public" else [] if tester.is_first_release else ["gm", "gm2"]
            )
            notices = [(each["to"], each["notice"]) for each in tester.do("log") if "notice" in each]
            tester.expect("notifications", sorted(notices), [(user, tester.ui("your_answer")) for user in called])


def new_scenes(tester: Tester) -> None:
    """The GM's tools work in a world whose scene was never set."""
    switches = [name for name, blank in blank_record(tester.game.scene).items() if blank is True]
    tester.run("await game.settings.set(game.system.id, 'scene', {});")
    tester.do("tools", "gm")
    ticked = [node.attributes["name"] for node in tester.find("gm", "window", "[checked]")]
    tester.expect("a new world", ticked, switches)
    # The self-test is slow, and has a check of its own.
    for tool in tester.find("gm", "window", '[data-action="runTool"]:not([data-id="self-test"])'):
        tester.do("log")
        tester.do("tool", tool.attributes["data-id"])
        tester.expect(tool.text(), bool(tester.do("log")), True)


def second_arrival(tester: Tester) -> None:
    case = next(case for case in tester.cases if case.moves[0].inputs is None)
    tester.platform.lay(case.world)
    tester.platform.play(case.moves[0])
    combat, who = tester.run("return [game.combat.id, game.combat.combatants.contents[0].actor.uuid];")
    again = {"loop": "add_latecomer", "combat": combat, "who": who}
    tester.expect("a latecomer who is there", tester.run(SEND, request=again), "ui.too_late")
