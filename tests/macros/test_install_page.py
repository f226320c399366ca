import json

import pytest
from selectolax.lexbor import LexborHTMLParser

import hybor
from exporters.roll20.macros import macros_of
from tests.macros.support import checked, shipped_in
from tests.support import replace_in

NAME = '</td><script>alert("É|,}]]@{")</script>'


def page_in(folder, language="en"):
    return LexborHTMLParser((folder / f"install-{language}.html").read_text(encoding="utf-8"))


@pytest.mark.slow
def test_the_page_marks_what_to_paste_again_until_the_next_change(tmp_path):
    def export(rules):
        (tmp_path / "rules.toml").write_text(rules, encoding="utf-8")
        result = hybor.export("hybor", tmp_path / "out", to="roll20", rules=tmp_path / "rules.toml")
        marked = {each.id for each in page_in(result.roll20).css("article") if each.css("mark")}
        return result, {id.removeprefix("macros/en/") for id in marked if id.startswith("macros/")}

    assert export("margin_serious = 5")[1] == set()
    result, marked = export("margin_serious = 4")
    assert marked == {"attack.txt", "attack-ask.txt", "rage.txt", "rage-ask.txt"}
    before = shipped_in(result.roll20)
    assert checked(before, result.game).differences == []
    assert shipped_in(export("margin_serious = 4")[0].roll20).files == before.files

    assert export("margin_serious = 4\ndifficulty_major = 18")[1] == {"spell.txt", "spell-ask.txt"}
    assert "Changed in version 2" in page_in(result.roll20).css_first('[id="macros/en/rage.txt"]').text()


def test_the_page_gives_each_characters_values_and_names_stay_text(tmp_path):
    roster = tmp_path / "roster.toml"
    roster.write_text(
        f"[[fighters]]\nname = {json.dumps(NAME)}\nmental = 1\nphysique = 4\nsocial = 2\n", encoding="utf-8"
    )
    page = page_in(hybor.export("hybor", tmp_path / "out", to="roll20", roster=roster).roll20, "fr")
    column = {
        row.css_first("th, code").text(): row.css("th, td")[1].text() for row in page.css_first(".characters").css("tr")
    }
    assert (column["Attribut"], column["physique"], column["armour"]) == (NAME, "4", "0")
    assert len(page.css("script")) == 1


def test_several_health_gauges_are_each_kept_by_hand(exported):
    step = page_in(shipped_in(exported("rencontre")).place, "fr").css_first("#step-tokens").text()
    assert "wounds_4 (Niveau 4, jusqu’à 1)" in step
    assert "chronomètre" in step


def test_the_page_needs_nothing_from_the_network(game, exported):
    folder = shipped_in(exported(game.id)).place
    page = page_in(folder)
    assert not page.css("[src], link")
    assert all((folder / link.attributes["href"]).is_file() for link in page.css("a:not([href^='#'])"))


@pytest.mark.browser
def test_each_copy_button_copies_its_text(game, exported, browser):
    folder = shipped_in(exported(game.id)).place
    page = browser.new_page(viewport={"width": 420, "height": 800})
    errors = []
    page.on("pageerror", errors.append)
    page.goto((folder / "install-fr.html").as_uri())
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    page.click("summary")
    page.evaluate("document.body.append(Object.assign(document.createElement('textarea'), {id: 'paste'}))")

    def copied(source):
        page.click(f'[data-copy="{source}"]')
        page.fill("#paste", "")
        page.press("#paste", "ControlOrMeta+v")
        return page.input_value("#paste")

    for macro in macros_of(game, "fr"):
        assert copied(f"macros/fr/{macro.id}.txt:text") == macro.body
        assert not macro.roll or copied(f"macros/fr/{macro.id}.txt:name") == macro.name
    assert copied("mod/" + f"{game.id}.js:text") == (folder / f"mod/{game.id}.js").read_text(encoding="utf-8").strip()
    assert game.texts("fr")["summary"][:12] in copied("handout")
    attribute = page.inner_text("#attributes code")
    assert copied(f"{attribute}:name") == attribute
    assert (page.inner_text('[data-copy="handout"]'), errors) == ("Copié", [])
    page.close()


@pytest.mark.filterwarnings("ignore::hybor_core.errors.HyborWarning")
def test_the_page_names_the_sheets_own_bar_where_a_gauge_has_the_name_of_a_field(tmp_path):
    game = hybor.new_game(tmp_path / "mine")
    replace_in(game / "sheet.py", '"health_left"', '"health"')
    folder = hybor.export(game, tmp_path / "out", to="roll20").roll20
    bar = page_in(folder).css_first("#step-sheet p code").text()
    assert f'name="attr_{bar}_max"' in (folder / "sheet" / "sheet.html").read_text(encoding="utf-8")
