"""Hybor's library. It mirrors the commands; to write a game, import `hybor_core`."""

from exporters.export import Export, export
from hybor_core.engine.game import Game
from hybor_core.errors import GameError, HyborWarning, InputError
from hybor_core.files.scenario import Scenario, load_scenario
from hybor_core.language import speaking
from hybor_core.loading import load_game
from hybor_core.version import __version__
from simulator.duels.play import Duel, duel
from simulator.sampling.simulation import Simulation, simulate
from simulator.verify.verification import Verification, verify

__all__ = [
    "Duel",
    "Export",
    "Game",
    "GameError",
    "HyborWarning",
    "InputError",
    "Scenario",
    "Simulation",
    "Verification",
    "__version__",
    "duel",
    "export",
    "load_game",
    "load_scenario",
    "simulate",
    "speaking",
    "verify",
]
