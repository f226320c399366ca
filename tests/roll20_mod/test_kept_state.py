"""What a released Mod left in Roll20's `state`, two moves into a fight. These samples are never written again."""

import json
from pathlib import Path

from hybor_core.model import Role, fields_of


def test_a_fight_saved_in_the_first_format_is_found_as_it_was(mod):
    sample = json.loads((Path(__file__).parent / "kept" / f"state-1-{mod.game.id}.json").read_text(encoding="utf-8"))
    fighters = [mod.blank | each for each in sample["world"]["fighters"]]
    untracked = {name: mod.blank[name] for name, spec in fields_of(mod.game.fighter).items() if spec.role is Role.TRACK}
    mod.lay(sample["world"] | {"round": 0, "fighters": [each | untracked for each in fighters]})
    before = mod.observe().fighters
    assert mod.sandbox.do(("restart", {mod.name: sample["state"]})) == []
    assert mod.observe().fighters != before
    mod.expect_state("kept state", fighters)
    assert mod.saved["fight"]["round"] == sample["world"]["round"]
