"""The coverage table follows what the generated code reads."""

import pytest
from selectolax.lexbor import LexborHTMLParser

import hybor
from exporters.coverage.files import coverage_files
from exporters.coverage.table import coverage_of
from tests.model.support import tiny_game

pytestmark = pytest.mark.filterwarnings("ignore::hybor.HyborWarning")


@pytest.mark.parametrize(
    ("id", "rule", "roll", "condition"),
    [("hybor", "H11", "Attack", "Surprised"), ("rencontre", "R15", "Damage", "Disarmed")],
)
def test_a_penalty_that_the_macros_count_is_not_left_to_the_gm(id, rule, roll, condition):
    page = LexborHTMLParser(coverage_files(hybor.load_game(id))["coverage-en.html"])
    for part in ("macros", "sheet"):
        cell = page.css_first(f"[data-rule={rule}][data-part={part}]")
        assert cell.css_first("b").attributes["class"] == "prompted"
        assert roll in cell.text()
        assert "do not apply it again" in cell.text()
    assert condition in page.css_first("#counted").text()


def test_a_macro_asks_for_its_mode_so_it_does_not_apply_the_rules_behind_that():
    assert coverage_of(hybor.load_game("hybor"))["H15"]["macros"].by == ["rage"]


AIMING = '''
def steadiness(me: Fighter) -> int:
    """Unlike A4, this is no id. A2, A3: a wound hinders."""
    return -me.wounds

def aim(me: Fighter) -> int:
    return steadiness(me)

AIM = Roll("aim", rules=("A1",), modifier=aim)
'''


def test_a_docstring_names_the_rules_that_a_helper_carries_out(tmp_path):
    texts = "".join(f'[rule.A{number}]\ntitle = "A rule"\n' for number in range(1, 5))
    table = coverage_of(tiny_game(tmp_path, after=AIMING, texts=texts))
    assert [row["macros"].level for row in table.values()] == ["automated", "prompted", "prompted", "gm"]
