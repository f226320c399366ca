"""What an older Hybor made: its exports, and games that use names which the engine has taken since."""

import json
import subprocess
import sys

import pytest

import hybor
from benchmarks.rivals import unpack_release
from exporters.provenance import RECORD_FILE, Provenance, digest
from hybor_core.version import __version__
from tests.support import replace_in


@pytest.mark.parametrize(
    ("generator", "older"),
    [("hybor 0.2.0", "0.2.0"), (f"hybor {__version__}", None), ("hybor 0.100", None), ("", None)],
)
def test_a_record_tells_an_older_release(generator, older):
    assert Provenance(generator=generator, target="roll20", game="a", rules={}, files={}).older_release == older


@pytest.mark.slow
def test_an_older_export_says_so_and_differs_by_its_rules_alone(export_copy):
    folder = export_copy("hybor") / "foundry" / "hybor"
    replace_in(folder / "system.js", "margin >= rules.margin_serious", "margin > rules.margin_serious + 2")
    replace_in(folder / "lang/en.json", "talent_lost", "unknown_then")
    record = json.loads((folder / RECORD_FILE).read_bytes())
    files = {path: digest((folder / path).read_bytes()) for path in record["files"]}
    (folder / RECORD_FILE).write_text(json.dumps(record | {"generator": "hybor 0.2.0", "files": files}))
    verification = hybor.verify(folder, quick=True)
    [difference] = verification.differences
    assert difference.part == "foundry"
    assert difference.what.endswith("(0.2.0) exported it: export again.")
    assert verification.notes[0].startswith("An older Hybor (0.2.0) made")


@pytest.mark.thorough
@pytest.mark.filterwarnings("ignore::hybor.HyborWarning")
@pytest.mark.parametrize("start", [[], ["--from", "hybor"], ["--from", "rencontre"]], ids=str)
def test_a_users_game_that_the_first_release_wrote_and_exported_passes(start, tmp_path):
    """The release comes from the Git history, and runs from the working folder."""
    release, game, out = unpack_release(tmp_path), tmp_path / "mine", tmp_path / "out"
    for command in (["new", game, *start], ["export", game, "--out", out]):
        subprocess.run([sys.executable, "-m", "hybor_cli", *command], cwd=release, check=True)
    verification = hybor.verify(out, game=game)
    assert verification.notes[0].startswith("An older Hybor (0.2.0) made")
    assert verification.differences == ()
    assert [note for note in verification.notes if "in another way" in note]


OWN_ACTIONS = "".join(
    f"@action()\ndef {name}(table: Table, me: Fighter) -> None:\n    me.turn_skipped = 3\n\n"
    for name in ("gm_skip", "own_skip", "gm_health")
)


@pytest.mark.filterwarnings("ignore:.* lacks ")
def test_a_game_keeps_names_like_those_of_what_is_done_by_hand(bare_with, tmp_path):
    game = bare_with(fields="turn_skipped: int = state(0, least=0, most=3)", code=OWN_ACTIONS)
    script = tmp_path / "script.toml"
    moves = '{ action = "begin_fight" }, { action = "gm_skip", me = "A" }, { action = "gm-skip", me = "B" }'
    expected = "[expect]\nstate = { A = { turn_skipped = 3 }, B = { turn_skipped = 0 } }"
    script.write_text(f"{(game.folder / 'duel.toml').read_text()}[script]\nmoves = [{moves}]\n{expected}")
    played = hybor.duel(script, game=game)
    assert played.ok
    assert [step["who"] for step in played.steps if step["step"] == "ruling"] == [1]
