"""A scripted duel as an editor needs it: how far it has got, what it waits for, and its script after one more step."""

from collections.abc import Iterator, Sequence
from contextlib import nullcontext, suppress
from dataclasses import replace
from typing import Literal, NamedTuple

from exporters.compiler.sums.python import explaining
from hybor_core.engine.loop import NOBODY
from hybor_core.engine.sum_lines import sum_lines
from hybor_core.engine.world import world_on
from hybor_core.errors import InputError
from hybor_core.files.scenario import Scenario, require_a_fight
from hybor_core.files.scenario_format import Script
from hybor_core.frozen import frozen
from hybor_core.locale import msg
from hybor_core.model import Plain, Role
from simulator.blame import blaming
from simulator.duels.log import entries_of, result_in_words
from simulator.duels.pausing import PausedError, PausingMoves, PausingTable, Step
from simulator.duels.play import duel, play_on
from simulator.duels.prompts import Prompt
from simulator.duels.rolls import narrate_roll, roll_sums
from simulator.duels.script import starting_world
from simulator.duels.writing import ScriptWriter


class Line(NamedTuple):
    """`kind` is as in a duel's log, or `move`. A line that tells a pick has the `keep` that goes back to before it."""

    kind: str
    words: str
    sums: Sequence[str] = ()
    keep: int | None = None


class Standing(NamedTuple):
    name: str
    side: str
    health: tuple[int, int]
    is_out: bool


@frozen
class DuelSoFar:
    """A script, played as far as it goes.

    Args:
        state: `plays` is for one that `hybor duel` replays, but that expects nothing.
        problems: Why it is `broken`, as `hybor duel` says it.
        picks: How many throws, answers and moves it has.
        prompt: None once a whole fight is over. It then has an `ending`.
    """

    state: Literal["unfinished", "plays", "holds", "broken"]
    problems: tuple[str, ...]
    lines: tuple[Line, ...]
    picks: int
    prompt: Prompt | None
    ending: str
    fighters: tuple[Standing, ...]
    by_moves: bool

    @property
    def is_complete(self) -> bool:
        """Whether no throw and no answer is awaited."""
        return not self.prompt or self.prompt.kind == "move"


def duel_so_far(scenario: Scenario) -> DuelSoFar:
    """Play a scenario's script, which may stop short or no longer fit the rules."""
    scenario = _scripted(scenario)
    game = scenario.game
    table, result, sums = _played(scenario, None)
    with game.in_force():
        fighters = tuple(
            Standing(me.name, table.sides[me.side].name, game.sheet.health(me), game.turns.is_out(me))
            for me in table.fighters
        )
    ending = (
        "" if result is None else result_in_words(scenario.sides[result] if result >= 0 else None, result >= NOBODY)
    )
    lines, by_moves = tuple(_lines(scenario, table, sums)), isinstance(table, PausingMoves)
    found = DuelSoFar("unfinished", (), lines, len(table.marks), table.prompt, ending, fighters, by_moves)
    if not (scenario.expect or table.has_strayed or (found.is_complete and (lines or not by_moves))):
        return found
    try:
        problems = duel(scenario).missed
    except InputError as error:
        problems = error.problems
    return replace(found, state="broken" if problems else "holds" if scenario.expect else "plays", problems=problems)


def script_after(scenario: Scenario, step: Step) -> Plain:
    """The file's `script` and `expect` after a step. The second is empty while a throw or an answer is awaited."""
    scenario = _scripted(scenario)
    table, result, _ = _played(scenario, step)
    assert scenario.script
    script = ({"start": scenario.script.start} if scenario.script.start else {}) | table.script()
    with scenario.game.in_force():
        is_complete = result is not None or bool(table.marks and table.prompt and table.prompt.kind == "move")
        expect = _expected(scenario, table, result) if is_complete else {}
    return {"script": script, "expect": {key: each for key, each in expect.items() if each}}


def _scripted(scenario: Scenario) -> Scenario:
    script = scenario.script or Script()
    if not (scenario.game.has_fights or script.replaces_turns):
        script = replace(script, moves=[])
    return replace(scenario if script.replaces_turns else require_a_fight(scenario), script=script)


def _played(scenario: Scenario, step: Step | None) -> tuple[PausingTable, int | None, list[Plain]]:
    """The table, the result if a whole fight has ended, and the sums unless the script is being changed."""
    by_moves, game, result = scenario.script and scenario.script.replaces_turns, scenario.game, None
    with game.in_force(), blaming(game):
        table = (PausingMoves if by_moves else PausingTable)(scenario, step)
        with nullcontext(list[Plain]()) if step else explaining(table) as sums, suppress(PausedError):
            result = play_on(table, scenario)
    return table, result, [each for each in sums if each["at"] < len(table.steps)]


def _expected(scenario: Scenario, table: PausingTable, result: int | None) -> Plain:
    ending = {} if result is None else {"winner": scenario.sides[result]} if result >= 0 else {"draw": True}
    if scenario.encounters:
        return ending
    writer = ScriptWriter(scenario.game, scenario.names)
    world = table.world() if isinstance(table, PausingMoves) else world_on(table, scenario.game)
    # A whole fight is held to how it ends. A lone action may change nothing, so it is held to what it tells.
    expect = writer.outcome(() if ending else table.steps, world, starting_world(scenario))
    # Whoever came out unhurt must do so again. The fight's own bookkeeping, such as the order of play, may differ.
    numbers = [spec for spec in writer.specs.values() if spec.role is Role.STATE and spec.kind.has_bounds]
    changed, expect["state"] = expect["state"], {}
    for me in world["fighters"]:
        fields = writer.values(numbers, me) | changed.get(me["name"], {})
        if kept := {id: each for id, each in fields.items() if not ending or writer.specs[id].role is not Role.TRACK}:
            expect["state"][me["name"]] = kept
    if not isinstance(table, PausingMoves):
        return ending | {"rounds": table.round} | expect
    rolls = [{name: got for name, got in made.readings.items() if got is not None} for made in table.rolls]
    return {"refusal": table.refusal.rpartition(".")[2], "rolls": rolls} | expect


def _lines(scenario: Scenario, table: PausingTable, sums: list[Plain]) -> Iterator[Line]:
    """The log, with a line for each pick that it does not tell."""
    game, texts = scenario.game, scenario.game.texts()
    entries = {each.at: each for each in entries_of(scenario, table.steps, sums, None)}
    picks: dict[int, list[Line]] = {}
    for keep, mark in enumerate(table.marks):
        picks.setdefault(mark.at, []).append(Line(mark.kind, mark.words, keep=keep))
    for at in range(len(table.steps) + 1):
        lines = picks.get(at, [])
        if entry := entries.get(at):
            pick = lines.pop() if lines and lines[-1].kind == entry.kind else Line(entry.kind, "")
            lines.append(pick._replace(words=entry.line or pick.words, sums=sum_lines(texts, entry.sums)))
        yield from lines
    if isinstance(table, PausingMoves):
        if table.refusal:
            yield Line("refusal", msg("  Refused: ").lstrip() + texts[table.refusal])
        for made in table.rolls:
            yield Line("tell", narrate_roll(game, made), sum_lines(texts, roll_sums(game, made)))
