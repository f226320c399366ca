"""An agent of your own for Rencontre. Give this file to --agents, and name it in a scenario, --set or --only."""

from hybor_core import Agent
from hybor_core.games.rencontre.agents import defend, parry_or_defend
from hybor_core.games.rencontre.model import Fighter, Table
from hybor_core.games.rencontre.words import Answer, Blow


def parry_once_hurt(table: Table, me: Fighter, attacker: Fighter, blow: Blow) -> Answer:
    if me.wounds_3 > 0:
        return parry_or_defend(table, me, attacker, blow)
    return defend(table, me, attacker, blow)


WARY = Agent("wary", answer=parry_once_hurt)
