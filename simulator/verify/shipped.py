"""The exported files, read from disk."""

import json
import zipfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from exporters.provenance import RECORD_FILE, TARGETS, Provenance, parse_record
from hybor_core.errors import InputError
from hybor_core.language import tr
from simulator.verify.findings import BrokenError


@dataclass(frozen=True)
class Shipped:
    """One target's folder or zip. `files` are by their path inside it."""

    place: Path
    record: Provenance
    files: dict[str, bytes]

    def text(self, path: str) -> str:
        if path not in self.files:
            raise BrokenError(tr(f"{path} is missing", f"{path} est absent"))
        try:
            return self.files[path].decode("utf-8-sig")
        except UnicodeDecodeError:
            raise BrokenError(tr(f"{path} is not UTF-8", f"{path} n’est pas en UTF-8")) from None

    def json(self, path: str) -> Any:
        try:
            return json.loads(self.text(path))
        except ValueError as error:
            raise BrokenError(f"{path}: {error}") from None


def find_shipped(path: Path) -> list[Shipped]:
    """The exports at a path: an output folder, one target's folder, or a zip."""
    if path.is_file() or (path / RECORD_FILE).is_file():
        places = [path]
    else:
        parents = [path, *(path / target for target in TARGETS)]
        places = sorted(record.parent for parent in parents for record in parent.glob(f"*/{RECORD_FILE}"))
        places += sorted((path / "foundry").glob("*.zip"))
    found = [shipped for place in places if (shipped := _read(place))]
    if not found:
        raise InputError(tr(f"{path}: there is no export here", f"{path} : il n’y a pas d’export ici"))
    return found


def _read(place: Path) -> Shipped | None:
    if place.is_dir():
        files = {each.relative_to(place).as_posix(): each.read_bytes() for each in place.rglob("*") if each.is_file()}
    elif zipfile.is_zipfile(place):
        with zipfile.ZipFile(place) as archive:
            files = {name: archive.read(name) for name in archive.namelist()}
    else:
        return None
    record = parse_record(files.get(RECORD_FILE, b""))
    return Shipped(place, record, files) if record else None
