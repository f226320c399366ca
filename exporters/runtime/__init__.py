"""The game-blind JavaScript that the targets and the simulator share."""

from functools import cache
from pathlib import Path

# What a platform that plays whole fights needs, in order. `session/session.js` says what it must give in return.
_SESSION = (
    "table",
    "cards",
    "rows",
    "player",
    "session",
    "by_hand",
    "effects",
    "secrets",
    "map",
    "holds",
    "history",
    "links",
    "requests",
)
SESSION = ("world", "replay", "narration", "sums", "statuses", "bars", *(f"session/{name}" for name in _SESSION))


@cache
def runtime(*names: str) -> str:
    """These files, joined. They follow `GAME` in a target's single script; `world` brings `values` with it."""
    files = ("values", *names) if "world" in names else names
    return "\n".join((Path(__file__).parent / f"{name}.js").read_text(encoding="utf-8") for name in files)
