import os
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

import hybor
from exporters.output import Output, write_together
from exporters.provenance import RECORD_FILE, with_record


def contents(folder):
    return {path.relative_to(folder).as_posix(): path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def write(out, files, packs=()):
    output = Output(out)
    output.add_folder(out / "system", with_record(files, hybor.load_game("hybor"), "foundry", packs=list(packs)))
    output.write()


def test_the_same_input_gives_the_same_bytes_whatever_the_hash_seed_clock_or_locale(game, exported, tmp_path):
    elsewhere = {"PYTHONHASHSEED": "4242", "TZ": "Asia/Tokyo", "LC_ALL": "C", "PYTHONUTF8": "0", "LANGUAGE": "fr"}
    command = [sys.executable, "-m", "hybor_cli", "export", game.id, "--out", tmp_path]
    subprocess.run(command, env=os.environ | elsewhere | {"PYTHONCOERCECLOCALE": "0"}, check=True, capture_output=True)
    assert contents(tmp_path) == contents(exported(game.id))


def test_the_zip_holds_the_folder_with_the_manifest_at_its_root(exported):
    folder = exported("hybor") / "foundry" / "hybor"
    with zipfile.ZipFile(folder.with_suffix(".zip")) as archive:
        zipped = {name: archive.read(name) for name in archive.namelist()}
    assert zipped == {path: content for path, content in contents(folder).items() if content is not False}
    assert "system.json" in zipped


def test_exporting_again_replaces_ours_and_keeps_the_users(tmp_path):
    write(tmp_path, {"a.js": "1", "stale.js": "1", "edited.js": "1"})
    (tmp_path / "system" / "notes.txt").write_text("mine")
    (tmp_path / "system" / "edited.js").write_text("mine")
    write(tmp_path, {"a.js": "2"})
    left = contents(tmp_path / "system")
    assert (left["a.js"], left["notes.txt"], left["edited.js"], "stale.js" in left) == (b"2", b"mine", b"mine", False)


@pytest.mark.parametrize("name", ["a.js", "b.js"])
def test_a_users_file_in_the_way_stops_the_whole_export(name, tmp_path):
    write(tmp_path, {"a.js": "1", "c.js": "1"})
    (tmp_path / "system" / name).write_text("mine")
    before = contents(tmp_path)
    with pytest.raises(hybor.InputError, match=name):
        write(tmp_path, {"a.js": "2", "b.js": "2", "c.js": "2"})
    assert contents(tmp_path) == before


def test_a_users_zip_is_not_overwritten(tmp_path):
    (tmp_path / "foundry").mkdir()
    (tmp_path / "foundry" / "hybor.zip").write_text("mine")
    with pytest.raises(hybor.InputError, match=r"hybor\.zip"):
        hybor.export("hybor", tmp_path)
    assert contents(tmp_path) == {"foundry": False, "foundry/hybor.zip": b"mine"}


def test_a_pack_that_foundry_rewrote_is_replaced_whole(tmp_path):
    write(tmp_path, {"packs/foes/3.log": "1"}, ["packs/foes"])
    (tmp_path / "system/packs/foes/3.log").rename(tmp_path / "system/packs/foes/7.ldb")
    write(tmp_path, {"packs/foes/3.log": "1"}, ["packs/foes"])
    assert contents(tmp_path / "system/packs/foes") == {"3.log": b"1"}


@pytest.mark.parametrize("failing", range(7))
def test_a_failure_part_way_leaves_the_old_export(failing, tmp_path, monkeypatch):
    write(tmp_path, {"a.js": "1", "packs/foes/3.log": "1"}, ["packs/foes"])
    before, calls, rename = contents(tmp_path), iter(range(100)), Path.rename

    def locked(self, target):
        if next(calls) == failing:
            raise PermissionError(13, "in use", str(self), None, str(target))
        return rename(self, target)

    monkeypatch.setattr(Path, "rename", locked)
    with pytest.raises(hybor.InputError, match=r"system.*Nothing was written"):
        write(tmp_path, {"a.js": "2", "new/b.js": "2", "packs/foes/3.log": "2"}, ["packs/foes"])
    assert contents(tmp_path) == before


@pytest.mark.parametrize("in_the_way", ["second/system/a.js", "second/system"])
def test_two_places_are_written_together_or_not_at_all(in_the_way, tmp_path):
    (tmp_path / in_the_way).parent.mkdir(parents=True)
    (tmp_path / in_the_way).write_text("mine")
    before, outputs = contents(tmp_path), {name: Output(tmp_path / name) for name in ("first", "second")}
    for name, output in outputs.items():
        output.add_folder(tmp_path / name / "system", {"a.js": b"1"})
    with pytest.raises(hybor.InputError, match="Nothing was written"):
        write_together(outputs.values())
    assert contents(tmp_path) == before


def test_an_edited_record_cannot_have_a_users_folder_deleted_as_a_pack(tmp_path):
    write(tmp_path, {"a.js": "1"}, ["packs/foes"])
    record = tmp_path / "system" / RECORD_FILE
    record.write_bytes(record.read_bytes().replace(b"packs/foes", b"notes"))
    (tmp_path / "system" / "notes").mkdir()
    with pytest.raises(hybor.InputError, match=RECORD_FILE):
        write(tmp_path, {"a.js": "1"})
    assert (tmp_path / "system" / "notes").is_dir()
