"""The sums of a duel: in its log, as JSON and on its page."""

import json

import pytest
from selectolax.lexbor import LexborHTMLParser

import hybor
from hybor_core.engine.sums import parts_of
from tests.sums.test_any_rule import assert_right
from tests.support import ROOT, run

EXAMPLES = ROOT / "examples"
CHAMPION = EXAMPLES / "champion.toml"


def sums_in(duel, language="en"):
    return [line.strip() for line in duel.narrate(language) if line.startswith("    ")]


def test_a_margin_shows_the_steps_that_moved_it():
    duel = hybor.duel(CHAMPION, seed=7)
    assert sums_in(duel)[4:6] == [
        "2d6 (5, 3) + Physique 3 + Weapon 1 + Charge 2 = 14, against Defence 8 (H13)",
        "Defence: Mental 2 + Physique 4 + Social 1 + Armour 1 = 8 (H12)",
    ]
    assert "= 14, contre Défense 8 (H13)" in sums_in(duel, "fr")[4]


def test_rage_replaces_the_dice():
    lines = sums_in(hybor.duel(EXAMPLES / "scripts" / "borvann.toml"))
    assert "Rage 11, against Defence 6 (H13)" in lines


def test_a_die_is_rolled_under_a_mastery_made_of_parts():
    lines = sums_in(hybor.duel(EXAMPLES / "scripts" / "parry-roll.toml"))
    assert lines[2:] == [
        "1d20 (10), against Mastery 9 (R1, R2, R12)",
        "Mastery: Agility 7 + Sabre 5 − Missile penalty 3 = 9 (R1, R12)",
    ]


@pytest.mark.parametrize("language", ["en", "fr"])
@pytest.mark.parametrize("scenario", ["ambush.toml", "boarding.toml"])
def test_each_part_of_a_built_in_games_sum_has_a_short_name(scenario, language):
    duel = hybor.duel(EXAMPLES / scenario, seed=1)
    texts = duel.scenario.game.texts(language)
    names = {texts[part["label"]] for each in duel.sums for part in parts_of(each) if "label" in part}
    assert len(names) > 8
    assert [name for name in names if len(name.split()) > 2] == []


def test_a_number_shown_whole_hides_its_parts():
    lines = "\n".join(sums_in(hybor.duel(EXAMPLES / "boarding.toml", seed=1)))
    assert "Boxes 10 − Ticked " in lines
    assert "− Metres " in lines
    assert "Position" not in lines


@pytest.mark.parametrize(
    ("scenario", "game"),
    [
        (EXAMPLES / "ambush.toml", None),
        (EXAMPLES / "boarding.toml", None),
        (EXAMPLES / "embers" / "scenarios" / "demo.toml", EXAMPLES / "embers"),
        (ROOT / "hybor_core" / "starter" / "scenarios" / "demo.toml", ROOT / "hybor_core" / "starter"),
    ],
)
def test_sums_are_right_to_the_end_and_only_add_lines(scenario, game):
    duel = hybor.duel(scenario, seed=2, game=game)
    assert_right(duel.sums, duel.steps)
    last_round = max(at for at, step in enumerate(duel.steps) if step.get("event") == "round_begins")
    assert duel.sums[-1]["at"] > last_round
    thrown = [(step["who"], step["faces"]) for step in duel.steps if step["step"] == "roll"]
    assert all(
        (part["who"], part["faces"]) in thrown for each in duel.sums for part in parts_of(each) if "pool" in part
    )
    assert [line for line in duel.narrate() if not line.startswith("    ")] == duel.narrate(sums=False)


@pytest.mark.parametrize("language", ["en", "fr"])
def test_the_page_has_each_sum_and_the_text_of_its_rule(tmp_path, language):
    scenario, file, name = tmp_path / "duel.toml", tmp_path / "duel.html", "<img src=x onerror=alert(1)>"
    scenario.write_text(CHAMPION.read_text(encoding="utf-8").replace("Borvann", name), encoding="utf-8")
    options = ["--seed", 7, "--fight", 3, "--rules", EXAMPLES / "lab" / "deadlier.toml", "--lang", language]
    told = json.loads(run("duel", scenario, *options, "--json", "--html", file).stdout)
    page = LexborHTMLParser(file.read_text(encoding="utf-8"))
    assert (page.css("img, script, link"), name in page.body.text()) == ([], True)
    assert "--seed 7 --fight 3" in page.body.text()
    assert len(page.css("h2")) == told["rounds"] + 3
    sums = [line.strip().rpartition(" (")[0] for line in told["log"] if line.startswith("    ")]
    assert [each.text(deep=False).strip() for each in page.css(".sum")] == sums != []
    for line in page.css(".sum"):
        titles = [(link.text(), page.css_first(f"{link.attributes['href']} h3").text()) for link in line.css("a")]
        assert titles and all(title.startswith(f"{id} · ") for id, title in titles)


def test_the_page_replaces_an_earlier_one_and_no_other_file(tmp_path):
    duel, file = hybor.duel(CHAMPION, seed=7), tmp_path / "duel.html"
    hybor.save_report(duel, html=file)
    assert run("duel", CHAMPION, "--html", file).exit_code == 0
    file.write_text("my notes")
    assert (run("duel", CHAMPION, "--html", file).exit_code, file.read_text()) == (2, "my notes")
    with pytest.raises(hybor.InputError, match="no spreadsheet"):
        hybor.save_report(duel, csv=tmp_path / "duel.csv")


def test_a_duel_told_without_sums_never_works_them_out():
    duel = hybor.duel(CHAMPION, seed=7)
    assert duel.narrate(sums=False)
    assert "sums" not in vars(duel)
