"""A game's sheet, as data for the system's script."""

from typing import Any

from hybor_core import content
from hybor_core.engine.fields import Role
from hybor_core.engine.game import Game
from hybor_core.engine.kinds import fields_of
from hybor_core.engine.parameters import Rule
from hybor_core.engine.sheet import Gauge, Shortcut, Status
from hybor_core.engine.world import blank_record, decode_record, encode
from hybor_core.errors import GameError, hinted
from hybor_core.files.vocabulary import user_fields
from hybor_core.language import tr

ACTOR_TYPES = ("character", "npc")
# The document gives the first two. The others belong to one fight, so a Combatant keeps them.
_KEPT_ELSEWHERE = ("name", "player", "present", "yielded", "lot")


def item_fields(game: Game) -> list[str]:
    """The fields that an equipped Item fills. Each is a type of Item."""
    return list(content.item_fields(game))


def stored_fields(game: Game) -> list[str]:
    """The fields in an actor's `system`."""
    specs = fields_of(game.fighter)
    if "vtt" in specs:
        cause = tr("Foundry keeps its own data under `vtt`", "Foundry range ses propres données sous `vtt`")
        raise GameError(hinted(str(game.folder), cause, tr("rename that field", "renommez ce champ")))
    elsewhere = (*_KEPT_ELSEWHERE, *item_fields(game))
    return [name for name, spec in specs.items() if spec.role not in (Role.SEAT, Role.MEMORY) and name not in elsewhere]


def layout_of(game: Game) -> dict[str, Any]:
    sheet = game.sheet
    shown = [name for name in user_fields(game.fighter) if name not in _KEPT_ELSEWHERE]
    with game.in_force():
        return {
            "stored": stored_fields(game),
            "items": item_fields(game),
            "sections": {each.id: [_entry(entry) for entry in each.entries] for each in sheet.with_fields(shown)},
            "statuses": {status.id: _status(game, status) for status in sheet.statuses},
            "shortcuts": {shortcut.field: _shortcut(shortcut) for shortcut in sheet.shortcuts},
            "ticks": [{key: value for key, value in vars(tick).items() if value} for tick in sheet.ticks],
            "keys": game.usual_keys(),
            "counter": _lever(game, game.turns.shown or game.turns.priority, "int", Role.TRACK, Role.STATE),
        }


def _entry(entry: str | Gauge | Rule) -> dict[str, Any]:
    if isinstance(entry, Gauge):
        return {"gauge": entry.id} | ({"boxes": True} if entry.boxes else {})
    return {"field": entry} if isinstance(entry, str) else {"derived": entry.__name__}


def _status(game: Game, status: Status) -> dict[str, str]:
    switch = _lever(game, status.holds, "bool", Role.STATE)
    return {"icon": status.icon} | ({"switch": switch} if switch else {})


def _shortcut(shortcut: Shortcut) -> dict[str, Any]:
    kinds = {each.name: each.kind for each in shortcut.action.parameters}
    inputs = {name: encode(kinds[name], value) for name, value in shortcut.inputs.items()}
    return {"action": shortcut.action.id, "inputs": inputs}


def _lever(game: Game, rule: Rule, tag: str, *roles: Role) -> str | None:
    """The field that `rule(me)` follows one for one, if any.

    Through it, a click on a token's status or a number typed in the tracker reaches the rules.
    """
    blank = blank_record(game.fighter)
    trials = (False, True) if tag == "bool" else (0, 1, 2)
    for name in stored_fields(game):
        spec = fields_of(game.fighter)[name]
        if spec.kind.tag == tag and spec.role in roles:
            results = [rule(decode_record(game.fighter, blank | {name: value})) for value in trials]
            if all(result - results[0] == value for result, value in zip(results, trials, strict=True)):
                return name
    return None
