"""House rules: a TOML file, or a scenario's `[rules]`, with the settings that differ from the game's."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from hybor_core.engine.ability_data import GIVEN_TO
from hybor_core.engine.ability_parts import FIELD
from hybor_core.engine.game import Game
from hybor_core.files.ability_shapes import Definitions, Name, Numbered, OneOrMore, Sentences
from hybor_core.files.documents import read_document
from hybor_core.files.formats import HEADING, WORDING, check_format, check_game, keys
from hybor_core.files.shapes import Choice, Group, MapOf, Number, Switch, Text
from hybor_core.files.validation import build
from hybor_core.files.vocabulary import shape_of, vocabulary_of
from hybor_core.locale import msg
from hybor_core.model import Plain, encode_record, fields_of
from hybor_core.parsing.limits import MAX_SMALL_FILE_BYTES
from hybor_core.parsing.problems import Problems, join
from hybor_core.parsing.spelling import Words, quoted

# What house rules may have beside settings, and what leaving it out means.
ADDED: Plain = {"abilities": {}, "sentences": []}


def rule_values(game: Game) -> Plain:
    """Every setting, as a house-rules file would write it, and any abilities and sentences of the house rules."""
    added = {"abilities": game.abilities.house, "sentences": list(game.sentences)}
    return {key: value for key, value in added.items() if value} | encode_record(type(game.rules), game.rules)


def changed_rules(game: Game) -> Plain:
    """The settings that differ from the game's defaults."""
    defaults = rule_values(game.without_house_rules())
    return {key: value for key, value in rule_values(game).items() if value != defaults.get(key)}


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
    if written == {}:
        return {}
    shape = rules_shape(game)
    return {id: value for id, value in (shape.read_some(written, key, problems) or {}).items() if _is_whole(value)}


def _is_whole(value: Any) -> bool:
    """Whether every part of a value could be read."""
    inside = value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
    return value is not None and all(map(_is_whole, inside))


def with_settings(game: Game, settings: Plain, key: str, problems: Problems) -> Game:
    """The game under canonical settings; as it was, if they do not hold together."""
    if not settings:
        return game
    present, own = rule_values(game), fields_of(type(game.rules))
    laid = present | {id: present.get(id, {}) | v if isinstance(v, dict) else v for id, v in settings.items()}
    if added := {id: laid.pop(id) for id in ADDED if id in laid and id not in own}:
        abilities = game.abilities.under(added.get("abilities", {}), join(key, "abilities"), problems)
        game = game.with_abilities(abilities, added.get("sentences", ()))
        _check_names(game, join(key, "abilities"), problems)
    rules = build(type(game.rules), laid, key, problems)
    for warning in rules.warnings() if rules else ():
        problems.warn("", warning)
    return game if rules is None else game.with_rules(rules)


def _check_names(game: Game, key: str, problems: Problems) -> None:
    """A character could list neither of two abilities that share a name."""
    for id in game.abilities.house:
        words = _ability_words(game)
        for name in (each for each in words.spellings[id] if words.find(each) != id and words.meanings(each)):
            problems.add(join(key, id), msg("{name} already names another ability", name=quoted(name)))


def _ability_words(game: Game) -> Words:
    held = shape_of(game, game.fighter).keys[FIELD].shape
    assert isinstance(held, MapOf)
    return held.known


def rules_shape(game: Game) -> Group:
    """The settings, then what house rules may add. A game's own setting wins over ours of the same name."""
    settings = shape_of(game, type(game.rules))
    added = keys("house", sentences=Sentences(Text()))
    if game.abilities:
        added |= keys("house", abilities=Definitions(_definition(game), _ability_words(game)))
    return Group({**settings.keys, **{id: key for id, key in added.items() if not settings.words.meanings(id)}})


def _definition(game: Game) -> Group:
    vocabulary = vocabulary_of(game)
    when, cost, do = (
        Words({id: vocabulary.aliases(f"ability.{group}.{id}") for id in parts})
        for group, parts in game.abilities.groups.items()
    )
    give = Choice(Words({id: WORDING.aliases(f"give.{id}") for id in GIVEN_TO}))
    steps = {"cost": OneOrMore(Numbered(cost)), "do": OneOrMore(Numbered(do))}
    number = Number(1, game.abilities.parts.most)
    return Group(keys("ability", name=Name(), when=Choice(when), **steps, number=number, give=give, ask=Switch()))


def house_rules_shape(game: Game) -> Group:
    """The keys of a house-rules file. Its settings may also stand under `[rules]`, as they do in a scenario."""
    settings = rules_shape(game)
    return Group({**HEADING.keys, **keys("file", rules=settings), **settings.keys})


def read_settings(game: Game, path: Path) -> Plain:
    """The settings of a house-rules file, in canonical form."""
    return read_document(path, lambda written: settings_from(game, written, str(path)), MAX_SMALL_FILE_BYTES)


def settings_from(game: Game, written: Plain, source: str) -> Plain:
    problems = Problems(source)
    shape, known = house_rules_shape(game), rules_shape(game).keys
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
