"""A verification's report in French: each name has its French, and the results keep their keys."""

import ast
import json

import pytest

from exporters.coverage.table import FIGHTS
from hybor_cli.commands.verify import show_verification
from hybor_core.engine.names import LOOP_MOVES
from hybor_core.files.loading import load_game
from hybor_core.language import speaking
from simulator.verify.entry_points import LOOP_STEPS, ROLLS, VIEWS
from simulator.verify.findings import Difference, Findings, MismatchError, expect
from simulator.verify.foundry.checks import TESTS
from simulator.verify.foundry.package_updates import compared_at
from simulator.verify.foundry.suite.tester import Tester
from simulator.verify.labels import french_labels, label
from simulator.verify.parts import PARTS_OF, RULES
from simulator.verify.roll20_mod import checks as mod
from simulator.verify.session.contract import CONTRACT, run_checks
from simulator.verify.verification import Verification
from tests.support import ROOT

VERIFY = ROOT / "simulator" / "verify"


def nodes(pattern):
    return [node for path in VERIFY.glob(pattern) for node in ast.walk(ast.parse(path.read_text(encoding="utf-8")))]


def arguments(pattern, names, at):
    """That argument of each call to one of these functions or methods."""
    calls = (node for node in nodes(pattern) if isinstance(node, ast.Call) and len(node.args) > at)
    return [call.args[at] for call in calls if ast.unparse(call.func).endswith(names)]


def written(found):
    return {node.value for node in found if isinstance(node, ast.Constant)}


def keys_of(pattern, *variables):
    """The keys written for these dictionaries, at once or one by one."""
    keys = []
    for node in nodes(pattern):
        if isinstance(node, ast.Assign | ast.AnnAssign):
            target = node.targets[0] if isinstance(node, ast.Assign) else node.target
            if isinstance(target, ast.Subscript) and ast.unparse(target.value) in variables:
                keys.append(target.slice)
            elif isinstance(node.value, ast.Dict) and ast.unparse(target) in variables:
                keys += node.value.keys
    return written(keys)


def subjects(pattern):
    return written(arguments(pattern, ("findings.count", "findings.not_reached", "Difference", "_report"), 1))


def labels(pattern):
    return arguments(pattern, ("expect", "expect_world", "expect_only", "expect_state", "MismatchError"), 0)


def test_each_part_has_its_french_and_no_more():
    parts = written(arguments("**/*.py", ("findings.count", "Difference"), 0))
    parts |= written(
        each.value
        for each in nodes("**/*.py")
        if isinstance(each, ast.Assign) and ast.unparse(each.targets[0]) == "PART"
    )
    assert french_labels()["parts"].keys() == parts.union([RULES], *PARTS_OF.values())


def test_each_check_has_its_french_and_no_more():
    assert {part: set(names) for part, names in french_labels()["checks"].items()} == {
        "shared": {FIGHTS, *LOOP_MOVES, *LOOP_STEPS, ROLLS, VIEWS, *CONTRACT} | subjects("*.py"),
        "foundry": {test.__name__.replace("_", " ") for test in TESTS} | subjects("foundry/checks.py"),
        "package": keys_of("foundry/package_scripts.py", "checks") | {"templates"},
        "macros": subjects("roll20/*.py"),
        "sheet": subjects("roll20_sheet/*.py"),
        "mod": set(mod.CHECKS) | subjects("roll20_mod/*.py"),
    }


def test_each_label_has_its_french_and_no_more():
    assert {part: set(names) for part, names in french_labels()["labels"].items()} == {
        "foundry": written(labels("foundry/suite/*.py")),
        "package": keys_of("foundry/package_scripts.py", "expected") | keys_of("foundry/package_updates.py", "got"),
        "mod": written(labels("roll20_mod/*.py")),
    }


@pytest.mark.parametrize("pattern", ["foundry/suite/*.py", "roll20_mod/*.py"])
def test_a_label_that_is_put_together_has_its_words_in_tr(pattern):
    pieces = written(piece for each in labels(pattern) if isinstance(each, ast.JoinedStr) for piece in each.values)
    assert pieces
    # `system.` starts the path of a field.
    assert {piece for piece in pieces if any(map(str.isalpha, piece))} <= {"system."}


@pytest.mark.parametrize(
    ("language", "lines"),
    [
        (
            "en",
            [
                "  mod: 6 cases agree (who answers 1, attack 2, fights 3)",
                "  coverage: 4 cases agree (sheet 4)",
                "foundry, new documents, v13, en: ?",
            ],
        ),
        (
            "fr",
            [
                "  Mod : 6 cas concordent (qui répond 1, attack 2, combats 3)",
                "  tableau de couverture : 4 cas concordent (fiche 4)",
                "Foundry, nouveaux acteurs et objets, v13, en",
            ],
        ),
    ],
)
def test_the_report_follows_the_language_and_the_json_does_not(language, lines, capsys):
    covered = {"out": {"mod": {"who answers": 1, "attack": 2, FIGHTS: 3}, "coverage": {"sheet": 4}}}
    verification = Verification((Difference("foundry", "new documents, v13, en", "?"),), covered)
    before = json.dumps(verification.as_json())
    with speaking(language):
        show_verification(verification)
        assert json.dumps(verification.as_json()) == before
    shown = capsys.readouterr().out
    assert [line for line in lines if line not in shown] == []


@pytest.mark.parametrize(
    ("what", "french"), [("name, notes and picture", "le nom, les notes et l’image"), ("attack", "attack")]
)
def test_a_test_of_foundry_words_its_mismatch(what, french):
    for language, said in (("en", what), ("fr", french)):
        with speaking(language), pytest.raises(MismatchError, match=f"^{said}$"):
            Tester.__new__(Tester).expect(what, 1, 2)


def test_a_check_of_the_mod_words_its_mismatch():
    class Driver:
        game = load_game("hybor")

    with speaking("fr"):
        run_checks(Driver, "mod", {"undo": lambda _: expect("end: Aude: rage", 1, 2)}, findings := Findings())
    [found] = findings.differences
    assert (found.part, found.subject) == ("mod", "undo")
    assert found.what.endswith("la commande « end » : Aude : rage")
    assert label("mod", "undo: Aude: rage") == "undo: Aude: rage"


def test_a_place_in_what_the_package_did_is_worded():
    assert compared_at("notices.0") == "`notices.0`"
    with speaking("fr"):
        assert [*map(compared_at, ["notices.0", "Actor.0.name"])] == ["les notifications", "`Actor.0.name`"]
