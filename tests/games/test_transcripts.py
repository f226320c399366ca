"""A golden transcript for each game. `pytest tests/games/test_transcripts.py --accept` accepts a change."""

from pathlib import Path

import pytest

import hybor
from tests.support import ROOT

FIGHTS = {"hybor": "ambush.toml", "rencontre": "boarding.toml"}


@pytest.mark.parametrize("language", ["en", "fr"])
def test_the_transcript_is_unchanged(game, language, request):
    duels = (game.folder / "scenarios" / "demo.toml", ROOT / "examples" / FIGHTS[game.id])
    transcript = "\n\n".join("\n".join(hybor.duel(each, seed=1).narrate(language)) for each in duels) + "\n"
    golden = Path(__file__).parent / "transcripts" / f"{game.id}.{language}.txt"
    if request.config.getoption("--accept"):
        golden.write_bytes(transcript.encode())
    assert transcript == golden.read_text(encoding="utf-8")
