"""What the manual tells a GM to do, done in the preview on a small laptop and on a phone."""

import pytest

import hybor

pytestmark = pytest.mark.browser
SCREENS = {"laptop": (1024, 640), "phone": (390, 700)}
PIXEL = b'<svg xmlns="http://www.w3.org/2000/svg" width="1" height="1"/>'


@pytest.fixture(scope="module")
def pages(tmp_path_factory):
    return {id: hybor.preview(id, tmp_path_factory.mktemp(id) / "page.html") for id in ("hybor", "rencontre")}


@pytest.fixture
def expect():
    from playwright.sync_api import expect

    return expect


class Screen:
    def __init__(self, page, pages, is_phone):
        self.page, self._pages, self._is_phone = page, pages, is_phone

    def open(self, game):
        self.page.goto(self._pages[game].as_uri())
        self.page.wait_for_selector(".rules-sheet")
        return self.page

    def pane(self, name):
        if self._is_phone:
            self.page.tap(f'#panes [name="{name}"]')
        return self.page.locator(f"#{name}")

    def control(self, name, at=0):
        return self.pane("table").locator(f'[name="{name}"], [name^="{name}."]').nth(at)

    def type(self, name, at, text):
        self.control(name, at).click(click_count=3)
        self.page.keyboard.type(f"{text}\n")

    def load_dice(self, formula, *throws):
        self.page.evaluate(
            "(dice) => { server.loadedDice = dice; }", [{"formula": formula, "thrown": t} for t in throws]
        )


@pytest.fixture(params=SCREENS)
def screen(browser, pages, request):
    (width, height), is_phone, errors = SCREENS[request.param], request.param == "phone", []
    context = browser.new_context(viewport={"width": width, "height": height}, has_touch=is_phone, is_mobile=is_phone)
    page = context.new_page()
    page.on("pageerror", lambda error: errors.append(error))
    page.set_default_timeout(15_000)
    page.on("dialog", lambda dialog: dialog.accept())
    yield Screen(page, pages, is_phone)
    assert page.evaluate("failures.map(String)") == errors == []
    context.close()


def test_a_french_roll_fits_the_screen_and_follows_the_target(screen, expect):
    page = screen.open("hybor")
    page.select_option("#language", "fr")
    screen.control("open").click()
    assert page.locator("form.sheet").bounding_box()["width"] >= 380
    assert page.locator(".rules-body").evaluate("(node) => node.scrollWidth <= node.clientWidth")
    page.click('[name="action.attack"]')
    screen.control("target", 2).check()
    screen.pane("desktop")
    expect(page.locator("[data-formula]")).to_be_visible()
    for part in (".rules-dialog", '[type="submit"]'):
        expect(page.locator(part)).to_be_in_viewport(ratio=1)
    page.click('[type="submit"]')
    expect(page.locator("#chat .rules-card h3")).to_be_in_viewport()
    assert page.evaluate("document.documentElement.scrollWidth") == page.viewport_size["width"]


def test_the_gm_runs_a_fight_from_the_tracker_and_the_tokens(screen, expect):
    page = screen.open("rencontre")
    screen.load_dice("1d20", [20], [1], [1], [1])
    screen.control("begin").click()
    last = page.locator(".combatant > span").last.inner_text()
    screen.type("initiative", 3, 60)
    expect(page.locator(".combatant.active")).to_contain_text(last)
    screen.control("defeated").click()
    expect(page.locator(".combatant.defeated")).to_contain_text(last)
    acting = page.locator(".combatant.active > span").first.inner_text()
    assert acting != last
    screen.control("next_turn").dblclick()
    expect(page.locator(".combatant.active")).not_to_contain_text(acting)
    expect(page.locator(".combatant.rules-no-turn:not(.defeated)")).to_have_count(1)
    screen.control("next_round").click()
    page.click('.dialog [data-action="next"]')
    expect(page.locator("#table h2").first).to_contain_text("round 2")

    for typed, left in (("-3", "7"), ("+1", "8"), ("4", "4")):
        screen.type("health", 0, typed)
        expect(screen.control("health")).to_have_value(left)
    screen.control("hud", 3).click()
    screen.control("status.disarmed").click()
    expect(page.locator(".token small").last).to_contain_text("Disarmed")
    screen.control("hide").check()
    page.select_option("#user", "ann")
    expect(page.locator(".token")).to_have_count(3)
    page.select_option("#user", "gm")
    screen.control("remove").click()
    expect(page.locator(".combatant")).to_have_count(3)

    screen.control("add").select_option("npc")
    page.fill('form.sheet:last-child [name="name"]', "Latecomer")
    page.keyboard.press("Enter")
    screen.control("hud", 3).click()
    screen.control("fight").check()
    expect(page.locator(".combatant", has_text="Latecomer").locator("input")).not_to_have_value("")
    screen.control("end").click()
    expect(page.locator(".combatant")).to_have_count(0)


@pytest.mark.parametrize("screen", ["phone"], indirect=True)
def test_a_blank_character_gets_an_item_an_effect_notes_and_a_picture(screen, expect):
    page = screen.open("hybor")
    page.click(".window-header button")
    screen.control("add").select_option("character")
    expect(page.locator('[name="name"]')).to_have_value("Hero")
    screen.control("item").click()
    expect(page.locator("[data-item-id]")).to_have_count(1)
    before = int(page.input_value('input[name="system.physique"]'))
    page.click('[data-action="createEffect"]')
    page.click('[data-action="addChange"]')
    page.select_option(".rules-picker select", label="Physique")
    page.fill(".value input", "2")
    page.keyboard.press("Enter")
    expect(page.locator(".rules-effective")).to_have_text(str(before + 2))
    page.click("prose-mirror button")
    page.click("prose-mirror >> text=Bold")
    page.keyboard.type("<Brave>")
    page.click("prose-mirror >> text=Save")
    expect(page.locator("prose-mirror:not([open]) b")).to_have_text("<Brave>")
    with page.expect_file_chooser() as chooser:
        page.click(".rules-portrait")
    chooser.value.set_files({"name": "me.svg", "mimeType": "image/svg+xml", "buffer": PIXEL})
    expect(page.locator(".rules-portrait img")).to_have_js_property("naturalWidth", 1)


@pytest.mark.parametrize("screen", ["phone"], indirect=True)
def test_the_gm_forces_cancels_and_asks_and_a_run_moves_the_token(screen, expect):
    page = screen.open("rencontre")
    screen.type("place", 2, 6)
    screen.control("target", 2).check()
    screen.load_dice("1d20", [20], [1], [1], [1], [5])
    screen.control("begin").click()
    screen.pane("desktop")
    page.click('[name="action.attack"]')
    page.click(".rules-dialog >> text=Force it")
    expect(page.locator("#chat [data-answer]").first).to_be_visible()
    screen.control("end").click()
    page.click('.dialog [data-action="wait"]')
    screen.pane("chat").locator("[data-undo]").last.click()
    screen.pane("desktop")
    page.click('[name="action.run"]')
    page.click('[type="submit"]')
    expect(screen.control("place")).not_to_have_value("0")
    screen.control("rulesTools").click()
    page.click('[data-action="askRoll"]')
    page.click('.rules-ask [type="submit"]')
    page.select_option("#user", "ann")
    screen.pane("chat").locator("[data-asked]:enabled").click()
    expect(page.locator(".rules-dialog")).to_be_in_viewport(ratio=1)


@pytest.mark.parametrize("screen", ["laptop"], indirect=True)
def test_an_engagement_fits_the_tracker_and_a_cost_is_folded_away(screen, expect):
    page = screen.open("rencontre")
    screen.control("target", 2).check()
    screen.load_dice("1d20", [20], [1], [1], [1])
    screen.control("begin").click()
    page.click('[name="action.run"]')
    page.click('[type="submit"]')
    expect(page.locator("[data-rules-ties]")).to_have_count(2)
    assert page.locator(".combatant").first.bounding_box()["height"] < 100
    card = page.locator(".rules-card").last
    expect(card.locator("[data-sum]")).to_be_hidden()
    card.get_by_label("All the sums").check()
    expect(card.locator("[data-sum]")).to_be_visible()
    expect(card.locator("[data-sum]")).to_have_text("Counter 41 − Metres 2 = 39 (R4)")


@pytest.mark.parametrize("screen", ["laptop"], indirect=True)
def test_macros_and_a_player_with_no_gm(screen, expect):
    page = screen.open("rencontre")
    screen.control("macro").select_option(label="Self-test")
    expect(page.locator("#chat")).to_contain_text("Self-test passed", timeout=30_000)
    expect(page.locator(".token")).to_have_count(4)
    screen.control("rules").click()
    expect(page.locator(".journal h2").first).to_be_in_viewport()
    page.uncheck('[name="gm_connected"]')
    expect(page.locator("#user")).to_have_value("ann")
    screen.control("select").check()
    screen.control("macro").select_option(label="Check")
    page.click('[type="submit"]')
    expect(page.locator("#chat .rules-dice").last).to_be_in_viewport()


@pytest.mark.parametrize("screen", ["laptop"], indirect=True)
def test_the_keyboard_never_loses_its_place(screen, expect):
    page = screen.open("hybor")
    page.click(".window-header button")
    screen.control("open").press("Enter")
    expect(page.locator(".rules-sheet")).to_be_focused()
    add = page.locator('[data-action="createItem"]')
    add.press("Enter")
    expect(page.locator('form.sheet + form.sheet [name="name"]')).to_be_focused()
    page.keyboard.type("Spear")
    page.keyboard.press("Escape")
    expect(add).to_be_focused()
    page.locator("[data-item-id]", has_text="Spear").locator('[data-action="deleteDocument"]').press("Enter")
    expect(add).to_be_focused()
    screen.load_dice("2d6", [2, 3])
    page.locator('[name="roll.system.physique"]').press("Enter")
    page.locator('[type="submit"]:focus').press("Enter")
    expect(page.locator('[name="roll.system.physique"]')).to_be_focused()
    page.locator('#chat [data-answer="false"]').press("Enter")
    expect(page.locator(".chat-message").last).to_be_focused()
