"""The coverage pages that every export carries."""

from pathlib import Path

from exporters.coverage.table import FIGHTS, PARTS, Cell, coverage_of
from exporters.rendering import render
from exporters.roll20.macros import rolls_without_macro
from exporters.roll20.paths import coverage_path
from hybor_core.engine.game import Game
from hybor_core.engine.texts import load_texts
from hybor_core.language import LANGUAGES, Language

_HERE = Path(__file__).parent


def coverage_files(game: Game) -> dict[str, str]:
    return {coverage_path(language): _page(game, language) for language in LANGUAGES}


def _page(game: Game, language: Language) -> str:
    texts, page, reasons = game.texts(language), load_texts(_HERE, language), rolls_without_macro(game)

    def details(part: str, cell: Cell) -> list[str]:
        def label(id: str) -> str:
            is_an_action = part != "macros" and id in game.actions
            return page["coverage.fights"] if id == FIGHTS else texts[f"{'action' if is_an_action else 'roll'}.{id}"]

        lacking = ({"roll": texts[f"roll.{id}"], "reason": reasons[id][language]} for id in cell.lacking)
        obstacles = (
            page.fill(f"obstacle.{obstacle}", {"actions": ", ".join(texts[f"action.{id}"] for id in ids)})
            for obstacle, ids in cell.obstacles
        )
        return [", ".join(map(label, cell.by)), *(page.fill("coverage.lacking", each) for each in lacking), *obstacles]

    rows = [
        (rule, [(part, cell.level, list(filter(None, details(part, cell)))) for part, cell in cells.items()])
        for rule, cells in coverage_of(game).items()
    ]
    return render(_HERE / "coverage.html.j2", texts=texts, page=page, parts=PARTS, rows=rows, look=game.sheet.look)
