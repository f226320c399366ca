"""The coverage pages that every export carries."""

from collections.abc import Iterable
from pathlib import Path

from exporters.coverage.declared_rolls import misthrows_of
from exporters.coverage.figures import figure_limits
from exporters.coverage.table import PARTS, Coverage, Remark, Subject, coverage_of, missing_buttons, unplayed_remarks
from exporters.rendering import render
from exporters.roll20.attributes import attribute_label, changes_in_play
from exporters.roll20.macros import macros_of, rolls_without_macro
from exporters.roll20.paths import coverage_path
from exporters.wording import interface
from hybor_core.engine.declarations import Roll
from hybor_core.engine.game import Game
from hybor_core.language import Language

_HERE = Path(__file__).parent


def coverage_files(game: Game) -> dict[str, str]:
    return {coverage_path(language): _page(game, language) for language in game.languages}


def _page(game: Game, language: Language) -> str:
    texts, page, reasons = game.texts(language), interface(game, _HERE, language), rolls_without_macro(game)

    def listed(subjects: Iterable[Subject]) -> str:
        keys = (f"{'roll' if isinstance(each, Roll) else 'action'}.{each.id}" if each else "" for each in subjects)
        return ", ".join(texts[key] if key else page["coverage.fights"] for key in keys)

    def worded(remark: Remark) -> str:
        reason = reasons[remark.detail][language] if remark.key == "remark.no_macro" else ""
        return page.fill(remark.key, {"subjects": listed(remark.subjects), "field": remark.detail, "reason": reason})

    def details(coverage: Coverage) -> list[str]:
        return list(filter(None, [listed(coverage.subjects), *map(worded, coverage.remarks)]))

    rows = [
        (rule, [(part, coverage.level, details(coverage)) for part, coverage in row.items()])
        for rule, row in coverage_of(game).items()
    ]
    counted = {
        texts[f"roll.{macro.made.id}"]: ", ".join(dict.fromkeys(labels))
        for macro in macros_of(game, language)
        if macro.made
        and (labels := [attribute_label(game, texts, each) for each in macro.attributes if changes_in_play(game, each)])
    }
    return render(
        _HERE / "coverage.html.j2",
        texts=texts,
        page=page,
        parts=PARTS,
        rows=rows,
        counted=counted,
        missing_buttons=[
            *map(worded, missing_buttons(game)),
            *[page["remark.no_hooks"]] * game.turns.always_has_hooks,
            *[page["remark.no_abilities"]] * bool(game.abilities),
        ],
        misthrows=[worded(Remark("remark.other_dice", (each.action,))) for each in misthrows_of(game).values()],
        unplayed=[*map(worded, unplayed_remarks(game))],
        figures=figure_limits(game, language),
        look=game.sheet.look,
    )
