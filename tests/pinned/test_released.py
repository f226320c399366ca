"""What a release gave, later ones must give too. They may add keys, names, arguments and flags.

The JSON files here were written by the release that their folder names, and are never edited.
"""

import hashlib
import json
import shlex
from pathlib import Path

import pytest

import hybor
from tests.pinned.surface import command_flags, public_signatures
from tests.support import ROOT, run

RELEASED = Path(__file__).parent / "1"
OUTPUTS, DUELS, SURFACE, SAMPLES = (
    json.loads((RELEASED / f"{name}.json").read_text(encoding="utf-8"))
    for name in ("outputs", "duels", "surface", "samples")
)


def lost(released, now, path=""):
    """Where `now` lacks or changes something that `released` has."""
    if isinstance(released, dict) and isinstance(now, dict):
        return [each for key in released for each in lost(released[key], now.get(key, "absent"), f"{path}/{key}")]
    if isinstance(released, list) and isinstance(now, list) and len(released) == len(now):
        return [each for at, pair in enumerate(zip(released, now, strict=True)) for each in lost(*pair, f"{path}/{at}")]
    return [] if now == (pytest.approx(released) if isinstance(released, float) else released) else [path]


def test_an_added_key_is_no_loss_and_anything_else_is():
    released = {"a": [{"b": 1.5}], "c": None}
    assert lost(released, {"a": [{"b": 1.5, "new": 2}], "c": None}) == []
    assert lost(released, {"a": [{"b": 1.6}]}) == ["/a/0/b", "/c"]


@pytest.mark.parametrize("command", OUTPUTS)
def test_a_seeded_command_prints_the_same_json(command, monkeypatch):
    monkeypatch.chdir(ROOT)
    assert lost(OUTPUTS[command], json.loads(run(*shlex.split(command), "--json").stdout)) == []


@pytest.mark.parametrize("scenario", DUELS)
def test_a_seed_keeps_its_fight(scenario, monkeypatch):
    monkeypatch.chdir(ROOT)
    duel = hybor.duel(scenario, **DUELS[scenario]["options"])
    assert lost(DUELS[scenario]["duel"], {"winner": duel.winner, "steps": json.loads(json.dumps(duel.steps))}) == []


def test_public_names_keep_their_arguments():
    assert lost(SURFACE["names"], public_signatures()) == []


def test_commands_keep_their_flags():
    assert lost(SURFACE["commands"], command_flags()) == []


def test_no_kept_sample_is_edited():
    assert {path: hashlib.sha256((ROOT / path).read_bytes()).hexdigest() for path in SAMPLES} == SAMPLES
