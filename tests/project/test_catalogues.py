"""Every message of the code has its translation, and a new language needs only a catalogue."""

import ast
import os
import shutil
import subprocess
import sys
from string import Formatter

import pytest

from hybor_core.locale import LazyMessage, message_languages, msg, msg_in, speaking
from tests.support import ROOT
from tools import messages

HOW = "run `nox -s messages`, then translate what it lists"


def placeholders(text):
    return {name for _, name, _, _ in Formatter().parse(text) if name is not None}


def test_french_is_complete_and_holds_nothing_else():
    french = messages.read("fr")
    translated = {(each.context, each.id) for each in french if each.id and each.string and not each.fuzzy}
    assert translated == {(each.context, each.id) for each in messages.template() if each.id}, HOW


def test_babel_finds_every_message():
    """It misses one that is worked out, or that stands inside an f-string."""
    found = {each.id for each in messages.template()}
    files = [path for package in messages.PACKAGES for path in (ROOT / package).rglob("*.py")]
    calls = [
        (path, node)
        for path in files
        for node in ast.walk(ast.parse(path.read_bytes()))
        if isinstance(node, ast.Call)
        and getattr(node.func, "id", "") in ("msg", "msg_in")
        and path.parent.name != "locale"
    ]
    texts = [(path, call, getattr(call.args[-1], "value", None)) for path, call in calls]
    assert len(texts) > 1000
    assert [(path, call.lineno) for path, call, text in texts if text not in found] == []
    assert [text for _, call, text in texts if placeholders(text) != {each.arg for each in call.keywords}] == []


@pytest.mark.parametrize("language", message_languages()[1:])
def test_a_translation_keeps_its_placeholders(language):
    entries = [each for each in messages.read(language) if each.id and each.string and not each.fuzzy]
    assert entries
    assert [each.id for each in entries if placeholders(each.id) != placeholders(each.string)] == []


def test_a_message_follows_the_language_and_its_values_stay_text():
    late = LazyMessage("Wins: {side}", side="{side} {0}")
    with speaking("fr"):
        assert str(late) == msg("Wins: {side}", side="{side} {0}") == "Victoires\u00a0: {side} {0}"
        assert (msg_in("CSV separator", ","), msg_in("thousands separator", ",")) == (";", "\u00a0")
    assert str(late) == "Wins: {side} {0}"


def test_one_new_file_adds_a_language(tmp_path):
    for package in messages.PACKAGES:
        shutil.copytree(ROOT / package, tmp_path / package)
    german = 'msgid ""\nmsgstr "Content-Type: text/plain; charset=utf-8\\n"\n\nmsgid "Results"\nmsgstr "Erträge"\n'
    (tmp_path / "hybor_core" / "locale" / "de.po").write_text(german, encoding="utf-8")
    command = [sys.executable, "-m", "hybor_cli", "simulate", ROOT / "examples" / "champion.toml", "-n", "10"]
    environment = os.environ | {"PYTHONUTF8": "1"}
    shown = subprocess.check_output([*command, "--lang", "de"], cwd=tmp_path, env=environment, encoding="utf-8")
    assert "Erträge" in shown
    # What it does not translate stays English.
    assert "Fighters" in shown
