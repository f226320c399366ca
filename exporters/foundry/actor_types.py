"""Which of Foundry's actor types each kind of actor is.

Every system has `character` and `npc`, which modules know, and which a world made before its game had kinds is full
of. They go to the kinds of those names, or else to the first that players play and to the first other one that fights.
"""

from hybor_core.engine.casting import blank_actor, players_kinds
from hybor_core.engine.game import Game
from hybor_core.model import KIND, Plain

_USUAL = ("character", "npc")


def actor_types(game: Game) -> dict[str, str]:
    """By type, the id of its kind. It is empty in a game with one kind."""
    if not game.actors:
        return dict.fromkeys(_USUAL, "")
    fighting = [id for id, kind in game.actors.items() if kind.fights]
    free = [id for id in fighting if id not in _USUAL]
    ours, theirs = ([id for id in free if (id in players_kinds(game)) is wanted] for wanted in (True, False))
    hero = "character" if "character" in game.actors else [*ours, *fighting, *game.actors][0]
    foe = "npc" if "npc" in game.actors else next((id for id in theirs if id != hero), hero)
    return {"character": hero, "npc": foe} | {id: id for id in game.actors if id not in (hero, foe)}


def type_of(game: Game, fighter: Plain) -> str:
    types = [type for type, id in actor_types(game).items() if not id or id == fighter[KIND]]
    return types[0] if fighter["player"] else types[-1]


def new_actor(game: Game, type: str) -> Plain:
    """A new actor of this type, in a game with kinds. Needs the game in force."""
    types = actor_types(game)
    is_shared = type in _USUAL and types["character"] == types["npc"]
    return blank_actor(game, types[type]) | ({"player": type == "character"} if is_shared else {})


def type_label(game: Game, type: str) -> str:
    """The key of a type's name. Two that are of one kind go by whether players play them."""
    types = actor_types(game)
    return f"ui.{type}" if list(types.values()).count(types[type]) > 1 else f"enum.actor.{types[type]}"


def type_icon(game: Game, type: str) -> str:
    id = actor_types(game)[type]
    if type in _USUAL:
        return type
    return "group" if not game.actors[id].fights else "character" if id in players_kinds(game) else "npc"
