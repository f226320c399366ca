"""The game's ready characters, as a scenario names them."""

from hybor_core.engine.game import Game
from hybor_core.engine.world import Plain
from hybor_core.files.content import ready_content
from hybor_core.files.roster import read_characters
from hybor_core.language import current_language


def ready_entries(game: Game) -> dict[str, Plain]:
    """Canonical entries by name. A character's name in each language gives it in that language."""
    path = game.folder / "content" / "characters.toml"
    if not path.is_file():
        return {}
    # Only the keys that were written, so that the others still follow house rules.
    written = read_characters(game.without_house_rules(), path)
    entries: dict[str, Plain] = {}
    contents = ready_content(game)
    # A name that is the same in both languages follows the reader's.
    for content in (contents[current_language()], *contents.values()):
        for entry, ready in zip(written, content.characters, strict=True):
            translated = {id: entry[id] if id == "agent" else ready.plain[id] for id in entry}
            entries.setdefault(ready.plain["name"], translated)
    return entries
