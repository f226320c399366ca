"""How a script names one entry of a list: by what players read on its button, or by its position from 1."""

from collections.abc import Sequence
from typing import Any

from hybor_core.engine.game import Game
from hybor_core.files.toml_writing import NO_VALUE
from hybor_core.model import Kind
from hybor_core.parsing.spelling import fold_name


def entry_words(game: Game, kind: Kind, entries: Sequence[Any], names: Sequence[str]) -> list[str]:
    texts = game.texts()
    return [texts.answer(kind, kind.name_in(entries, each), names) for each in entries]


def entries_written(game: Game, kind: Kind, entries: Sequence[Any], written: str, names: Sequence[str]) -> list[Any]:
    """The live entries that a script may mean, in their order. A name that is a number comes before a position."""
    if written == NO_VALUE and kind.optional:
        return [None]
    words = zip(entries, entry_words(game, kind, entries, names), strict=True)
    named = [each for each, word in words if fold_name(word) == fold_name(written)]
    return named or [each for at, each in enumerate(entries, 1) if str(at) == written]
