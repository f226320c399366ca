"""A user's TOML file, and the problems found in it."""

import tomllib
from pathlib import Path
from typing import Any

from hybor_core.errors import InputError
from hybor_core.language import tr


class Problems:
    """Gathers a file's problems, so that they all come at once."""

    def __init__(self, source: str) -> None:
        self.source = source
        self.found: list[str] = []

    def add(self, key: str, cause: str) -> None:
        self.found.append(f"{self.source}: {key}: {cause}" if key else f"{self.source}: {cause}")

    def raise_any(self) -> None:
        if self.found:
            raise InputError(*self.found)


def read_toml(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except FileNotFoundError:
        raise InputError(tr(f"{path}: no such file", f"{path} : ce fichier n’existe pas")) from None
    except (OSError, UnicodeDecodeError, tomllib.TOMLDecodeError) as error:
        raise InputError(f"{path}: {error}") from None
