"""How a world stores a fighter. Worlds outlive exports, so this form is fixed, and verify states it for itself.

An actor's `system` holds the game's fields under their own names, and ours under `vtt`. A field that is an item is an
embedded Item of that type, or one for each entry of a list, in the order of their `sort`. A reference to a fighter
is an actor's UUID.
"""

from collections.abc import Sequence
from typing import Any

from exporters.foundry.actor_types import actor_types, type_of
from hybor_core.engine.casting import model_of
from hybor_core.engine.game import Game
from hybor_core.engine.names import INHERITED_IN_JAVASCRIPT
from hybor_core.files.content import item_fields
from hybor_core.language import Language
from hybor_core.model import KIND, Kind, Node, Plain, fields_of
from simulator.verify.platform import is_compared

# Foundry reads a dot in a key as a path, so a look-alike stands for it.
STORED_DOT = "\u2024"
_SHOWN_TO_OWNER = 40
# It goes before a key that Foundry would take for an order, or for a part of every object.
STORED_GUARD = "\u2060"


def stored_fields(game: Game, kind: str = "") -> list[str]:
    """The fields in the `system` of an actor of this kind, or of any."""
    elsewhere = ("name", KIND if game.actors else "player", *item_fields(game))
    specs = fields_of(game.actors[kind].model if game.actors and kind else game.fighter)
    return [name for name, spec in specs.items() if is_compared(spec) and name not in elsewhere]


def stored_key(key: str) -> str:
    is_read = key in (*INHERITED_IN_JAVASCRIPT, "prototype", "") or key.startswith(("-=", "==", STORED_GUARD))
    return STORED_GUARD * is_read + key.replace(".", STORED_DOT)


def to_stored(kind: Kind, plain: Any, *, linked: bool = False) -> Any:
    """A value as Foundry stores it.

    References to fighters are dropped or, if `linked`, marked for the driver to put their UUIDs.
    """
    plain = kind.map_keys(plain, stored_key)
    return kind.map_fighters(plain, lambda index: {"fighterAt": index} if linked else None)


def from_stored(kind: Kind, stored: Any, uuids: Sequence[str] = ()) -> Any:
    def plain(node: Node) -> Any:
        if node.kind.is_reference:
            return uuids.index(node.value) if node.value in uuids else node.value
        if node.kind.has_keys:
            present = {key.removeprefix(STORED_GUARD): each for key, each in node.value.items() if each is not None}
            return {key.replace(STORED_DOT, "."): each for key, each in present.items()}
        if node.kind.only_fighters and not node.kind.is_sequence:
            return sorted(each for each in node.value if isinstance(each, int))
        return node.value

    return None if stored is None else kind.convert(stored, plain)


def record_kind(game: Game, field: str) -> Kind:
    """The kind of the record that an Item of this type holds."""
    kind = item_fields(game)[field].kind
    return kind.item or kind


def _items_of(game: Game, field: str, value: Any, blank: Any, language: Language) -> list[Plain]:
    if item_fields(game)[field].kind.is_sequence:
        return [item_data(game, field, record, language, equipped=False) for record in value]
    return [] if value == blank else [item_data(game, field, value, language, equipped=True)]


def item_data(game: Game, field: str, record: Plain, language: Language, *, equipped: bool) -> Plain:
    """An Item's data. Foundry wants a name, so a nameless item takes that of its type as its `defaultName`."""
    system, label = to_stored(record_kind(game, field), record), game.texts(language)[f"field.fighter.{field}"]
    name = system.pop("name", "")
    system["vtt"] = {"equipped": equipped, "defaultName": "" if name else label}
    return {"name": name or label, "type": field, "system": system}


def actor_data(game: Game, fighter: Plain, blank: Plain, language: Language = "en") -> Plain:
    """An Actor's data. `blank` is a new fighter, who carries nothing."""
    specs = fields_of(game.fighter)
    carried = [name for name in item_fields(game) if name in fields_of(model_of(game, fighter))]
    stored = stored_fields(game, fighter.get(KIND, ""))
    return {
        "name": fighter["name"],
        "type": type_of(game, fighter),
        "system": {name: to_stored(specs[name].kind, fighter[name]) for name in stored},
        "items": [each for id in carried for each in _items_of(game, id, fighter[id], blank[id], language)],
    }


def token_of(game: Game, actor: Plain) -> Plain:
    """An actor's token. A player character's is linked to it, friendly and sighted. A foe's tokens are unlinked."""
    kind = actor_types(game)[actor["type"]]
    is_player = actor["system"]["player"] if kind else actor["type"] == "character"
    return {
        "name": actor["name"],
        "actorLink": is_player or bool(kind and not game.actors[kind].fights),
        "disposition": 1 if is_player else -1,
        "sight": {"enabled": is_player},
        "displayBars": _SHOWN_TO_OWNER,
        "bar1": {"attribute": "vtt.health" if game.sheet.health_gauges else None},
        "lockRotation": True,
    }


def fighter_in(game: Game, actor: Plain, blank: Plain, uuids: Sequence[str] = ()) -> Plain:
    """The fields that an actor stores, read with none of the system's own code."""
    specs, system = fields_of(game.fighter), actor["system"]
    fighter = {name: from_stored(specs[name].kind, system[name], uuids) for name in specs if name in system}
    fighter |= {name: blank[name] for name in item_fields(game)}
    equipped = (item for item in actor["items"] if item["system"].get("vtt", {}).get("equipped"))
    fighter |= {item["type"]: record_in(game, item, uuids) for item in equipped}
    in_order = sorted(actor["items"], key=lambda item: item.get("sort", 0))
    for name in (name for name, spec in item_fields(game).items() if spec.kind.is_sequence):
        fighter[name] = [record_in(game, item, uuids) for item in in_order if item["type"] == name]
    if kind := actor_types(game).get(actor["type"]):
        own = fields_of(game.actors[kind].model)
        lacked = {name: blank[name] for name in (*stored_fields(game), *item_fields(game)) if name not in own}
        return fighter | lacked | {"name": actor["name"], KIND: kind}
    return fighter | {"name": actor["name"], "player": actor["type"] == "character"}


def record_in(game: Game, item: Plain, uuids: Sequence[str] = ()) -> Plain:
    name = "" if item["name"] == item["system"]["vtt"].get("defaultName") else item["name"]
    stored, specs = item["system"] | {"name": name}, record_kind(game, item["type"]).fields
    return {key: from_stored(spec.kind, stored.get(key), uuids) for key, spec in specs.items()}
