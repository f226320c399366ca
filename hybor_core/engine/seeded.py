"""Tables on which Python plays the rules with seeded dice. One of them writes every step down.

A step is plain data, the same in every target:

- `{"step": "roll", "who", "pool", "thrown", "faces", "total"}`. A pool that is not simple has one for each `part`,
  and the last of them has the `whole`: its `pool`, `faces`, `kept` and `total`
- `{"step": "draw", "among", "drawn"}`
- `{"step": "ask", "question", "who", "context", "answer"}`, with `"forced": true` where nothing else was legal
  and `"note"` where the answer came with words
- `{"step": "tell", "event", "values"}`
- `{"step": "ruling", "ruling", ...}`, for what is done by hand: see `by_hand.py`
"""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

from hybor_core.engine.declarations import Event, Question
from hybor_core.engine.dice import Dice, Pool, check_draw
from hybor_core.engine.game import Game
from hybor_core.engine.generator import Generator
from hybor_core.engine.parameters import Parameter
from hybor_core.engine.table import Table
from hybor_core.engine.world import lay_table
from hybor_core.errors import GameError, place_of
from hybor_core.locale import msg
from hybor_core.model import Plain


def encode_values(parameters: Sequence[Parameter], values: Sequence[Any]) -> Plain:
    return {each.name: each.kind.encode(value) for each, value in zip(parameters, values, strict=True)}


class SeededTable(Table):
    """Seeded dice, and agents who answer. It keeps no record. Rules need `game.in_force()` around them."""

    def __init__(self, game: Game, world: Mapping[str, Any], generator: Generator) -> None:
        self.game = game
        self.generator = generator
        self._agents = list(game.agents.values())
        lay_table(self, game, world)

    def throw(self, who: Any, pool: Pool) -> Sequence[int]:
        """The sides that come up. Override it to take dice from elsewhere."""
        return self.generator.throw(pool)

    def fair_draw(self, among: int) -> int:
        """The number drawn. Override it to take draws from elsewhere."""
        return self.generator.below(among)

    def answer(self, question: Question[Any, ...], who: Any, context: tuple[Any, ...]) -> Any:
        """The agent's answer. Override it to take answers from elsewhere."""
        chooser = self._agents[who.agent].answers.get(question.id) or question.default
        if chooser is None:
            legal = [
                each for each in question.options(self, who, context) if question(self, who, each, *context) is None
            ]
            if not legal:
                cause = msg("`{question}` has no legal answer for {who}", question=question.id, who=who.name)
                raise GameError(f"{place_of(question.function)}: {cause}.")
            return legal[0]
        answer = chooser(self, who, *context)
        if not question.offers(self, who, context, answer) or question(self, who, answer, *context) is not None:
            cause = msg("its answer to `{question}` is not allowed for {who}", question=question.id, who=who.name)
            raise GameError(f"{place_of(chooser)}: {cause}.")
        return answer

    def roll(self, who: Any, pool: Pool) -> Dice:
        return pool.read(self.throw(who, pool)) if pool.is_simple else pool.throw(partial(self.roll, who))

    def draw(self, among: int) -> int:
        check_draw(among)
        return self.fair_draw(among)

    def ask(self, question: Question[Any, ...], who: Any, /, *context: Any, **_: Any) -> Any:
        return self.answer(question, who, context)

    def tell(self, event: Event[...], /, *values: Any, **_: Any) -> None:
        pass


class RecordingTable(SeededTable):
    """A seeded table that keeps every step in `steps`, except the draws that an agent makes to decide."""

    def __init__(self, game: Game, world: Mapping[str, Any], generator: Generator) -> None:
        super().__init__(game, world, generator)
        self.steps: list[Plain] = []
        self.note = ""
        """Words to go with the answer being given."""

    def roll(self, who: Any, pool: Pool) -> Dice:
        if not pool.is_simple:
            return self._roll_in_parts(who, pool)
        thrown = list(self.throw(who, pool))
        dice = pool.read(thrown)
        rolled = {"pool": pool.notation, "thrown": thrown, "faces": list(dice.faces), "total": dice.total}
        self.steps.append({"step": "roll", "who": who.index, **rolled})
        return dice

    def _roll_in_parts(self, who: Any, pool: Pool) -> Dice:
        before, dice = len(self.steps), super().roll(who, pool)
        for step in self.steps[before:]:
            step["part"] = True
        if pool.groups:
            self.steps[-1]["whole"] = pool.told(dice)
        return dice

    def draw(self, among: int) -> int:
        drawn = super().draw(among)
        self.steps.append({"step": "draw", "among": among, "drawn": drawn})
        return drawn

    def ask(self, question: Question[Any, ...], who: Any, /, *context: Any, **_: Any) -> Any:
        before, self.note = len(self.steps), ""
        answer = self.answer(question, who, context)
        self.steps[before:] = [step for step in self.steps[before:] if step["step"] != "draw"]
        step = {
            "step": "ask",
            "question": question.id,
            "who": who.index,
            "context": encode_values(question.context, question.told(context)),
            "answer": question.encode(self, who, context, answer),
        }
        if not question.is_typed and len(question.legal_options(self, who, context)) == 1:
            step["forced"] = True
        if self.note:
            step["note"] = self.note
        self.steps.append(step)
        return answer

    def tell(self, event: Event[...], /, *values: Any, **_: Any) -> None:
        self.steps.append({"step": "tell", "event": event.id, "values": encode_values(event.values, values)})
