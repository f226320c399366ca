"""Writes a LevelDB database, Foundry's format for packs, as a log that LevelDB replays when it opens it.

The bindings on PyPI are compiled, cover few platforms, and write files that differ from run to run.
"""

import struct
from collections.abc import Iterable, Mapping

BLOCK, HEADER = 32_768, 7
WHOLE, FIRST, MIDDLE, LAST = 1, 2, 3, 4
PUT = 1


def _remainder(byte: int) -> int:
    for _ in range(8):
        byte = byte >> 1 ^ (0x82F63B78 if byte & 1 else 0)
    return byte


_REMAINDERS = [_remainder(byte) for byte in range(256)]


def checksum(data: bytes) -> int:
    """CRC-32C, masked as LevelDB stores it."""
    crc, remainders = 0xFFFFFFFF, _REMAINDERS
    for byte in data:
        crc = remainders[crc & 0xFF ^ byte] ^ crc >> 8
    crc ^= 0xFFFFFFFF
    return (crc >> 15 | crc << 17) + 0xA282EAD8 & 0xFFFFFFFF


def database_files(entries: Mapping[str, bytes]) -> dict[str, bytes]:
    # The comparator's name, then log number 3, next file number 4 and last sequence number 0.
    manifest = b"\x01" + _sized(b"leveldb.BytewiseComparator") + bytes([2, 3, 3, 4, 4, 0])
    batches = (
        struct.pack("<QIB", sequence, 1, PUT) + _sized(key.encode()) + _sized(value)
        for sequence, (key, value) in enumerate(sorted(entries.items()), start=1)
    )
    return {"CURRENT": b"MANIFEST-000002\n", "MANIFEST-000002": _log([manifest]), "000003.log": _log(batches)}


def _sized(data: bytes) -> bytes:
    size, prefix = len(data), bytearray()
    while size > 0x7F:
        prefix.append(size & 0x7F | 0x80)
        size >>= 7
    return bytes([*prefix, size]) + data


def _log(records: Iterable[bytes]) -> bytes:
    """A log of these records, cut into fragments that never cross a block."""
    log = bytearray()
    for record in records:
        first = True
        while record:
            if (left := -len(log) % BLOCK) < HEADER:
                log += bytes(left)
            room = BLOCK - len(log) % BLOCK - HEADER
            fragment, record = record[:room], record[room:]
            kind = (FIRST if record else WHOLE) if first else (MIDDLE if record else LAST)
            log += struct.pack("<IHB", checksum(bytes([kind]) + fragment), len(fragment), kind) + fragment
            first = False
    return bytes(log)
