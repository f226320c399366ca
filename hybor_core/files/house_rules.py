"""House rules: a TOML file, or a scenario's `[rules]`, with the settings that differ from the game's."""

import warnings
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from hybor_core.engine.game import Game
from hybor_core.engine.world import Plain, encode_record
from hybor_core.errors import HyborWarning
from hybor_core.files.documents import Problems, read_toml
from hybor_core.files.validation import validate


def rule_values(game: Game) -> Plain:
    """Every setting, as a house-rules file would write it."""
    return encode_record(type(game.rules), game.rules)


def changed_rules(game: Game) -> Plain:
    """The settings that differ from the game's defaults."""
    defaults = rule_values(game.with_rules(type(game.rules)()))
    return {key: value for key, value in rule_values(game).items() if value != defaults[key]}


def apply_house_rules(game: Game, written: Mapping[str, Any], source: str, key: str = "") -> Game:
    """The game with these settings laid over its present ones."""
    problems = Problems(source)
    rules = validate(type(game.rules), rule_values(game) | dict(written), key, problems)
    problems.raise_any()
    assert rules is not None
    for warning in rules.warnings() if written else ():
        warnings.warn(f"{source}: {warning}", HyborWarning, stacklevel=2)
    return game.with_rules(rules)


def read_house_rules(game: Game, path: Path) -> Game:
    return apply_house_rules(game, read_toml(path), str(path))
