"""Chat cards: who may answer, who may read, and what the GM may take back."""

import json
from dataclasses import replace
from functools import partial

from hybor_core.engine.world import Plain
from hybor_core.language import tr
from simulator.duels.moves import Move
from simulator.verify.foundry.suite.tester import Tester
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


def _by_a_player(tester: Tester, move: Move) -> bool:
    return (move.inputs or {}).get("me") == 0 and not tester.game.actions[move.id].gm


def _changes(world: Plain, move: Move) -> bool:
    return bool(world != move.world)


def plain_roll(tester: Tester) -> tuple[Plain, Move] | None:
    """A player's roll that ends at once; one that changes something, if there is one."""

    def fits(world: Plain, move: Move) -> bool:
        return bool(move.dice) and _by_a_player(tester, move) and not move.questions

    found = tester.case(lambda world, move: fits(world, move) and _changes(world, move)) or tester.case(fits)
    if not found:
        tester.lacking = tr(
            "no action of a player was seen to roll dice without asking a question",
            "aucune action de joueur n’a lancé de dés sans poser de question",
        )
    return found


def asking(tester: Tester, gm: bool) -> list[tuple[Plain, Move]]:
    """A move whose first question is for each fighter in turn, or for the GM."""

    def asks(who: int, rolls: int, _: Plain, move: Move) -> bool:
        first = move.questions[:1] if len(move.dice) >= rolls else []
        return any(step["who"] == who and tester.game.questions[step["question"]].gm == gm for step in first)

    # With more dice at hand, more of the other answers can be tried.
    found = [tester.case(partial(asks, who, 2)) or tester.case(partial(asks, who, 0)) for who in (0, 1)]
    return tester.some(
        filter(None, found), tr("no action was seen to ask a question", "aucune action n’a posé de question")
    )


def answer_button(move: Move, step: Plain, answer: object) -> str:
    return f"[data-at='{list(move.steps).index(step)}'] [data-answer='{json.dumps(answer)}']"


def questions(tester: Tester) -> None:
    """Only the fighter's player and the GM are asked. A card outlives a reload, and two clicks act once."""
    for world, move in asking(tester, gm=False):
        step, *others = move.questions
        at, owner = list(move.steps).index(step), "ann" if step["who"] == 0 else "gm"
        tester.platform.lay(world)
        tester.open_card(move)
        tester.expect_notice("ann", *[tester.ui("your_answer")] * (owner == "ann"))
        tester.expect_world("a card that waits", world)
        tester.platform.reload()
        for user in ("gm", "ann", "bob"):
            asked = [len(tester.find(user, -1, selector)) for selector in (".rules-card > [data-at]", "[data-awaited]")]
            tester.expect(
                tr(f"{user}: question", f"{user} : la question"), asked, [1, 0] if user in ("gm", owner) else [0, 1]
            )
        _expect_reasons(tester, owner)
        tester.expect(
            "a stranger’s answer", tester.run(SEND, "bob", request={"at": at, "answer": step["answer"]}), "ui.not_yours"
        )
        tester.expect("a player’s undo", tester.run(SEND, "ann", request={"undo": True}), "ui.not_yours")
        tester.expect(
            "an old click", tester.run(SEND, owner, request={"at": at, "answer": step["answer"], "revision": -1}), None
        )
        tester.run(SEND, owner, request={"at": at, "answer": "no such answer", "note": ""})
        tester.expect("an illegal answer", tester.read(owner, -1, "[data-notice]"), [tester.ui("reopened")])
        tester.expect_world("an illegal answer", world)
        if others or tester.find(owner, -1, "select"):
            continue
        tester.do("loadDice", move.steps[at:])
        click = [-1, answer_button(move, step, step["answer"])]
        tester.do("clicks", [owner, *click], [owner, *click], ["gm2", *click])
        tester.expect_world("a double click", move.world)
        tester.expect(
            "a double click", (len(tester.messages()), tester.read("bob", -1, "[data-line]")), (1, tester.lines(move))
        )
        tester.expect(
            "a player’s second thoughts", tester.run(SEND, "ann", request={"at": at, "answer": None}), "ui.not_yours"
        )


def rival_cards(tester: Tester) -> None:
    """Two cards get the same answer. If the first has used it up, the second says why."""
    for world, move in asking(tester, gm=False)[:1]:
        tester.platform.lay(world)
        for _ in range(2):
            tester.open_card(move)
        offered = tester.find("gm", -1, ".rules-card > [data-at] [data-answer]:not([disabled])")
        if offered and len(tester.messages()) == 2:
            button = f"[data-answer='{offered[-1].attributes['data-answer']}']"
            tester.do("clicks", ["gm", 0, button], ["gm", 1, button])
            _expect_reasons(tester, "gm")


def _expect_reasons(tester: Tester, user: str) -> None:
    reasons = {text for key, text in tester.texts.entries.items() if key.startswith("enum.")}
    for button in tester.find(user, -1, "[data-answer]"):
        given = [reason.text() in reasons for reason in button.css("small")]
        tester.expect("why an option is refused", given, [True] * ("disabled" in button.attributes))


def overruling(tester: Tester) -> None:
    """The GM changes an answer, a player's too, and types a note. The dice stand."""
    for world, move in [*asking(tester, gm=False)[:1], *asking(tester, gm=True)[:1]]:
        step = move.questions[0]
        question = tester.game.questions[step["question"]]
        tester.platform.lay(world)
        tester.platform.play(move)
        tester.expect("a player’s controls", tester.read("ann", -1, "button, input"), [])
        place = f'[data-at="{list(move.steps).index(step)}"]'
        if question.note:
            tester.do("enter", "gm", -1, f"{place} [data-note]", f" {AWKWARD_NAME} ")
            tester.do("key", "gm", -1, f"{place} [data-note]", "a")
            tester.expect("a note", tester.read("ann", -1, "[data-line]"), tester.lines(move))
            tester.do("key", "gm", -1, f"{place} [data-note]", "Enter")
            noted = replace(
                move, steps=[each | {"note": AWKWARD_NAME} if each is step else each for each in move.steps]
            )
            tester.expect("a note", tester.read("ann", -1, "[data-line]"), tester.lines(noted))
            tester.expect_world("a note", move.world)
            tester.do("enter", "gm", -1, f"{place} [data-note]", "")
        for button in tester.find("gm", -1, f'{place} [aria-pressed="false"]:not([disabled])'):
            answer = json.loads(button.attributes["data-answer"] or "")
            changed = replace(move, steps=[each | {"answer": answer} if each is step else each for each in move.steps])
            other = repeat(tester.game, move.id, world, [changed])
            if other and other.moves[0].questions[1:] == move.questions[1:]:
                tester.do("click", "gm", -1, answer_button(move, step, answer))
                tester.expect_world("a changed answer", other.moves[0].world)
                tester.expect("a changed answer", tester.read("ann", -1, "[data-line]"), tester.lines(other.moves[0]))
                tester.do("click", "gm", -1, "[data-undo]")
                tester.expect_world("undo", world)
                break


def undoing(tester: Tester) -> None:
    for id in tester.game.actions:
        if found := tester.case(_changes, id):
            world, move = found
            tester.platform.lay(world)
            before = tester.platform.observe()
            tester.platform.play(move)
            tester.do("click", "gm", -1, "[data-undo]")
            tester.expect(tr(f"{id}: undo", f"{id} : l’annulation"), tester.platform.observe(), before)
            tester.expect(
                tr(f"{id}: undo", f"{id} : l’annulation"),
                tester.read("gm", -1, "[data-notice], button"),
                [tester.ui("undone")],
            )
    for world, move in asking(tester, gm=False)[:1]:
        tester.platform.lay(world)
        tester.open_card(move)
        tester.do("click", "gm", -1, "[data-undo]")
        tester.expect("cancel", tester.read("ann", -1, "[data-notice], button"), [tester.ui("undone")])
        tester.expect("cancel", tester.run(SEND, request={"at": 0, "answer": None}), None)
        tester.expect_world("cancel", world)
        tester.open_card(move)
        tester.run(
            "await (fighters[at].token?.baseActor ?? fighters[at]).delete();", at=(move.inputs or {}).get("me", 0)
        )
        step = move.questions[0]
        request = {"at": list(move.steps).index(step), "answer": step["answer"], "note": ""}
        tester.expect(
            "a deleted actor", tester.run(SEND, request=request), "ui.gone" if "me" in (move.inputs or {}) else None
        )
    if found := plain_roll(tester):
        _undo_too_late(tester, *found)


def _undo_too_late(tester: Tester, world: Plain, move: Move) -> None:
    tester.platform.lay(world)
    tester.platform.play(move)
    for at, (was, now) in enumerate(zip(world["fighters"], move.world["fighters"], strict=True)):
        for name in (name for name in was if was[name] != now[name] and isinstance(was[name], int)):
            tester.run("await fighters[at].update({ system });", at=at, system={name: was[name]})
            before = tester.platform.observe()
            tester.do("log")
            tester.do("click", "gm", -1, "[data-undo]")
            tester.expect_notice("gm", tester.ui("changed_since"))
            tester.expect("a late undo", tester.platform.observe(), before)
            return


def permissions(tester: Tester) -> None:
    """The GM checks each request, whatever buttons its sender was shown."""
    world = tester.lay_party()
    uuids = tester.run("return fighters.map(({ uuid }) => uuid);")
    for id, action in tester.game.actions.items():
        takes_me = any(each.name == "me" for each in action.parameters)
        if action.gm or takes_me:
            inputs = {"me": uuids[0 if action.gm else 2]} if takes_me else {}
            request = {"action": id, "inputs": inputs, "tags": []}
            tester.expect(id, tester.run(SEND, "ann", request=request), "ui.not_yours")
    tester.expect("the turn loop", tester.run(SEND, "ann", request={"loop": "begin_round"}), "ui.not_yours")
    tester.expect_world("refused requests", world)
    if found := plain_roll(tester):
        world, move = found
        tester.platform.lay(world)
        tester.do("disconnect", "gm")
        tester.do("disconnect", "gm2")
        told: Plain = {"id": move.id, "inputs": move.inputs, "fighterInputs": []}
        tester.do("startAction", told, "ann")
        tester.expect_notice("ann", tester.ui("no_gm"))
        tester.do("connect", "gm2", tester.language)
        tester.do("loadDice", move.steps)
        tester.do("startAction", told, "ann")
        tester.platform.reload()
        tester.expect_world("a second GM", move.world)
        (message,) = tester.messages()
        tester.run("await ChatMessage.create(copy);", "ann", copy={key: message[key] for key in ("content", "flags")})
        tester.expect("a player’s copy of a card", tester.read("gm", -1, "button"), [])


def visibility(tester: Tester) -> None:
    """Each mode, and whose client throws the dice."""
    modes = {
        "gm": ["gm", "gm2", "ann"],
        "blind": ["gm", "gm2"],
        "self": ["gm", "ann"],
        "public": ["gm", "gm2", "ann", "bob"],
    }
    if not (found := plain_roll(tester)):
        return
    world, move = found
    for mode, readers in modes.items():
        tester.platform.lay(world)
        tester.do("mode", "ann", mode)
        tester.platform.play(move)
        throwers = [(each["by"], each["byHand"]) for each in tester.do("log") if "roll" in each][:1]
        tester.expect(
            tr(f"{mode}: who throws", f"mode de jet {mode} : qui lance les dés"),
            throwers,
            [("gm" if mode == "blind" else "ann", True)],
        )
        shown = {user: tester.read(user, -1, "[data-line]") for user in modes["public"]}
        tester.expect(
            tr(mode, f"mode de jet {mode}"),
            shown,
            {user: tester.lines(move) if user in readers else [] for user in shown},
        )
        (message,) = tester.messages()
        thrown = [[die["result"] for die in roll["dice"][0]["results"]] for roll in message["rolls"]]
        tester.expect(mode, (thrown, message["blind"]), (move.dice, mode == "blind"))


def dice_shown(tester: Tester) -> None:
    """A card strikes out the dice that the rules drop."""
    seen, tester.lacking = set(), tr("no action was seen to roll dice", "aucune action n’a lancé de dés")
    for case in tester.cases:
        rolls = [step for step in case.moves[0].steps if step["step"] == "roll" and step["thrown"]]
        if case.moves[0].inputs is not None and rolls and rolls[0]["pool"] not in seen:
            seen.add(rolls[0]["pool"])
            tester.platform.lay(case.world)
            tester.expect("narration", tester.platform.play(case.moves[0]).lines, tester.lines(case.moves[0]))
            shown = tester.find("bob", -1, ".rules-dice")
            tester.expect("the rolls shown", len(shown), len(rolls))
            for step, dice in zip(rolls, shown, strict=True):
                tester.expect(step["pool"], [int(die.text()) for die in dice.css("b")], step["faces"])
                _, keeps, rest = step["pool"].partition("k")
                kept = sorted(step["faces"], reverse=rest.startswith("h"))[: int(rest[1:]) if keeps else None]
                tester.expect(
                    step["pool"], sorted(int(die.text()) for die in dice.css("b:not(.rules-dropped)")), sorted(kept)
                )


def frozen_cards(tester: Tester) -> None:
    for world, move in [*asking(tester, gm=False), *filter(None, [plain_roll(tester)])][:1]:
        tester.platform.lay(world)
        tester.open_card(move)
        before, lines = tester.platform.observe(), tester.read("gm", -1, "[data-line]")
        tester.run(_EDIT_CARD, changes={"rules": "other"})
        tester.expect(
            "a frozen card", tester.read("gm", -1, "[data-line], [data-notice], button"), [*lines, tester.ui("frozen")]
        )
        tester.expect("a frozen card", tester.run(SEND, request={"undo": True}), "ui.frozen")
        tester.expect("a frozen card", tester.platform.observe(), before)


def names(tester: Tester) -> None:
    """A name stays text, and a hidden token's is the GM's alone."""
    if not (found := plain_roll(tester)):
        return
    world, move = found

    def renamed(name: str) -> tuple[Plain, Move]:
        start, end = (
            each | {"fighters": [each["fighters"][0] | {"name": name}, *each["fighters"][1:]]}
            for each in (world, move.world)
        )
        return start, replace(move, world=end)

    start, told = renamed(AWKWARD_NAME)
    tester.platform.lay(start)
    tester.expect("a name", tester.platform.play(told).lines, tester.lines(told))
    tester.run(_EDIT_CARD, changes={"rules": "other"})
    stored = [line.replace("\u2060", "") for line in tester.read("bob", -1, "[data-line]")]
    tester.expect("a name", (stored, tester.read("bob", -1, "a, img")), (tester.lines(told), []))
    tester.do("sheet", "ann", 0)
    tester.expect(
        "a name", [each.attributes["value"] for each in tester.find("ann", "window", '[name="name"]')], [AWKWARD_NAME]
    )

    tester.platform.lay(world)
    tester.run("await canvas.tokens.placeables[0].document.update({ hidden: true });")
    tester.expect("a hidden token", tester.platform.play(move).lines, tester.lines(move))
    tester.expect(
        "a hidden token", tester.read("bob", -1, "[data-line]"), tester.lines(renamed(tester.ui("someone"))[1])
    )
    (message,) = tester.messages()
    tester.expect(
        "a hidden token", world["fighters"][0]["name"] in message["content"] + message["speaker"]["alias"], False
    )


def unlinked_tokens(tester: Tester) -> None:
    """Of two tokens of one actor, only the one aimed at is changed."""

    def harms(world: Plain, move: Move) -> bool:
        return "me" in (move.inputs or {}) and world["fighters"][1] != move.world["fighters"][1]

    tester.lacking = tr("no action was seen to change a foe", "aucune action n’a modifié un adversaire")
    if found := tester.case(lambda world, move: harms(world, move) and _by_a_player(tester, move)) or tester.case(
        harms
    ):
        world, move = found
        tester.platform.lay(world | {"fighters": [*world["fighters"], world["fighters"][1]]}, like={2: 1})
        base = "return fighters[1].token.baseActor.toObject();"
        actor, before = tester.run(base), tester.platform.observe()
        after = tester.platform.play(move)
        tester.expect("the actor’s other token", _seat(after, 2), _seat(before, 2))
        tester.expect("the token’s actor", tester.run(base), actor)
        tester.expect("the token", after.fighters[1].items() <= move.world["fighters"][1].items(), True)


def _seat(seen: Observed, index: int) -> list[object]:
    return [each[index] for each in (seen.fighters, seen.statuses, seen.health) if each]
