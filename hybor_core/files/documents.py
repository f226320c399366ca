"""A user's TOML file, as data."""

import re
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

from hybor_core.errors import InputError
from hybor_core.files.formats import HEADING
from hybor_core.parsing.decoding import decode_text, empty_file_cause, read_bytes, without_fence
from hybor_core.parsing.limits import MAX_FILE_BYTES
from hybor_core.parsing.problems import Problems, Standalone
from hybor_core.parsing.toml_text import TomlSyntaxError, parse_toml

T = TypeVar("T")


def read_toml(path: Path, limit: int = MAX_FILE_BYTES) -> dict[str, Any]:
    problems = Problems(str(path))
    written = parse_toml(without_fence(decode_text(read_bytes(path, limit, problems), problems)), problems)
    if not written:
        raise problems.fatal("", empty_file_cause())
    return written


def read_document(path: Path, reader: Callable[[dict[str, Any]], T], limit: int = MAX_FILE_BYTES) -> T:
    """What `reader` makes of a file. Syntax errors come with what it finds wrong in the lines that are left."""
    try:
        written = read_toml(path, limit)
    except TomlSyntaxError as error:
        raise InputError(*error.problems, *_also_wrong(error, reader)) from None
    return reader(written)


def _also_wrong(error: TomlSyntaxError, reader: Callable[[dict[str, Any]], object]) -> list[str]:
    # With the game or the format in doubt, so is every key.
    if any(HEADING.words.find(word) for each in error.broken for word in re.findall(r"\w+", each)[:1]):
        return []
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            reader(error.readable)
    except InputError as others:
        return [each for each in others.problems if isinstance(each, Standalone)]
    return []
