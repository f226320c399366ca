"""Plain fighters of a game that has several kinds of actor. With one kind, each function changes nothing."""

from inspect import get_annotations

from hybor_core.engine.game import Game
from hybor_core.model import KIND, Combatant, Plain, blank_record, fields_of


def model_of(game: Game, fighter: Plain) -> type[Combatant]:
    return game.actors[fighter[KIND]].model if game.actors else game.fighter


def can_fight(game: Game, fighter: Plain) -> bool:
    return not game.actors or game.actors[fighter[KIND]].fights


def players_kinds(game: Game) -> list[str]:
    """The kinds whose `player` is true by default. Unless classes say: the first, and those that never fight."""
    said = {id: kind.model.model_fields["player"].default for id, kind in game.actors.items() if _says(kind.model)}
    fighting = [id for id, kind in game.actors.items() if kind.fights]
    first = [] if any(map(said.get, fighting)) else fighting[:1]
    return [id for id in game.actors if said.get(id, id in first or id not in fighting)]


def _says(model: type[Combatant]) -> bool:
    return any("player" in get_annotations(each) for each in model.__mro__[: model.__mro__.index(Combatant)])


def blank_actor(game: Game, id: str) -> Plain:
    """An actor of this kind as a new sheet has it. Needs the game in force."""
    own = blank_record(game.actors[id].model)
    return blank_record(game.fighter) | own | {KIND: id, "player": id in players_kinds(game)}


def as_its_kind(game: Game, fighter: Plain) -> Plain:
    """A fighter with only what its kind can hold: other fields at their default, and numbers within its bounds."""
    if not game.actors:
        return fighter
    specs = fields_of(model_of(game, fighter))
    own = {name: value for name, value in fighter.items() if name in specs}
    for name in (name for name in own if specs[name].kind.has_bounds and specs[name].limits != _limits(game, name)):
        own[name] = specs[name].limits.clamp(own[name])
    lacked = {name: spec.blank() for name, spec in fields_of(game.fighter).items() if name not in (KIND, *specs)}
    return fighter | own | lacked | ({} if can_fight(game, fighter) else {"present": False})


def recast(game: Game, fighter: Plain, id: str) -> Plain:
    """The same fighter as one of another kind. The fields that it gains are as on a new sheet."""
    kept = {name: fighter[name] for name in fields_of(model_of(game, fighter))}
    return as_its_kind(game, blank_actor(game, id) | kept | {KIND: id})


def _limits(game: Game, name: str) -> tuple[int, int]:
    return fields_of(game.fighter)[name].limits
