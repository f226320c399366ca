"""A table that takes its dice and choices from a scenario's `[script]`."""

from collections.abc import Sequence
from typing import Any, NoReturn

from hybor_core.engine.declarations import Question
from hybor_core.engine.dice import Pool
from hybor_core.engine.generator import Generator
from hybor_core.engine.kinds import FIGHTER, TEXT
from hybor_core.engine.narration import Narrator
from hybor_core.engine.parameters import result_of
from hybor_core.engine.reference import RecordingTable
from hybor_core.engine.world import decode, encode
from hybor_core.errors import InputError
from hybor_core.files.documents import Problems
from hybor_core.files.scenario import Scenario
from hybor_core.files.validation import join, not_among
from hybor_core.language import tr
from simulator.duels.values import as_plain, check_written

_LINES_SHOWN = 6


class ScriptedTable(RecordingTable):
    def __init__(self, scenario: Scenario, generator: Generator) -> None:
        super().__init__(scenario.game, scenario.world, generator)
        assert scenario.script is not None
        self._scenario = scenario
        self._dice, self._choices = scenario.script.dice, scenario.script.choices
        self._rolled = self._chosen = 0
        self._check_choices()

    def _check_choices(self) -> None:
        problems, questions = Problems(self._scenario.source), self.game.questions
        kinds = {"who": FIGHTER, "note": TEXT} | {id: question.option.kind for id, question in questions.items()}
        for at, choice in enumerate(self._choices):
            key = join("script.choices", at)
            for name, written in choice.items():
                if name in kinds:
                    check_written(kinds[name], written, self._scenario.names, join(key, name), problems)
                else:
                    problems.add(join(key, name), not_among(name, kinds))
            if len(choice.keys() - {"who", "note"}) != 1:
                problems.add(key, tr("a choice answers one question", "un choix répond à une seule question"))
        problems.raise_any()

    def throw(self, who: Any, pool: Pool) -> Sequence[int]:
        if pool.count == 0:
            return []
        needed = tr(f"{who.name} rolls {pool.notation}", f"{who.name} lance {pool.notation}")
        if self._rolled == len(self._dice):
            self._fail("script.dice", tr(f"the dice run out where {needed}", f"il manque des dés quand {needed}"))
        thrown = self._dice[self._rolled]
        if len(thrown) != pool.count or not all(1 <= side <= pool.sides for side in thrown):
            cause = tr(f"{thrown} does not fit: {needed}", f"{thrown} ne convient pas : {needed}")
            self._fail(join("script.dice", self._rolled), cause)
        self._rolled += 1
        return thrown

    def answer(self, question: Question[Any, ...], who: Any, context: tuple[Any, ...]) -> Any:
        choice = self._choices[self._chosen] if self._chosen < len(self._choices) else {}
        if question.id not in choice or choice.get("who", who.name) != who.name:
            return super().answer(question, who, context)
        kind, key = question.option.kind, join(join("script.choices", self._chosen), question.id)
        answer = decode(kind, as_plain(kind, choice[question.id], self._scenario.names), self.fighters)
        if answer not in question.options(self, who, context):
            self._fail(key, tr(f"{answer} is not on offer", f"{answer} n’est pas proposé"))
        if (refusal := question(self, who, answer, *context)) is not None:
            reasons = result_of(question.function)
            reason = self.game.texts().value(reasons, encode(reasons, refusal))
            self._fail(key, tr(f"not allowed for {who.name}: {reason}", f"interdit à {who.name} : {reason}"))
        self._chosen += 1
        self.note = str(choice.get("note", ""))
        return answer

    def check_used_up(self) -> None:
        for key, left in (
            ("script.dice", self._dice[self._rolled :]),
            ("script.choices", self._choices[self._chosen :]),
        ):
            if left:
                self._fail(key, tr(f"left over when the fight ends: {left}", f"en trop à la fin du combat : {left}"))

    def _fail(self, key: str, cause: str) -> NoReturn:
        narrator = Narrator(self.game, self._scenario.names)
        story = [f"  {line}" for step in self.steps if (line := narrator.line(step))][-_LINES_SHOWN:]
        lead = [tr("Just before:", "Juste avant :")] if story else []
        raise InputError("\n".join([f"{self._scenario.source}: {key}: {cause}", *lead, *story]))
