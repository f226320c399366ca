"""Hybor's library. It mirrors the commands; to write a game, import `hybor_core`."""

from typing import TYPE_CHECKING

from hybor._loading import refuse_namesakes

refuse_namesakes()

# Each name is imported on its first use, so that a program starts quickly.
if TYPE_CHECKING:
    from exporters.export import Export, export
    from hybor._differences import duel_on, save_failure
    from hybor._files import init, needs_own_game, rules, schema
    from hybor._watching import watch
    from hybor_core.engine.game import Game
    from hybor_core.errors import GameError, HyborWarning, InputError
    from hybor_core.files.checked_file import CheckedFile
    from hybor_core.files.loading import built_in_games, load_game
    from hybor_core.files.scenario import Scenario, load_scenario
    from hybor_core.language import speaking
    from hybor_core.new_game import new_game
    from hybor_core.version import __version__
    from simulator.duels.checking import check_file
    from simulator.duels.play import Duel, duel
    from simulator.exact.actions import ActionOdds, action_odds
    from simulator.exact.fight import Odds, odds
    from simulator.exact.limits import OverBudgetError
    from simulator.exact.rolls import RollOdds, roll_odds
    from simulator.lab.balance import Balance, balance
    from simulator.lab.compare import Comparison, compare
    from simulator.lab.sweep import Sweep, sweep
    from simulator.lab.tournament import Tournament, tournament
    from simulator.preview.page import preview
    from simulator.reports.reporting import save_report
    from simulator.sampling.intervals import Estimate
    from simulator.sampling.runner import Interrupted
    from simulator.sampling.simulation import Simulation, simulate
    from simulator.sampling.verdict import Verdict
    from simulator.snapshots.changes import MacroChange
    from simulator.snapshots.distribution import Distribution
    from simulator.snapshots.evaluation import Evaluation, macro_odds
    from simulator.snapshots.evaluation import evaluate_macro as macro
    from simulator.snapshots.house_rules import MacroChanges, macro_changes
    from simulator.snapshots.snapshots import SnapshotReport, check_snapshot, record_snapshot
    from simulator.verify.findings import Difference
    from simulator.verify.verification import Verification, verify
else:
    from hybor_core.lazy import lazy_names

    __getattr__, __dir__ = lazy_names(__name__)

__all__ = [
    "ActionOdds",
    "Balance",
    "CheckedFile",
    "Comparison",
    "Difference",
    "Distribution",
    "Duel",
    "Estimate",
    "Evaluation",
    "Export",
    "Game",
    "GameError",
    "HyborWarning",
    "InputError",
    "Interrupted",
    "MacroChange",
    "MacroChanges",
    "Odds",
    "OverBudgetError",
    "RollOdds",
    "Scenario",
    "Simulation",
    "SnapshotReport",
    "Sweep",
    "Tournament",
    "Verdict",
    "Verification",
    "__version__",
    "action_odds",
    "balance",
    "built_in_games",
    "check_file",
    "check_snapshot",
    "compare",
    "duel",
    "duel_on",
    "export",
    "init",
    "load_game",
    "load_scenario",
    "macro",
    "macro_changes",
    "macro_odds",
    "needs_own_game",
    "new_game",
    "odds",
    "preview",
    "record_snapshot",
    "roll_odds",
    "rules",
    "save_failure",
    "save_report",
    "schema",
    "simulate",
    "speaking",
    "sweep",
    "tournament",
    "verify",
    "watch",
]
