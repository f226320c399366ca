import shutil

import pytest

import hybor
from tests.support import ROOT, replace_in


@pytest.fixture
def bare_with(tmp_path):
    """The folder of the `bare` game with more fields, more code, and more lines in `shove`."""

    def folder_of(fields="", code="", in_shove="", in_start_round=""):
        folder = shutil.copytree(ROOT / "tests/own_game/shapes/bare", tmp_path / "bare")
        for old, new in [
            ("from hybor_core import ", "from hybor_core import *\nfrom enum import IntEnum\nfrom hybor_core import "),
            ("    ready: bool = track(False)\n", f"    ready: bool = track(False)\n    {fields}\n"),
            ("def start_round(", f"{code}\n\ndef start_round("),
            ("    me.ready = False\n", f"    me.ready = False\n    {in_shove}\n"),
            ("    me.ready = True\n", f"    me.ready = True\n    {in_start_round}\n"),
        ]:
            replace_in(folder / "__init__.py", old, new)
        (folder / "duel.toml").write_text('game = "bare"\n[[fighters]]\nname = "A"\n[[fighters]]\nname = "B"\n')
        return hybor.load_game(folder)

    return folder_of


def line_of(game, text):
    """Where this text stands in a game of one file, as `file:line`."""
    file = game.folder / "__init__.py"
    (line,) = [at for at, each in enumerate(file.read_text(encoding="utf-8").splitlines(), 1) if text in each]
    return f"{file}:{line}"
