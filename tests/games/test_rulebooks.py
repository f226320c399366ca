"""The rulebooks as prose: sentences that follow the settings, real tables, and examples that the rules bear out."""

import re

import pytest

import hybor
from hybor_core.engine.prose import Block, blocks_of
from hybor_core.engine.rulebook import rulebook
from hybor_core.language import LANGUAGES
from hybor_core.model import fields_of
from tests.support import ROOT, told


def text_of(game, id, language, **settings):
    game = hybor.load_game(game)
    pages = rulebook(game.with_rules(type(game.rules)(**settings)), language).pages
    return " ".join(passage.text for page in pages if page.id == id for passage in page.passages)


def read(text, language="en", tables=None, **values):
    return list(blocks_of(text, values, {key: str(value) for key, value in values.items()}, tables or {}, language))


@pytest.mark.parametrize(
    ("text", "language", "n", "said"),
    [
        ("{n} {n#die|dice}", "en", 0, "0 dice"),
        ("{n} {n#dé|dés}", "fr", 0, "0 dé"),
        ("{n#never|once|{n} times}", "en", 0, "never"),
        ("{n#never|once|{n} times}", "en", 1, "once"),
        ("{n#never|once|{n} times}", "en", 3, "3 times"),
        ("It {n?hurts {n#a bit|a lot}|tickles}.", "en", 2, "It hurts a lot."),
        ("It hurts. {n?Badly.} So be it.", "en", False, "It hurts. So be it."),
        ("{other?a|b} stays", "en", 1, "{other?a|b} stays"),
    ],
)
def test_a_setting_picks_its_words(text, language, n, said):
    assert read(text, language, n=n) == [Block(said)]


def test_blank_lines_part_paragraphs_lists_and_tables():
    grid = Block(head=("", "0"), rows=(("0", "7"),))
    text = "One\nline.\n\n- a\n- b\n\n| A | B |\n|---|---|\n| {n} | {n#x|y} |\n\nSee {t}.\n\n{t}"
    table = Block(head=("A", "B"), rows=(("2", "y"),))
    blocks = [Block("One line."), Block(items=("a", "b")), table, Block("See T."), grid, grid]
    assert read(text, tables={"t": grid}, n=2, t="T") == blocks


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_switch_changes_a_sentence_and_none_reads_as_a_form(game, language):
    for name, spec in fields_of(type(game.rules)).items():
        if isinstance(getattr(game.rules, name), bool):
            on, off = (text_of(game.id, spec.declared.rule, language, **{name: each}) for each in (True, False))
            assert on != off
            assert not re.search(r"[{}|]|:\s(yes|no|oui|non)\b", on + off)


def test_the_french_agrees_with_the_house_rules():
    assert "un dé de plus" in text_of("hybor", "H3", "fr")
    assert "2 dés de plus, et l’on ne retient que le plus haut." in text_of("hybor", "H3", "fr", dice=1, extra_dice=2)
    assert "Un 1 est toujours" in text_of("rencontre", "R2", "fr")
    assert "Un dé de 1 à 3 est toujours" in text_of("rencontre", "R2", "fr", critical_success_up_to=3)


def test_a_table_of_the_house_rules_is_a_table_in_markdown_and_in_the_terminal(tmp_path):
    (tmp_path / "rules.toml").write_text("damage_table = [[0,0,0,0], [1,0,0,0], [2,1,1,1], [4,4,3,3]]")
    markdown, terminal = (hybor.rules("rencontre", tmp_path / "rules.toml", markdown=each) for each in (True, False))
    assert "| Critical success | 4 | 4 | 3 | 3 |" in markdown
    assert re.search(r"\| Critical success +\| 4 +\| 4 +\| 3 +\| 3 +\|", terminal)
    assert ", 0 / " not in markdown + terminal


def hybor_figures(duel):
    hero, foe = duel.world["fighters"]
    dice = [step["thrown"] for step in duel.steps if step["step"] == "roll"]
    opening, attacks, hits = (told(duel, each) for each in ("initiative_rolled", "attacked", "hit"))
    assert [each["tier"] for each in attacks] == ["partial", "critical_failure", "full"]
    assert [each["wound"] for each in told(duel, "wounded")] == ["serious", "serious"]
    return [
        *(hero["physique"], hero["weapon"]["damage"], hits[0]["defence"], foe["vitality"]),
        *(*dice[0], opening[0]["total"], *dice[1], opening[1]["total"]),
        *(*dice[2], attacks[0]["total"], told(duel, "raged")[0]["total"], hits[0]["margin"]),
        told(duel, "wounded")[0]["vitality"],
        *(*dice[3], foe["physique"] + foe["weapon"]["bonus"], attacks[1]["total"]),
        *(*dice[4], attacks[2]["total"], hits[1]["margin"]),
    ]


def rencontre_figures(duel):
    dice = [step["thrown"][0] for step in duel.steps if step["step"] == "roll"]
    counters, left = ([each["counter"] for each in told(duel, event)] for event in ("counter_set", "paid"))
    attacks, [wound] = told(duel, "attack_rolled"), told(duel, "wounded")
    assert [each["degree"] for each in attacks] == ["success", "success"]
    assert [each["degree"] for each in told(duel, "answer_rolled")] == ["failure", "critical_success"]
    return [
        *(attacks[0]["mastery"], attacks[1]["mastery"], told(duel, "ran")[0]["metres"]),
        *(dice[0], counters[0] - dice[0], counters[0], dice[1], counters[1] - dice[1], counters[1], left[0]),
        *(left[1], left[2], dice[2], dice[3]),
        *(wound["level"] - duel.world["fighters"][0]["weapon"]["level"], wound["level"], wound["wounds"]),
        *(left[3], left[4], dice[4], dice[5]),
    ]


@pytest.mark.parametrize(("id", "figures"), [("hybor", hybor_figures), ("rencontre", rencontre_figures)])
def test_each_figure_of_the_worked_example_is_that_of_its_duel(id, figures):
    game = hybor.load_game(id)
    played = figures(hybor.duel(game.folder / "scenarios" / "example.toml"))
    for language in LANGUAGES:
        [passage] = rulebook(game, language).chapters[0].passages
        assert [int(each) for each in re.findall(r"\d+", passage.text)] == played


def test_under_house_rules_the_example_says_that_it_keeps_the_usual_ones():
    usual = text_of("hybor", "example.ford", "en")
    notice = "This example follows the game’s usual rules, not your house rules."
    assert text_of("hybor", "example.ford", "en", damage_serious=5) == f"{notice} {usual}"


def test_french_texts_keep_their_marks_on_the_line_and_use_each_platforms_word_for_a_token():
    folders = (ROOT / each for each in ("hybor_core", "exporters", "simulator"))
    for path in (path for folder in folders for path in folder.rglob("fr.toml")):
        lines = [line for line in path.read_text(encoding="utf-8").splitlines() if not line.startswith("#")]
        text = "\n".join(lines).partition("[alias]")[0]
        assert re.findall(r"\w+ [:;?!»]|« ", text) == [], path
        other = "tokens?" if "roll20" in path.parts else "jetons?" if "foundry" in path.parts else "pions?"
        assert re.findall(rf'= ".*(?<![_|])\b(?:pions?|{other})\b', text, re.I) == [], path
