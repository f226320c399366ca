import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from exporters.foundry.package.leveldb import BLOCK, database_files
from exporters.foundry.package.leveldb_reader import DamagedError, read_database
from tests.packs.helpers import SAMPLES, files_in

# Written by classic-level, the library that Foundry uses: see the README beside it.
COMPACTED = SAMPLES / "compacted"


def test_one_entry_gives_the_log_that_leveldb_writes():
    assert database_files({"k": b"1"})["000003.log"].hex() == "4546e85111000101000000000000000100000001016b0131"


@pytest.mark.parametrize("size", [*range(BLOCK - 34, BLOCK - 22), 3 * BLOCK])
def test_entries_come_back_wherever_a_block_ends(size):
    entries = {"a": b"x" * size, "é": b"after"}
    assert read_database(database_files(entries)) == entries


def test_tables_are_read_with_their_deletions_and_the_later_log():
    expected = {f"key-{at:03}": f"value {at} ".encode() * 20 for at in range(200) if at not in (7, 8)}
    assert read_database(files_in(COMPACTED)) == expected | {"key-009": b"changed"}


@pytest.mark.parametrize(
    ("name", "change", "cause"),
    [
        ("000003.log", None, "000003.log is missing"),
        ("000003.log", lambda log: log.replace(b"value", b"Value"), "checksum"),
        ("000003.log", lambda log: log[:-1], "cut short"),
        ("000003.log", lambda log: log[:BLOCK], "cut short"),
        ("CURRENT", lambda text: text.replace(b"\n", b"\r\n"), "CURRENT"),
        ("MANIFEST-000002", None, "MANIFEST-000002 is missing"),
    ],
)
def test_damage_that_would_lose_documents_is_an_error(name, change, cause):
    files = database_files({"key": b"value" * 8000})
    content = files.pop(name)
    with pytest.raises(DamagedError, match=cause):
        read_database(files | ({name: change(content)} if change else {}))


@settings(max_examples=60)
@given(st.data())
def test_a_changed_byte_never_changes_what_is_read(data):
    files = files_in(COMPACTED)
    expected, name = read_database(files), data.draw(st.sampled_from(sorted(files)))
    content = bytearray(files[name])
    content[data.draw(st.integers(0, len(content) - 1))] ^= data.draw(st.integers(1, 255))
    try:
        got = read_database(files | {name: bytes(content)})
    except DamagedError:
        got = expected
    assert got == expected
