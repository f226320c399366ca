import csv
import io
import re

import pytest
from selectolax.lexbor import LexborHTMLParser

import hybor
from hybor_core.language import speaking
from simulator.lab.balance import balance
from simulator.lab.compare import compare
from simulator.lab.sweep import sweep
from simulator.lab.tournament import tournament
from simulator.reports.document import Figure, Unit
from simulator.reports.numbers import in_words
from simulator.reports.reporting import report_of, save_report
from simulator.reports.terminal import print_report
from simulator.sampling.intervals import Estimate, share
from tests.lab.support import CHAMPION, PICTS, answer, band_of, refusal
from tests.support import run, scenario

AWKWARD = ['=1+1;@x,-2 "q"', "<b>[red]_$\\frac$ & 龍"]


def rows_of(path, separator):
    assert path.read_bytes().startswith(b"\xef\xbb\xbf")
    return list(csv.reader(io.StringIO(path.read_text(encoding="utf-8-sig")), delimiter=separator))


def charts_of(page):
    """The words in each chart."""
    return [chart.text() for chart in page.css("figure")]


QUESTIONS = {
    "simulate": lambda band, foe: hybor.simulate(band, 200),
    "sweep": lambda band, foe: sweep(band, {f"{foe}.count": "1..2", f"{foe}.player": "yes,no"}, 100),
    "tournament": lambda band, foe: tournament(band, 100, only=list(band.game.agents)[:2]),
    "compare": lambda band, foe: compare(band, changes={f"{foe}.count": 1}, fights=200, threshold=0.01),
    "balance": lambda band, foe: balance(band, f"{foe}.count", 200, among="1..3"),
}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("question", QUESTIONS)
def test_every_question_has_its_reports_in_every_game(question, game, tmp_path, capsys):
    band, html, sheet = band_of(game), tmp_path / "new" / "report.html", tmp_path / "report.csv"
    with speaking("fr"):
        result = QUESTIONS[question](band, band.written["fighters"][1]["name"])
        save_report(result, html=html, csv=sheet)
        print_report(report_of(result))
    page, shown = LexborHTMLParser(html.read_text(encoding="utf-8")), capsys.readouterr().out
    assert page.css_first("html").attributes["lang"] == "fr"
    assert not page.css("script, link, [href], [src]")
    assert any(band.sides[1] in words for words in charts_of(page))
    assert page.css_first("td.numeric span").text() in shown
    assert "graine" in shown
    assert not re.search(r"\b(fights|[Ww]ins|the)\b|\d\.\d", shown)
    heading, *rows = rows_of(sheet, ";")
    assert {len(row) for row in rows} == {len(heading)}


@pytest.mark.parametrize(("language", "separator", "point"), [("en", ",", "."), ("fr", ";", ",")])
def test_the_spreadsheet_holds_the_figures_of_the_json(tmp_path, language, separator, point):
    sheet = tmp_path / "sweep.csv"
    found = answer("sweep", PICTS, "--vary", "Pict.count=5,6", "-n", 400, "--csv", sheet, "--lang", language)
    for row, variant in zip(rows_of(sheet, separator)[1:], found["points"], strict=True):
        assert all(point in cell for cell in row[1:4])
        wanted = [variant["values"]["Pict.count"], variant["wins"]["Heroes"], *variant["intervals"]["wins"]["Heroes"]]
        assert [float(cell.replace(point, ".")) for cell in row[:4]] == pytest.approx(wanted)


def test_names_stay_text_everywhere_and_the_files_are_reproducible(tmp_path, capsys):
    fight = scenario("hybor", *({"name": name, "mental": 1, "physique": 2, "social": 1} for name in AWKWARD))
    html, sheet = tmp_path / "report.html", tmp_path / "report.csv"
    written = set()
    for _ in range(2):
        save_report(result := hybor.simulate(fight, 100, seed=1), html=html, csv=sheet)
        written.add((html.read_bytes(), sheet.read_bytes()))
    assert len(written) == 1
    print_report(report_of(result))
    page, shown = LexborHTMLParser(html.read_text(encoding="utf-8")), capsys.readouterr().out
    assert not page.css("b")
    for name in AWKWARD:
        assert name in page.text() and name in shown and name in charts_of(page)[0]
    for separator in ",;":
        assert not [cell for row in rows_of(sheet, separator) for cell in row if cell.startswith(tuple("=+-@"))]


def test_a_report_replaces_an_earlier_report_and_no_other_file(tmp_path):
    mine = tmp_path / "roster.csv"
    mine.write_text("name;physique\n")
    for option in ("--csv", "--html"):
        assert "not an earlier report" in refusal("simulate", CHAMPION, option, mine)
        assert "cannot be written" in refusal("simulate", CHAMPION, option, tmp_path)
    assert "its own file" in refusal("simulate", CHAMPION, "--csv", tmp_path / "a", "--html", tmp_path / "a")
    assert mine.read_text() == "name;physique\n"


def test_a_narrow_terminal_keeps_every_figure_whole(monkeypatch):
    arguments = ("sweep", CHAMPION, "--vary", "Champion.armour=0,1", "--vary", "Champion.vitality=8..19", "-n", 99)
    wide = run(*arguments, "--seed", 1).stdout
    for name, value in {"FORCE_COLOR": "1", "COLUMNS": "60", "TERM": "xterm"}.items():
        monkeypatch.setenv(name, value)
    narrow = re.sub(r"\x1b\[[\d;]*m", "", run(*arguments, "--seed", 1).stdout)
    assert max(len(line) for line in narrow.splitlines() if "─" in line) <= 60
    figures = re.compile(r"[\d.]+%|\([\d.]+–[\d.]+\)")
    assert sorted(figures.findall(narrow)) == sorted(figures.findall(wide))


@pytest.mark.parametrize(
    ("figure", "english", "french"),
    [
        (Figure(share(367, 1000)), "36.7% (33.7–39.8)", "36,7 % (33,7–39,8)"),
        (Figure(share(0, 100_000)), "0% (< 0.004%)", "0 % (< 0,004 %)"),
        (Figure(share(1, 100_000)), "0.001% (0.000–0.006)", "0,001 % (0,000–0,006)"),
        (Figure(share(99_999, 100_000)), "99.999% (99.994–100.000)", "99,999 % (99,994–100,000)"),
        (Figure(share(1, 1000)), "0.1% (0.0–0.6)", "0,1 % (0,0–0,6)"),
        (
            Figure(Estimate(-0.094, -0.1, -0.088), Unit.SHARE_CHANGE),
            "-9.4 pts (-10.0 to -8.8)",
            "-9,4 pts (-10,0 à -8,8)",
        ),
    ],
)
def test_a_figure_has_the_digits_that_its_interval_supports(figure, english, french):
    for language, words in (("en", english), ("fr", french)):
        with speaking(language):
            assert in_words(figure).replace("\u00a0", " ") == words
