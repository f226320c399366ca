"""Reads a LevelDB database from its bytes: the log that we write, or the tables that Foundry turns it into.

LevelDB itself skips a damaged or missing log without a word. Here that is an error.
"""

import re
import struct
from collections.abc import Iterator, Mapping

from exporters.foundry.package.leveldb import BLOCK, FIRST, HEADER, LAST, PUT, WHOLE, checksum
from hybor_core.locale import msg

_FOOTER, _MAGIC = 48, bytes.fromhex("57fb808b247547db")
_LOG_NUMBER, _DELETED_TABLE, _NEW_TABLE = 2, 6, 7
# What follows each tag of a manifest: `n` is a number, `s` a sized string.
_MANIFEST_FIELDS = {
    1: "s",
    _LOG_NUMBER: "n",
    3: "n",
    4: "n",
    5: "ns",
    _DELETED_TABLE: "nn",
    _NEW_TABLE: "nnnss",
    9: "n",
}

# A sequence number, a key, and its value or None for a deletion.
_Write = tuple[int, bytes, bytes | None]


class DamagedError(Exception):
    """A database would lose documents, or would not open."""


class _Cursor:
    def __init__(self, data: bytes) -> None:
        self._data, self._at = data, 0

    def __bool__(self) -> bool:
        return self._at < len(self._data)

    def take(self, size: int) -> bytes:
        self._at += size
        if self._at > len(self._data):
            raise DamagedError(msg("it is cut short"))
        return self._data[self._at - size : self._at]

    def fixed(self, size: int) -> int:
        return int.from_bytes(self.take(size), "little")

    def number(self) -> int:
        value = 0
        for shift in range(0, 70, 7):
            byte = self.fixed(1)
            value |= (byte & 0x7F) << shift
            if byte < 0x80:
                return value
        raise _not_leveldb()

    def sized(self) -> bytes:
        return self.take(self.number())


def _not_leveldb() -> DamagedError:
    return DamagedError(msg("it is not in LevelDB’s format"))


def read_database(files: Mapping[str, bytes]) -> dict[str, bytes]:
    """The live entries of the database whose folder holds these files."""
    name = "CURRENT"
    try:
        if not (current := re.fullmatch(rb"(MANIFEST-\d+)\n", files[name])):
            raise _not_leveldb()
        name = current[1].decode()
        first_log, tables = _read_manifest(files[name])
        writes: list[_Write] = []
        for number in tables:
            name = f"{number:06}.ldb"
            writes += _table_writes(files[name])
        later = (each for each in files if re.fullmatch(r"\d{6}\.log", each) and int(each[:6]) > first_log)
        for name in [f"{first_log:06}.log", *later]:
            writes += _log_writes(files[name])
    except KeyError:
        raise DamagedError(msg("{name} is missing", name=name)) from None
    except DamagedError as error:
        raise DamagedError(f"{name}: {error}") from None
    latest = {key: value for _, key, value in sorted(writes, key=lambda write: write[0])}
    return {key.decode(errors="replace"): value for key, value in latest.items() if value is not None}


def _check(data: bytes, stored: int) -> None:
    if checksum(data) != stored:
        raise DamagedError(msg("a checksum is wrong"))


def _records(log: bytes) -> Iterator[bytes]:
    pending: bytes | None = None
    for start in range(0, len(log), BLOCK):
        block, left = _Cursor(log[start : start + BLOCK]), BLOCK
        while block and left >= HEADER:
            stored, size, kind = struct.unpack("<IHB", block.take(HEADER))
            fragment, left = block.take(size), left - HEADER - size
            _check(bytes([kind]) + fragment, stored)
            if (pending is None) != (kind in (WHOLE, FIRST)):
                raise _not_leveldb()
            pending = (pending or b"") + fragment
            if kind in (WHOLE, LAST):
                yield pending
                pending = None
    if pending is not None:
        raise DamagedError(msg("it is cut short"))


def _read_manifest(manifest: bytes) -> tuple[int, list[int]]:
    """The number of the oldest live log, and those of the live tables."""
    log, tables = 0, set[tuple[int, ...]]()
    for edit in map(_Cursor, _records(manifest)):
        while edit:
            if (tag := edit.number()) not in _MANIFEST_FIELDS:
                raise _not_leveldb()
            numbers = [edit.number() if field == "n" else len(edit.sized()) for field in _MANIFEST_FIELDS[tag]]
            if tag == _LOG_NUMBER:
                log = numbers[0]
            elif tag == _NEW_TABLE:
                tables.add(tuple(numbers[:2]))
            elif tag == _DELETED_TABLE:
                tables.discard(tuple(numbers))
    return log, sorted(number for _level, number in tables)


def _log_writes(log: bytes) -> Iterator[_Write]:
    for batch in map(_Cursor, _records(log)):
        first, count = batch.fixed(8), batch.fixed(4)
        for sequence in range(first, first + count):
            kind, key = batch.fixed(1), batch.sized()
            yield sequence, key, batch.sized() if kind == PUT else None


def _table_writes(table: bytes) -> Iterator[_Write]:
    if not table.endswith(_MAGIC):
        raise _not_leveldb()
    footer = _Cursor(table[-_FOOTER:])
    footer.number(), footer.number()  # Where the filters are, which only speed up a search.
    for _, place in _block_entries(table, footer):
        for key, value in _block_entries(table, _Cursor(place)):
            stamp = int.from_bytes(key[-8:], "little")
            yield stamp >> 8, key[:-8], value if stamp & 0xFF == PUT else None


def _block_entries(table: bytes, place: _Cursor) -> Iterator[tuple[bytes, bytes]]:
    start, size = place.number(), place.number()
    stored = _Cursor(table[start : start + size + 5])
    data, compression = stored.take(size), stored.take(1)
    _check(data + compression, stored.fixed(4))
    if compression == b"\x01":
        data = _unsnappy(data)
    elif compression != b"\x00":
        raise _not_leveldb()
    restarts = int.from_bytes(data[-4:], "little")
    entries, key = _Cursor(data[: -4 * (restarts + 1)]), b""
    while entries:
        shared, own, value_size = entries.number(), entries.number(), entries.number()
        key = key[:shared] + entries.take(own)
        yield key, entries.take(value_size)


def _unsnappy(compressed: bytes) -> bytes:
    """Decompress Snappy's raw format: literals, and copies of what came before."""
    source, plain = _Cursor(compressed), bytearray()
    expected = source.number()
    while source:
        high, kind = divmod(source.fixed(1), 4)
        if kind == 0:
            plain += source.take(1 + (high if high < 60 else source.fixed(high - 59)))
            continue
        if kind == 1:
            size, back = 4 + (high & 7), high >> 3 << 8 | source.fixed(1)
        else:
            size, back = 1 + high, source.fixed(2 if kind == 2 else 4)
        if not 0 < back <= len(plain):
            raise _not_leveldb()
        start = len(plain) - back
        plain += (plain[start : start + size] * (size // back + 1))[:size]
    if len(plain) != expected:
        raise _not_leveldb()
    return bytes(plain)
