"""What the contract needs from a platform, and the comparisons that its checks share."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, ClassVar, Generic, Literal, TypeVar

from hybor_core.engine.game import Game
from hybor_core.engine.narration import Narrator
from hybor_core.engine.texts import Texts
from hybor_core.language import Language
from hybor_core.locale import msg
from hybor_core.model import Plain
from simulator.duels.moves import Move
from simulator.verify.comparison import state_mismatches
from simulator.verify.findings import MismatchError, NotReachedError, expect
from simulator.verify.options import option_label
from simulator.verify.platform import Observed
from simulator.verify.session.examples import Examples
from simulator.verify.shipped import Shipped

GM = "gm"
Request = TypeVar("Request")
# `stale` is a button that has served, and `settled` a request about a card that was undone or played again.
Reason = Literal[
    "not_yours",
    "gm_only",
    "frozen",
    "gone",
    "too_late",
    "changed_since",
    "earlier_round",
    "fight_over",
    "relied_on",
    "retold",
    "mid_fight",
    "held_up",
    "open_question",
    "stale",
    "settled",
]
Way = Literal["settle", "cancel", "end"]
StoredBy = Literal["this export", "other rules", "another release", "first release"]
# The part of a card's fingerprint that then differs.
CHANGED = {"other rules": r"\w+$", "another release": r"^\w+", "first release": r".+"}


@dataclass(frozen=True)
class Asked:
    """A question as a user reads it: the options that they may choose, and the others with the reason for each."""

    text: str
    allowed: list[str]
    refused: list[tuple[str, str]]


class Driver(ABC, Generic[Request]):
    """Plays a shipped export as its users would. A request is what a click sends. Needs the game in force."""

    REFUSALS: ClassVar[dict[Reason, str]]
    """The key of each reason's text. With no key, the platform refuses in silence."""
    REWRITES_CARDS: ClassVar[bool]
    """Whether a changed answer rewrites the card, rather than posting the lines that differ."""

    game: Game
    shipped: Shipped
    texts: Texts
    examples: Examples
    fighters: list[Plain]

    @abstractmethod
    def lay(self, world: Plain, language: Language = "en") -> None:
        """Start afresh, outside a fight. The GM's questions will take their default."""

    @abstractmethod
    def players(self) -> list[str]:
        """Every user but the GM."""

    @abstractmethod
    def owner(self, index: int) -> str:
        """The user who plays a fighter."""

    @abstractmethod
    def play(self, move: Move) -> Observed:
        """Make a whole move, with its dice and answers. It may be forced, or one of `BY_HAND`."""

    @abstractmethod
    def begin(self, move: Move) -> None:
        """Make a move as far as its first question."""

    @abstractmethod
    def observe(self) -> Observed:
        """What the platform shows. Its `lines` are what a player has read since the last move began."""

    @abstractmethod
    def asked(self, user: str, move: Move, step: Plain) -> Asked | None:
        """What the latest card offers this user for a step: the question that waits, or a ruling to change."""

    @abstractmethod
    def offered(self, step: Plain, asked: Asked) -> Asked:
        """What the platform shows of a question, where it words it in its own way or leaves options out."""

    @abstractmethod
    def action(self, id: str, inputs: Plain) -> Request:
        """One of the game's actions, or of `BY_HAND`."""

    @abstractmethod
    def forced(self, id: str, inputs: Plain) -> Request:
        """Force an action that the rules refuse now."""

    @abstractmethod
    def decline_next_round(self) -> str:
        """Press Next round as the GM, and do not confirm. Gives the question."""

    @abstractmethod
    def ask_roll(self, id: str, inputs: Plain, indexes: Sequence[int]) -> tuple[str, list[str]]:
        """Ask these player characters for a roll. Gives the title and the buttons that a player reads."""

    @abstractmethod
    def asked_roll(self, move: Move, index: int) -> Request:
        """Answer the latest `ask_roll`."""

    @abstractmethod
    def begin_asked(self, move: Move) -> None:
        """As `begin`, by the button of the latest `ask_roll`, and with nothing more typed."""

    @abstractmethod
    def next_round(self) -> Request:
        """Begin the next round of the fight that was laid or begun."""

    @abstractmethod
    def reply(self, move: Move, step: Plain) -> Request:
        """Give the step's answer and note to the question that waits."""

    @abstractmethod
    def ruling(self, move: Move, step: Plain, answer: Any, note: str = "") -> Request:
        """Change the answer at a step of the latest card."""

    @abstractmethod
    def undo(self, *, waiting: bool = False) -> Request:
        """Undo the latest card, or cancel it if it is `waiting`."""

    def undo_later(self) -> Request:
        """Undo what is now the latest card, whatever has been played by the time that it is sent."""
        return self.undo()

    @abstractmethod
    def ending(self) -> Request:
        """End the fight, as its button does."""

    @abstractmethod
    def through(self, request: Request, how: Way) -> Request:
        """The GM's request again, by one of the ways that were offered when it was refused just now."""

    @abstractmethod
    def name_of(self, user: str) -> str: ...

    @abstractmethod
    def shows(self, key: str, who: str) -> bool:
        """Whether every user reads this text of the session's about the latest card."""

    @abstractmethod
    def send(self, user: str, request: Request) -> str:
        """Send a request as this user. Gives the words of the refusal, if there is one."""

    @abstractmethod
    def shows_undone(self) -> bool:
        """Whether the table was told that the latest card is undone or cancelled."""

    @abstractmethod
    def restart(self, stored_by: StoredBy = "this export") -> None:
        """Load the stored game again, with its cards as another export may have left them."""

    @abstractmethod
    def edit(self, index: int, name: str, value: Any) -> None:
        """Change a field on a player character's sheet."""

    @abstractmethod
    def delete(self, index: int) -> None: ...

    @abstractmethod
    def leave(self, index: int) -> None:
        """Take a fighter out of the fight."""

    @abstractmethod
    def end_fight(self) -> None:
        """End the fight, whatever waits in it."""

    @property
    def is_first_release(self) -> bool:
        """Whether the first release made this export.

        Its two platforms each lacked some of the other's guards, which are not asked of it.
        """
        return self.shipped.record.format == 1

    def skip_first_release(self) -> None:
        if self.is_first_release:
            raise NotReachedError(msg("an earlier Hybor wrote this export"))

    def names(self) -> list[str]:
        return [each["name"] for each in self.fighters]

    def lines_of(self, move: Move) -> list[str]:
        narrator = Narrator(self.game, self.names(), self.texts.language)
        return [line for step in move.steps if (line := narrator.line(step))]

    def state(self) -> Observed:
        return replace(self.observe(), lines=[], dice_left=0)

    def expect_state(self, what: str, fighters: Sequence[Plain]) -> None:
        for mismatch in state_mismatches(self.game, fighters, self.observe().fighters):
            raise MismatchError(f"{what}: {mismatch.what}", mismatch.expected, mismatch.got)

    def expect_move(self, move: Move, seen: Observed) -> None:
        expect(move.id, self.lines_of(move), seen.lines)
        expect(f"{move.id}: " + msg("dice left unrolled"), 0, seen.dice_left)
        expect(f"{move.id}: " + msg("the scene"), move.world["scene"], seen.scene)
        self.expect_state(move.id, move.world["fighters"])

    def expect_asked(self, user: str, move: Move, step: Plain, *, is_asked: bool = True) -> None:
        question, names = self.game.questions[step["question"]], self.names()
        context = {
            each.name: self.texts.value(each.kind, step["context"][each.name], names) for each in question.context
        }
        text = self.texts.fill(f"question.{question.id}", {"who": names[step["who"]], **context})
        kind = question.option.kind
        options = [(option_label(self.texts, kind, step, each["answer"], names), each) for each in step["options"]]
        allowed = [word for word, each in options if not each["refusal"]]
        refused = [(word, self.texts[each["refusal"]]) for word, each in options if each["refusal"]]
        expected = self.offered(step, Asked(text, allowed, refused)) if is_asked else None
        expect(question.id, expected, self.asked(user, move, step))

    def accept(self, user: str, request: Request) -> None:
        expect(msg("a request that is allowed"), "", self.send(user, request))

    def refuse(self, user: str, request: Request, reason: Reason) -> None:
        """Send a request, and expect that the sender is told why it is refused, and that nothing changes."""
        key = self.REFUSALS[reason]
        self.expect_refusal(user, request, key and self.texts[key])

    def expect_refusal(self, user: str, request: Request, words: str) -> None:
        before, what = self.state(), msg("a request by {user}, to refuse", user=user)
        expect(what, words.casefold(), self.send(user, request).casefold())
        expect(what, before, self.state())
