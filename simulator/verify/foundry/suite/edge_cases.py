"""What goes wrong during an evening: a late click, a lost connection, a deleted token, a secret to keep."""

from hybor_core.engine.kinds import fields_of
from hybor_core.engine.world import Plain, blank_record
from hybor_core.language import tr
from simulator.verify.foundry.suite.cards import SEND, asking, plain_roll
from simulator.verify.foundry.suite.tester import Tester
from simulator.verify.moves import repeat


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

    told: Plain = {"id": move.id, "inputs": move.inputs, "fighterInputs": []}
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

    tester.platform.play(move)
    tester.run("await fighters[0].delete();")
    tester.do("click", "gm", -1, "[data-undo]")
    tester.expect("undo for a deleted actor", tester.read("gm", -1, "[data-notice]"), [tester.ui("undone")])


def private_questions(tester: Tester) -> None:
    for world, move in asking(tester, gm=False):
        is_the_players = move.questions[0]["who"] == 0
        for mode in ("blind", "public"):
            tester.platform.lay(world)
            for user in ("gm", "ann"):
                tester.do("mode", user, mode)
            tester.open_card(move)
            unseen = [tester.ui("unseen")] * (is_the_players and mode == "blind")
            tester.expect(tr(mode, f"mode de jet {mode}"), tester.read("gm", -1, "[data-unseen]"), unseen)
            tester.expect_notice("ann", *[tester.ui("your_answer")] * (is_the_players and mode == "public"))


def late_overruling(tester: Tester) -> None:
    """Once the same dice would tell another story, an answer stands."""
    for world, move in asking(tester, gm=False)[:1]:
        at, who = list(move.steps).index(move.questions[0]), (move.inputs or {}).get("me", 0)
        fighter, end = world["fighters"][who], move.world["fighters"][who]
        for name, spec in fields_of(tester.game.fighter).items():
            if not (spec.required and spec.kind.tag == "int" and fighter[name] == end[name]):
                continue
            tester.platform.lay(world)
            tester.platform.play(move)
            tester.run("await fighters[who].update({ system });", who=who, system={name: fighter[name] + 1})
            before = tester.platform.observe()
            changed = [each | {name: seen[name]} for each, seen in zip(world["fighters"], before.fighters, strict=True)]
            again = repeat(tester.game, move.id, world | {"fighters": changed}, [move])
            if again is None or tester.lines(again.moves[0]) != tester.lines(move):
                refusal = tester.run(SEND, request={"at": at, "answer": None, "note": ""})
                tester.expect(name, (refusal, tester.platform.observe()), ("ui.changed_since", before))
                return


def new_scenes(tester: Tester) -> None:
    """Actions for the whole table, with every switch of the scene on; and a world whose scene was never set."""
    switches = [name for name, spec in fields_of(tester.game.scene).items() if spec.kind.tag == "bool"]
    for case in (case for case in tester.cases if case.moves[0].inputs == {}):
        world = case.world | {"scene": case.world["scene"] | dict.fromkeys(switches, True)}
        if again := repeat(tester.game, case.subject, world, case.moves):
            tester.platform.lay(world)
            tester.platform.play(again.moves[0])
            tester.expect_world(case.subject, again.moves[0].world)
            tester.do("click", "gm", -1, "[data-undo]")
            tester.expect_world(case.subject, world)
    tester.run("await game.settings.set(game.system.id, 'scene', {});")
    tester.do("tools", "gm")
    ticked = [node.attributes["name"] for node in tester.find("gm", "window", "[checked]")]
    tester.expect("a new world", ticked, [name for name in switches if blank_record(tester.game.scene)[name]])
    for tool in tester.find("gm", "window", '[data-action="runTool"]'):
        tester.do("log")
        tester.do("tool", tool.attributes["data-id"])
        tester.expect(tool.text(), bool(tester.do("log")), True)


def ambush(tester: Tester) -> None:
    """The card that opens a fight names nobody whose token or combatant is hidden."""
    case = next(case for case in tester.cases if case.moves[0].inputs is None)
    for hidden in ("game.combat.combatants.contents[1]", "game.combat.combatants.contents[1].token"):
        tester.platform.lay(case.world)
        tester.do("enlist", [0, 1])
        tester.run(f"await {hidden}.update({{ hidden: true }}); await game.combat.startCombat();")
        seen = " ".join(tester.do("html", "ann", at) for at in range(len(tester.messages())))
        tester.expect("an ambush", case.world["fighters"][1]["name"] in seen, False)
    combat = tester.run("return game.combat.id;")
    late = {"loop": "begin_round", "combat": combat, "round": -1}
    tester.expect("a round that is over", tester.run(SEND, request=late), "ui.too_late")
    again = {"loop": "add_latecomer", "combat": combat, "who": tester.run("return fighters[0].uuid;")}
    if tester.run("return game.combat.started;"):
        tester.expect("a latecomer who is there", tester.run(SEND, request=again), "ui.too_late")
