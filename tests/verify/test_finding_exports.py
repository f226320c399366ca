import json
import shutil
import zipfile

import pytest

import hybor
from exporters.provenance import RECORD_FILE
from simulator.verify import verification
from simulator.verify.findings import Findings
from simulator.verify.shipped import find_exports, read_shipped


@pytest.fixture
def unrun(monkeypatch):
    """For tests of what comes before and after the files are run."""
    monkeypatch.setattr(verification, "check_in", lambda *_: Findings())


def edit_record(folder, **changes):
    file = folder / RECORD_FILE
    file.write_text(json.dumps(json.loads(file.read_bytes()) | changes), encoding="utf-8")


def test_a_games_source_beside_its_export_is_not_taken_for_a_damaged_one(export_copy):
    out = export_copy("hybor")
    before = find_exports(out)
    (out / "hybor").mkdir()
    (out / "hybor.zip").write_bytes(b"mine")
    assert find_exports(out) == before


def test_a_folder_that_a_user_zipped_is_read_like_ours(exported, tmp_path):
    folder = exported("hybor") / "roll20" / "hybor"
    (tmp_path / "notes").mkdir()
    shutil.make_archive(tmp_path / "mine", "zip", folder.parent, folder.name)
    (place,) = find_exports(tmp_path)
    assert read_shipped(place).files == read_shipped(folder).files


def test_a_compression_whose_size_cannot_be_bounded_is_refused(tmp_path):
    with zipfile.ZipFile(tmp_path / "system.zip", "w", zipfile.ZIP_BZIP2) as archive:
        archive.writestr(RECORD_FILE, "{}")
    with pytest.raises(hybor.InputError, match="unusual compression"):
        hybor.verify(tmp_path)


def test_the_notes_name_a_deleted_target_a_zip_that_differs_and_a_quick_run(export_copy, unrun):
    out = export_copy("hybor")
    assert len(hybor.verify(out).notes) == 1
    shutil.rmtree(out / "roll20")
    (out / "foundry" / "hybor" / "notes.txt").write_text("mine")
    differs, absent, quick = hybor.verify(out, quick=True).notes
    assert ("not hold the same" in differs, str(out / "roll20") in absent, "quick" in quick) == (True, True, True)


@pytest.mark.parametrize(
    "changes",
    [
        {"rules": {}, "house_rules": ["die_sides"]},
        {"rules": {"die_sides": 10**30}, "house_rules": ["die_sides"]},
        {"files": ["system.js"]},
        {"packs": ["lang"]},
    ],
)
def test_a_record_that_makes_no_sense_is_a_difference(export_copy, unrun, changes):
    folder = export_copy("hybor") / "foundry" / "hybor"
    edit_record(folder, **changes)
    assert not hybor.verify(folder, game="hybor").ok
