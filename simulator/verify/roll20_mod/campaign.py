"""A world as a GM would lay it out in Roll20: a page, players, characters and tokens."""

from collections.abc import Mapping
from typing import Any

from exporters.roll20.characters import attributes_of
from exporters.roll20.characters.layout import Layout
from hybor_core.engine.world import Plain
from simulator.platforms.roll20_mod.sandbox import GM

PAGE, OTHER_PAGE, STRANGER = "-Page", "-OtherPage", "-Stranger"
# On a new page, 70 pixels are 5 feet.
PIXELS_PER_METRE = 70 / (5 * 0.3048)


def token_id(index: int) -> str:
    return f"-Token{index:04}"


def index_of(token: str) -> int:
    return int(token.removeprefix("-Token"))


def character_id(index: int) -> str:
    return f"-Character{index}"


def controller(fighter: Mapping[str, Any]) -> str:
    return f"-Player{fighter['index']}" if fighter["player"] else GM


def token(id: str, character: str, **more: Any) -> Plain:
    return {"_type": "graphic", "_id": id, "_pageid": PAGE, "represents": character, **more}


def attribute(character: str, name: str, value: str) -> Plain:
    return {
        "_type": "attribute",
        "_id": f"{character}.{name}",
        "_characterid": character,
        "name": name,
        "current": value,
    }


def objects_of(layout: Layout, world: Plain) -> list[Plain]:
    """Each player character has a player, and takes its character's name. The others are extras, named by token."""
    objects: list[Plain] = [
        {"_type": "campaign", "_id": "campaign", "playerpageid": PAGE},
        {"_type": "page", "_id": PAGE},
        {"_type": "page", "_id": OTHER_PAGE},
        {"_type": "player", "_id": GM, "_displayname": "The GM"},
        {"_type": "player", "_id": STRANGER, "_displayname": "A Stranger"},
    ]
    # Backwards, since Roll20 promises no order.
    for fighter in reversed(world["fighters"]):
        index, is_player = fighter["index"], fighter["player"]
        character, player = character_id(index), controller(fighter)
        attributes = attributes_of(layout, fighter)
        name = attributes.pop("character_name")
        sheet = {"name": name, "controlledby": f"-Absent,{player}"} if is_player else {"name": "Extra"}
        objects.append({"_type": "character", "_id": character, **sheet})
        objects += [attribute(character, *each) for each in attributes.items()]
        objects.append(token(token_id(index), character, name="" if is_player else name))
        if is_player:
            objects.append({"_type": "player", "_id": player, "_displayname": f"Player {index}"})
    return objects
