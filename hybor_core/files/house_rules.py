"""House rules: a TOML file, or a scenario's `[rules]`, with the settings that differ from the game's."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from hybor_core.engine.game import Game
from hybor_core.files.documents import read_document
from hybor_core.files.formats import HEADING, check_format, check_game, keys
from hybor_core.files.shapes import Group
from hybor_core.files.validation import build
from hybor_core.files.vocabulary import shape_of
from hybor_core.locale import msg
from hybor_core.model import Plain, encode_record
from hybor_core.parsing.limits import MAX_SMALL_FILE_BYTES
from hybor_core.parsing.problems import Problems


def rule_values(game: Game) -> Plain:
    """Every setting, as a house-rules file would write it."""
    return encode_record(type(game.rules), game.rules)


def changed_rules(game: Game) -> Plain:
    """The settings that differ from the game's defaults."""
    defaults = rule_values(game.without_house_rules())
    return {key: value for key, value in rule_values(game).items() if value != defaults[key]}


def apply_house_rules(game: Game, written: Mapping[str, Any], source: str, key: str = "") -> Game:
    """The game with these settings laid over its present ones."""
    problems = Problems(source)
    game = with_settings(game, settings_in(game, written, key, problems), key, problems)
    problems.raise_any()
    return game


def read_house_rules(game: Game, path: Path) -> Game:
    return apply_house_rules(game, read_settings(game, path), str(path))


def settings_in(game: Game, written: Any, key: str, problems: Problems) -> Plain:
    """The settings that could be read, in canonical form."""
    shape = shape_of(game, type(game.rules))
    return {id: value for id, value in (shape.read_some(written, key, problems) or {}).items() if _is_whole(value)}


def _is_whole(value: Any) -> bool:
    """Whether every part of a value could be read."""
    inside = value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
    return value is not None and all(map(_is_whole, inside))


def with_settings(game: Game, settings: Plain, key: str, problems: Problems) -> Game:
    """The game under canonical settings; as it was, if they do not hold together."""
    if not settings:
        return game
    present = rule_values(game)
    laid = {id: present[id] | value if isinstance(value, dict) else value for id, value in settings.items()}
    rules = build(type(game.rules), present | laid, key, problems)
    for warning in rules.warnings() if rules else ():
        problems.warn("", warning)
    return game if rules is None else game.with_rules(rules)


def house_rules_shape(game: Game) -> Group:
    """The keys of a house-rules file. Its settings may also stand under `[rules]`, as they do in a scenario."""
    settings = shape_of(game, type(game.rules))
    return Group({**HEADING.keys, **keys("file", rules=settings), **settings.keys})


def read_settings(game: Game, path: Path) -> Plain:
    """The settings of a house-rules file, in canonical form."""
    return read_document(path, lambda written: settings_from(game, written, str(path)), MAX_SMALL_FILE_BYTES)


def settings_from(game: Game, written: Plain, source: str) -> Plain:
    problems = Problems(source)
    shape, known = house_rules_shape(game), rule_values(game)
    if "format" not in known:
        check_format(written, problems)
    check_game(game, shape.given(written, "game"), problems)
    read = shape.read_some(written, "", problems) or {}
    settings = {id: value for id, value in read.items() if id in known}
    for id, value in ({} if "rules" in known else read.get("rules", {})).items():
        if id in settings:
            problems.add(id, msg("it is also given under [rules]"))
        settings[id] = value
    problems.raise_any()
    return settings
