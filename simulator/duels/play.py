"""One fight, from its scenario to its transcript."""

import warnings
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

from exporters.coverage.declared_rolls import warn_of_misthrows_in
from hybor_core.engine.game import Game
from hybor_core.engine.generator import Generator
from hybor_core.engine.loop import NOBODY, play_fight
from hybor_core.engine.narration import Narrator
from hybor_core.engine.seeded import RecordingTable
from hybor_core.engine.world import world_on
from hybor_core.errors import HyborWarning, InputError
from hybor_core.files.scenario import Scenario, load_scenario
from hybor_core.language import Language, current_language, speaking
from hybor_core.locale import msg
from hybor_core.model import Plain
from simulator.blame import blaming
from simulator.duels.bounds import TableT, watching_bounds
from simulator.duels.defaults import warn_of_defaults
from simulator.duels.expectations import missed_expectations
from simulator.duels.moves import Move, MoveRecorder
from simulator.duels.rolls import LoneRoll, narrate_roll
from simulator.duels.script import ScriptedMoves, ScriptedTable, result_on
from simulator.seeds import choose_seed


@dataclass(frozen=True)
class Duel:
    """A fight that has been played.

    `winner` is a side's name, or None for a draw. `finished` is false where the rounds ran out. `world` is the
    final state, and `missed` has a line for each of the scenario's expectations that did not hold. `refusal`
    is the key of the text that says why the last move was refused, and `rolls` are the script's lone rolls.
    """

    scenario: Scenario
    seed: int
    fight: int
    steps: tuple[Plain, ...]
    world: Plain
    winner: str | None
    finished: bool
    missed: tuple[str, ...] = ()
    refusal: str = ""
    rolls: tuple[LoneRoll, ...] = ()

    @property
    def rounds(self) -> int:
        return int(self.world["round"])

    @property
    def ok(self) -> bool:
        return not self.missed

    def narrate(self, language: Language | None = None) -> list[str]:
        """The fight in words, a line for each roll, choice and event."""
        narrator, lines = Narrator(self.scenario.game, self.scenario.names, language), []
        for step in self.steps:
            if line := narrator.line(step):
                lines.append(line if step.get("event") == "round_begins" else f"  {line}")
        with speaking(language or current_language()):
            if self.rounds == 0 and not self.scenario.script:
                lines.append(msg("The fight is over before its first round: fewer than two sides start it standing."))
            game = self.scenario.game
            if self.refusal:
                lines.append(msg("  Refused: ") + game.texts()[self.refusal])
            lines += [f"  {narrate_roll(game, made)}" for made in self.rolls]
            # A refusal or a lone roll is the point of its script, and how the fight stands is beside it.
            return lines if self.refusal or self.rolls else [*lines, self._ending()]

    def _ending(self) -> str:
        if self.winner is not None:
            return msg("Winner: {winner}.", winner=self.winner)
        if self.finished:
            return msg("A draw: nobody is left fighting.")
        if self.scenario.script and self.scenario.script.replaces_turns:
            return msg("The script ends here.")
        return msg("A draw: the fight is unfinished.")


def duel(
    scenario: str | Path | Scenario,
    *,
    seed: int | None = None,
    fight: int | None = None,
    game: str | Path | Game | None = None,
    rules: str | Path | None = None,
    agents: str | Path | None = None,
) -> Duel:
    """Play one fight on the Python rules, with the scenario's script if it has one.

    Args:
        seed: Left out, a scripted duel takes 0 and any other a fresh one.
        fight: Replay this fight of the seed's simulation, which like `simulate` leaves the script aside.
    """
    is_file = not isinstance(scenario, Scenario)
    scenario = load_scenario(scenario, game=game, rules=rules, agents=agents)
    if fight is not None and scenario.script:
        scenario = replace(scenario, script=None, expect=None)
    # A program that loads a scenario once may play it thousands of times.
    if is_file:
        warn_of_defaults(scenario)
    if scenario.script and (scenario.script.replaces_turns or scenario.script.start):
        return duel_by_moves(scenario, seed, 0)[0]
    seed, fight = _seed_for(scenario, seed), fight or 0

    def new_table() -> RecordingTable:
        generator = Generator(seed, fight)
        if scenario.script:
            return ScriptedTable(scenario, generator)
        return RecordingTable(scenario.game, scenario.world, generator)

    table, result = _play(scenario, new_table, lambda table: play_fight(table, scenario.max_rounds))
    return _played(scenario, seed, fight, table, world_on(table, scenario.game), result)


def duel_by_moves(scenario: Scenario, seed: int | None, fight: int) -> tuple[Duel, list[Move]]:
    """Play move by move, as a table does in a VTT."""
    arrivals = [fighter["arrives"] for fighter in scenario.world["fighters"]]
    if arrivals != sorted(arrivals) or any(
        side["yields_after"] or side["yields_with_leader"] for side in scenario.world["sides"]
    ):
        raise InputError(
            msg(
                "{source}: move by move, as in a VTT, no side yields, and latecomers are listed last",
                source=scenario.source,
            )
        )
    if scenario.script and scenario.script.start and not scenario.script.replaces_turns:
        raise InputError(f"{scenario.source}: script.start: " + msg("it needs `moves` or `rolls`"))
    seed = _seed_for(scenario, seed)

    def new_table() -> MoveRecorder:
        generator = Generator(seed, fight)
        if scenario.script:
            return ScriptedMoves(scenario, generator)
        return MoveRecorder(scenario.game, scenario.world, generator)

    def play(table: MoveRecorder) -> int:
        table.play(scenario.max_rounds)
        return result_on(table)

    table, result = _play(scenario, new_table, play)
    return _played(scenario, seed, fight, table, table.world(), result), table.moves


def _seed_for(scenario: Scenario, seed: int | None) -> int:
    return choose_seed(0 if seed is None and scenario.script else seed)


def _play(scenario: Scenario, new_table: Callable[[], TableT], play: Callable[[TableT], int]) -> tuple[TableT, int]:
    """Play on a new table.

    An error in a rule points at the rule, a broken declaration gets a warning, and a script must be used up.
    """
    game = scenario.game
    with game.in_force(), blaming(game):
        table, result, breaches = watching_bounds(new_table, play)
    if isinstance(table, ScriptedTable):
        table.check_used_up()
    for breach in breaches:
        warnings.warn(str(breach), HyborWarning, stacklevel=3)
    warn_of_misthrows_in(game, scenario.world)
    return table, result


def _played(scenario: Scenario, seed: int, fight: int, table: RecordingTable, world: Plain, result: int) -> Duel:
    winner = scenario.sides[result] if result >= 0 else None
    played = Duel(scenario, seed, fight, tuple(table.steps), world, winner, result >= NOBODY)
    if isinstance(table, ScriptedMoves):
        played = replace(played, refusal=table.moves[-1].refusal if table.moves else "", rolls=tuple(table.rolls))
    return replace(played, missed=tuple(missed_expectations(played)))
