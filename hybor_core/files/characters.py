"""What rosters and scenarios both do with a character's entry."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import permutations
from typing import Any

from hybor_core.engine.game import Game
from hybor_core.engine.world import Plain, encode_record
from hybor_core.files.limits import MAX_CHARACTERS
from hybor_core.files.problems import Problems, join, too_many
from hybor_core.files.shapes import Group, MapOf
from hybor_core.files.spelling import Words, quoted
from hybor_core.files.validation import build
from hybor_core.files.vocabulary import shape_of
from hybor_core.language import tr

# How near a key of the user's own must be to one of the game's to pass for a slip.
_SLIP = 0.8


def entries_in(fighters: Any, problems: Problems) -> list[tuple[str, Any]]:
    """Each `[[fighters]]` entry, with its place."""
    if not isinstance(fighters, list | tuple) or not fighters:
        problems.add("fighters", tr("write one [[fighters]] for each", "écrivez un [[fighters]] par personnage"))
        return []
    if len(fighters) > MAX_CHARACTERS:
        raise problems.fatal("fighters", too_many(MAX_CHARACTERS, "characters", "personnages"))
    return [(join("fighters", at), entry) for at, entry in enumerate(fighters)]


def plain_fighter(game: Game, entry: Plain, key: str, problems: Problems) -> Plain | None:
    """The whole fighter that a canonical entry describes. The game must be in force."""
    shape = shape_of(game, game.fighter)
    if not entry["name"]:
        problems.add(join(key, "name"), tr("a name cannot be empty", "un nom ne peut pas être vide"))
        return None
    _respell_references(shape, entry, key, problems)
    fighter = build(game.fighter, {id: entry[id] for id in entry if id in shape.keys}, key, problems)
    agent = list(game.agents).index(entry["agent"]) if "agent" in entry else 0
    if fighter is None:
        return None
    plain = encode_record(game.fighter, fighter)
    _doubt_default_references(entry, plain, key, problems)
    return plain | {"agent": agent}


def _doubt_default_references(entry: Plain, plain: Plain, key: str, problems: Problems) -> None:
    """An item that names no `skill` takes the default one, which is a slip if its bearer has only other `skills`."""
    tables = {id: written for id, written in entry.items() if isinstance(written, dict) and id in plain}
    for (item, written), (plural, held) in permutations(tables.items(), 2):
        singular = plural.removesuffix("s")
        default = plain[item].get(singular)
        if isinstance(default, str) and held and default not in held and singular not in written and "name" in written:
            cause = tr(
                f"it names no {singular}, so it takes {quoted(default)}, which is not among the {plural} of its bearer",
                f"sans clé {singular}, c’est {quoted(default)} qui sert, et son porteur ne l’a pas dans ses {plural}",
            )
            problems.warn(join(key, item), cause)


def _respell_references(shape: Group, entry: Plain, key: str, problems: Problems) -> None:
    """A text named `skill` holds a key of the map named `skills`, and must be spelt as that key is."""
    for id, each in shape.keys.items():
        if not isinstance(each.shape, MapOf):
            continue
        known, own = each.shape.known, Words(list(entry.get(id, {})))
        for name in own.spellings:
            if name not in known.spellings and (near := known.nearest(name, _SLIP)):
                said, meant = quoted(name), quoted(near)
                cause = tr(
                    f"{said} is not {meant}, but a key of your own", f"{said} n’est pas {meant}, mais une autre clé"
                )
                problems.warn(join(key, id), cause)
        for record in _records_in(entry):
            if isinstance(word := record.get(id.removesuffix("s")), str):
                record[id.removesuffix("s")] = found = known.find(word) or own.find(word) or word
                if found and found not in known.spellings and found not in own.spellings:
                    said = quoted(found)
                    problems.warn(key, tr(f"{said} is not among its {id}", f"{said} ne figure pas dans ses {id}"))


def _records_in(value: Any) -> Iterator[Plain]:
    if isinstance(value, dict):
        yield value
    for each in value.values() if isinstance(value, dict) else value:
        if isinstance(each, dict | list):
            yield from _records_in(each)


def check_names_differ(named: Iterable[tuple[str, str]], problems: Problems) -> None:
    """`named` has each fighter's place and name."""
    first: dict[str, str] = {}
    for key, name in named:
        plain = " ".join(name.casefold().split())
        if plain in first:
            said, other = quoted(name), first[plain]
            cause = tr(f"two fighters are named {said}", f"deux combattants s’appellent {said}")
            problems.add(key, cause + tr(f" (see {other})", f" (voir {other})"))
        first.setdefault(plain, key)


def laid_over(character: Mapping[str, Any], changes: Mapping[str, Any]) -> Plain:
    """A character with some keys changed. A table is changed key by key, unless it is given another name."""
    merged = dict(character)
    for id, value in changes.items():
        old = merged.get(id)
        same_thing = isinstance(old, dict) and value.get("name", old.get("name")) == old.get("name")
        merged[id] = {**character[id], **value} if same_thing else value
    return merged
