import re

import pytest

import hybor
import hybor_core
from tests.docs.pages import PAGES, follow
from tests.support import ROOT

TUTORIAL = ROOT / "docs" / "tutorial.md"


@pytest.mark.docs
@pytest.mark.parametrize("page", [each for each in PAGES if each != TUTORIAL], ids=lambda page: page.name)
def test_every_command_of_a_page_works(page, tmp_path, monkeypatch):
    if not follow(page, tmp_path, monkeypatch):
        assert not re.search(r"^```sh\n(?:(?!```).*\n)*?\s*(\$ )?hybor ", page.read_text(encoding="utf-8"), re.M)


@pytest.mark.docs
def test_the_tutorial_ends_with_a_verified_system_that_has_the_new_rule(tmp_path, monkeypatch):
    results = follow(TUTORIAL, tmp_path, monkeypatch)
    warned = [result.stderr for result in results if "Warning" in result.stderr]
    assert len(warned) == 1
    assert "field.fighter.armour" in warned[0]
    assert "foe.armour" in (tmp_path / "skirmish-out/foundry/skirmish/system.js").read_text(encoding="utf-8")
    for scenario in (tmp_path / "skirmish" / "scenarios").iterdir():
        assert hybor.duel(scenario, game="skirmish", seed=1).ok


def test_the_reference_has_every_public_name():
    code = " ".join(re.findall(r"`([^`\n]+)`", (ROOT / "docs" / "reference.md").read_text(encoding="utf-8")))
    assert set(hybor_core.__all__) - set(re.findall(r"\w+", code)) == set()


@pytest.mark.docs
@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_a_file(page):
    links = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []
