"""Compendium packs: documents with stable ids, stored as Foundry stores them."""

import hashlib
import json
import string
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from exporters.foundry.package.leveldb import database_files
from exporters.foundry.package.leveldb_reader import DamagedError, read_database
from hybor_core.language import Language
from hybor_core.locale import msg
from hybor_core.model import Plain

# Foundry refuses a document from a core newer than its own, so each one claims the oldest that we support.
OLDEST_CORE = "13.344"
_COLLECTIONS = {"Actor": "actors", "Item": "items", "Macro": "macros", "JournalEntry": "journal"}
_EMBEDDED = {"actors": ("items", "effects"), "items": ("effects",), "journal": ("pages", "categories")}
_ALPHABET = string.ascii_letters + string.digits


def stable_id(*names: str) -> str:
    """A document's id, made from its names, so that links to it still work after each export."""
    return "".join(
        _ALPHABET[byte % len(_ALPHABET)] for byte in hashlib.sha256(json.dumps(names).encode()).digest()[:16]
    )


@dataclass(frozen=True)
class Pack:
    """A compendium pack. Its `documents` contain their embedded ones, and each of them gets `stats`."""

    name: str
    label: str
    type: str
    documents: Sequence[Plain]
    stats: Plain
    language: Language | None = None
    folders: Sequence[Plain] = ()
    gm_only: bool = False

    @property
    def path(self) -> str:
        return f"packs/{self.name}"

    def entries(self) -> dict[str, Plain]:
        """The documents by their key in the database, where a parent holds only its children's ids."""
        top = [("folders", each) for each in self.folders] + [
            (_COLLECTIONS[self.type], each) for each in self.documents
        ]
        return dict(entry for collection, each in top for entry in self._stored([collection], [], each))

    def _stored(self, collections: list[str], parents: list[str], document: Plain) -> Iterator[tuple[str, Plain]]:
        ids, stored = [*parents, document["_id"]], document | {"_stats": self.stats}
        for embedded in _EMBEDDED.get(collections[-1], ()):
            children = document.get(embedded, [])
            stored[embedded] = [child["_id"] for child in children]
            for child in children:
                yield from self._stored([*collections, embedded], ids, child)
        yield _key(collections, ids), stored

    def files(self) -> dict[str, bytes]:
        values = {
            key: json.dumps(document, ensure_ascii=False, separators=(",", ":")).encode()
            for key, document in self.entries().items()
        }
        return {f"{self.path}/{name}": content for name, content in database_files(values).items()}


def read_pack(files: Mapping[str, bytes], path: str) -> dict[str, Plain]:
    """What `Pack.entries` gave, read back from a system's files. Raises `DamagedError`."""
    inside = {name.removeprefix(f"{path}/"): content for name, content in files.items() if name.startswith(f"{path}/")}
    entries = {}
    for key, value in read_database(inside).items():
        try:
            entries[key] = json.loads(value)
        except (ValueError, RecursionError):
            entries[key] = None
        if not isinstance(entries[key], dict):
            raise DamagedError(msg("{key} is not a document", key=key))
    return entries


def nested(entries: Mapping[str, Plain], type: str) -> list[Plain]:
    """A pack's documents, with their embedded ones back inside them."""

    def whole(collections: list[str], ids: list[str]) -> Plain:
        document = entries[_key(collections, ids)]
        return document | {
            embedded: [whole([*collections, embedded], [*ids, id]) for id in document.get(embedded, [])]
            for embedded in _EMBEDDED.get(collections[-1], ())
        }

    top = _COLLECTIONS[type]
    return [whole([top], [each["_id"]]) for key, each in entries.items() if key.startswith(f"!{top}!")]


def _key(collections: Sequence[str], ids: Sequence[str]) -> str:
    return f"!{'.'.join(collections)}!{'.'.join(ids)}"


def mismatches(expected: Any, got: Any, path: str = "") -> Iterator[tuple[str, Any, Any]]:
    """Where `got` does not hold what was expected. Foundry adds keys and stamps of its own, which do not count."""
    if isinstance(expected, dict) and isinstance(got, dict):
        for key, value in expected.items():
            if key != "_stats":
                yield from mismatches(value, got.get(key), f"{path}.{key}".lstrip("."))
    elif isinstance(expected, list) and isinstance(got, list) and len(expected) == len(got):
        for at, (one, other) in enumerate(zip(expected, got, strict=True)):
            yield from mismatches(one, other, f"{path}.{at}")
    elif expected != got:
        yield path, expected, got
