"""What the tests of the package share."""

import json
import shutil

import hybor
from exporters.foundry.package.leveldb import database_files
from exporters.foundry.package.packs import read_pack
from hybor_core.files.content import ready_characters
from hybor_core.model import blank_record
from simulator.verify.shipped import read_shipped
from tests.support import ROOT, replace_in, run

SAMPLES = ROOT / "tests" / "packs" / "samples"
HERO = 'name = "{name}"\nplayer = true\nmental = 1\nphysique = {physique}\nsocial = 2\n'


def files_in(folder):
    return {each.relative_to(folder).as_posix(): each.read_bytes() for each in folder.rglob("*") if each.is_file()}


def manifest_in(folder):
    return json.loads((folder / "system.json").read_text(encoding="utf-8"))


def entries_in(folder, pack):
    return read_pack(files_in(folder), f"packs/{pack}")


def named(entries, name):
    return next(each for each in entries.values() if each["name"] == name)


def rewrite_pack(folder, pack, change):
    """Change a pack's documents, and store them again with sound checksums."""
    entries = entries_in(folder, pack)
    change(entries)
    for name, content in database_files({key: json.dumps(each).encode() for key, each in entries.items()}).items():
        (folder / "packs" / pack / name).write_bytes(content)


def written(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")
    return path


def roster(folder, *names, physique=3):
    blocks = (f"[[fighters]]\n{HERO.format(name=name, physique=physique)}" for name in names)
    return written(folder / "party.toml", "\n".join(blocks))


def export_to(out, *options, game="hybor"):
    """Export the Foundry system with the command, and give what it printed."""
    result = run("export", game, "--out", out, "--to", "foundry", *options)
    assert result.exit_code == 0, result.output
    return result.output


def own_game(folder):
    """A copy of Hybor, as a user's game."""
    source = ROOT / "hybor_core" / "games" / "hybor"
    return shutil.copytree(source, folder / "my game", ignore=shutil.ignore_patterns("__pycache__"))


def rename_field(game, old, new):
    for file in [*game.glob("*.py"), *game.glob("texts/*.toml"), *game.glob("content/*.toml")]:
        if old in file.read_text(encoding="utf-8"):
            replace_in(file, old, new)


def shipped_from(game, out, **options):
    return read_shipped(hybor.export(game, out, to="foundry", **options).foundry)


def duel_of(game, foes=1):
    """A world with the first ready player character, and copies of the first ready foe."""
    ready = ready_characters(game)
    hero, foe = (next(each for each in ready if each["player"] is player) for player in (True, False))
    with game.in_force():
        scene = blank_record(game.scene)
    fighters = [hero, *[foe | {"side": 1}] * foes]
    return {"round": 0, "scene": scene, "fighters": [each | {"index": at} for at, each in enumerate(fighters)]}
