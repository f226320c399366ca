"""The game that an export is held against, in a form that a child process can load again."""

import json
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from hybor_core.engine.game import Game
from hybor_core.files.house_rules import apply_house_rules, rule_values
from hybor_core.loading import is_built_in, load_game


@dataclass(frozen=True)
class Core:
    """`game` is a built-in id or a folder, and `rules` every setting, as JSON."""

    game: str | Path
    rules: str

    @classmethod
    def of(cls, game: Game) -> "Core":
        return cls(game.id if is_built_in(game) else game.folder, json.dumps(rule_values(game)))

    def load(self) -> Game:
        return _load(self)


@lru_cache(maxsize=4)
def _load(core: Core) -> Game:
    """The same object each time, so that what the checks work out from it can be kept."""
    game, rules = load_game(core.game), json.loads(core.rules)
    return game if rules == rule_values(game) else apply_house_rules(game, rules, str(core.game))
