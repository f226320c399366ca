"""Agents of your own for Hybor. Give this file to --agents, and name them in a scenario, --set or --only."""

from hybor_core import Agent, are_foes
from hybor_core.games.hybor.agents import BERSERKER
from hybor_core.games.hybor.model import Fighter, Table
from hybor_core.games.hybor.rage import Prospect, rage


def rage_once_hurt(table: Table, me: Fighter, instinctive: bool, prospect: Prospect) -> bool:
    # A question returns None for an answer that is allowed.
    return me.damage_taken >= 6 and rage(table, me, True, instinctive, prospect) is None


def hit_the_weakest(table: Table, me: Fighter) -> Fighter:
    # These two lines are outside the subset, so fights with this agent run in Python.
    foes = [foe for foe in table.fighters if are_foes(me, foe)]
    return min(foes, key=lambda foe: foe.vitality - foe.damage_taken)


THRIFTY = Agent("thrifty", like=BERSERKER, rage=rage_once_hurt)
HUNTER = Agent("hunter", like=BERSERKER, target=hit_the_weakest)
