"""The table: all that a rule may touch."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, ClassVar, Generic, ParamSpec

from typing_extensions import TypeVar

from hybor_core.engine.declarations import Action, Event, Question
from hybor_core.engine.dice import Dice, Pool
from hybor_core.model import TABLE, Combatant, Kind, Record, Side

FighterT = TypeVar("FighterT", bound=Combatant, default=Any)
SceneT = TypeVar("SceneT", bound=Record, default=Any)
AnswerT = TypeVar("AnswerT")
P = ParamSpec("P")


class Table(ABC, Generic[FighterT, SceneT]):
    """The fighters, the scene and four verbs. Where dice and answers come from is up to each kind of table."""

    KIND: ClassVar[Kind] = TABLE
    fighters: list[FighterT]
    sides: list[Side]
    scene: SceneT
    round: int
    """The round under way, from 1. It is 0 outside a fight."""

    @abstractmethod
    def roll(self, who: FighterT, pool: Pool) -> Dice:
        """Roll a pool for a fighter."""

    @abstractmethod
    def draw(self, among: int) -> int:
        """A fair draw from 0 to `among` - 1, to settle a tie. It is recorded apart from the dice."""

    @abstractmethod
    def ask(self, question: Question[AnswerT, P], who: FighterT, /, *context: P.args, **_: P.kwargs) -> AnswerT:
        """Put a question to a fighter, and get a legal answer."""

    def choose(
        self,
        question: Question[AnswerT, P],
        who: FighterT,
        among: Sequence[AnswerT],
        /,
        *context: P.args,
        **_: P.kwargs,
    ) -> AnswerT:
        """Have a fighter pick a legal entry of a list, or None if the question's option may be None."""
        return self.ask(question.listed, who, among, *context)

    @abstractmethod
    def tell(self, event: Event[P], /, *values: P.args, **_: P.kwargs) -> None:
        """Report what happened."""

    def act(self, action: Action[Any], arguments: tuple[Any, ...], named: dict[str, Any]) -> None:
        """Carry out an action. Rules never call this: it lets a table watch where actions begin and end."""
        action.function(self, *arguments, **named)
