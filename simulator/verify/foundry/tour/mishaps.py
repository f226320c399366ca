"""What goes wrong during an evening: a late click, a lost connection, a deleted token, a secret to keep."""

from hybor_core.engine.kinds import fields_of
from hybor_core.engine.world import Plain, blank_record
from hybor_core.language import tr
from simulator.verify.foundry.tour.cards import SEND, asking, plain_roll
from simulator.verify.foundry.tour.visit import Visit
from simulator.verify.moves import repeat


def bad_requests(visit: Visit) -> None:
    if not (found := plain_roll(visit)):
        return
    world, move = found
    visit.platform.lay(world)
    visit.run("await ChatMessage.create({ content: '<p>Hello</p>' });")
    visit.expect("a plain message", visit.read("ann", -1, "p"), ["Hello"])
    visit.expect("a plain message", visit.run(SEND, request={"undo": True, "revision": 1}), None)
    visit.expect("a deleted message", visit.run(SEND, request={"undo": True, "message": "gone"}), None)
    visit.expect("a player who claims to be the GM", visit.run(SEND, "ann", request={"user": "gm"}), "ui.not_yours")

    told: Plain = {"id": move.id, "inputs": move.inputs, "fighterInputs": []}
    breaks = "const name = `${game.system.id}.${query}`; CONFIG.queries[name] = async () => { throw new Error(name); };"
    visit.run(breaks, "ann", query="roll")
    visit.do("loadDice", move.steps)
    visit.do("startAction", told, "ann")
    visit.expect_world("dice that a player could not throw", move.world)
    visit.platform.lay(world)
    visit.run(breaks, query="card")
    _, failures = visit.platform.attempt("startAction", told, "ann")
    visit.expect("a request that fails", failures, [f"{visit.platform.id}.card"])
    visit.expect_notice("ann", visit.ui("failed"))
    visit.platform.reload()

    visit.platform.play(move)
    visit.run("await fighters[0].delete();")
    visit.do("click", "gm", -1, "[data-undo]")
    visit.expect("undo for a deleted actor", visit.read("gm", -1, "[data-notice]"), [visit.ui("undone")])


def private_questions(visit: Visit) -> None:
    for world, move in asking(visit, gm=False):
        is_the_players = move.questions[0]["who"] == 0
        for mode in ("blind", "public"):
            visit.platform.lay(world)
            for user in ("gm", "ann"):
                visit.do("mode", user, mode)
            visit.open_card(move)
            unseen = [visit.ui("unseen")] * (is_the_players and mode == "blind")
            visit.expect(tr(mode, f"mode de jet {mode}"), visit.read("gm", -1, "[data-unseen]"), unseen)
            visit.expect_notice("ann", *[visit.ui("your_answer")] * (is_the_players and mode == "public"))


def late_overruling(visit: Visit) -> None:
    """Once the same dice would tell another story, an answer stands."""
    for world, move in asking(visit, gm=False)[:1]:
        at, who = list(move.steps).index(move.questions[0]), (move.inputs or {}).get("me", 0)
        fighter, end = world["fighters"][who], move.world["fighters"][who]
        for name, spec in fields_of(visit.game.fighter).items():
            if not (spec.required and spec.kind.tag == "int" and fighter[name] == end[name]):
                continue
            visit.platform.lay(world)
            visit.platform.play(move)
            visit.run("await fighters[who].update({ system });", who=who, system={name: fighter[name] + 1})
            before = visit.platform.observe()
            changed = [each | {name: seen[name]} for each, seen in zip(world["fighters"], before.fighters, strict=True)]
            again = repeat(visit.game, move.id, world | {"fighters": changed}, [move])
            if again is None or visit.lines(again.moves[0]) != visit.lines(move):
                refusal = visit.run(SEND, request={"at": at, "answer": None, "note": ""})
                visit.expect(name, (refusal, visit.platform.observe()), ("ui.changed_since", before))
                return


def new_scenes(visit: Visit) -> None:
    """Actions for the whole table, with every switch of the scene on; and a world whose scene was never set."""
    switches = [name for name, spec in fields_of(visit.game.scene).items() if spec.kind.tag == "bool"]
    for case in (case for case in visit.cases if case.moves[0].inputs == {}):
        world = case.world | {"scene": case.world["scene"] | dict.fromkeys(switches, True)}
        if again := repeat(visit.game, case.subject, world, case.moves):
            visit.platform.lay(world)
            visit.platform.play(again.moves[0])
            visit.expect_world(case.subject, again.moves[0].world)
            visit.do("click", "gm", -1, "[data-undo]")
            visit.expect_world(case.subject, world)
    visit.run("await game.settings.set(game.system.id, 'scene', {});")
    visit.do("tools", "gm")
    ticked = [node.attributes["name"] for node in visit.find("gm", "window", "[checked]")]
    visit.expect("a new world", ticked, [name for name in switches if blank_record(visit.game.scene)[name]])
    for tool in visit.find("gm", "window", '[data-action="runTool"]'):
        visit.do("log")
        visit.do("tool", tool.attributes["data-id"])
        visit.expect(tool.text(), bool(visit.do("log")), True)


def ambush(visit: Visit) -> None:
    """The card that opens a fight names nobody whose token or combatant is hidden."""
    case = next(case for case in visit.cases if case.moves[0].inputs is None)
    for hidden in ("game.combat.combatants.contents[1]", "game.combat.combatants.contents[1].token"):
        visit.platform.lay(case.world)
        visit.do("enlist", [0, 1])
        visit.run(f"await {hidden}.update({{ hidden: true }}); await game.combat.startCombat();")
        seen = " ".join(visit.do("html", "ann", at) for at in range(len(visit.messages())))
        visit.expect("an ambush", case.world["fighters"][1]["name"] in seen, False)
    combat = visit.run("return game.combat.id;")
    late = {"loop": "begin_round", "combat": combat, "round": -1}
    visit.expect("a round that is over", visit.run(SEND, request=late), "ui.too_late")
    again = {"loop": "add_latecomer", "combat": combat, "who": visit.run("return fighters[0].uuid;")}
    if visit.run("return game.combat.started;"):
        visit.expect("a latecomer who is there", visit.run(SEND, request=again), "ui.too_late")
