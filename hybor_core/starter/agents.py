"""Ways to play, for the simulator. An agent answers the rules' questions, by their names."""

from hybor_core import Agent, Table

from .rules import Fighter, luck


def whenever_allowed(table: Table, me: Fighter) -> bool:
    return luck(table, me, True) is None


STEADY = Agent("steady")
GAMBLER = Agent("gambler", luck=whenever_allowed)
