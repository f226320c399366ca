import json

import pytest

import hybor
from tests.support import replace_in, run

SCRIPT = "foundry/hybor/system.js"


def test_a_fresh_export_passes(game, exported):
    result = run("verify", exported(game.id), "--json")
    report = json.loads(result.stdout)
    assert (result.exit_code, report["ok"], report["differences"]) == (0, True, [])
    assert {"foundry", "macros"} <= {part for parts in report["covered"].values() for part in parts}


@pytest.mark.parametrize(
    ("file", "old", "new", "part"),
    [
        (SCRIPT, "total >= rules.tier_partial", "total > rules.tier_partial", "foundry"),
        (SCRIPT, "await actor.update({ system", "await actors[0].update({ system", "foundry"),
        ("roll20/hybor/macros/fr/attack.txt", "kh2", "kl2", "macros"),
    ],
    ids=["a changed threshold", "glue that damages the wrong actor", "kh2 turned into kl2"],
)
def test_a_fault_is_reported_with_its_rule_inputs_and_dice(export_copy, file, old, new, part):
    folder = export_copy("hybor")
    replace_in(folder / file, old, new)
    first = hybor.verify(folder / "/".join(file.split("/")[:2])).differences[0]
    assert first.part == part
    assert first.rules
    assert first.inputs
    assert first.dice
    assert first.expected != first.got


def test_house_rules_reach_every_export(tmp_path):
    rules, none = tmp_path / "rules.toml", tmp_path / "none.toml"
    rules.write_text("tier_partial = 8\nmargin_serious = 4\ndie_sides = 8\n")
    none.write_text("tier_partial = 9\n")
    export = hybor.export("hybor", tmp_path, rules=rules)
    for target in (export.foundry_zip, export.roll20):
        assert hybor.verify(target).ok
        assert not hybor.verify(target, rules=none).ok


def test_a_missing_file_exits_1_and_no_export_exits_2(export_copy, tmp_path):
    folder = export_copy("hybor") / "foundry" / "hybor"
    (folder / "lang" / "fr.json").unlink()
    result = run("verify", folder)
    assert (result.exit_code, "lang/fr.json" in result.stdout) == (1, True)
    assert run("verify", tmp_path / "nowhere").exit_code == 2
