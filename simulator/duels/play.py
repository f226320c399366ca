"""One fight, from its scenario to its transcript."""

from dataclasses import dataclass, replace
from pathlib import Path

from hybor_core.engine.game import Game
from hybor_core.engine.generator import Generator
from hybor_core.engine.loop import NOBODY, play_fight
from hybor_core.engine.narration import Narrator
from hybor_core.engine.reference import RecordingTable
from hybor_core.engine.world import Plain, world_on
from hybor_core.errors import InputError
from hybor_core.files.scenario import Scenario, load_scenario
from hybor_core.language import Language, current_language, speaking, tr
from hybor_core.loading import blame
from simulator.duels.expectations import check_expectations, missed_expectations
from simulator.duels.script import ScriptedTable
from simulator.seeds import choose_seed


@dataclass(frozen=True)
class Duel:
    """A fight that has been played.

    `winner` is a side's name, or None for a draw. `finished` is false where the rounds ran out. `world` is the
    final state, and `missed` has a line for each of the scenario's expectations that did not hold.
    """

    scenario: Scenario
    seed: int
    fight: int
    steps: tuple[Plain, ...]
    world: Plain
    winner: str | None
    finished: bool
    missed: tuple[str, ...] = ()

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
            return [*lines, self._ending()]

    def _ending(self) -> str:
        if self.winner is not None:
            return tr(f"Winner: {self.winner}.", f"Victoire : {self.winner}.")
        if self.finished:
            return tr("A draw: nobody is left fighting.", "Match nul : plus personne ne combat.")
        return tr("A draw: the fight is unfinished.", "Match nul : le combat n’est pas terminé.")


def duel(
    scenario: str | Path | Scenario,
    *,
    seed: int | None = None,
    fight: int = 0,
    game: str | Path | Game | None = None,
    rules: str | Path | None = None,
) -> Duel:
    """Play one fight on the Python reference, with the scenario's script if it has one.

    Args:
        seed: Left out, a scripted duel takes 0 and any other a fresh one.
        fight: Which of that seed's fights, counted as `simulate` does.
    """
    scenario = load_scenario(scenario, game=game, rules=rules)
    seed = choose_seed(0 if seed is None and scenario.script else seed)
    check_expectations(scenario)
    generator = Generator(seed, fight)
    if scenario.script:
        table: RecordingTable = ScriptedTable(scenario, generator)
    else:
        table = RecordingTable(scenario.game, scenario.world, generator)
    result = play_on(table, scenario)
    if isinstance(table, ScriptedTable):
        table.check_used_up()
    winner = scenario.sides[result] if result >= 0 else None
    world = world_on(table, scenario.game)
    played = Duel(scenario, seed, fight, tuple(table.steps), world, winner, result >= NOBODY)
    return replace(played, missed=tuple(missed_expectations(played)))


def play_on(table: RecordingTable, scenario: Scenario) -> int:
    """Play a scenario on a table that is laid for it. An error in a rule points at the rule."""
    with scenario.game.in_force():
        try:
            return play_fight(table, scenario.max_rounds)
        except InputError:
            raise
        except Exception as error:
            raise blame(error, scenario.game.folder) from error
