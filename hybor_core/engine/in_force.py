"""Moved to `hybor_core.model`."""

from hybor_core.model import GAME_IN_FORCE, InForce

__all__ = ["GAME_IN_FORCE", "InForce"]
