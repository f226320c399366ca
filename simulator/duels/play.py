"""One fight, from its scenario to its transcript."""

import json
import warnings
from contextlib import suppress
from dataclasses import replace
from functools import cached_property, lru_cache, partial
from itertools import takewhile
from operator import eq
from pathlib import Path

from exporters.compiler.sums.python import explaining
from exporters.coverage.declared_rolls import warn_of_misthrows_in
from hybor_core.engine.game import Game
from hybor_core.engine.generator import Generator
from hybor_core.engine.loop import NOBODY, play_fight
from hybor_core.engine.names import LOOP_MOVES
from hybor_core.engine.seeded import RecordingTable
from hybor_core.engine.sum_lines import sum_lines
from hybor_core.engine.world import world_on
from hybor_core.errors import HyborWarning, InputError
from hybor_core.files.scenario import Scenario, load_scenario, require_a_fight
from hybor_core.frozen import frozen
from hybor_core.language import Language, speaking
from hybor_core.locale import message_language, msg
from hybor_core.model import Plain
from hybor_core.parsing.spelling import quoted
from simulator.blame import blaming
from simulator.duels.bounds import watching_bounds
from simulator.duels.defaults import warn_of_defaults
from simulator.duels.evening import PARTY, play_evening
from simulator.duels.expectations import missed_expectations
from simulator.duels.log import Entry, entries_of, result_in_words
from simulator.duels.moves import Move, MoveRecorder
from simulator.duels.rolls import LoneRoll, narrate_roll, roll_sums
from simulator.duels.script import ScriptedMoves, ScriptedTable, result_on
from simulator.seeds import choose_seed

_HEADINGS = ("encounter", "round", "outcome", "ending")


@frozen
class Duel:
    """A fight that has been played.

    `winner` is a side's name, or None for a draw. `finished` is false where the rounds ran out. `world` is the
    final state, and `missed` has a line for each of the scenario's expectations that did not hold. `refusal`
    is the key of the text that says why the last move was refused, and `rolls` are the script's lone rolls.

    In an evening, `winner` and `world` are those of the last fight played, and `rounds` adds up them all.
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
    by_moves: bool = False

    @property
    def encounters(self) -> list[Plain]:
        """The `name`, `winner` and `rounds` of each encounter that was played. Empty for a single fight."""
        outcomes = (step for step in self.steps if step["step"] == "outcome")
        return [{key: step[key] for key in ("name", "winner", "rounds")} for step in outcomes]

    @property
    def rounds(self) -> int:
        return sum(each["rounds"] for each in self.encounters) or int(self.world["round"])

    @property
    def ok(self) -> bool:
        return not self.missed

    @cached_property
    def sums(self) -> tuple[Plain, ...]:
        """How the rules came to their numbers. Each sum is `at` one of the `steps`.

        The fight is played again by rules that keep each number's parts, so a duel that is not read pays nothing.
        """
        scenario = self.scenario
        if not (scenario.script or self.by_moves):
            fighters = [each for fight in scenario.fights for each in fight.world["fighters"]]
            scenario = replace(scenario, game=_game_for(scenario.game, json.dumps(fighters)))
        with warnings.catch_warnings(action="ignore", category=HyborWarning), scenario.game.in_force():
            table = _new_table(scenario, self.seed, self.fight, self.by_moves)
            # A user's agent may answer otherwise the second time. Only what happens again is explained.
            with explaining(table) as sums, suppress(InputError):
                play_on(table, scenario)
        alike = len(list(takewhile(bool, map(eq, self.steps, table.steps))))
        return tuple(each for each in sums if each["at"] < alike)

    def log(self, language: Language | None = None) -> list[Entry]:
        """The fight in words: an entry for each roll, choice and event, then for how it ends."""
        return self._log(language, self.sums)

    def _log(self, language: Language | None, sums: tuple[Plain, ...]) -> list[Entry]:
        game, entries = self.scenario.game, entries_of(self.scenario, self.steps, sums, language)
        with speaking(language or message_language()):
            if self.rounds == 0 and not self.scenario.script:
                line = msg("The fight is over before its first round: fewer than two sides start it standing.")
                entries.append(Entry("ending", line))
            if self.refusal:
                entries.append(Entry("refusal", msg("  Refused: ").lstrip() + game.texts()[self.refusal]))
            for made in self.rolls:
                entries.append(
                    Entry("tell", narrate_roll(game, made), game.rolls[made.id].rules, roll_sums(game, made))
                )
            # A refusal or a lone roll is the point of its script, and how the fight stands is beside it.
            return entries if self.refusal or self.rolls else [*entries, Entry("ending", self._ending())]

    def narrate(self, language: Language | None = None, *, sums: bool = True) -> list[str]:
        """The fight in words, a line for each roll, choice and event, and under it one for each of its sums."""
        texts, lines = self.scenario.game.texts(language), list[str]()
        for entry in self.log(language) if sums else self._log(language, ()):
            lines += [""] if entry.kind == "encounter" and lines else []
            lines += [entry.line if entry.kind in _HEADINGS else f"  {entry.line}"] if entry.line else []
            lines += [f"    {line}" for line in sum_lines(texts, entry.sums)] if sums else []
        return lines

    def as_json(self) -> Plain:
        facts = {name: getattr(self, name) for name in ("seed", "fight", "winner", "finished", "rounds", "ok")}
        lists = {name: list(getattr(self, name)) for name in ("missed", "steps", "sums")}
        lists |= {"encounters": self.encounters} if self.scenario.encounters else {}
        return facts | {"fighters": list(self.scenario.names)} | lists | {"log": self.narrate()}

    def _ending(self) -> str:
        if not (self.scenario.game.has_fights and len(self.scenario.sides) > 1):
            return msg("The script ends here.")
        if self.encounters and self.winner == self.scenario.sides[PARTY]:
            return msg("The evening is won: {party}.", party=self.winner)
        if self.encounters:
            return msg(
                "The evening ends at {name}, which the party does not win.", name=quoted(self.encounters[-1]["name"])
            )
        if not self.finished and self.scenario.script and self.scenario.script.replaces_turns:
            return msg("The script ends here.")
        return result_in_words(self.winner, self.finished)


def duel(
    scenario: str | Path | Scenario,
    *,
    seed: int | None = None,
    fight: int | None = None,
    game: str | Path | Game | None = None,
    rules: str | Path | None = None,
    agents: str | Path | None = None,
) -> Duel:
    """Play one fight or one evening on the Python rules, with the scenario's script if it has one.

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
    return _play(scenario, _seed_for(scenario, seed), fight or 0, by_moves=False)[0]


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
    played, table = _play(scenario, _seed_for(scenario, seed), fight, by_moves=True)
    assert isinstance(table, MoveRecorder)
    return played, table.moves


@lru_cache(maxsize=8)
def _game_for(game: Game, fighters_as_json: str) -> Game:
    """Abilities that nobody has are half of the rules to rewrite. Cached, so that a scenario's duels share the rest."""
    return game.for_fighters(json.loads(fighters_as_json))


def _seed_for(scenario: Scenario, seed: int | None) -> int:
    return choose_seed(0 if seed is None and scenario.script else seed)


def _new_table(scenario: Scenario, seed: int, fight: int, by_moves: bool) -> RecordingTable:
    generator = Generator(seed, fight)
    if scenario.script:
        return (ScriptedMoves if by_moves else ScriptedTable)(scenario, generator)
    return (MoveRecorder if by_moves else RecordingTable)(scenario.game, scenario.world, generator)


def play_on(table: RecordingTable, scenario: Scenario) -> int:
    if scenario.encounters:
        return play_evening(table, scenario, table.steps.append)
    if not isinstance(table, MoveRecorder):
        return play_fight(table, scenario.max_rounds)
    table.play(scenario.max_rounds)
    return result_on(table)


def _play(scenario: Scenario, seed: int, fight: int, *, by_moves: bool) -> tuple[Duel, RecordingTable]:
    """Play on a new table.

    An error in a rule points at the rule, a broken declaration gets a warning, and a script must be used up.
    """
    script = scenario.script
    steps = [move for move in script.moves or () if move["action"] in LOOP_MOVES] if script else []
    if not (script and script.replaces_turns) or steps or script.start.get("round"):
        require_a_fight(scenario)
    game, new_table = scenario.game, partial(_new_table, scenario, seed, fight, by_moves)
    with game.in_force(), blaming(game):
        table, result, breaches = watching_bounds(new_table, partial(play_on, scenario=scenario))
    if isinstance(table, ScriptedTable):
        table.check_used_up()
    for breach in breaches:
        warnings.warn(str(breach), HyborWarning, stacklevel=3)
    for each in scenario.fights:
        warn_of_misthrows_in(game, each.world)
    world = table.world() if isinstance(table, MoveRecorder) else world_on(table, game)
    winner = scenario.sides[result] if result >= 0 else None
    played = Duel(scenario, seed, fight, tuple(table.steps), world, winner, result >= NOBODY, by_moves=by_moves)
    if isinstance(table, ScriptedMoves):
        played = replace(played, refusal=table.moves[-1].refusal if table.moves else "", rolls=tuple(table.rolls))
    return replace(played, missed=tuple(missed_expectations(played))), table
