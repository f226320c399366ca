"""The files of a Foundry system."""

from pathlib import Path

from exporters.compiler.module import compile_game, runtime
from exporters.foundry.languages import language_file
from exporters.foundry.layout import layout_of
from exporters.provenance import with_record
from exporters.rendering import json_text, render
from hybor_core.engine.game import Game
from hybor_core.language import LANGUAGES

_HERE = Path(__file__).parent
_GLUE = ("actors", "cards", "combat", "sheet", "start")


def foundry_system(game: Game) -> dict[str, bytes]:
    templates, texts = _HERE / "templates", game.texts("en")
    script = render(
        templates / "system.js.j2",
        id=game.id,
        layout=layout_of(game),
        rules=compile_game(game),
        shared=runtime("world", "replay", "narration"),
        glue=[(_HERE / "runtime" / f"{name}.js").read_text(encoding="utf-8") for name in _GLUE],
    )
    files = {
        "system.json": render(templates / "system.json.j2", id=game.id, texts=texts),
        "system.js": script,
        "system.css": render(templates / "system.css.j2", id=game.id, look=game.sheet.look),
        **{f"lang/{language}.json": json_text(language_file(game, language)) for language in LANGUAGES},
        **{f"templates/{path.name}": path.read_text(encoding="utf-8") for path in templates.glob("*.hbs")},
    }
    return with_record(files, game, "foundry")
