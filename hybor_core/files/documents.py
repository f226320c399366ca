"""A user's TOML file, as data."""

from pathlib import Path
from typing import Any

from hybor_core.files.decoding import decode_text, is_empty, read_bytes
from hybor_core.files.limits import MAX_FILE_BYTES
from hybor_core.files.problems import Problems
from hybor_core.files.toml_text import parse_toml

__all__ = ["Problems", "read_toml"]


def read_toml(path: Path, limit: int = MAX_FILE_BYTES) -> dict[str, Any]:
    problems = Problems(str(path))
    written = parse_toml(decode_text(read_bytes(path, limit, problems), problems), problems)
    if not written:
        raise problems.fatal("", is_empty())
    return written
