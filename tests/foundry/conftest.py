from functools import cache
from pathlib import Path

import pytest

import hybor
from exporters.foundry.package.system import foundry_system
from exporters.provenance import RECORD_FILE, parse_record
from hybor_core.model import blank_record
from simulator.verify.foundry.platform import FoundryPlatform
from simulator.verify.shipped import Shipped


def shipped_system(game):
    files = foundry_system(game)
    return Shipped(Path(game.id), parse_record(files[RECORD_FILE]), files)


@cache
def _built_in(id):
    game = hybor.load_game(id)
    return shipped_system(game), game


@pytest.fixture
def ship():
    """A built-in game's system and the game, by its id; or the system of a game that was loaded."""
    return lambda game: _built_in(game) if isinstance(game, str) else (shipped_system(game), game)


@pytest.fixture
def table(ship):
    """A stand-in with these fighters laid. The player characters are on one side, Ann's first."""
    opened = []

    def lay(game, *fighters, **options):
        shipped, game = ship(game)
        with game.in_force():
            blank, scene = blank_record(game.fighter), blank_record(game.scene)
        opened.append(platform := FoundryPlatform(shipped, game, **options))
        seats = [blank | {"side": int(not each.get("player"))} | each for each in fighters]
        platform.lay({"round": 0, "scene": scene, "fighters": seats})
        return platform

    yield lay
    for platform in opened:
        platform.__exit__()
