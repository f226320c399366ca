"""Holds the shipped coverage table to what the other checks have just run."""

from selectolax.lexbor import LexborHTMLParser

from exporters.coverage.table import coverage_of
from exporters.roll20.paths import coverage_path
from hybor_core.engine.game import Game
from hybor_core.language import LANGUAGES, tr
from simulator.verify.findings import Difference, Findings
from simulator.verify.parts import PARTS_OF
from simulator.verify.shipped import Shipped


def check_coverage(shipped: Shipped, game: Game, findings: Findings) -> None:
    """Run it last, once the other checks have passed."""
    cells = {(rule, part): cell for rule, row in coverage_of(game).items() for part, cell in row.items()}
    for path in map(coverage_path, LANGUAGES):
        shown = {
            (cell.attributes.get("data-rule"), cell.attributes.get("data-part")): level.attributes.get("class")
            for cell in LexborHTMLParser(shipped.text(path)).css("td")
            if (level := cell.css_first("b"))
        }
        for (rule, part), cell in cells.items():
            if (level_shown := shown.get((rule, part))) != cell.level:
                what = tr(f"the column of `{part}`", f"la colonne de `{part}`")
                findings.differences.append(Difference("coverage", path, what, cell.level, level_shown, (rule,)))
                return
    for (rule, part), cell in cells.items():
        if part in PARTS_OF[shipped.record.target]:
            if unchecked := [subject for subject in cell.by if not findings.has_answer(part, subject)]:
                what = tr("the table claims what was not checked", "le tableau annonce ce qui n’a pas été contrôlé")
                findings.differences.append(Difference("coverage", part, what, unchecked, None, (rule,)))
                return
            findings.count("coverage", part)
