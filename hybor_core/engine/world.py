"""A table's whole state in plain form: a world, which is `{"round", "scene", "sides", "fighters"}`."""

from collections.abc import Mapping
from typing import Any

from hybor_core.engine.game import Game
from hybor_core.engine.reacting import listen
from hybor_core.engine.table import Table
from hybor_core.model import (
    Plain,
    Side,
    decode_record,
    encode_record,
    live_class,
)


def live_fighters(game: Game, world: Mapping[str, Any]) -> list[Any]:
    """A fresh live copy of a world's fighters, who may point at one another."""
    fighters = [live_class(game.fighter)() for _ in world["fighters"]]
    for live, plain in zip(fighters, world["fighters"], strict=True):
        decode_record(game.fighter, plain, fighters, live)
    return fighters


def lay_table(table: Table, game: Game, world: Mapping[str, Any]) -> None:
    """Put a fresh live copy of a world on a table."""
    if game.reactions:
        listen(table, game)
    table.round = world["round"]
    table.fighters = live_fighters(game, world)
    table.sides = [decode_record(Side, side) for side in world["sides"]]
    table.scene = decode_record(game.scene, world["scene"], table.fighters)


def world_on(table: Table, game: Game) -> Plain:
    """The world as it now stands on a table."""
    return {
        "round": table.round,
        "scene": encode_record(game.scene, table.scene),
        "sides": [encode_record(Side, side) for side in table.sides],
        "fighters": [encode_record(game.fighter, fighter) for fighter in table.fighters],
    }
