"""Rosters: lists of ready characters."""

from pathlib import Path

from hybor_core.engine.game import Game
from hybor_core.engine.world import Plain, encode_record
from hybor_core.files.documents import Problems, read_toml
from hybor_core.files.validation import join, not_among, validate
from hybor_core.language import tr


def read_roster(game: Game, path: Path) -> list[Plain]:
    """The characters of a roster, each a whole plain fighter."""
    written, problems = read_toml(path), Problems(str(path))
    for key in sorted(written.keys() - {"fighters"}):
        problems.add(key, not_among(key, ["fighters"]))
    if not isinstance(written.get("fighters"), list):
        problems.add("fighters", tr("write one [[fighters]] for each", "écrivez un [[fighters]] par personnage"))
    problems.raise_any()
    with game.in_force():
        found = [
            validate(game.fighter, each, join("fighters", at), problems) for at, each in enumerate(written["fighters"])
        ]
    problems.raise_any()
    return [encode_record(game.fighter, fighter) for fighter in found]
