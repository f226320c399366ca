"""What a released Mod left in Roll20's `state`, two moves into a fight. These samples are never written again."""

import json
from pathlib import Path

from hybor_core.engine.fields import Role
from hybor_core.engine.kinds import fields_of


def test_a_fight_saved_in_the_first_format_is_found_as_it_was(trial):
    sample = json.loads((Path(__file__).parent / "kept" / f"state-1-{trial.game.id}.json").read_text(encoding="utf-8"))
    fighters = [trial.blank | each for each in sample["world"]["fighters"]]
    untracked = {
        name: trial.blank[name] for name, spec in fields_of(trial.game.fighter).items() if spec.role is Role.TRACK
    }
    trial.lay(sample["world"] | {"round": 0, "fighters": [each | untracked for each in fighters]})
    before = trial.observe().fighters
    assert trial.sandbox.do(("restart", {trial.name: sample["state"]})) == []
    assert trial.observe().fighters != before
    trial.expect_state("kept state", fighters)
    assert trial.saved["fight"]["round"] == sample["world"]["round"]
