"""Gauges and derived values that read more than their own fighter."""

import pytest

import hybor
from exporters.coverage.figures import figure_limits
from hybor_core.errors import HyborWarning
from simulator.verify.foundry.suite.tester import Tester
from tests.model.support import tiny_game
from tests.support import replace_in

pytestmark = pytest.mark.filterwarnings("ignore::hybor_core.errors.HyborWarning")
FIGURES = """
def menace(me: Fighter) -> int:
    return me.side if me.rival is None else 10 + me.rival.wounds

def grit(me: Fighter) -> int:
    return 6 + me.side
"""


@pytest.fixture
def game(tmp_path):
    tiny_game(tmp_path, fields="rival: Self | None = state(None)", after=FIGURES)
    folder = (tmp_path / "tiny").rename(tmp_path / "linked")
    replace_in(folder / "__init__.py", "size=full, health=True),", "size=grit, health=True), menace")
    return hybor.load_game(folder)


def test_a_sheet_reads_its_figures_at_the_table_and_follows_a_linked_fighter(game, table):
    reader = Tester(table(game, {"name": "Aude", "player": True, "wounds": 2}, {"name": "Brann", "rival": 0}), None)
    reader.do("sheet", "gm", 1)
    assert "".join(reader.read("gm", "window", ".rules-health")[0].split()) == "7/7"
    assert reader.read("gm", "window", 'output[name="menace"]') == ["12"]
    reader.run("await fighters[0].update({ system: { wounds: 5 } });")
    assert reader.read("gm", "window", 'output[name="menace"]') == ["15"]


def test_export_names_the_figures_that_a_target_cannot_know(game, tmp_path):
    with pytest.warns(HyborWarning, match="reads side. Foundry’s token bar"):
        hybor.export(game, tmp_path / "out", to="roll20")
    pages = "".join(each.read_text(encoding="utf-8") for each in (tmp_path / "out").rglob("coverage*.html"))
    assert "Foundry’s token bar" in pages
    assert "The Roll20 sheet does not show" in pages


@pytest.mark.parametrize("id", ["hybor", "rencontre"])
def test_no_built_in_gauge_is_flagged(id):
    assert [line for line in figure_limits(hybor.load_game(id), "en") if "may be wrong" in line] == []
