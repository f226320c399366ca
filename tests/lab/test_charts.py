import pytest

from simulator.reports.charts import value_axis, whole_number_axis
from simulator.reports.document import Bars, Curves, DataTable, Grid, Histogram, Report, Unit
from simulator.reports.page import html_bytes
from simulator.sampling.intervals import Estimate, share

NAMES = [f"The sworn guard of the temple of the serpent god, by the {gate} gate" for gate in ("north", "south")]
HIGH, LOW = share(990, 1000), share(580, 1000)
CHANGES = [Estimate(-0.094, -0.1, -0.088), Estimate(0.02, 0.01, 0.03)]
CHARTS = [
    Bars("Shares", NAMES, {"": [HIGH, LOW]}),
    Bars("Changes", NAMES, {NAMES[0]: CHANGES, NAMES[1]: CHANGES[::-1]}, Unit.SHARE_CHANGE, 0.05),
    Histogram("Lengths", NAMES[0], {rounds: share(40 - rounds, 800) for rounds in range(1, 31)}),
    Curves("Curves", NAMES[0], [1, 4], {NAMES[0]: [HIGH, LOW], NAMES[1]: [LOW, HIGH]}, wanted=0.7, chosen=4),
    Grid("Pairs", *NAMES, NAMES, NAMES, [[None, HIGH], [share(1, 9), LOW]]),
    Grid("Wide", *NAMES, NAMES, [*map(str, range(40))], [[share(at, 40) for at in range(40)]] * 2, risk=True),
]


@pytest.mark.parametrize(
    ("axis", "ticks"),
    [
        (value_axis(CHARTS[0]), "0% 20% 40% 60% 80% 100%"),
        (value_axis(CHARTS[1]), "-10 pts -5 pts 0 pts 5 pts 10 pts"),
        (value_axis(Bars("", ["a"], {"": [Estimate(0, 0, 0)]}, Unit.NUMBER)), "0 0.2 0.4 0.6 0.8 1"),
        (whole_number_axis([3]), "3"),
        (whole_number_axis([-3, 31]), "0 10 20 30"),
    ],
)
def test_an_axis_has_a_few_round_ticks(axis, ticks):
    assert " ".join(axis.ticks.values()).replace("\u00a0", " ") == ticks
    assert [axis.at(axis.low), axis.at(axis.high)] == [0, 100]


@pytest.mark.browser
@pytest.mark.parametrize("width", [390, 1024])
def test_charts_keep_their_scale_and_whole_names_at_any_width(browser, width):
    page = browser.new_page(viewport={"width": width, "height": 800})
    page.set_content(html_bytes(Report("Charts", [], [], CHARTS, DataTable("", [], []), 1)).decode())
    assert page.evaluate("[...document.querySelectorAll('html, section')].every(e => e.scrollWidth <= e.clientWidth)")
    high, low = (bar.bounding_box()["width"] for bar in page.locator("figure").first.locator("rect").all())
    assert low / high == pytest.approx(0.58 / 0.99, abs=0.01)
    assert page.locator("figure").first.locator(".label").all_inner_texts() == NAMES
    page.close()
