"""Compares one roll's macros with the rules, case by case."""

from collections.abc import Hashable, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

from exporters.compiler.terms import Attribute
from hybor_core.engine.declarations import Roll
from hybor_core.engine.dice import Pool
from hybor_core.engine.game import Game
from hybor_core.language import Language
from hybor_core.locale import msg
from simulator.duels.rolls import row_label
from simulator.platforms.errors import BrokenError
from simulator.platforms.roll20_macros.interpreter import Message, Throw, expand, formulas_in, post
from simulator.verify.comparison import Mismatch, roll_difference
from simulator.verify.findings import Difference, MismatchError, expect
from simulator.verify.roll20.cards import TRACKER_SIGNS, CardRows, in_words, read_card
from simulator.verify.roll20.roller import Roller
from simulator.verify.roll20.samples import RollCase, RollSamples, Thrown, dice_in, parts_of


def _once(pool: Pool, unrolled: list[int]) -> Throw:
    def throw(count: int, sides: int) -> list[int]:
        dice = dice_in(pool)
        if dice[len(dice) - len(unrolled) :][:count] != [sides] * count:
            rolled = len(dice) - len(unrolled) + count
            raise MismatchError(msg("the dice rolled"), pool.notation, f"{rolled}d{sides}")
        return [unrolled.pop(0) for _ in range(count)]

    return throw


class RollCheck:
    """Checks one roll's macros. Needs the game in force. `read` gathers the attributes that the macros read."""

    def __init__(self, game: Game, roll: Roll) -> None:
        self.game, self.roll = game, roll
        self.samples = RollSamples(game, roll)
        self.read: dict[str, Attribute] = {}
        self._cards: dict[Hashable, CardRows] = {}
        # Macros in two languages come to the same formulas, which need rolling only once.
        self._agreed: set[Hashable] = set()

    @cached_property
    def all_cases(self) -> list[RollCase]:
        return self.samples.cases()

    @cached_property
    def few_cases(self) -> list[RollCase]:
        return self.samples.few_cases()

    def check(self, text: str, language: Language, by_hand: bool, cases: Sequence[RollCase]) -> Difference | None:
        """The smallest case found in which the macro and the rules differ."""
        roller = Roller(self.samples, language, by_hand)
        for case in cases:
            if difference := self.difference_in(text, roller, case):
                return self._shrunk(text, roller, case, difference)
        self.read |= roller.read
        return None

    def _shrunk(self, text: str, roller: Roller, case: RollCase, difference: Difference) -> Difference:
        for key, plain in self.samples.base.items():
            simpler = case.sample[key] != plain and self.samples.case({**case.sample, key: plain}, set())
            if simpler and (found := self.difference_in(text, roller, simpler)):
                case, difference = simpler, found
        return difference

    def difference_in(self, text: str, roller: Roller, case: RollCase) -> Difference | None:
        given: dict[str, Any] = {}
        thrown = case.results[0][0]
        try:
            expanded, card, proof = expand(text, roller.context(case, given)), None, None
            for thrown, expected in case.results:
                message = self._posted(expanded, case.prepared["pool"], thrown)
                if card is None:
                    card = self._card(roller.texts.language, message)
                    if (proof := (formulas_in(expanded), card, case.results)) in self._agreed:
                        break
                self._compare(roller, message, card, expected)
            self._agreed.add(proof)
        except BrokenError as error:
            made = self.samples.as_lone_roll(case, thrown)
            return replace(roll_difference(self.game, "macros", made, Mismatch.of(error)), inputs=given)
        return None

    def _posted(self, expanded: str, pool: Pool, thrown: Thrown) -> Message:
        unrolled = list(thrown)
        messages = post(expanded, _once(pool, unrolled))
        if len(messages) != 1:
            raise MismatchError(msg("messages posted"), 1, len(messages))
        if unrolled:
            rolled = f"{len(thrown) - len(unrolled)}d{dice_in(pool)[0]}"
            raise MismatchError(msg("the dice rolled"), pool.notation, rolled)
        return messages[0]

    def _card(self, language: Language, message: Message) -> CardRows:
        key = (language, message.kind, message.template, tuple(message.fields.items()))
        if key not in self._cards:
            self._cards[key] = read_card(self.game, self.roll, language, message)
        return self._cards[key]

    def _compare(self, roller: Roller, message: Message, card: CardRows, expected: tuple[int, ...]) -> None:
        roll, rolls = self.roll, message.rolls
        for part, place, wanted in zip(parts_of(roll), card.places, expected, strict=True):
            if place is None:
                continue
            got: Any = rolls[place].total
            if part == "outcome" and roll.outcome:
                member = card.outcomes[got] if got in range(len(card.outcomes)) else None
                if member != wanted:
                    shown = got if member is None else in_words(roller.texts, roll.outcome, member)
                    wanted_words = in_words(roller.texts, roll.outcome, wanted)
                    raise MismatchError(row_label(roller.texts, roll, part), wanted_words, shown)
            elif got != wanted:
                raise MismatchError(row_label(roller.texts, roll, part), int(wanted), got)
        sent = [f"{each.tracker}{each.total}" for each in rolls if each.tracker]
        if sent or roll.tracker:
            due = [f"{TRACKER_SIGNS[roll.tracker]}{expected[0]}"] if roll.tracker else []
            expect(msg("sent to the turn tracker"), due, sent)
        if any(dice.critical or dice.fumble for each in rolls for dice in each.dice):
            raise BrokenError(msg("a die is coloured as a critical"))
