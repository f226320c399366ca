import errno
from pathlib import Path

import pytest

from hybor_core.errors import InputError
from hybor_core.language import speaking
from simulator.snapshots.snapshot_file import snapshot_text, write_snapshot

OLD, NEW = (snapshot_text({}, "en", [note]) for note in ("old", "new"))


def test_a_snapshot_replaces_the_earlier_one_and_leaves_nothing_else(tmp_path):
    for text in (OLD, NEW):
        write_snapshot(tmp_path / "a.txt", text)
    assert {each.name: each.read_bytes() for each in tmp_path.iterdir()} == {"a.txt": NEW.encode()}


def test_a_full_disk_keeps_the_earlier_snapshot_and_is_named(tmp_path, monkeypatch):
    def fill_up(path, content):
        with path.open("wb") as file:
            file.write(content[:5])
        raise OSError(errno.ENOSPC, "No space left on device")

    write_snapshot(tmp_path / "a.txt", OLD)
    monkeypatch.setattr(Path, "write_bytes", fill_up)
    with speaking("fr"), pytest.raises(InputError, match=r"écriture impossible \(le disque est plein\)"):
        write_snapshot(tmp_path / "a.txt", NEW)
    assert {each.name: each.read_bytes() for each in tmp_path.iterdir()} == {"a.txt": OLD.encode()}
