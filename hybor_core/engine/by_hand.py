"""What a table does by hand, in any game: ending a turn, and typing damage or healing.

These are actions that no game declares and no agent takes. Each tells what it did in a `ruling` step.
`exporters/runtime/session/by_hand.js` does the same in a VTT.
"""

from enum import IntEnum
from typing import Annotated, Any, cast

from hybor_core.engine import loop
from hybor_core.engine.declarations import Action, action
from hybor_core.engine.game import Game
from hybor_core.engine.parameters import Input
from hybor_core.engine.seeded import RecordingTable
from hybor_core.engine.table import Table
from hybor_core.model import Combatant, fields_of

HealthChange = Annotated[int, Input(-1_000_000, 1_000_000)]


class ByHand(IntEnum):
    """Why a move is refused, whatever the game."""

    NO_TURN = 0
    NO_CHANGE = 1


def _tell(table: Table, ruling: str, me: Combatant, **values: int) -> None:
    cast(RecordingTable, table).steps.append({"step": "ruling", "ruling": ruling, "who": me.index, **values})


def _has_no_turn(table: Table, me: Combatant) -> ByHand | None:
    return None if table.round > 0 and loop.is_due(me) else ByHand.NO_TURN


@action(refusal=_has_no_turn, gm=True)
def gm_skip(table: Table, me: Combatant) -> None:
    me.turn_ended_by_hand = True
    _tell(table, "skipped", me)


@action(refusal=_has_no_turn)
def own_skip(table: Table, me: Combatant) -> None:
    me.turn_ended_by_hand = True
    _tell(table, "passed", me)


def _changes_nothing(table: Table, me: Combatant, health_change: HealthChange) -> ByHand | None:
    left, full = cast(RecordingTable, table).game.sheet.health(me)
    return ByHand.NO_CHANGE if min(max(left + health_change, 0), full) == left else None


@action(refusal=_changes_nothing, gm=True)
def gm_health(table: Table, me: Combatant, health_change: HealthChange) -> None:
    """Damage empties the health gauges in the sheet's order, and healing fills them from the last."""
    game = cast(RecordingTable, table).game
    sheet, specs = game.sheet, fields_of(game.fighter)
    before, due = sheet.health(me)[0], health_change
    for gauge in sheet.health_gauges[:: 1 if health_change < 0 else -1]:
        size, had = gauge.size(me), gauge.left(me)
        if (wanted := min(max(had + due, 0), size)) != had:
            setattr(me, gauge.spent, specs[gauge.spent].limits.clamp(size - wanted))
            due -= gauge.left(me) - had
    left = sheet.health(me)[0]
    _tell(table, "damaged" if health_change < 0 else "healed", me, amount=abs(left - before), left=left)


# No function of a game can have a hyphen in its name, so no action of a game can have one of these ids.
for _each in (gm_skip, own_skip, gm_health):
    _each.function.__name__ = _each.id.replace("_", "-")
BY_HAND: dict[str, Action[Any]] = {each.id: each for each in (gm_skip, own_skip, gm_health)}


def action_of(game: Game, id: str) -> Action[Any]:
    """One of a game's actions, or else one of `BY_HAND`."""
    return game.actions[id] if id in game.actions else BY_HAND[id]
