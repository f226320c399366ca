"""Moved to `hybor_core.files`. This file goes once nothing imports it."""

from hybor_core.files.user_agents import *  # noqa: F403
