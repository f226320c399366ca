"""Moved to `hybor_core.model`."""

from hybor_core.model import Combatant, HouseRules, Record, Side, numbers_in

__all__ = ["Combatant", "HouseRules", "Record", "Side", "numbers_in"]
