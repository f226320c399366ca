import re

import pytest

from tests.support import NODE, ROOT, run

AWKWARD = """<img src=x onerror="window.ran=1"> "{who}" {{name}} @UUID[Actor.x] </script>"""
# The page draws with the real Handlebars, and notes each time that the stand-in's would have drawn otherwise.
USE_HANDLEBARS = r"""() => {
  const ours = { ...host };
  const squeezed = (html) => html.replace(/\s+/g, " ").replace(/ ?(<[^>]*>) ?/g, "$1");
  Object.assign(window, { drawn: new Set(), unlike: [] });
  const compile = (source) => Handlebars.compile(source, { preventIndent: true });
  host.parseTemplate = (path, source) => ({ path, nodes: ours.parseTemplate(path, source), real: compile(source) });
  host.fillTemplate = (template, context, { localize, partial }) => {
    const partials = Object.fromEntries(Object.keys(viewer().partials).map((name) => [name, partial(name).real]));
    const real = withPictures(template.real(context, { helpers: { localize }, partials }));
    const own = ours.fillTemplate(template.nodes, context, { localize, partial: (name) => partial(name).nodes });
    drawn.add(template.path.split("/").at(-1));
    if (squeezed(real) !== squeezed(own)) unlike.push(template.path);
    return real;
  };
  boot(server.data);
  redraw();
}"""


def test_it_writes_one_file_that_says_what_it_is(game, tmp_path):
    result = run("preview", game.id, "--out", tmp_path / "page.html")
    page = (tmp_path / "page.html").read_text(encoding="utf-8")
    assert result.exit_code == 0
    assert "not Foundry VTT" in result.output
    assert "This is a stand-in, not Foundry VTT" in page
    assert "default-src 'none'" in page


def test_it_opens_a_browser_unless_told_where_to_write(monkeypatch, tmp_path):
    opened = []
    monkeypatch.setattr("webbrowser.open", lambda address: not opened.append(address))
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    assert run("preview", ROOT / "examples" / "embers").exit_code == 0
    assert opened == [next(tmp_path.glob("*.html")).resolve().as_uri()]


def test_it_leaves_a_users_file_alone(tmp_path):
    (tmp_path / "mine.html").write_text("Mine", encoding="utf-8")
    result = run("preview", "hybor", "--out", tmp_path / "mine.html")
    assert (result.exit_code, (tmp_path / "mine.html").read_text(encoding="utf-8")) == (2, "Mine")


@pytest.fixture
def open_preview(browser, tmp_path):
    context = browser.new_context(offline=True, viewport={"width": 1400, "height": 900})
    page, errors, requests = context.new_page(), [], []
    page.on("pageerror", lambda error: errors.append(error))
    page.on("request", lambda request: requests.append(request.url))

    def open(game):
        run("preview", game, "--out", tmp_path / "page.html")
        page.goto((tmp_path / "page.html").as_uri())
        page.wait_for_selector(".rules-sheet")
        page.add_script_tag(path=NODE / "node_modules" / "handlebars" / "dist" / "handlebars.js")
        page.evaluate(USE_HANDLEBARS)
        page.locator('[name^="open."]').first.click()
        page.wait_for_selector(".rules-sheet")
        return page

    yield open
    assert page.evaluate("[...failures.map(String), ...unlike]") == errors == []
    assert [url for url in requests if not url.startswith("data:")] == [(tmp_path / "page.html").as_uri()]
    context.close()


def load_dice(page, *rolls):
    page.evaluate("(rolls) => { server.loadedDice = rolls.map(([formula, thrown]) => ({ formula, thrown })); }", rolls)


def stored(page):
    return page.evaluate("viewer().placeables()[0].actor.toObject().system")


@pytest.mark.browser
def test_editing_one_field_changes_no_other(open_preview, game):
    page = open_preview(game.id)
    controls = page.locator('.rules-sheet :is(input[type="checkbox"], input[type="number"])')
    assert controls.count() > 10
    for control in controls.all():
        before, field = stored(page), control.get_attribute("data-path").split(".")[1]
        if control.get_attribute("type") == "checkbox":
            control.click()
        else:
            least = control.get_attribute("min")
            control.fill(str(int(least) + 1) if control.input_value() == least else least)
            control.press("Tab")
        after = stored(page)
        assert [name for name in after if after[name] != before[name]] == [field]


@pytest.mark.browser
def test_a_player_rages_by_keyboard_and_an_awkward_name_stays_text(open_preview):
    from playwright.sync_api import expect

    page = open_preview("hybor")
    page.select_option("#user", "ann")
    page.locator('[name^="open."]').first.click()
    sheet = page.locator("form.sheet:visible")
    sheet.locator('[name="name"]').fill(AWKWARD)
    sheet.locator('[name="name"]').press("Tab")
    load_dice(page, ["2d6", [2, 3]])
    sheet.locator('[name="roll.system.physique"]').press("Enter")
    expect(page.locator("[data-chance]")).to_have_count(5)
    page.keyboard.press("Enter")
    page.locator('#chat [data-answer="true"]').dblclick()
    expect(page.locator("#chat [data-line]").last).to_contain_text(f"{AWKWARD} flies into a Rage")
    assert stored(page)["rage_spent"] == 1
    assert page.evaluate("[window.ran ?? 0, document.querySelectorAll('#chat :is([onerror], a)').length]") == [0, 0]


@pytest.mark.browser
def test_a_fight_with_items_tools_and_the_hotbar(open_preview):
    from playwright.sync_api import expect

    page = open_preview("rencontre")
    page.locator("#table [draggable]").first.drag_to(page.locator(".rules-header"))
    expect(page.locator("[data-item-id]")).to_have_count(2)
    page.locator('[name="action.attack"]').drag_to(page.locator("#hotbar"))
    page.locator('[data-item-id] [data-action="openDocument"]').last.click()
    page.locator('[name="system.level"]').press("Escape")
    load_dice(page, ["1d20", [20]], *[["1d20", [1]]] * 3)
    page.click('[name="begin"]')
    page.locator('[name^="target."]').nth(2).check()
    page.click("#hotbar button")
    page.fill('.rules-dialog [name="distance"]', "0")
    page.keyboard.press("Tab")
    expect(page.locator("[data-refusal]")).to_have_count(0)
    page.click('[type="submit"]')
    counter = int(page.locator(".combatant.active input").input_value())
    page.locator("""#chat [data-answer='"dodge"']""").click()
    expect(page.locator(".combatant input").first).to_have_value(str(counter - 8))
    page.locator("[data-undo]").last.click()
    expect(page.locator(".combatant input").first).to_have_value(str(counter))
    page.click('[name="rulesTools"]')
    page.wait_for_selector(".rules-tools")
    assert page.evaluate("[...drawn].sort()") == [
        f"{name}.hbs" for name in ["actor", "card", "inputs", "item", "odds", "submit", "tools"]
    ]


@pytest.mark.browser
@pytest.mark.parametrize("theme", ["light", "dark"])
def test_the_french_sheet_fits_and_its_controls_have_names(open_preview, game, theme):
    page = open_preview(game.id)
    page.select_option("#theme", theme)
    page.select_option("#language", "fr")
    page.locator('[name^="open."]').first.click()
    look, body = game.sheet.look, page.locator(".rules-body")
    paper = page.locator(".window-content").evaluate("(node) => getComputedStyle(node).backgroundColor")
    assert "#" + "".join(f"{int(part):02x}" for part in re.findall(r"\d+", paper)) == (
        look.dark_paper if theme == "dark" else look.paper
    )
    in_chat = page.locator("#chat").evaluate("(node) => getComputedStyle(node).getPropertyValue('--rules-paper')")
    assert in_chat == look.paper
    assert body.evaluate("(node) => node.scrollWidth <= node.clientWidth")
    nameless = (
        "(all) => all.filter((each) => !(each.ariaLabel || each.textContent.trim() || each.labels.length)).length"
    )
    assert page.locator(".rules-sheet :is(input, select, textarea, button)").evaluate_all(nameless) == 0
    assert "Effets" in body.text_content()
