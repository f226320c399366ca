"""Foundry's language files."""

from pathlib import Path

from hybor_core.engine.game import Game
from hybor_core.engine.texts import load_texts
from hybor_core.language import Language


def language_file(game: Game, language: Language) -> dict[str, str]:
    texts, own = game.texts(language), load_texts(Path(__file__).parent, language)
    entries = {**own.entries, **texts.fallback, **texts.entries}
    types = {f"TYPES.Actor.{type}": own[f"ui.{type}"] for type in ("character", "npc")}
    return types | {f"GAME.{key}": text for key, text in entries.items() if not key.startswith(("rule.", "setting."))}
