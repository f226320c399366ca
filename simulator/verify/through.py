"""Playing one scenario through an export, beside the core."""

import tempfile
from importlib import import_module
from pathlib import Path

from exporters.export import export
from exporters.provenance import TARGETS, Target
from hybor_core.errors import InputError
from hybor_core.files.scenario import Scenario
from hybor_core.language import tr
from simulator.duels.play import Duel, duel_by_moves
from simulator.duels.script import starting_world
from simulator.verify.comparison import difference_at
from simulator.verify.core import Core
from simulator.verify.exhaustive import replayed_mismatch
from simulator.verify.findings import BrokenError, Difference
from simulator.verify.lockstep import first_mismatch
from simulator.verify.moves import Case
from simulator.verify.sandbox import Sandbox
from simulator.verify.shipped import Shipped, find_exports, read_shipped

_PLATFORMS = {"foundry": ("foundry", "foundry", "FoundryPlatform"), "roll20": ("mod", "roll20_mod", "ModPlatform")}
_MOST_SIDES = 3


def duel_through(
    scenario: Scenario, on: Target, *, path: Path | None = None, seed: int | None = None, fight: int = 0
) -> tuple[Duel, Difference | None]:
    """Play on the core and on the Foundry system or the Roll20 Mod, and give the first difference.

    Args:
        path: An export. Left out, a fresh one is made from the scenario's game and rules.
    """
    if len(scenario.sides) > _MOST_SIDES:
        cause = tr(f"a VTT tells {_MOST_SIDES} sides apart at most", f"un VTT distingue {_MOST_SIDES} camps au plus")
        raise InputError(f"{scenario.source}: {cause}")
    played, moves = duel_by_moves(scenario, seed, fight)
    case = Case("duel", starting_world(scenario), moves)
    with tempfile.TemporaryDirectory() as scratch, Sandbox() as sandbox:
        if path is None:
            export(scenario.game, scratch, to=on)
        try:
            shipped = _export_for(scenario, on, path or Path(scratch))
            return played, sandbox.call(_play, shipped, Core.of(scenario.game), case)
        except BrokenError as error:
            return played, Difference(_PLATFORMS[on][0], str(path or ""), str(error))


def _export_for(scenario: Scenario, on: Target, path: Path) -> Shipped:
    others = [path / target for target in TARGETS if target != on]
    # Damage to the other target's files has no bearing on this duel.
    for shipped in (read_shipped(place) for place in find_exports(path) if place.parent not in others):
        if (shipped.record.target, shipped.record.game) == (on, scenario.game.id):
            return shipped
    id = scenario.game.id
    raise InputError(tr(f"{path}: there is no {on} export of {id} here", f"{path} : pas d’export {on} de {id} ici"))


def _play(shipped: Shipped, core: Core, case: Case) -> Difference | None:
    part, package, name = _PLATFORMS[shipped.record.target]
    game = core.load()
    with (
        game.in_force(),
        getattr(import_module(f"simulator.verify.{package}.platform"), name)(shipped, game) as platform,
    ):
        # No button leads to the middle of a fight, so a script with a `start` enters by the shipped `replay`.
        found = (
            replayed_mismatch(platform.replay, game, case)
            if case.world["round"]
            else first_mismatch(platform, game, case)
        )
        return difference_at(game, part, case, found) if found else None
