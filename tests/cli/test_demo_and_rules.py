import re

import pytest

from hybor_core.engine.rulebook import rule_ids
from hybor_core.files.loading import built_in_games
from hybor_core.language import LANGUAGES
from hybor_core.model import fields_of
from tests.support import ROOT, run


@pytest.mark.thorough
def test_the_demo_exports_plays_simulates_and_verifies(tmp_path):
    result = run("demo", "--out", tmp_path / "a démo")
    assert result.exit_code == 0
    for words in ("Winner:", "95%", "stand-ins", "Data/systems", "install-en.html"):
        assert words in result.stdout
    for id in built_in_games():
        assert (tmp_path / "a démo" / "foundry" / f"{id}.zip").is_file()


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_docs_rule_pages_are_what_the_command_prints(game, language):
    """To bring a page up to date: `hybor rules GAME --markdown --lang LANGUAGE > docs/rules/GAME.LANGUAGE.md`."""
    result = run("rules", game.id, "--markdown", "--lang", language)
    assert (ROOT / "docs" / "rules" / f"{game.id}.{language}.md").read_text(encoding="utf-8") == result.stdout
    assert not re.search(r"\{\w+\}", result.stdout)
    assert result.stderr == ""


def test_every_setting_belongs_to_a_rule_and_both_languages_have_the_same_texts(game):
    assert {spec.declared.rule for spec in fields_of(type(game.rules)).values()} <= set(rule_ids(game))
    english, french = ({key for key in game.texts(each).entries if not key.startswith("alias.")} for each in LANGUAGES)
    assert english == french


def test_rules_shows_house_rules_and_tells_rules_from_rulings(tmp_path):
    (tmp_path / "rules.toml").write_text("damage_light = 3\n")
    text = " ".join(run("rules", "hybor", "--rules", tmp_path / "rules.toml").stdout.split())
    assert "cost 3, 4 and 8 vitality" in text
    assert "damage_light = 3 (house rule; usually 2)" in text
    assert (text.count(" Rule: "), text.count("Our ruling: ")) == (19, 21)


@pytest.mark.parametrize(
    ("line", "cause"),
    [("damage_ligth = 3", "did you mean “damage_light”"), ("tier_full = 8", "tier_partial (9) is above tier_full (8)")],
)
def test_wrong_house_rules_exit_2(line, cause, tmp_path):
    (tmp_path / "rules.toml").write_text(line)
    result = run("export", "hybor", "--out", tmp_path / "out", "--rules", tmp_path / "rules.toml")
    assert (result.exit_code, (tmp_path / "out").exists()) == (2, False)
    assert "rules.toml" in result.stderr
    assert cause in result.stderr
