"""The tracker's own buttons, and what the GM does to a fight by hand."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from random import Random

from exporters.foundry.layout import layout_of, stored_fields
from hybor_core.engine.fields import Role
from hybor_core.engine.kinds import fields_of
from hybor_core.engine.world import blank_record
from simulator.verify.foundry.tour.visit import Visit
from simulator.verify.moves import Case
from simulator.verify.samples import sample_duel

_TRIES = 40


def _fights(visit: Visit) -> list[Case]:
    return [case for case in visit.cases if case.moves[0].inputs is None]


def _press(visit: Visit, method: str) -> None:
    visit.run("await game.combat[method](game.combat.combatants.map(({ id }) => id));", method=method)


def tracker_buttons(visit: Visit) -> None:
    """Foundry's own buttons never move a fight past what the rules say."""
    case = _fights(visit)[0]
    visit.platform.lay(case.world)
    visit.do("enlist", [0, 1])
    _press(visit, "rollInitiative")
    visit.expect_notice("gm", visit.ui("begin_first"))
    visit.run("await game.combat.delete();")

    visit.platform.lay(case.world)
    begun = replace(visit.platform.play(case.moves[0]), lines=[])
    visit.do("log")
    buttons = {"previousTurn": ["undo_instead"], "previousRound": ["undo_instead"], "rollInitiative": []}
    for method, notices in (buttons | ({"nextTurn": ["act_first"]} if begun.order else {})).items():
        _press(visit, method)
        visit.expect_notice("gm", *map(visit.ui, notices))
        visit.expect(method, visit.platform.observe(), begun)
    for move in case.moves[1:]:
        if move.id == "begin_round" and not move.questions and visit.platform.observe().next_actor is None:
            before = visit.platform.observe()
            visit.do("loadDice", move.steps)
            visit.run("await Promise.all([game.combat.nextTurn(), game.combat.nextTurn()]);")
            visit.expect_world("nextTurn", move.world)
            visit.expect("nextTurn", visit.do("observe")["round"], move.world["round"])
            visit.do("click", "gm", -1, "[data-undo]")
            visit.expect("an undone round", visit.platform.observe(), before)
            visit.expect("an undone round", visit.do("observe")["round"], move.world["round"] - 1)
            break
        visit.expect("narration", visit.platform.play(move).lines, visit.lines(move))


def _openings_that_ask(visit: Visit) -> Iterator[Case]:
    random = Random(0)
    for _ in range(_TRIES):
        world = sample_duel(visit.game, random)
        table = visit.table(world)
        table.make("begin_fight")
        if any(not visit.game.questions[step["question"]].gm for step in table.moves[0].questions):
            yield Case("begin_fight", world, table.moves)


def waiting_round(visit: Visit) -> None:
    """A round that waits for an answer is not begun twice."""
    for case in islice(_openings_that_ask(visit), 1):
        visit.platform.lay(case.world)
        visit.open_card(case.moves[0])
        cards = len(visit.messages())
        visit.do("log")
        _press(visit, "startCombat")
        visit.expect_notice("gm", visit.ui("round_waits"))
        visit.expect("cards", len(visit.messages()), cards)
        visit.run("await game.combat.delete();")
        visit.do("click", "gm", -1, ".rules-question [aria-pressed='false']")
        visit.expect_notice("gm", visit.ui("too_late"))


def fight_by_hand(visit: Visit) -> None:
    """A latecomer, a typed number, a fighter struck out, and the end of the fight."""
    game = visit.game
    visit.lay_party()
    visit.do("tools", "gm")
    visit.do("click", "gm", "window", '[data-action="addLatecomers"]')
    visit.expect_notice("gm", visit.ui("begin_first"))
    case = next((case for case in _fights(visit) if case.world["fighters"][-1]["arrives"]), _fights(visit)[0])
    visit.platform.lay(case.world)
    last = len(case.world["fighters"]) - 1
    for move in case.moves:
        if move.id == "add_latecomer" and not move.questions:
            visit.do("tools", "gm")
            visit.do("loadDice", move.steps)
            visit.do("select", "gm", [0, last])
            visit.do("log")
            for _ in range(2):
                visit.do("click", "gm", "window", '[data-action="addLatecomers"]')
            visit.expect_notice("gm", visit.ui("needs_latecomer"))
            visit.expect("a latecomer", visit.platform.observe().shown, move.display["shown"])
            break
        visit.platform.play(move)

    shown = (visit.platform.observe().shown or [0])[0] or 0
    visit.run("await game.combat.combatants.contents[0].update({ initiative });", initiative=shown + 2)
    visit.expect(
        "a typed number", (visit.platform.observe().shown or [])[:1], [shown + 2 * bool(layout_of(game)["counter"])]
    )
    visit.run("await game.combat.combatants.contents[0].update({ defeated: true });")
    visit.expect("a defeated combatant", 0 in (visit.platform.observe().order or []), False)

    blank = blank_record(game.fighter)
    tracked = {name: blank[name] for name in stored_fields(game) if fields_of(game.fighter)[name].role is Role.TRACK}
    for leaving, index in (("game.combat.combatants.contents[0]", 0), ("game.combat", 1)):
        visit.run(f"await {leaving}.delete();")
        fighter = visit.platform.observe().fighters[index]
        visit.expect("leaving a fight", {name: fighter[name] for name in tracked}, tracked)
