"""A move given to a shipped script's own `replay`, beside the core."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from hybor_core.engine import loop
from hybor_core.engine.declarations import Question
from hybor_core.engine.dice import Dice, Pool
from hybor_core.engine.game import Game
from hybor_core.engine.generator import Generator
from hybor_core.engine.narration import Narrator
from hybor_core.engine.reference import RecordingTable, SeededTable
from hybor_core.engine.world import Plain, world_on
from hybor_core.language import tr
from simulator.duels.moves import Move, live_inputs, options_offered, refusal_of
from simulator.verify.comparison import Mismatch, state_mismatches
from simulator.verify.findings import BrokenError
from simulator.verify.moves import Case, Given, RepeatingTable
from simulator.verify.platform import Replay

_END = {"step": "end"}


class JournalTable(RecordingTable):
    """Plays a move in the form that `replay` takes, and keeps the `journal` that `replay` needs to do the same."""

    def __init__(self, game: Game, world: Plain) -> None:
        super().__init__(game, world, Generator(0))
        self.journal: Plain = {"rolls": [], "draws": [], "answers": []}

    def roll(self, who: Any, pool: Pool) -> Dice:
        dice = super().roll(who, pool)
        if pool.count:
            self.journal["rolls"].append({"pool": pool.notation, "thrown": self.steps[-1]["thrown"]})
        return dice

    def draw(self, among: int) -> int:
        drawn = super().draw(among)
        self.journal["draws"].append({"among": among, "drawn": drawn})
        return drawn

    def ask(self, question: Question[Any, ...], who: Any, /, *context: Any, **_: Any) -> Any:
        options = options_offered(self, question, who, context)
        answer = super().ask(question, who, *context)
        step = self.steps[-1]
        step["options"] = options
        # What the shipped code must settle by itself stays out of the journal.
        if not (step.get("forced") or (question.gm and answer == SeededTable.answer(self, question, who, context))):
            self.journal["answers"].append({name: step[name] for name in ("question", "who", "answer")})
        return answer

    def result_of(self, move: Plain) -> Plain:
        """What `replay` should give."""
        if "loop" in move:
            getattr(loop, move["loop"])(self, *([self.fighters[move["who"]]] if "who" in move else []))
        else:
            action = self.game.actions[move["action"]]
            inputs = live_inputs(self, action, move["inputs"])
            if refusal := refusal_of(self, action, inputs):
                return {"steps": [], "refusal": refusal}
            action(self, **inputs)
        return {"steps": self.steps, "world": world_on(self, self.game)}


class _Retracing(JournalTable, RepeatingTable):
    pass


def replayed_mismatch(replay: Replay, game: Game, case: Case) -> Mismatch | None:
    """The first mismatch when each of a case's moves is given to `replay`. Needs the game in force."""
    before, seated = case.world, len(case.world["fighters"])
    for at, move in enumerate(case.moves):
        if move.id == "begin_fight":
            seated = sum(not fighter["arrives"] for fighter in before["fighters"])
        elif move.id == "add_latecomer":
            seated = min(seated + 1, len(before["fighters"]))
        world, given = _with_the_first(seated, before), Given(move.steps)
        for part in _parts(move, seated):
            table = _Retracing(game, world)
            table.given = given
            expected = table.result_of(part)
            if mismatch := mismatch_in(replay, game, world, part, table.journal, expected):
                return replace(mismatch, move=at)
            world = expected.get("world", world)
        before = move.world
    return None


def _with_the_first(seated: int, world: Plain) -> Plain:
    """A VTT has a latecomer only once it is added."""
    fighters = world["fighters"][:seated]
    return world | {"fighters": [each | {"quarry": [at for at in each["quarry"] if at < seated]} for each in fighters]}


def _parts(move: Move, seated: int) -> list[Plain]:
    if move.inputs is not None:
        return [{"action": move.id, "inputs": move.inputs}]
    if move.id == "begin_fight":
        return [{"loop": "begin_scene"}, {"loop": "begin_round"}]
    return [{"loop": move.id} | ({"who": seated - 1} if move.id == "add_latecomer" else {})]


def mismatch_in(
    replay: Replay, game: Game, world: Plain, move: Plain, journal: Plain, expected: Plain
) -> Mismatch | None:
    try:
        (got,) = replay([{"world": world, "move": move, "journals": [journal]}])
        return next(_mismatches(game, world, expected, got), None)
    except BrokenError as error:
        return Mismatch(str(error))


def _mismatches(game: Game, world: Plain, expected: Plain, got: Plain) -> Iterator[Mismatch]:
    narrator = Narrator(game, [fighter["name"] for fighter in world["fighters"]])

    def words(step: Any) -> Any:
        try:
            return tr("Nothing more happens.", "Rien de plus n’arrive.") if step == _END else narrator.line(step)
        except (LookupError, TypeError, ValueError):
            return None

    if expected.get("refusal") != got.get("refusal"):
        reasons = (each.get("refusal") for each in (expected, got))
        due, said = [game.texts().get(str(key)) or key or tr("allowed", "permis") for key in reasons]
        yield Mismatch(tr("why it is refused", "le motif du refus"), due, said)
    ends = [_END], [got.get("need") or _END]
    for wanted, step in zip([*expected["steps"], *ends[0]], [*got.get("steps", []), *ends[1]], strict=False):
        if wanted != step:
            lines = words(wanted), words(step)
            shown = (lines[0] or wanted, lines[1] or step) if lines[0] != lines[1] else (wanted, step)
            yield Mismatch(tr("what happens differs", "le déroulement diffère"), *shown, wanted)
    if "world" in expected:
        after = got.get("world") or {"fighters": [{}] * len(world["fighters"])}
        yield from state_mismatches(game, expected["world"]["fighters"], after["fighters"])
        for key, wanted in expected["world"].items():
            if wanted != after.get(key):
                yield Mismatch(tr(f"`{key}` afterwards", f"`{key}` après coup"), wanted, after.get(key))
