"""A game's sheet, as data for the sheet's script."""

from typing import Any

from hybor_core.engine.game import Game
from hybor_core.engine.sheet import Gauge
from hybor_core.files.validation import user_fields


def layout_of(game: Game) -> list[dict[str, Any]]:
    fields = [name for name in user_fields(game.fighter) if name not in ("name", "player")]
    return [
        {"id": section.id, "entries": [_entry(entry) for entry in section.entries]}
        for section in game.sheet.with_fields(fields)
    ]


def _entry(entry: Any) -> dict[str, str]:
    if isinstance(entry, str):
        return {"field": entry}
    return {"field": entry.spent} if isinstance(entry, Gauge) else {"derived": entry.__name__}
