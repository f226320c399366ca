"""What a released Mod left in Roll20's `state`, two moves into a fight. These samples are never written again."""

import json
from pathlib import Path

import pytest

import hybor
from hybor_core.model import Role, fields_of
from simulator.verify.roll20_mod.campaign import OTHER_PAGE, PAGE, attribute, character_id, fresh_state, token, token_id
from simulator.verify.roll20_mod.driver import ModDriver
from simulator.verify.shipped import find_shipped
from tests.model.support import tiny_game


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


@pytest.mark.filterwarnings("ignore::hybor_core.errors.HyborWarning")
def test_a_list_of_entries_with_lists_moves_from_the_state_to_rows(tmp_path):
    count = (
        "@action()\ndef count(table: Table, me: Fighter) -> None:\n    me.wounds = sum(len(e.uses) for e in me.spells)"
    )
    game = tiny_game(
        tmp_path,
        before='class Spell(Record):\n    name: str = trait("")\n    uses: list[int] = trait([1])',
        fields="spells: list[Spell] = state([Spell()])",
        after=count,
    )
    kept = {0: [{"name": "Bolt", "uses": [1, 2]}, {"name": "Ward", "uses": [3]}], 1: []}
    objects = [
        {"_type": "campaign", "_id": "campaign", "playerpageid": PAGE},
        *({"_type": "page", "_id": id} for id in (PAGE, OTHER_PAGE)),
        {"_type": "player", "_id": "gm", "_displayname": "The GM"},
        token("-Old", character_id(0), _pageid=OTHER_PAGE),
    ]
    for index in range(3):
        objects += [{"_type": "character", "_id": character_id(index), "name": f"Hero {index}"}]
        objects += [token(token_id(index), character_id(index))]
        attributes = {"sheet_version": "1", "player": "1", "wounds": "5"}
        objects += [attribute(character_id(index), *each) for each in attributes.items()]
    state = fresh_state(1)
    state["kept"] = {token_id(index): {"spells": each} for index, each in kept.items()} | {"-Old": {"spells": []}}
    [shipped] = find_shipped(hybor.export(game, tmp_path / "out", to="roll20").roll20)
    with ModDriver(shipped, game) as mod, game.in_force():
        mod.sandbox.open(objects, {mod.name: state})
        names = [text for name, text in mod.sandbox.attributes(character_id(0)).items() if name.endswith("_name")]
        assert names == ["Bolt", "Ward"]
        for index in range(3):
            mod.sandbox.send("gm", "!tiny act count", [token_id(index)])
        assert [mod.sandbox.attributes(character_id(index))["wounds"] for index in range(3)] == ["3", "0", "1"]
