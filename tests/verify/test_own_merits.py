"""An export is judged on its own merits: never by what the generator would write today, nor by its words or looks."""

import re
import shutil

import pytest

import hybor
from exporters.foundry import client
from exporters.foundry.package import compendium
from exporters.roll20.sheet.plan import Plan
from hybor_core.engine import game_texts, texts
from simulator.verify.coverage import check_coverage
from simulator.verify.findings import Findings
from simulator.verify.foundry.checks import TESTS, check_foundry_in_use
from simulator.verify.foundry.package import check_package
from simulator.verify.parts import PARTS_OF, check_part
from simulator.verify.shipped import read_shipped
from tests.support import ROOT, replace_in

ROUND = "Round {round}"


def checked(folder, game="hybor", parts=None):
    """A quick run in this process, where a patched generator is the one that verify would find."""
    shipped, findings = read_shipped(folder), Findings(quick=True)
    for part in parts or PARTS_OF[shipped.record.target]:
        check_part(part, shipped, hybor.load_game(game), findings, ["in use"] if part != "macros" else ["every roll"])
    return findings


def package_of(folder):
    check_package(read_shipped(folder), hybor.load_game("hybor"), findings := Findings(quick=True))
    return findings


def said(findings):
    return "\n".join(line for each in findings.differences for line in each.lines())


@pytest.fixture
def system(exported, tmp_path):
    return shutil.copytree(exported("hybor") / "foundry" / "hybor", tmp_path / "hybor")


@pytest.fixture
def bundle(exported, tmp_path):
    return shutil.copytree(exported("hybor") / "roll20" / "hybor", tmp_path / "roll20")


def test_a_faulty_generator_fails_its_own_export_and_not_an_earlier_one(system, tmp_path, monkeypatch):
    pack = compendium.Pack
    monkeypatch.setattr(compendium, "Pack", lambda *given, **named: pack(*given[:7]))
    faulty = hybor.export("hybor", tmp_path / "out", to="foundry").foundry
    assert "players can open characters-en" in said(package_of(faulty))
    assert said(package_of(system)) == ""


def test_a_sheet_that_the_exporters_plan_leaves_without_shortcuts_fails(tmp_path, monkeypatch):
    monkeypatch.setattr(Plan, "_shortcuts", lambda _: iter(()))
    faulty = hybor.export("hybor", tmp_path, to="roll20").roll20
    assert "`mental` has no button" in said(checked(faulty, parts=["sheet"]))


def test_a_generator_that_writes_other_words_than_the_games_fails(tmp_path, monkeypatch):
    language_file = client.language_file
    monkeypatch.setattr(client, "language_file", lambda game, _, extra: language_file(game, "en", extra))
    faulty = hybor.export("hybor", tmp_path, to="foundry").foundry
    assert "is not the text that was exported" in said(package_of(faulty))


@pytest.mark.thorough
def test_texts_reworded_since_the_export_pass_with_a_note(system, bundle, monkeypatch):
    reworded = ("event.", "step.", "word.", "action.", "enum.tier.", "ui.", "mod.")
    reworded += ("roll.", "label.", "rule.H1.", "macro.", "sheet.", "package.")
    read = texts.texts_in
    for module in (texts, game_texts):
        monkeypatch.setattr(
            module,
            "texts_in",
            lambda *given: {k: f"{text} bis" if k.startswith(reworded) else text for k, text in read(*given).items()},
        )
    game = hybor.load_game("hybor").with_texts({})
    monkeypatch.setattr("exporters.wording.load_texts", texts.read_texts)
    for folder in (system, bundle):
        findings = checked(folder, game)
        assert said(findings) == ""
        assert [note for note in findings.notes if "in another way" in note]


@pytest.mark.slow
def test_texts_reworded_in_the_export_pass_with_a_note(system, bundle):
    replace_in(system / "lang" / "en.json", ROUND, "The round is {round}")
    replace_in(
        system / "lang" / "en.json", "{who} rolls {pool}: {faces} → {total}.", "{pool}, {who}: {total} ({faces})"
    )
    replace_in(bundle / "mod" / "hybor.js", ROUND, "The round is {round}")
    replace_in(bundle / "sheet" / "translation.json", '"light wound"', '"scratch"')
    for folder, part, key in (
        (system, "foundry", "round_begins"),
        (bundle, "mod", "round_begins"),
        (bundle, "sheet", "light"),
    ):
        findings = checked(folder, parts=[part])
        assert said(findings) == ""
        assert [note for note in findings.notes if key in note]


@pytest.mark.parametrize(
    ("old", "new", "fault"),
    [
        ('action.heal": ', 'action.heals": ', "action.heal` is missing"),
        ("{who} rolls {pool}", "Someone rolls {pool}", "lost or gained"),
        ("{who} rolls {pool}", "{pool} rolls {who}", "swapped"),
        ('"light wound"', '"serious wound"', "has the words of"),
        ('"light wound"', '" "', "is missing"),
    ],
)
def test_a_text_that_no_longer_says_the_same_fails(system, bundle, old, new, fault):
    for path in (system / "lang" / "en.json", bundle / "mod" / "hybor.js", bundle / "sheet" / "translation.json"):
        replace_in(path, old, new)
    for findings in (package_of(system), checked(bundle, parts=["mod"]), checked(bundle, parts=["sheet"])):
        assert fault in said(findings)


def test_a_restyle_passes_with_a_note(system):
    styles = system / "system.css"
    spread = re.sub(r"([{;]) ", r"\1\n    ", styles.read_text(encoding="utf-8")).replace('"', "'")
    styles.write_text(f"{spread}\n.rules-card h3::after {{ content: '}}'; color: teal }}\n", encoding="utf-8")
    findings = package_of(system)
    assert (said(findings), ["system.css was edited" in note for note in findings.notes]) == ("", [True])


@pytest.mark.slow
@pytest.mark.parametrize(
    ("file", "old", "new", "fault"),
    [
        ("system.css", "opacity: 0.55; }", "opacity: 0.55;", "cut short"),
        ("system.css", "--rules-accent:", "--rules-acent:", "`--rules-accent` is missing"),
        ("icons/npc.svg", "</svg>", "", "cut short"),
        ("lang/en.json", '"GAME.title"', "GAME.title", "lang/en.json"),
        ("templates/control.hbs", "{{this.least}}", "{{this.lest}}", "`lest`"),
        ("templates/tools.hbs", "GAME.ui.scene", "GAME.ui.scenes", "`GAME.ui.scenes` is missing"),
    ],
)
def test_a_broken_file_fails(system, file, old, new, fault):
    replace_in(system / file, old, new)
    assert fault in said(checked(system))


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore::hybor_core.errors.HyborWarning")
def test_each_test_of_foundry_tries_something_or_says_why_not(tmp_path):
    game = hybor.load_game(ROOT / "tests" / "own_game" / "shapes" / "bare")
    check_foundry_in_use(read_shipped(hybor.export(game, tmp_path, to="foundry").foundry), game, findings := Findings())
    reasons = findings.reasons["foundry"]
    assert said(findings) == ""
    assert {test.__name__.replace("_", " ") for test in TESTS} <= findings.covered["foundry"].keys() | reasons.keys()
    assert reasons["items"] == "the game has no item"
    assert [subject for subject, reason in reasons.items() if "no sampled case" in reason] == []


@pytest.mark.parametrize(
    ("old", "new", "fault"),
    [
        ('"macros"><b class="gm"', '"macros"><b class="automated"', "claims what was not checked"),
        ('"macros"><b class="prompted"', '"macros"><b class="automated"', "asks a question"),
        ('"mod"><b class="prompted"', '"mod"><b class="automated"', "asks a question"),
        ('"mod"><b class="automated"', '"mod"><b class="gm"', "leaves to the GM"),
        ('data-rule="H13"', 'data-rule="H31"', "the column of"),
    ],
)
def test_a_coverage_table_is_held_to_the_declarations(bundle, old, new, fault):
    game = hybor.load_game("hybor")

    def differences():
        findings = Findings()
        for part, ids in (
            ("macros", game.rolls),
            ("sheet", [*game.actions, "initiative"]),
            ("mod", [*game.actions, "fights"]),
        ):
            for id in ids:
                findings.count(part, id)
        check_coverage(read_shipped(bundle), game, findings)
        return said(findings)

    assert differences() == ""
    for language in ("en", "fr"):
        replace_in(bundle / f"coverage-{language}.html", old, new)
    assert fault in differences()


@pytest.mark.thorough
def test_a_fault_is_not_blamed_on_the_rules_when_a_smaller_case_lacks_the_fighter_chosen(system):
    replace_in(system / "system.js", "option.present === false", "option.present === true")
    check_part("foundry", read_shipped(system), hybor.load_game("hybor"), findings := Findings(), ["every roll"])
    assert [each.subject for each in findings.differences] == ["cast"]
