import json
import shutil

import pytest

import hybor
from simulator.verify.findings import Findings
from simulator.verify.foundry.package import check_package
from simulator.verify.shipped import read_shipped
from tests.packs.helpers import export_to, named, rewrite_pack, roster, written
from tests.support import ROOT, replace_in


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    out = tmp_path_factory.mktemp("verified")
    written(out / "mine" / "extra.js", "Hooks.on('anything', () => {});")
    export_to(out, "--id", "ash", "--roster", roster(out, "Ada"), "--assets", out / "mine")
    return out / "foundry" / "ash"


@pytest.fixture
def folder(original, tmp_path):
    return shutil.copytree(original, tmp_path / "ash")


def checked(folder, game="hybor", quick=True):
    findings = Findings(quick)
    check_package(read_shipped(folder), hybor.load_game(game), findings)
    return findings


def faults(folder, **options):
    return "\n".join(line for each in checked(folder, **options).differences for line in each.lines())


def edit_json(path, change):
    data = json.loads(path.read_text(encoding="utf-8"))
    change(data)
    written(path, json.dumps(data))


def replace_text(holder, key, old, new):
    assert old in holder[key]
    holder[key] = holder[key].replace(old, new)


def test_a_fresh_export_passes_and_says_what_was_covered(game, exported):
    findings = checked(exported(game.id) / "foundry" / game.id, game, quick=False)
    assert (findings.differences, findings.notes) == ([], [])
    assert {"system.json", "lang/fr.json", "packs/rules-fr", "macros", "self-test"} < findings.covered["package"].keys()


@pytest.mark.filterwarnings("ignore::hybor_core.errors.HyborWarning")
def test_a_users_game_with_a_dice_pool_passes(tmp_path):
    game = ROOT / "examples" / "embers"
    findings = checked(hybor.export(game, tmp_path, to="foundry").foundry, game, quick=False)
    assert (findings.differences, findings.covered["package"]["self-test"]) == ([], 1)


def test_a_reformat_passes_and_unchecked_scripts_are_named(folder):
    def reformat(entries):
        for each in entries.values():
            each["flags"] = {"core": {}}
            if "command" in each:
                each["command"] = f"// Mine now.\n{each['command'].replace(chr(34), chr(39))}"
            if "text" in each:
                each["text"]["content"] = each["text"]["content"].replace("\n", "\r\n  ") + "<!-- note -->"

    for pack in ("macros-en", "rules-fr", "roster"):
        rewrite_pack(folder, pack, reformat)
    edit_json(folder / "system.json", lambda manifest: manifest.update(title="Mine", packs=manifest["packs"][::-1]))
    edit_json(folder / "lang" / "fr.json", lambda texts: texts.update(Extra={"own": "à moi"}))
    findings = checked(folder)
    assert findings.differences == []
    assert findings.notes == ["Your own scripts were not run: custom/extra.js"]


@pytest.mark.parametrize(
    ("pack", "name", "change", "said"),
    [
        ("characters-fr", "Garde du temple", lambda each: each["system"].update(armour=3), "`system.armour` differs"),
        ("characters-en", "Sling", lambda each: each["system"].update(bonus=1), "system.bonus` differs"),
        ("characters-en", "Sling", lambda each: each["_stats"].update(coreVersion="14.360"), "refuse its stamp"),
        ("roster", "Ada", lambda each: each["system"].update(physique=4), "Ada: `system.physique` differs"),
        ("items-en", "Broadsword", lambda each: each["system"].update(bonus=3), "Broadsword"),
        ("rules-en", "H13. Wounds", lambda each: replace_text(each["text"], "content", ">8<", ">9<"), "H13"),
        ("macros-fr", "Autotest", lambda each: replace_text(each, "command", "selfTest", "saveParty"), "Autotest"),
        ("macros-en", "Attack", lambda each: replace_text(each, "command", '"attack"', '"check"'), "Attack does"),
        ("macros-en", "Attack", lambda each: replace_text(each, "command", ")", ", {inputs: {bonus: 1}})"), "Attack"),
        ("macros-en", "Attack", lambda each: replace_text(each, "command", ")", ""), "macros"),
    ],
)
def test_a_changed_document_fails(folder, pack, name, change, said):
    rewrite_pack(folder, pack, lambda entries: change(named(entries, name)))
    assert said in faults(folder)


@pytest.mark.parametrize(
    ("file", "change", "said"),
    [
        ("system.json", lambda data: data.update(id="other"), "`id` differs"),
        ("system.json", lambda data: data.update(version="soon"), "numbers and dots"),
        ("system.json", lambda data: data["packs"].pop(), "`packs` lacks an entry"),
        ("system.json", lambda data: data["styles"].append("absent.css"), "absent.css, which is missing"),
        ("system.json", lambda data: data["documentTypes"]["Actor"].pop("npc"), "documentTypes.Actor.npc"),
        ("lang/fr.json", lambda data: data.pop("GAME.action.attack"), "`GAME.action.attack` is missing"),
        ("lang/fr.json", lambda data: data.update({"GAME.action": "x"}), "drops the whole file"),
        (
            "lang/fr.json",
            lambda data: data.update({"GAME.enum.tier.full": "Échec"}),
            "has the words of `enum.tier.failure`",
        ),
        ("lang/fr.json", lambda data: data.update({"GAME.package.party.saved": "Fait."}), "party.saved` has lost"),
    ],
)
def test_a_broken_manifest_or_translation_fails(folder, file, change, said):
    edit_json(folder / file, change)
    assert said in faults(folder)


def test_a_damaged_or_emptied_pack_fails(folder):
    log = folder / "packs" / "items-en" / "000003.log"
    log.write_bytes(log.read_bytes().replace(b'"bonus":2', b'"bonus":3'))
    (folder / "packs" / "items-fr" / "000003.log").unlink()
    rewrite_pack(folder, "roster", dict.clear)
    assert sorted(each.what for each in checked(folder).differences) == [
        "000003.log is missing",
        "000003.log: a checksum is wrong",
        "Ada: it is missing",
    ]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        (
            "record.entries.filter(isWritten)",
            "record.entries.filter(isWritten).slice(0, -1)",
            "saved party",
        ),
        ('await setWorldSetting("dataVersion", stamp);', "", "wrong stamp"),
        ('ROSTER_ROLES = ["trait", "state"', 'ROSTER_ROLES = ["trait"', "saved party"),
        ("step < 0", "step < -1", "back on this export"),
        ("[game.combats, game.scenes, game.actors].flatMap", "[game.combats, game.actors].flatMap", "`left` differs"),
        ("!token.actorLink && token.actor", "false", "once migrated"),
        ('expectSame("events", events, told);', "", "`rules` differs"),
    ],
)
def test_a_fault_in_the_packages_scripts_fails(folder, old, new, said):
    replace_in(folder / "system.js", old, new)
    assert said in faults(folder, quick=False)
