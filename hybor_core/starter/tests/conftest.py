"""Keeps pytest from importing the game's folder, whose name need not suit Python. Hybor loads it."""

from pathlib import Path

import pytest


class PlainFolder:
    def pytest_collect_directory(self, path, parent):
        return pytest.Dir.from_parent(parent, path=path) if path == Path(__file__).parent.parent else None


def pytest_configure(config):
    config.pluginmanager.register(PlainFolder())
