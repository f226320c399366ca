"""A game's ready characters and items, from its `content/` folder. Any of its files may be left out.

- `characters.toml` is a roster.
- `items.toml` lists items under the name of the fighter's field that holds them.
- `<language>.toml` has `[words]`, which translates any text of those two files, and `[blurbs]`, by name.
"""

import warnings
from collections.abc import Hashable, Iterable, Mapping, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ConfigDict

from hybor_core.engine.game import Game
from hybor_core.errors import HyborWarning, InputError
from hybor_core.files.documents import read_toml
from hybor_core.files.formats import NOTES, check_format
from hybor_core.files.roster import read_characters, read_roster, roster_from
from hybor_core.files.validation import validate
from hybor_core.frozen import frozen
from hybor_core.language import Language
from hybor_core.locale import msg
from hybor_core.model import (
    WRITTEN_BY_USERS,
    FieldSpec,
    Node,
    Plain,
    Record,
    RecordKind,
    blank_record,
    encode_record,
    fields_of,
)
from hybor_core.parsing.problems import Problems, join
from hybor_core.parsing.spelling import fold_name, not_among


class _Wording(BaseModel):
    model_config = ConfigDict(extra="forbid", defer_build=True)

    words: dict[str, str] = {}
    blurbs: dict[str, str] = {}


@frozen
class Ready:
    """A character or an item, in one language. `key` is its name as written, the same in every language."""

    key: str
    plain: Plain
    blurb: str = ""


@frozen
class Content:
    """A game's ready characters and items. `items` are by the fighter's field that holds them."""

    characters: list[Ready]
    items: dict[str, list[Ready]]


def item_fields(game: Game) -> dict[str, FieldSpec]:
    return {name: spec for name, spec in fields_of(game.fighter).items() if spec.declared.item}


def ready_content(game: Game) -> dict[Language, Content]:
    """A game's content in each of its `known_languages`.

    Numbers that house rules put out of range are brought back into it, with a warning. Callers share what they
    get, and must not change it.
    """
    files = (path for folder in game.folders for path in sorted(folder.glob("content/*.toml")))
    return _content(game, tuple((path, path.stat().st_mtime_ns, path.stat().st_size) for path in files))


@lru_cache(maxsize=4)
def _content(game: Game, stamps: Hashable) -> dict[Language, Content]:
    items = _items(game)
    characters = [_equipped(game, each, items) for each in _characters(game)]
    wordings = {language: _wording(game, language) for language in game.known_languages}
    any_blurb = {name: blurb for wording in wordings.values() for name, blurb in wording.blurbs.items()}

    def ready(plain: Plain, model: type[Record], wording: _Wording) -> Ready:
        key = plain.get("name", "")
        blurb = wording.blurbs.get(key) or any_blurb.get(key) or plain.get(NOTES, "")
        return Ready(key, _translated(model, _fields_in(model, plain), wording.words), blurb)

    return {
        language: Content(
            [ready(each, game.fighter, wording) for each in characters],
            {name: [ready(each, _model_of(game, name), wording) for each in found] for name, found in items.items()},
        )
        for language, wording in wordings.items()
    }


def ready_characters(game: Game, language: Language = "en") -> list[Plain]:
    """The game's ready characters, each a whole plain fighter."""
    return [each.plain for each in ready_content(game)[language].characters]


def ready_entries(game: Game) -> dict[str, Plain]:
    """The ready characters as a scenario's entries, by name. Each language's name gives that translation."""
    # Only the keys that were written, so that the others still follow house rules.
    written = _by_name(read_characters(game.without_house_rules(), path) for path in _files(game, "characters"))
    if not written:
        return {}
    entries: dict[str, Plain] = {}
    contents = ready_content(game)
    # A name that is the same in both languages follows the reader's.
    for content in (contents[game.language()], *contents.values()):
        for entry, ready in zip(written, content.characters, strict=True):
            plain = as_users_write(game.fighter, ready.plain)
            translated = {id: entry[id] if id == "agent" else plain[id] for id in entry}
            entries.setdefault(ready.plain["name"], translated)
    return entries


def as_users_write(model: type[Record], values: Plain) -> Plain:
    """Without the rules' bookkeeping, at any depth."""

    def kept(node: Node) -> Any:
        if not node.kind.fields:
            return node.value
        return {name: each for name, each in node.value.items() if node.kind.fields[name].role in WRITTEN_BY_USERS}

    written: Plain = RecordKind(model).convert(values, kept)
    return written


def in_language(game: Game, characters: Sequence[Plain], language: Language) -> list[Plain]:
    """The same list with its ready characters in this language. A GM's own are left as they are."""
    content = ready_content(game)
    pairs = zip(content["en"].characters, content[language].characters, strict=True)
    known = {english.plain["name"]: (english.plain, other.plain) for english, other in pairs}
    # Those that an older Hybor recorded lack the engine's newer fields.
    with game.in_force():
        blank = blank_record(game.fighter)
    return [pair[1] if (pair := known.get(each["name"])) and pair[0] == blank | each else each for each in characters]


def translations(game: Game, text: str) -> set[str]:
    """A text of the game's content in each language, folded. It may be given in any of them."""
    tables = [_wording(game, language).words for language in game.known_languages]
    keys = [key for table in tables for key in table if fold_name(text) in (fold_name(key), fold_name(table[key]))]
    return {fold_name(each) for key in keys for each in (key, *(table.get(key, key) for table in tables))}


def read_optional(path: Path, problems: Problems) -> Plain:
    """A TOML file that a game may leave out, less its `format`."""
    written = read_toml(path) if path.is_file() else {}
    check_format(written, problems)
    return {key: value for key, value in written.items() if key != "format"}


def _model_of(game: Game, field: str) -> type[Record]:
    kind = item_fields(game)[field].kind
    model: type[Record] = (kind.item or kind).cls
    return model


def _files(game: Game, name: str) -> list[Path]:
    """A variant's comes after that of the game that it extends."""
    return [path for folder in game.folders if (path := folder / "content" / f"{name}.toml").is_file()]


def _by_name(files: Iterable[list[Plain]]) -> list[Plain]:
    """The entries of several files. One takes the place of an earlier file's that has its name."""
    found: list[Plain] = []
    for entries in files:
        named = {each["name"]: each for each in entries if each.get("name")}
        names = {each.get("name") for each in found} & named.keys()
        found = [named.get(each.get("name"), each) for each in found] + [
            e for e in entries if e.get("name") not in names
        ]
    return found


def _wording(game: Game, language: Language) -> _Wording:
    found = _Wording()
    for path in _files(game, language):
        problems = Problems(str(path))
        wording = validate(_Wording, read_optional(path, problems), "", problems)
        problems.raise_any()
        assert wording is not None
        found = _Wording(words=found.words | wording.words, blurbs=found.blurbs | wording.blurbs)
    return found


def _characters(game: Game) -> list[Plain]:
    return _by_name(_characters_in(game, path) for path in _files(game, "characters"))


def _characters_in(game: Game, path: Path) -> list[Plain]:
    try:
        return read_roster(game, path)
    except InputError:
        # What the game's own rules refuse too is its author's mistake, and is raised here.
        written = read_characters(game.without_house_rules(), path)
    fitted = {"fighters": _brought_into_range(game, game.fighter, written)}
    return [character.fighter for character in roster_from(game, fitted, str(path))]


def _equipped(game: Game, character: Plain, items: Mapping[str, list[Plain]]) -> Plain:
    """A character with the ready item of that name wherever it has nothing but a name."""

    def whole(field: str, held: Any) -> Any:
        if isinstance(held, list):
            return [whole(field, each) for each in held]
        with game.in_force():
            is_bare = held == RecordKind(_model_of(game, field)).blank() | {"name": held.get("name")}
        return next((each for each in items[field] if is_bare and each["name"] == held["name"]), held)

    return character | {field: whole(field, character[field]) for field in items if field in character}


def _items(game: Game) -> dict[str, list[Plain]]:
    files = [_items_in(game, path) for path in _files(game, "items")]
    return {field: _by_name(each.get(field, []) for each in files) for file in files for field in file}


def _items_in(game: Game, path: Path) -> dict[str, list[Plain]]:
    problems = Problems(str(path))
    written = read_optional(path, problems)
    for field, entries in written.items():
        if field not in item_fields(game):
            problems.add(field, not_among(field, item_fields(game)))
        elif not isinstance(entries, list):
            problems.add(field, msg("write one [[{field}]] for each", field=field))
    problems.raise_any()

    return {field: _items_of(game, field, entries, str(path)) for field, entries in written.items()}


def _items_of(game: Game, field: str, entries: list[Any], source: str) -> list[Plain]:
    model = _model_of(game, field)

    def read(under: Game, written: list[Any]) -> list[Any]:
        problems = Problems(source)
        with under.in_force():
            found = [validate(model, each, join(field, at), problems) for at, each in enumerate(written)]
        problems.raise_any()
        return found

    try:
        items = read(game, entries)
    except InputError:
        given = [
            {name: value for name, value in encode_record(model, each).items() if name in each.model_fields_set}
            for each in read(game.without_house_rules(), entries)
        ]
        items = read(game, _brought_into_range(game, model, given))
    return [encode_record(model, each) for each in items]


def _brought_into_range(game: Game, model: type[Record], written: list[Plain]) -> list[Plain]:
    with game.in_force():
        fitted = [each | _clamped(model, _fields_in(model, each)) for each in written]
    if names := ", ".join(was.get("name", "") for was, now in zip(written, fitted, strict=True) if was != now):
        message = msg(
            "ready content had numbers outside the house rules’ range, now brought into it: {names}", names=names
        )
        warnings.warn(message, HyborWarning, stacklevel=2)
    return fitted


def _fields_in(model: type[Record], plain: Plain) -> Plain:
    return {name: value for name, value in plain.items() if name in fields_of(model)}


def _clamped(model: type[Record], plain: Plain) -> Any:
    def clamp(node: Node) -> Any:
        # An entry names its `agent`, which the fighter holds as a number.
        is_a_number = node.kind.has_bounds and isinstance(node.value, int)
        return node.spec.limits.clamp(node.value) if node.spec and is_a_number else node.value

    return RecordKind(model).convert(plain, clamp)


def _translated(model: type[Record], plain: Plain, words: Mapping[str, str]) -> Any:
    """A record with each text and each key of a map in another language. Enums are left alone."""
    kind = RecordKind(model)
    texts = kind.convert(
        plain, lambda node: words.get(node.value, node.value) if node.kind.is_free_text else node.value
    )
    return kind.map_keys(texts, lambda key: words.get(key, key))
