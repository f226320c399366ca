"""The texts that an export is written with. Its record keeps them, so that they can be reworded afterwards."""

from pathlib import Path

from hybor_core.engine.game import Game
from hybor_core.engine.texts import load_texts
from hybor_core.language import Language

# For each target, the folders that have texts of their own, and the groups of keys to take from each.
_FOLDERS: dict[str, dict[str, tuple[str, ...]]] = {
    "foundry": {"foundry": ("ui.",), "foundry/package": ("package.",)},
    "roll20": {"roll20": ("macro.", "trial."), "roll20/sheet": ("sheet.",), "roll20/mod": ("mod.", "page.")},
}


def interface_texts(target: str, language: Language) -> dict[str, str]:
    return {
        key: text
        for folder, groups in _FOLDERS[target].items()
        for key, text in load_texts(Path(__file__).parent / folder, language).entries.items()
        if key.startswith(groups)
    }


def target_texts(game: Game, target: str, language: Language) -> dict[str, str]:
    """The texts of the engine, the game and the target. In Foundry, a game may reword the interface."""
    texts, interface = game.texts(language), interface_texts(target, language)
    own = {key: texts[key] for key in (*texts.entries, *texts.fallback)}
    return own | interface | (dict(texts.entries) if target == "foundry" else {})
