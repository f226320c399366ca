"""A table that follows a script as far as it goes, may take one more step, and writes all of it down."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any, Literal, NamedTuple, NoReturn

from hybor_core.engine.declarations import Question
from hybor_core.engine.dice import Pool
from hybor_core.engine.generator import Generator
from hybor_core.errors import InputError
from hybor_core.files.scenario import Scenario
from hybor_core.files.scenario_format import script_shape
from hybor_core.frozen import frozen
from hybor_core.locale import msg
from hybor_core.model import Plain
from hybor_core.parsing.problems import Problems
from simulator.duels.prompts import Prompt, dice_prompt, move_label, move_prompt, question_prompt
from simulator.duels.script import ScriptedMoves, ScriptedTable
from simulator.duels.writing import ScriptWriter
from simulator.seeds import choose_seed


@frozen
class Step:
    """A change to a script: keep so many of its picks, then take this one. With none, it only goes back.

    Args:
        dice: Sides, from 1. With `until`, the missing ones are thrown.
        answer: The index of an option, or the text of a question that takes one.
        move: An entry of `moves` or of `rolls`, as a user may write it.
        until: The dice and the agents decide: one pick, the rest of the round, or all that is left.
    """

    keep: int
    dice: Sequence[int] = ()
    answer: int | str | None = None
    note: str = ""
    move: Plain | None = None
    until: Literal["", "next", "round", "end"] = ""


class Mark(NamedTuple):
    """A pick, made before the step `at`: a throw, an answer that was not forced, or a move."""

    at: int
    kind: Literal["roll", "ask", "move"]
    words: str


class PausedError(Exception):
    """The table has a `prompt`."""


class _MisfitError(Exception):
    """The script's next entry does not fit. The message says why."""


class PausingTable(ScriptedTable):
    """Up to where it leaves the script, it plays exactly as `hybor duel` does."""

    def __init__(self, scenario: Scenario, step: Step | None) -> None:
        super().__init__(scenario, Generator(0))
        self.marks: list[Mark] = []
        self.prompt: Prompt | None = None
        self.has_strayed = False
        """Whether some of the script could not be followed."""
        self._written: dict[str, list[Any]] = {key: [] for key in ("moves", "rolls", "dice", "draws")}
        self._answers: list[tuple[Plain, bool]] = []
        self._step, self._is_live, self._round = step, False, 0
        self._waiting = [*(self._script.moves or ()), *self._script.rolls]
        # Starting again draws new lots.
        if step == Step(0):
            self._leave_script()

    def script(self) -> Plain:
        """All that has been played. A forced answer is listed only where it would take the next one's place."""
        choices: list[Plain] = []
        for choice, is_forced in reversed(self._answers):
            if not is_forced or (
                choices and choices[-1]["who"] == choice["who"] and choice.keys() <= choices[-1].keys()
            ):
                choices.append(choice)
        written = self._written | {"choices": choices[::-1]}
        return {key: each for key, each in written.items() if each or (key == "moves" and self._script.replaces_turns)}

    def fail(self, key: str, cause: str) -> NoReturn:
        raise _MisfitError(cause)

    def throw(self, who: Any, pool: Pool) -> Sequence[int]:
        if pool.count == 0:
            return []
        prompt, thrown = dice_prompt(who, pool), list[int]()
        if self._follows_script():
            with suppress(_MisfitError):
                thrown = list(super().throw(who, pool))
        if not thrown:
            step = self._take(prompt)
            thrown = [*step.dice, *(self.generator.throw(pool)[len(step.dice) :] if step.until else ())]
            if len(thrown) != pool.count or not all(1 <= side <= pool.sides for side in thrown):
                raise InputError(msg("{thrown} does not fit: {needed}", thrown=thrown, needed=prompt.title))
        self._written["dice"].append(thrown)
        self._mark("roll", prompt.title + msg(": ") + ", ".join(prompt.options[side - 1].label for side in thrown))
        return thrown

    def fair_draw(self, among: int) -> int:
        try:
            drawn = super().fair_draw(among)
        except _MisfitError:
            self._draws, self.has_strayed = None, True
            drawn = super().fair_draw(among)
        if not self._agent_decides:
            self._written["draws"].append(drawn)
        return drawn

    def ask(self, question: Question[Any, ...], who: Any, /, *context: Any, **_: Any) -> Any:
        answer, step = super().ask(question, who, *context), self.steps[-1]
        choice = ScriptWriter(self.game, [each.name for each in self.fighters]).choice(step)
        self._answers.append((choice | {"note": step["note"]}, False) if "note" in step else (choice, "forced" in step))
        return answer

    def answer(self, question: Question[Any, ...], who: Any, context: tuple[Any, ...]) -> Any:
        if not question.is_typed and len(question.legal_options(self, who, context)) < 2:
            with suppress(_MisfitError):
                return super().answer(question, who, context)
            self._leave_script()
            return super().answer(question, who, context)
        prompt, found = question_prompt(self, question, who, context), []
        # A script that goes on, or that says how it ends, leaves to the agents what it does not answer.
        if self._follows_script() and (self.has_script_left or self._scenario.expect):
            with suppress(_MisfitError):
                found = [super().answer(question, who, context)]
        if not found:
            step = self._take(prompt)
            found = [
                super().answer(question, who, context) if step.until else self._given(step, question, who, context)
            ]
            self.note = step.note.strip()[: prompt.longest] if question.note else ""
        plain, names = question.encode(self, who, context, found[0]), [each.name for each in self.fighters]
        said = self.game.texts().answer(question.option.kind, plain, names, question.id)
        self._mark("ask", self.game.texts().fill("step.answer", {"question": prompt.title, "answer": said}))
        return found[0]

    def _given(self, step: Step, question: Question[Any, ...], who: Any, context: tuple[Any, ...]) -> Any:
        offered: dict[object, Any] = dict(enumerate(question.options(self, who, context)))
        if question.is_typed:
            offered = {step.answer: step.answer} if question.offers(self, who, context, step.answer) else {}
        if step.answer not in offered or question(self, who, offered[step.answer], *context) is not None:
            raise InputError(msg("That answer is not on offer."))
        return offered[step.answer]

    @property
    def has_script_left(self) -> bool:
        return bool(self._dice[self._rolled :] or self._choices[self._chosen :] or self._waiting)

    def _follows_script(self) -> bool:
        if self._step and not self._is_live and len(self.marks) >= self._step.keep:
            self._leave_script()
        return not self._is_live

    def _leave_script(self) -> None:
        if not self._is_live:
            self.has_strayed |= self.has_script_left
            self._dice, self._choices, self._draws, self._waiting = [], [], None, []
            self.generator, self._is_live = Generator(choose_seed(None)), True

    def _take(self, prompt: Prompt) -> Step:
        """The step that meets this prompt. Raises `PausedError` if there is none."""
        self._leave_script()
        step = self._step
        if step and len(self.marks) == step.keep:
            self._round = self.round
            if step.dice or step.answer is not None or step.move or (step.until and prompt.kind != "move"):
                return step
        elif step and len(self.marks) > step.keep and prompt.kind != "move" and self._goes_on(step):
            return Step(step.keep, until=step.until)
        self.prompt = prompt
        raise PausedError

    def _goes_on(self, step: Step) -> bool:
        return step.until == "end" or (step.until == "round" and self.round == self._round)

    def _mark(self, kind: Literal["roll", "ask", "move"], words: str) -> None:
        self.marks.append(Mark(len(self.steps), kind, words))


class PausingMoves(PausingTable, ScriptedMoves):
    """The same for a script of `moves` and `rolls`, which can always take one more."""

    refusal = ""
    """Why the last move is refused, where the script expects a refusal."""

    def play(self, max_rounds: int) -> None:
        expect = self._scenario.expect
        while True:
            if self._follows_script() and self._waiting:
                written = self._waiting.pop(0)
                is_last = not any("action" in each for each in self._waiting)
                goes_on = bool(self._step and self._step.move)
                with suppress(_MisfitError):
                    self._play(written, bool(expect and expect.refusal) and is_last and not goes_on)
                    continue
                self.has_strayed = True
                if self._step:
                    self._step = replace(self._step, keep=min(self._step.keep, len(self.marks)))
            step = self._take(move_prompt(self, only_rolls=bool(self.rolls)))
            try:
                self._play(self._read(step.move or {}), False)
            except _MisfitError as error:
                raise InputError(str(error)) from None

    def _read(self, move: Plain) -> Plain:
        key, problems = "rolls" if "roll" in move or self.rolls else "moves", Problems("script")
        read = script_shape(self.game, self._scenario.names).read({key: [move]}, "", problems)
        problems.raise_any()
        written: Plain = read[key][0]
        return written

    def _play(self, written: Plain, may_be_refused: bool) -> None:
        made = self._written["rolls" if "roll" in written else "moves"]
        aimed = [written.get(key) for key in ("foe", "targets")]
        targets = [name for each in aimed if each for name in (each if isinstance(each, list) else [each])]
        words = " · ".join(filter(None, [written.get("me"), move_label(self.game, written), ", ".join(targets)]))
        self._mark("move", words)
        made.append(written)
        try:
            if "roll" in written:
                self._roll_written(written)
            else:
                self._make_written("", written, may_be_refused)
                self.refusal = self.moves[-1].refusal
        except _MisfitError:
            self.marks.pop()
            made.pop()
            raise
