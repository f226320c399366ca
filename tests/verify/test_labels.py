"""A verification's report in French: the names are translated, and the results keep their keys."""

import ast
import json

import pytest

from exporters.coverage.table import FIGHTS
from hybor_cli.commands.verify import show_verification
from hybor_core.files.loading import load_game
from hybor_core.language import speaking
from simulator.verify.findings import Difference, Findings, MismatchError, expect
from simulator.verify.foundry.package_updates import compared_at
from simulator.verify.foundry.suite.tester import Tester
from simulator.verify.labels import label
from simulator.verify.session.contract import run_checks
from simulator.verify.verification import Verification
from tools.verify_labels import labels, written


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
                "  Mod\u00a0: 6 cas concordent (qui répond 1, attack 2, combats 3)",
                "  tableau de couverture\u00a0: 4 cas concordent (fiche 4)",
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
    assert found.what.endswith("la commande «\u00a0end\u00a0»\u00a0: Aude\u00a0: rage")
    assert label("mod", "undo: Aude: rage") == "undo: Aude: rage"


def test_a_place_in_what_the_package_did_is_worded():
    assert compared_at("notices.0") == "`notices.0`"
    with speaking("fr"):
        assert [*map(compared_at, ["notices.0", "Actor.0.name"])] == ["les notifications", "`Actor.0.name`"]
