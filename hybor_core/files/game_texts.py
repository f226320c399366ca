"""A game's `texts/`, as its author's editor saved them."""

from codecs import BOM_UTF8
from pathlib import Path
from typing import Any

from hybor_core.errors import GameError, InputError
from hybor_core.files.decoding import decode_text
from hybor_core.files.problems import Problems
from hybor_core.files.toml_text import parse_toml


def read_game_texts(path: Path) -> dict[str, Any]:
    """Read a texts file tolerantly. Unlike a user's other files, it may be empty."""
    data, problems = path.read_bytes(), Problems(str(path))
    try:
        return parse_toml(decode_text(data, problems), problems) if data.removeprefix(BOM_UTF8).strip() else {}
    except InputError as error:
        raise GameError(*error.problems) from None
