"""The Mod's driver for the contract of the play session, with what the Mod's own checks share."""

import json
import re
from collections.abc import Sequence
from copy import deepcopy
from typing import Any, ClassVar

from exporters.roll20.characters import attributes_of
from hybor_core.engine.by_hand import BY_HAND
from hybor_core.engine.game import Game
from hybor_core.language import Language
from hybor_core.model import Plain
from simulator.duels.moves import Move
from simulator.platforms.roll20_mod.sandbox import EVERYONE, GM, Post
from simulator.verify.findings import expect
from simulator.verify.roll20_mod.campaign import STRANGER, character_id, controller, first_release_state, token_id
from simulator.verify.roll20_mod.platform import ModPlatform, Typed, dice_of, find_button
from simulator.verify.session.driver import CHANGED, Asked, Driver, Reason, StoredBy, Way
from simulator.verify.session.examples import Examples
from simulator.verify.shipped import Shipped

PAGE_SIZE = 50
"""The most names that one message may hold."""

# Past this, a number is typed.
_MOST_BUTTONS = 20


def labels(posts: Sequence[Post]) -> list[str]:
    return [button.label for each in posts for button in each.buttons]


class ModDriver(ModPlatform, Driver[str]):
    """The Mod's driver, for which a request is a chat command."""

    REFUSALS: ClassVar[dict[Reason, str]] = {
        "not_yours": "mod.error.not_yours",
        "gm_only": "mod.error.gm_only",
        "frozen": "mod.error.frozen",
        "gone": "mod.error.no_fighter",
        "too_late": "mod.error.used",
        "changed_since": "mod.error.too_late",
        "earlier_round": "mod.error.earlier_round",
        "fight_over": "mod.error.fight_over",
        "relied_on": "mod.error.relied_on",
        "retold": "mod.error.retold",
        "mid_fight": "mod.error.mid_fight",
        "held_up": "mod.error.waiting",
        "open_question": "mod.error.open",
        "stale": "mod.error.used",
        "settled": "mod.error.too_late",
    }
    REWRITES_CARDS = False

    def __init__(self, shipped: Shipped, game: Game, quick: bool = False) -> None:
        super().__init__(shipped, game)
        self.shipped, self.quick = shipped, quick
        # Or a question that picks among allies would have one answer, and never be asked.
        self.examples = Examples(self.game, present=True)

    def lay(self, world: Plain, language: Language = "en", waits_for_gm: bool = False) -> None:
        super().lay(world, language, waits_for_gm)
        if self.game.turns.always_has_hooks:
            # Hooks may roll where no move was planned, as when a fighter leaves. In a move, its lines would show it.
            self.sandbox.do(("spareDice",))

    def lay_three(self, language: Language = "en", seed: int = 0) -> Plain:
        self.lay(world := self.examples.unhurt(seed), language)
        return world

    @property
    def saved(self) -> Plain:
        return dict(self.sandbox.seen["state"][self.name])

    def said(self, key: str, **values: object) -> str:
        return self.texts.fill(key, {"command": self.command, **values})

    def listed(self, names: Sequence[str]) -> str:
        """Names as a report gives them: one page, and how many more there are."""
        more = 0 if self.is_first_release else len(names) - PAGE_SIZE
        if more <= 0:
            return ", ".join(names)
        return self.said("mod.and_more", listed=", ".join(names[:PAGE_SIZE]), count=more)

    def expect_only(self, what: str, posts: Sequence[Post], to: str, key: str, **values: object) -> None:
        """Expect a single message, of one row, for that player or for EVERYONE."""
        name = self.sandbox.name_of(to) if to else EVERYONE
        expect(what, [[name, [self.said(key, **values)]]], [[each.to, list(each.rows)] for each in posts])

    def refused(self, player: str, words: str, key: str, *selected: str, **values: object) -> None:
        """Type a command, and expect that only its sender is told why not, and that nothing changes.

        `words` may be a whole command.
        """
        before = self.sandbox.seen
        self.expect_only(words, self.type(player, words.removeprefix(self.command), *selected), player, key, **values)
        for part, was in before.items():
            expect(f"{words}: {part}", was, self.sandbox.seen[part])

    def refuse(self, user: str, request: str, reason: Reason) -> None:
        """Expect a refusal and nothing more, but for a move that is held up, which posts the waiting question again."""
        if reason in ("held_up", "open_question", "mid_fight", "retold"):
            super().refuse(user, request, reason)
        elif " --note " in request:
            super().refuse(user, request, reason)
            kept = self.said("mod.your_note", note=request.partition(" --note ")[2])
            expect(
                request,
                [(kept,)] * (not self.is_first_release),
                [each.rows[1:] for each in self._latest if each.rows[1:]],
            )
        else:
            self.refused(user, request, self.REFUSALS[reason])

    def players(self) -> list[str]:
        return sorted({STRANGER, *map(controller, self.fighters)} - {GM})

    def owner(self, index: int) -> str:
        return controller(self.fighters[index])

    def _whisper(self, user: str, move: Move, step: Plain) -> Post | None:
        """The whisper that asks the waiting question, or that offers to change a ruling."""
        read = [each for each in self.sandbox.read_by(user, self.posts) if each.buttons]
        if self.waits_for_gm or not self.game.questions[step["question"]].gm:
            latest = [each.buttons for each in self.posts if each.buttons][-1:] if self.saved["cards"] else []
            return next((each for each in read[-1:] if each.buttons in latest), None)
        rulings = [each is step for each in move.questions if self.game.questions[each["question"]].gm]
        offers = [each for each in read if each.buttons[0].command.split()[1] == "change"]
        return offers[rulings.index(True)] if offers else None

    def asked(self, user: str, move: Move, step: Plain) -> Asked | None:
        post, question = self._whisper(user, move, step), self.game.questions[step["question"]]
        if post is None:
            return None
        if question.gm and not self.waits_for_gm:
            expect("change", self.said("mod.taken", answer=self.word(step)), post.rows[1])
        expect("noarchive", [each.to == EVERYONE for each in self.posts], [each.archived for each in self.posts])
        titles = {each.rows[0] for each in self.posts if each.lines}
        expect(move.id, set(), titles - {self.said(f"action.{move.id}")})
        return Asked(post.rows[0], labels([post]), list(post.struck))

    def offered(self, step: Plain, asked: Asked) -> Asked:
        question = self.game.questions[step["question"]]
        if question.option.kind.has_bounds and len(step["options"]) > _MOST_BUTTONS:
            return Asked(asked.text, [self.said("mod.range", least=asked.allowed[0], most=asked.allowed[-1])], [])
        note = [self.said("mod.button.note")] * question.note
        typing = [self.said("mod.button.text") for each in step["options"] if "isSuggestion" in each]
        return Asked(asked.text, [*typing, *(each for word in asked.allowed for each in (word, *note))], asked.refused)

    def begin(self, move: Move, typed: Typed | None = None) -> None:
        """By hand, the GM uses the tracker's arrow and the bar of a hero. Anything else goes by a token's menu."""
        if move.id not in BY_HAND or move.inputs is None:
            super().begin(move, typed)
            return
        me, change, rows = move.inputs["me"], move.inputs.get("health_change"), self.tracker()
        # The turn's hooks may roll.
        self.sandbox.do(("load", dice_of(move.steps)))
        if change is not None and self.fighters[me]["player"]:
            self.posts = self.sandbox.edit(token_id(me), {"bar1_value": str(move.display["health"][me][0])})
        elif move.id == "gm-skip" and rows[0]["id"] == token_id(me):
            self.posts = self.sandbox.edit("campaign", {"turnorder": json.dumps([*rows[1:], rows[0]])})
        else:
            user = self.owner(me) if move.id == "own-skip" else GM
            label = self.said("mod.button.skip" if change is None else "action.gm-health")
            button = find_button(self.type(user, "menu", token_id(me)), label)
            self.posts = self.sandbox.send(user, self.sandbox.expanded(button.command, answer=lambda _: f"{change:+}"))

    def decline_next_round(self) -> str:
        [question] = self.click(GM, self.type(GM, ""), "round")
        return question.rows[0].removesuffix(f" {self.said('mod.button.anyway')}")

    def ask_roll(self, id: str, inputs: Plain, indexes: Sequence[int]) -> tuple[str, list[str]]:
        action, offers = self.game.actions[id], self.click(GM, self.type(GM, ""), "request")
        button = self.full_form(offers, find_button(offers, self.said(f"action.{id}")))
        answer = self.answering({self.prompts(action)[p.name]: (p.kind, inputs[p.name]) for p in action.parameters[1:]})
        command = self.sandbox.expanded(button.command, answer=answer)
        self._request = self.sandbox.read_by(STRANGER, self.sandbox.send(GM, command, [*map(token_id, indexes)]))
        return self._request[0].rows[0], [
            each for each in labels(self._request) if each != self.said("mod.button.more")
        ]

    def asked_roll(self, move: Move, index: int) -> str:
        return find_button(self._request, self.names()[index]).command

    def begin_asked(self, move: Move) -> None:
        me = (move.inputs or {})["me"]
        self.posts = self.sandbox.send(self.owner(me), self.asked_roll(move, me), after=[("load", dice_of(move.steps))])

    def action(self, id: str, inputs: Plain) -> str:
        if id in BY_HAND:
            words = f"health {inputs['health_change']:+}" if id == "gm-health" else "skip"
            return f"{self.command} {words} {token_id(inputs['me'])}"
        self.sandbox.do(*self.placing(id, inputs))
        return self.command_for(id, inputs)[1]

    def next_round(self) -> str:
        label = self.said("mod.button.round" if self.saved["fight"]["members"] else "mod.button.start")
        return find_button(self.type(GM, ""), label).command + " anyway"

    def reply(self, move: Move, step: Plain) -> str:
        if "note" in step and not self.game.questions[step["question"]].note:
            plain = self.reply_to(step | {"note": ""})[1]
            # A typed answer takes the rest of its line, so it leaves no place for a note.
            return plain if " --text " in plain else f"{plain} --note {step['note']}"
        return self.reply_to(step)[1]

    def ruling(self, move: Move, step: Plain, answer: Any, note: str = "") -> str:
        """The GM has buttons for their own rulings, and can type the command for a player's answer."""
        question = self.game.questions[step["question"]]
        if question.gm:
            return self.click_option(
                [*filter(None, [self._whisper(GM, move, step)])], step | {"answer": answer, "note": note}
            )
        number = [each is step for each in move.steps if each["step"] == "ask"].index(True)
        ticket = self.saved["last"].get("id") or self.saved["last"]["ticket"]
        kind = question.option.kind
        typed: object
        if kind.item:
            typed = [each["answer"] for each in step["options"]].index(answer) + 1
        else:
            typed = f"--text {answer}" if kind.is_free_text else kind.map_fighters(answer, token_id)
        typed = str(typed).lower() if isinstance(typed, bool) else "-" if typed is None else typed
        return f"{self.command} change {ticket} {number} {typed}" + f" --note {note}" * bool(note)

    def undo(self, *, waiting: bool = False) -> str:
        return find_button(self.type(GM, ""), self.said("mod.button.cancel" if waiting else "mod.button.undo")).command

    def undo_later(self) -> str:
        return f"{self.command} undo {self.saved['last']['id']}"

    def ending(self) -> str:
        return find_button(self.type(GM, ""), self.said("mod.button.end")).command

    def through(self, request: str, how: Way) -> str:
        return find_button(self._latest, self.said(f"mod.clear.{how}")).command

    def name_of(self, user: str) -> str:
        return self.sandbox.name_of(user)

    def shows(self, key: str, who: str) -> bool:
        return any(self.said(f"mod.{key}", who=who) in each.rows for each in self.posts if each.to == EVERYONE)

    def send(self, user: str, request: str) -> str:
        self._latest = self.sandbox.send(user, request)
        # The first release posted nothing for a last answer that left nothing to tell.
        if self.is_first_release and not self._latest and request.split()[1] == "answer":
            return ""
        *earlier, last = self._latest
        if last.to == self.sandbox.name_of(user) and all(
            each.command.split()[1] in ("go", "force") for each in last.buttons
        ):
            self.posts += earlier
            return last.rows[0]
        self.posts += self._latest
        if request.split()[1] == "change":
            self.expect_only(request, self._latest[:1], EVERYONE, "mod.changed")
        return ""

    def shows_undone(self) -> bool:
        notices = [(EVERYONE, (self.said(key),)) for key in ("mod.undone", "mod.cancelled")]
        return (self._latest[0].to, self._latest[0].rows) in notices

    def restart(self, stored_by: StoredBy = "this export") -> None:
        saved = deepcopy(self.saved)
        last = [saved["last"].get("card", saved["last"])] if saved["last"] else []
        for card in (*saved["cards"].values(), *last) if stored_by != "this export" else ():
            card["rules"] = re.sub(CHANGED[stored_by], "other", card["rules"], count=1)
        saved = first_release_state(self.game, saved) if stored_by == "first release" else saved
        expect("ready", [], self.sandbox.do(("restart", {self.name: saved})))

    def edit(self, index: int, name: str, value: Any) -> None:
        [cell] = [each for each in self.layout.cells if each.path == (name,)]
        typed = attributes_of(self.layout, self.fighters[index] | {name: value})[cell.name]
        self.sandbox.edit(f"{character_id(index)}.{cell.name}", {"current": typed})

    def delete(self, index: int) -> None:
        self.posts += self.sandbox.do(("destroy", token_id(index)))
        expect("destroy", False, token_id(index) in self.saved["kept"])

    def leave(self, index: int) -> None:
        self.click(GM, self.type(GM, ""), "leave", token_id(index))

    def end_fight(self) -> None:
        if self.saved["cards"]:
            self.type(GM, "cancel")
        if self.saved["fight"]["members"] and self.game.turns.always_has_hooks:
            self.expect_only("end", self.type(GM, "end now"), EVERYONE, "mod.ended")
        elif self.saved["fight"]["members"]:
            self.expect_only("end", self.click(GM, self.type(GM, ""), "end"), EVERYONE, "mod.ended")
