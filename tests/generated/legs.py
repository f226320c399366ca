"""Each way of running a generated game, held to what Python gives."""

import re
import traceback
import warnings
from contextlib import contextmanager
from dataclasses import dataclass, field, is_dataclass
from functools import cached_property
from itertools import islice, product
from math import prod

import pytest

import hybor
from exporters.compiler.module import compile_game
from exporters.compiler.simulator_only import unplayed_in
from exporters.foundry.package.system import foundry_system
from exporters.provenance import RECORD_FILE, parse_record
from exporters.roll20.sheet import automated_by_sheet
from exporters.roll20_bundle import roll20_bundle
from hybor_core.engine.generator import Generator
from hybor_core.engine.loop import NOBODY, UNDECIDED, play_fight
from hybor_core.engine.seeded import SeededTable
from hybor_core.errors import GameError, HyborWarning
from hybor_core.files.scenario import scenario_from
from simulator.blame import blaming
from simulator.paths import every_path
from simulator.sampling.job import WORTH_REMEMBERING, job_for
from simulator.sampling.python_tally import play_in_python
from simulator.verify.findings import Findings
from simulator.verify.foundry.checks import difference_in_foundry
from simulator.verify.moves import Case, MoveTable
from simulator.verify.parts import check_part
from simulator.verify.roll20.checks import check_macros
from simulator.verify.roll20_mod.checks import difference_in_mod
from simulator.verify.roll20_sheet.checks import difference_in_sheet
from simulator.verify.shipped import Shipped
from tests.generated.variants import write_game

_FIGHTS, _ROUNDS, _MOVES, _MOST_PATHS = 20, 4, 7, 250
_EVENINGS, _ENCOUNTERS = 6, ("First", "Second", "Third")
_A_LINE = re.compile(r"__init__\.py:\d+: ")
STOPS = "stops"


class DisagreementError(Exception):
    pass


class NothingToTryError(Exception):
    """The game gives this leg nothing to compare."""


@dataclass
class Verdict:
    """`outcome` is `plays`, `refused`, or `stops` for an error in play. `faults` say what went wrong, by leg."""

    outcome: str = "plays"
    agreed: list[str] = field(default_factory=list)
    faults: dict[str, str] = field(default_factory=dict)


class Trial:
    """A generated game, loaded, with what several legs need."""

    def __init__(self, generated, folder):
        folder = write_game(generated, folder)
        self.has_a_hazard = bool(generated.hazard)
        self.seed, self.folder, self.game = generated.seed, folder, hybor.load_game(folder)
        compile_game(self.game, agents=list(self.game.agents))
        self.scenario = self.scenario_of(generated.fighters, _ROUNDS)

    def scenario_of(self, fighters, rounds):
        written = {"game": self.game.id, "fighters": fighters, "max_rounds": rounds}
        return scenario_from(written, "generated.toml", game=self.game)

    def or_stops(self, run, *arguments):
        """What `run` gives, or `STOPS` for an error that names a line of the game."""
        try:
            with blaming(self.game):
                return run(*arguments)
        except GameError as error:
            if not _A_LINE.search(str(error)):
                raise DisagreementError(f"an error names no line: {error}") from error
            return STOPS

    @cached_property
    def tally(self):
        return self.or_stops(play_in_python, self.scenario, self.seed, 0, _FIGHTS, True)

    @cached_property
    def foundry(self):
        return self._shipped(foundry_system(self.game))

    @cached_property
    def roll20(self):
        return self._shipped(roll20_bundle(self.game, [], None))

    def _shipped(self, files):
        return Shipped(self.folder, parse_record(files[RECORD_FILE]), files)

    def case(self, play, game):
        """The moves that `play` makes in Python."""
        with game.in_force():
            table = MoveTable(game, self.scenario.world, Generator(self.seed))
            if self.or_stops(play, table) == STOPS or not table.moves:
                raise NothingToTryError
        return Case("generated", self.scenario.world, table.moves[:_MOVES])

    def fight(self):
        def play(table):
            table.play(2)
            if "rest" in self.game.actions:
                table.make("rest")

        _expect([], unplayed_in(self.game))
        return self.case(play, self.game)


def _expect(expected, got):
    if expected != got:
        if is_dataclass(expected) and is_dataclass(got):
            name = next(name for name, value in vars(expected).items() if value != vars(got)[name])
            expected, got = ({name: vars(each)[name]} for each in (expected, got))
        raise DisagreementError(f"Python gives {expected}, and this gives {got}")


def _expect_no(*differences):
    for difference in filter(None, differences):
        raise DisagreementError("\n".join(difference.lines()))


def v8(trial):
    _expect(trial.tally, trial.or_stops(job_for(trial.scenario).play, trial.seed, 0, _FIGHTS, True))


def band(trial):
    """With three of each, the sampler keeps its indexes. Some sides focus their fire, and some yield."""
    written = trial.scenario.written
    fighters = [
        {key: value for key, value in each.items() if key != "target"} | {"count": 3} for each in written["fighters"]
    ]
    played = scenario_from(written | {"fighters": fighters}, "generated.toml", game=trial.game)
    sides = {played.sides[-1]: {"focus_fire": trial.seed % 2 == 0, "yields_after": trial.seed % 3}}
    played = scenario_from(played.written | {"sides": sides}, "generated.toml", game=trial.game)
    tally = trial.or_stops(play_in_python, played, trial.seed, 0, _EVENINGS, True)
    _expect(tally, trial.or_stops(job_for(played).play, trial.seed, 0, _EVENINGS, True))


def evening(trial):
    """The first side meets the others three times. They are frail, so that it often goes on."""
    entries, world = trial.scenario.written["fighters"], trial.scenario.world
    sides = {each["name"]: each["side"] for each in world["fighters"]}
    party = [each for each in entries if sides.get(each["name"]) == 0]
    foes = [each | {"life": 1} for each in entries if each not in party]
    rests = [id for id in ("rest",) if id in trial.game.actions]
    encounters = [{"name": name, "fighters": foes, "before": rests * (name == "Third")} for name in _ENCOUNTERS]
    written = {"game": trial.game.id, "fighters": party, "encounters": encounters, "max_rounds": _ROUNDS}
    played = scenario_from(written, "generated.toml", game=trial.game)
    tally = trial.or_stops(play_in_python, played, trial.seed, 0, _EVENINGS, True)
    _expect(tally, trial.or_stops(job_for(played).play, trial.seed, 0, _EVENINGS, True))
    if tally == STOPS or tally.encounters[1] is None:
        raise NothingToTryError


def memo(trial):
    """Twice, so that the second run goes by what the first remembered."""
    job = job_for(trial.scenario, WORTH_REMEMBERING)
    for _ in range(2):
        _expect(trial.tally, trial.or_stops(job.play, trial.seed, 0, _FIGHTS, True))


class _ListedChance:
    """Stands for the generator, and follows one path."""

    def __init__(self, path):
        self.below = path.choose

    def throw(self, pool):
        return [1 + self.below(pool.sides) for _ in range(pool.count)]


def _every_fight(played):
    """The chance, the result and the length of each way that the fight can go."""
    for path in every_path():
        table = SeededTable(played.game, played.world, _ListedChance(path))
        result = play_fight(table, played.max_rounds)
        yield 1 / prod(path.widths), result, table.round


def exact(trial):
    """On as many rounds as Python can try every way."""

    def by_brute_force(played):
        if next(_every_fight(played))[0] * _MOST_PATHS < 1:
            return None
        fights = list(islice(_every_fight(played), 2 * _MOST_PATHS))
        shares = [sum(chance for chance, got, _ in fights if got == result) for result in (0, 1, NOBODY, UNDECIDED)]
        mean_rounds = sum(chance * rounds for chance, _, rounds in fights)
        return pytest.approx([*shares, mean_rounds], abs=1e-9) if len(fights) < 2 * _MOST_PATHS else None

    def solved(played):
        odds = hybor.odds(played)
        return [*odds.wins.values(), odds.all_out, odds.unfinished, odds.mean_rounds]

    # With little life, so short a fight has a winner.
    frail = [each | {"life": 2} for each in trial.scenario.written["fighters"]]
    for fighters, rounds in ((frail, 3), (frail, 2), (frail[:2], 2), (frail[:2], 1)):
        played = trial.scenario_of(fighters, rounds)
        if (expected := trial.or_stops(by_brute_force, played)) is not None:
            return _expect(expected, trial.or_stops(solved, played))
    raise NothingToTryError


def foundry(trial):
    _expect_no(difference_in_foundry(trial.foundry, trial.game, trial.fight()))


def mod(trial):
    _expect_no(difference_in_mod(trial.roll20, trial.game, trial.fight()))


def sheet(trial):
    """In a fight, and with a third fighter looking on, each action that has a button is taken four times."""
    actions = automated_by_sheet(trial.game).actions
    if not actions:
        raise NothingToTryError

    def play(table):
        table.make("begin_fight")
        for id, me in product(actions, (0, 0, 1, 0)):
            table.attempt(id, {"me": me, "foe": 1 - me})

    # A sheet uses no ability, and follows no turns.
    case = trial.case(play, trial.game.for_fighters(()).without_hooks())
    _expect_no(difference_in_sheet(trial.roll20, trial.game, case, []))


def macros(trial):
    check_macros(trial.roll20, trial.game, findings := Findings(quick=True))
    _expect_no(*findings.differences)
    if not findings.covered["macros"].keys() & trial.game.rolls.keys():
        raise NothingToTryError


def verify(trial):
    """The quick check of the sheet, on its own samples, must not fail a right export."""
    if trial.has_a_hazard:
        raise NothingToTryError
    findings = Findings(quick=True)
    check_part("sheet", trial.roll20, trial.game, findings)
    _expect_no(*findings.differences)


LEGS = {leg.__name__: leg for leg in (v8, band, evening, memo, exact, foundry, mod, sheet, macros, verify)}


@contextmanager
def _judging(generated, verdict, leg):
    try:
        yield
    except NothingToTryError:
        pass
    except GameError as refusal:
        verdict.outcome = "refused"
        if not generated.doubts:
            verdict.faults[leg] = f"a right game is refused: {refusal}"
        elif not _A_LINE.search(str(refusal)):
            verdict.faults[leg] = f"a refusal names no line: {refusal}"
    except DisagreementError as error:
        verdict.faults[leg] = str(error)
    except Exception:
        verdict.faults[leg] = traceback.format_exc(limit=-2)


def judge(generated, folder, legs=LEGS):
    """Writes the game to `folder`, and runs the named legs."""
    verdict, trial = Verdict(), None
    with warnings.catch_warnings():
        # A generated game has no texts.
        warnings.simplefilter("ignore", HyborWarning)
        with _judging(generated, verdict, "python"):
            trial = Trial(generated, folder)
            if trial.tally == STOPS:
                verdict.outcome = STOPS
                if not generated.hazard:
                    raise DisagreementError("a right game stops on an error")
        for leg in legs if trial else ():
            with _judging(generated, verdict, leg), trial.game.in_force():
                LEGS[leg](trial)
                verdict.agreed.append(leg)
    return verdict
