"""Moved to `hybor_core.files`. This file goes once nothing imports it."""

from hybor_core.files.content import *  # noqa: F403
