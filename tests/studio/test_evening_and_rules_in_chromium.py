"""The evening and the house rules in Chromium, by keyboard."""

import pytest

import hybor
from hybor.display import msg
from tests.studio.support import check_page, press, settle

pytestmark = [pytest.mark.browser, pytest.mark.node, pytest.mark.thorough]
EACH_LANGUAGE = pytest.mark.parametrize(("id", "language"), [("hybor", "en"), ("rencontre", "fr")])


def use(page, role, name):
    page.get_by_role(role, name=name, exact=True).first.focus()
    press(page, "Enter")


@EACH_LANGUAGE
def test_an_evening_is_built_balanced_and_read(visit, id, language):
    page = visit(id, language=language)
    page.set_default_timeout(90_000)
    campaign = page.studio.campaign
    with hybor.speaking(language):
        foe = next(each["name"] for each in campaign.form.ready if not campaign.form.is_player(each))
        page.goto(page.url + "evening/")
        use(page, "button", msg("Plan an evening"))
        page.keyboard.type(foe[:9].upper())
        settle(page)
        press(page, "Tab", "Tab", "Enter", "Enter")
        page.get_by_role("button", name=msg("One more: {name}", name=foe)).focus()
        press(page, "Enter", "Enter", "Enter")
        assert page.get_by_label(msg("How many: {name}", name=foe)).input_value() == "5"

        page.locator("#hard-0").focus()
        press(page, "Enter")
        check_page(page)
        use(page, "button", msg("Apply"))
        (name,) = campaign.files("scenario")
        verdict = hybor.simulate(campaign.path(name), 100, seed=1).verdict
        assert (verdict.level, page.locator(".headline").inner_text()) == ("hard", verdict.title)

        use(page, "button", "+ " + msg("Add a fight"))
        page.locator("#earlier-1").focus()
        press(page, "Enter")
        assert page.evaluate("document.activeElement.id") == "earlier-0"
        press(page, "Tab", "Tab", "Enter")
        page.get_by_role("link", name=msg("A typical evening")).click()
        assert foe in page.frame_locator("#story").locator("main").inner_text()


@EACH_LANGUAGE
def test_a_setting_and_an_ability_show_what_they_change(visit, id, language):
    page = visit(id, language=language, sample=True)
    page.set_default_timeout(90_000)
    with hybor.speaking(language):
        setting = {"hybor": "charge_initiative", "rencontre": "initiative_sides"}[id]
        page.goto(page.url + f"rules/?search={setting}")
        page.locator(f"#s-{setting}").fill("12")
        press(page, "Enter")
        assert page.locator(".effect .level").count() == 2
        # Hybor's macro leaves a charge to the player.
        redone = ", ".join(hybor.macro_changes(page.studio.campaign.game).redone)
        told = {"hybor": msg("No macro changes."), "rencontre": msg("To paste again: {names}.", names=redone)}[id]
        assert told in page.locator("#macros").inner_text()
        check_page(page)

        page.get_by_role("link", name=msg("Abilities")).click()
        page.locator("#new-ability input").fill("<Grit>")
        press(page, "Enter")
        press(page, "Shift+Tab", "Enter", "Tab", "Enter")
        assert len(page.studio.campaign.game.abilities["grit"].costs) == 1
        assert page.locator("#ability-grit summary b").inner_text() == "<Grit>"
        check_page(page)
