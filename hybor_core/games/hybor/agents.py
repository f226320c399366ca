"""Fixed ways to play. Cases and benchmarks name them, so their behaviour must not change."""

from hybor_core import Agent

from .model import Fighter, Move, Table
from .rage import Prospect, rage
from .turns import move


def rage_whenever_allowed(table: Table, me: Fighter, instinctive: bool, prospect: Prospect) -> bool:
    return rage(table, me, True, instinctive, prospect) is None


def charge_in_first_round(table: Table, me: Fighter) -> bool:
    return table.round == 1


def strongest_spell(table: Table, me: Fighter) -> Move:
    return Move.MAJOR_SPELL if move(table, me, Move.MAJOR_SPELL) is None else Move.COMBAT_SPELL


PLAIN = Agent("plain")
BERSERKER = Agent("berserker", rage=rage_whenever_allowed, charge=charge_in_first_round)
SORCERER = Agent("sorcerer", move=strongest_spell)
