"""What the engine itself does as time passes."""

from hybor_core.engine.parameters import Rule
from hybor_core.engine.table import Table
from hybor_core.frozen import frozen
from hybor_core.model import Combatant


def no_turn_timer(table: Table, me: Combatant) -> None:
    pass


def no_timer(table: Table) -> None:
    pass


@frozen
class Timers:
    """A `Game` with effects sets them."""

    start_turn: Rule = no_turn_timer
    end_turn: Rule = no_turn_timer
    end_round: Rule = no_timer
    end_fight: Rule = no_timer


NO_TIMERS = Timers()
