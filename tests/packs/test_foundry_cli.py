"""Foundry's own command line, which opens packs with the LevelDB library that Foundry uses."""

import json
import os
import subprocess
import zipfile

import pytest

import hybor
from exporters.foundry.package.assets import Portraits
from exporters.foundry.package.compendium import compendium
from exporters.foundry.package.publishing import publication_in
from exporters.output import record_in
from hybor_core.files.content import ready_characters
from tests.packs.helpers import entries_in, files_in, manifest_in, written
from tests.support import NODE

pytestmark = pytest.mark.node


def unpack(folder, pack, out):
    home = {name: str(out.parent) for name in ("HOME", "XDG_DATA_HOME", "APPDATA")}
    (out.parent / ".local" / "share").mkdir(parents=True, exist_ok=True)
    command = ["node", NODE / "node_modules" / "@foundryvtt" / "foundryvtt-cli" / "fvtt.mjs", "package", "unpack"]
    subprocess.run([*command, "-n", pack, "--in", folder / "packs", "--out", out], check=True, env=os.environ | home)
    return [json.loads(file.read_text(encoding="utf-8")) for file in out.glob("*.json")]


def bare(value):
    """Less what storing adds: keys, stamps, and empty lists of embedded documents."""
    if isinstance(value, dict):
        added = ("_key", "_stats", *(key for key in ("effects", "categories") if value.get(key) == []))
        return {key: bare(each) for key, each in value.items() if key not in added}
    return [bare(each) for each in value] if isinstance(value, list) else value


def test_the_cli_unpacks_from_the_final_zip_what_went_in(game, tmp_path):
    numbers = {key: value for key, value in ready_characters(game)[0].items() if type(value) is int and value}
    lines = "".join(f"{key} = {value}\n" for key, value in numbers.items())
    roster = written(tmp_path / "band.toml", "".join(f'[[fighters]]\nname = "Maëlle {n}"\n{lines}' for n in range(150)))
    folder = tmp_path / "unzipped" / game.id
    with zipfile.ZipFile(hybor.export(game, tmp_path / "out", to="foundry", roster=roster).foundry_zip) as archive:
        archive.extractall(folder)
    packs = compendium(game, publication_in(record_in(folder)), Portraits(game, game.id, {}))
    assert [pack.name for pack in packs] == [pack["name"] for pack in manifest_in(folder)["packs"]]
    for pack in packs:
        unpacked = unpack(folder, pack.name, tmp_path / "unpacked" / pack.name)
        went_in = [*pack.folders, *pack.documents]
        assert {each["_id"]: bare(each) for each in unpacked} == {each["_id"]: bare(each) for each in went_in}
        # Opening the pack turned its log into tables, as Foundry will.
        assert any(name.endswith(".ldb") for name in files_in(folder / pack.path))
        assert entries_in(folder, pack.name) == pack.entries()
    assert hybor.verify(folder, quick=True).differences == ()
