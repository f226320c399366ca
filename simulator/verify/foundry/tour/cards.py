"""Chat cards: who may answer, who may read, and what the GM may take back."""

import json
from dataclasses import replace
from functools import partial

from hybor_core.engine.world import Plain
from hybor_core.language import tr
from simulator.duels.moves import Move
from simulator.verify.foundry.tour.visit import Visit
from simulator.verify.moves import repeat
from simulator.verify.platform import Observed

AWKWARD_NAME = """<img src=x onerror=alert(1)> "{who}" @UUID[Actor.x] [[/r 1d6]] {{name}} l’a'b"""
SEND = """
  const message = game.messages.contents.at(-1);
  const { revision } = JSON.parse(message?.getFlag(game.system.id, "card") ?? "{}");
  const about = request.action || request.loop ? {} : { message: message.id, revision };
  const user = request.user ?? (game.user.isGM ? "gm2" : game.user.id);
  return game.users.activeGM.query(`${game.system.id}.card`, { ...about, ...request, user });
"""
_EDIT_CARD = """
  const message = game.messages.contents.at(-1);
  const card = { ...JSON.parse(message.getFlag(game.system.id, "card")), ...changes };
  await message.update({ flags: { [game.system.id]: { card: JSON.stringify(card) } } });
"""


def _by_a_player(visit: Visit, move: Move) -> bool:
    return (move.inputs or {}).get("me") == 0 and not visit.game.actions[move.id].gm


def _changes(world: Plain, move: Move) -> bool:
    return bool(world != move.world)


def plain_roll(visit: Visit) -> tuple[Plain, Move] | None:
    """A player's roll that ends at once; one that changes something, if there is one."""

    def fits(world: Plain, move: Move) -> bool:
        return bool(move.dice) and _by_a_player(visit, move) and not move.questions

    return visit.case(lambda world, move: fits(world, move) and _changes(world, move)) or visit.case(fits)


def asking(visit: Visit, gm: bool) -> list[tuple[Plain, Move]]:
    """A move whose first question is for each fighter in turn, or for the GM."""

    def asks(who: int, rolls: int, _: Plain, move: Move) -> bool:
        first = move.questions[:1] if len(move.dice) >= rolls else []
        return any(step["who"] == who and visit.game.questions[step["question"]].gm == gm for step in first)

    # With more dice at hand, more of the other answers can be tried.
    found = [visit.case(partial(asks, who, 2)) or visit.case(partial(asks, who, 0)) for who in (0, 1)]
    return [each for each in found if each]


def answer_button(move: Move, step: Plain, answer: object) -> str:
    return f"[data-at='{list(move.steps).index(step)}'] [data-answer='{json.dumps(answer)}']"


def questions(visit: Visit) -> None:
    """Only the fighter's player and the GM are asked. A card outlives a reload, and two clicks act once."""
    for world, move in asking(visit, gm=False):
        step, *others = move.questions
        at, owner = list(move.steps).index(step), "ann" if step["who"] == 0 else "gm"
        visit.platform.lay(world)
        visit.open_card(move)
        visit.expect_notice("ann", *[visit.ui("your_answer")] * (owner == "ann"))
        visit.expect_world("a card that waits", world)
        visit.platform.reload()
        for user in ("gm", "ann", "bob"):
            asked = [len(visit.find(user, -1, selector)) for selector in (".rules-card > [data-at]", "[data-awaited]")]
            visit.expect(
                tr(f"{user}: question", f"{user} : la question"), asked, [1, 0] if user in ("gm", owner) else [0, 1]
            )
        _expect_reasons(visit, owner)
        visit.expect(
            "a stranger’s answer", visit.run(SEND, "bob", request={"at": at, "answer": step["answer"]}), "ui.not_yours"
        )
        visit.expect("a player’s undo", visit.run(SEND, "ann", request={"undo": True}), "ui.not_yours")
        visit.expect(
            "an old click", visit.run(SEND, owner, request={"at": at, "answer": step["answer"], "revision": -1}), None
        )
        visit.run(SEND, owner, request={"at": at, "answer": "no such answer", "note": ""})
        visit.expect("an illegal answer", visit.read(owner, -1, "[data-notice]"), [visit.ui("reopened")])
        visit.expect_world("an illegal answer", world)
        if others or visit.find(owner, -1, "select"):
            continue
        visit.do("loadDice", move.steps[at:])
        click = [-1, answer_button(move, step, step["answer"])]
        visit.do("clicks", [owner, *click], [owner, *click], ["gm2", *click])
        visit.expect_world("a double click", move.world)
        visit.expect(
            "a double click", (len(visit.messages()), visit.read("bob", -1, "[data-line]")), (1, visit.lines(move))
        )
        visit.expect(
            "a player’s second thoughts", visit.run(SEND, "ann", request={"at": at, "answer": None}), "ui.not_yours"
        )


def rival_cards(visit: Visit) -> None:
    """Two cards get the same answer. If the first has used it up, the second says why."""
    for world, move in asking(visit, gm=False)[:1]:
        visit.platform.lay(world)
        for _ in range(2):
            visit.open_card(move)
        offered = visit.find("gm", -1, ".rules-card > [data-at] [data-answer]:not([disabled])")
        if offered and len(visit.messages()) == 2:
            button = f"[data-answer='{offered[-1].attributes['data-answer']}']"
            visit.do("clicks", ["gm", 0, button], ["gm", 1, button])
            _expect_reasons(visit, "gm")


def _expect_reasons(visit: Visit, user: str) -> None:
    reasons = {text for key, text in visit.texts.entries.items() if key.startswith("enum.")}
    for button in visit.find(user, -1, "[data-answer]"):
        given = [reason.text() in reasons for reason in button.css("small")]
        visit.expect("why an option is refused", given, [True] * ("disabled" in button.attributes))


def overruling(visit: Visit) -> None:
    """The GM changes an answer, a player's too, and types a note. The dice stand."""
    for world, move in [*asking(visit, gm=False)[:1], *asking(visit, gm=True)[:1]]:
        step = move.questions[0]
        question = visit.game.questions[step["question"]]
        visit.platform.lay(world)
        visit.platform.play(move)
        visit.expect("a player’s controls", visit.read("ann", -1, "button, input"), [])
        place = f'[data-at="{list(move.steps).index(step)}"]'
        if question.note:
            visit.do("enter", "gm", -1, f"{place} [data-note]", f" {AWKWARD_NAME} ")
            visit.do("key", "gm", -1, f"{place} [data-note]", "a")
            visit.expect("a note", visit.read("ann", -1, "[data-line]"), visit.lines(move))
            visit.do("key", "gm", -1, f"{place} [data-note]", "Enter")
            noted = replace(
                move, steps=[each | {"note": AWKWARD_NAME} if each is step else each for each in move.steps]
            )
            visit.expect("a note", visit.read("ann", -1, "[data-line]"), visit.lines(noted))
            visit.expect_world("a note", move.world)
            visit.do("enter", "gm", -1, f"{place} [data-note]", "")
        for button in visit.find("gm", -1, f'{place} [aria-pressed="false"]:not([disabled])'):
            answer = json.loads(button.attributes["data-answer"] or "")
            changed = replace(move, steps=[each | {"answer": answer} if each is step else each for each in move.steps])
            other = repeat(visit.game, move.id, world, [changed])
            if other and other.moves[0].questions[1:] == move.questions[1:]:
                visit.do("click", "gm", -1, answer_button(move, step, answer))
                visit.expect_world("a changed answer", other.moves[0].world)
                visit.expect("a changed answer", visit.read("ann", -1, "[data-line]"), visit.lines(other.moves[0]))
                visit.do("click", "gm", -1, "[data-undo]")
                visit.expect_world("undo", world)
                break


def undoing(visit: Visit) -> None:
    for id in visit.game.actions:
        if found := visit.case(_changes, id):
            world, move = found
            visit.platform.lay(world)
            before = visit.platform.observe()
            visit.platform.play(move)
            visit.do("click", "gm", -1, "[data-undo]")
            visit.expect(tr(f"{id}: undo", f"{id} : l’annulation"), visit.platform.observe(), before)
            visit.expect(
                tr(f"{id}: undo", f"{id} : l’annulation"),
                visit.read("gm", -1, "[data-notice], button"),
                [visit.ui("undone")],
            )
    for world, move in asking(visit, gm=False)[:1]:
        visit.platform.lay(world)
        visit.open_card(move)
        visit.do("click", "gm", -1, "[data-undo]")
        visit.expect("cancel", visit.read("ann", -1, "[data-notice], button"), [visit.ui("undone")])
        visit.expect("cancel", visit.run(SEND, request={"at": 0, "answer": None}), None)
        visit.expect_world("cancel", world)
        visit.open_card(move)
        visit.run(
            "await (fighters[at].token?.baseActor ?? fighters[at]).delete();", at=(move.inputs or {}).get("me", 0)
        )
        step = move.questions[0]
        request = {"at": list(move.steps).index(step), "answer": step["answer"], "note": ""}
        visit.expect(
            "a deleted actor", visit.run(SEND, request=request), "ui.gone" if "me" in (move.inputs or {}) else None
        )
    if found := plain_roll(visit):
        _undo_too_late(visit, *found)


def _undo_too_late(visit: Visit, world: Plain, move: Move) -> None:
    visit.platform.lay(world)
    visit.platform.play(move)
    for at, (was, now) in enumerate(zip(world["fighters"], move.world["fighters"], strict=True)):
        for name in (name for name in was if was[name] != now[name] and isinstance(was[name], int)):
            visit.run("await fighters[at].update({ system });", at=at, system={name: was[name]})
            before = visit.platform.observe()
            visit.do("log")
            visit.do("click", "gm", -1, "[data-undo]")
            visit.expect_notice("gm", visit.ui("changed_since"))
            visit.expect("a late undo", visit.platform.observe(), before)
            return


def permissions(visit: Visit) -> None:
    """The GM checks each request, whatever buttons its sender was shown."""
    world = visit.lay_party()
    uuids = visit.run("return fighters.map(({ uuid }) => uuid);")
    for id, action in visit.game.actions.items():
        takes_me = any(each.name == "me" for each in action.parameters)
        if action.gm or takes_me:
            inputs = {"me": uuids[0 if action.gm else 2]} if takes_me else {}
            request = {"action": id, "inputs": inputs, "tags": []}
            visit.expect(id, visit.run(SEND, "ann", request=request), "ui.not_yours")
    visit.expect("the turn loop", visit.run(SEND, "ann", request={"loop": "begin_round"}), "ui.not_yours")
    visit.expect_world("refused requests", world)
    if found := plain_roll(visit):
        world, move = found
        visit.platform.lay(world)
        visit.do("disconnect", "gm")
        visit.do("disconnect", "gm2")
        told: Plain = {"id": move.id, "inputs": move.inputs, "fighterInputs": []}
        visit.do("startAction", told, "ann")
        visit.expect_notice("ann", visit.ui("no_gm"))
        visit.do("connect", "gm2", visit.language)
        visit.do("loadDice", move.steps)
        visit.do("startAction", told, "ann")
        visit.platform.reload()
        visit.expect_world("a second GM", move.world)
        (message,) = visit.messages()
        visit.run("await ChatMessage.create(copy);", "ann", copy={key: message[key] for key in ("content", "flags")})
        visit.expect("a player’s copy of a card", visit.read("gm", -1, "button"), [])


def visibility(visit: Visit) -> None:
    """Each mode, and whose client throws the dice."""
    modes = {
        "gm": ["gm", "gm2", "ann"],
        "blind": ["gm", "gm2"],
        "self": ["gm", "ann"],
        "public": ["gm", "gm2", "ann", "bob"],
    }
    if not (found := plain_roll(visit)):
        return
    world, move = found
    for mode, readers in modes.items():
        visit.platform.lay(world)
        visit.do("mode", "ann", mode)
        visit.platform.play(move)
        throwers = [(each["by"], each["byHand"]) for each in visit.do("log") if "roll" in each][:1]
        visit.expect(
            tr(f"{mode}: who throws", f"mode de jet {mode} : qui lance les dés"),
            throwers,
            [("gm" if mode == "blind" else "ann", True)],
        )
        shown = {user: visit.read(user, -1, "[data-line]") for user in modes["public"]}
        visit.expect(
            tr(mode, f"mode de jet {mode}"),
            shown,
            {user: visit.lines(move) if user in readers else [] for user in shown},
        )
        (message,) = visit.messages()
        thrown = [[die["result"] for die in roll["dice"][0]["results"]] for roll in message["rolls"]]
        visit.expect(mode, (thrown, message["blind"]), (move.dice, mode == "blind"))


def dice_shown(visit: Visit) -> None:
    """A card strikes out the dice that the rules drop."""
    seen = set()
    for case in visit.cases:
        rolls = [step for step in case.moves[0].steps if step["step"] == "roll" and step["thrown"]]
        if case.moves[0].inputs is not None and rolls and rolls[0]["pool"] not in seen:
            seen.add(rolls[0]["pool"])
            visit.platform.lay(case.world)
            visit.expect("narration", visit.platform.play(case.moves[0]).lines, visit.lines(case.moves[0]))
            shown = visit.find("bob", -1, ".rules-dice")
            visit.expect("the rolls shown", len(shown), len(rolls))
            for step, dice in zip(rolls, shown, strict=True):
                visit.expect(step["pool"], [int(die.text()) for die in dice.css("b")], step["faces"])
                _, keeps, rest = step["pool"].partition("k")
                kept = sorted(step["faces"], reverse=rest.startswith("h"))[: int(rest[1:]) if keeps else None]
                visit.expect(
                    step["pool"], sorted(int(die.text()) for die in dice.css("b:not(.rules-dropped)")), sorted(kept)
                )


def frozen_cards(visit: Visit) -> None:
    for world, move in [*asking(visit, gm=False), *filter(None, [plain_roll(visit)])][:1]:
        visit.platform.lay(world)
        visit.open_card(move)
        before, lines = visit.platform.observe(), visit.read("gm", -1, "[data-line]")
        visit.run(_EDIT_CARD, changes={"rules": "other"})
        visit.expect(
            "a frozen card", visit.read("gm", -1, "[data-line], [data-notice], button"), [*lines, visit.ui("frozen")]
        )
        visit.expect("a frozen card", visit.run(SEND, request={"undo": True}), "ui.frozen")
        visit.expect("a frozen card", visit.platform.observe(), before)


def names(visit: Visit) -> None:
    """A name stays text, and a hidden token's is the GM's alone."""
    if not (found := plain_roll(visit)):
        return
    world, move = found

    def renamed(name: str) -> tuple[Plain, Move]:
        start, end = (
            each | {"fighters": [each["fighters"][0] | {"name": name}, *each["fighters"][1:]]}
            for each in (world, move.world)
        )
        return start, replace(move, world=end)

    start, told = renamed(AWKWARD_NAME)
    visit.platform.lay(start)
    visit.expect("a name", visit.platform.play(told).lines, visit.lines(told))
    visit.run(_EDIT_CARD, changes={"rules": "other"})
    stored = [line.replace("\u2060", "") for line in visit.read("bob", -1, "[data-line]")]
    visit.expect("a name", (stored, visit.read("bob", -1, "a, img")), (visit.lines(told), []))
    visit.do("sheet", "ann", 0)
    visit.expect(
        "a name", [each.attributes["value"] for each in visit.find("ann", "window", '[name="name"]')], [AWKWARD_NAME]
    )

    visit.platform.lay(world)
    visit.run("await canvas.tokens.placeables[0].document.update({ hidden: true });")
    visit.expect("a hidden token", visit.platform.play(move).lines, visit.lines(move))
    visit.expect("a hidden token", visit.read("bob", -1, "[data-line]"), visit.lines(renamed(visit.ui("someone"))[1]))
    (message,) = visit.messages()
    visit.expect(
        "a hidden token", world["fighters"][0]["name"] in message["content"] + message["speaker"]["alias"], False
    )


def unlinked_tokens(visit: Visit) -> None:
    """Of two tokens of one actor, only the one aimed at is changed."""

    def harms(world: Plain, move: Move) -> bool:
        return "me" in (move.inputs or {}) and world["fighters"][1] != move.world["fighters"][1]

    if found := visit.case(lambda world, move: harms(world, move) and _by_a_player(visit, move)) or visit.case(harms):
        world, move = found
        visit.platform.lay(world | {"fighters": [*world["fighters"], world["fighters"][1]]}, like={2: 1})
        base = "return fighters[1].token.baseActor.toObject();"
        actor, before = visit.run(base), visit.platform.observe()
        after = visit.platform.play(move)
        visit.expect("the token’s twin", _seat(after, 2), _seat(before, 2))
        visit.expect("the token’s actor", visit.run(base), actor)
        visit.expect("the token", after.fighters[1].items() <= move.world["fighters"][1].items(), True)


def _seat(seen: Observed, index: int) -> list[object]:
    return [each[index] for each in (seen.fighters, seen.statuses, seen.health) if each]
