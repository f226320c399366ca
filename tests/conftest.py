import gc
import os
import shutil

import pytest
from hypothesis import settings

import hybor
from hybor_core.files.loading import built_in_games

os.environ |= {"HYBOR_LANG": "en", "HYBOR_CACHE": "off"}
# Exports and checks keep a great many small objects, which the collector would scan again and again.
gc.set_threshold(50_000)
settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def exported(tmp_path_factory):
    """The folder that a built-in game was exported to. Read it only; `export_copy` gives one to change."""
    folders = {}

    def folder_of(id):
        if id not in folders:
            folders[id] = tmp_path_factory.mktemp(id)
            hybor.export(id, folders[id])
        return folders[id]

    return folder_of


@pytest.fixture
def export_copy(exported, tmp_path):
    return lambda id: shutil.copytree(exported(id), tmp_path / f"copy of {id}")


@pytest.fixture(params=built_in_games())
def game(request):
    """Each built-in game in turn."""
    return hybor.load_game(request.param)


@pytest.fixture(scope="session")
def browser():
    """Chromium, for the tests marked `browser`: the one on the PATH, or else Playwright's own."""
    from playwright.sync_api import sync_playwright

    quiet = ["--disable-background-networking", "--disable-component-update", "--disable-quic", "--disable-sync"]
    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=[*quiet, "--disable-gpu"])
        yield chromium
        chromium.close()


def pytest_addoption(parser):
    parser.addoption("--accept", action="store_true", help="write the golden transcripts again")
