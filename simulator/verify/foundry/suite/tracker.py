"""The tracker's own buttons, and what the GM does to a fight by hand."""

from dataclasses import replace

from hybor_core.engine.game import Game
from hybor_core.model import blank_record, decode_record, fields_of
from simulator.verify.foundry.storage import stored_fields
from simulator.verify.foundry.suite.tester import Tester
from simulator.verify.moves import Case


def _fights(tester: Tester) -> list[Case]:
    return [case for case in tester.cases if case.moves[0].inputs is None]


def _press(tester: Tester, method: str) -> None:
    tester.run("await game.combat[method](game.combat.combatants.map(({ id }) => id));", method=method)


def tracker_buttons(tester: Tester) -> None:
    """Foundry's own buttons never move a fight past what the rules say."""
    case = _fights(tester)[0]
    tester.platform.lay(case.world)
    tester.do("enlist", [0, 1])
    _press(tester, "rollInitiative")
    tester.expect_notice("gm", tester.ui("begin_first"))
    tester.run("await game.combat.delete();")

    tester.platform.lay(case.world)
    begun = replace(tester.platform.play(case.moves[0]), lines=[])
    tester.do("log")
    buttons = {"previousTurn": ["undo_instead"], "previousRound": ["undo_instead"], "rollInitiative": []}
    for method, notices in buttons.items():
        _press(tester, method)
        tester.expect_notice("gm", *map(tester.ui, notices))
        tester.expect(method, tester.platform.observe(), begun)
    for move in case.moves[1:]:
        if move.id == "begin_round" and not move.questions and tester.platform.observe().next_actor is None:
            tester.do("loadDice", move.steps)
            tester.run("await Promise.all([game.combat.nextTurn(), game.combat.nextTurn()]);")
            tester.expect_world("nextTurn", move.world)
            tester.expect("nextTurn", tester.do("observe")["round"], move.world["round"])
            break
        tester.expect("narration", tester.platform.play(move).lines, tester.lines(move))


def _has_a_counter(game: Game) -> bool:
    """Whether the tracker's number follows some field one for one, so that typing it can set that field."""
    shown, blank, specs = game.turns.shown or game.turns.priority, blank_record(game.fighter), fields_of(game.fighter)
    counters = (name for name in stored_fields(game) if specs[name].changes_in_play and specs[name].kind.has_bounds)
    return any(
        len({shown(decode_record(game.fighter, blank | {name: value})) - value for value in range(3)}) == 1
        for name in counters
    )


def fight_by_hand(tester: Tester) -> None:
    """The GM adds a latecomer, types a number in the tracker, and strikes a fighter out."""
    game = tester.game
    tester.lay_party()
    tester.do("tools", "gm")
    tester.do("click", "gm", "window", '[data-action="addLatecomers"]')
    tester.expect_notice("gm", tester.ui("begin_first"))
    case = next((case for case in _fights(tester) if case.world["fighters"][-1]["arrives"]), _fights(tester)[0])
    tester.platform.lay(case.world)
    last = len(case.world["fighters"]) - 1
    for move in case.moves:
        if move.id == "add_latecomer" and not move.questions:
            tester.do("tools", "gm")
            tester.do("loadDice", move.steps)
            tester.do("select", "gm", [0, last])
            tester.do("log")
            for _ in range(2):
                tester.do("click", "gm", "window", '[data-action="addLatecomers"]')
            tester.expect_notice("gm", tester.ui("needs_latecomer"))
            tester.expect("a latecomer", tester.platform.observe().shown, move.display["shown"])
            break
        tester.platform.play(move)

    shown = (tester.platform.observe().shown or [0])[0] or 0
    tester.run("await game.combat.combatants.contents[0].update({ initiative });", initiative=shown + 2)
    tester.expect("a typed number", (tester.platform.observe().shown or [])[:1], [shown + 2 * _has_a_counter(game)])
    tester.run("await game.combat.combatants.contents[0].update({ defeated: true });")
    tester.expect("a defeated combatant", 0 in (tester.platform.observe().order or []), False)
