"""What a table does by hand, replayed by a scripted duel."""

import pytest

import hybor
from hybor_core.errors import InputError

TRAITS = {
    "hybor": "mental = 1, physique = 1, social = 1",
    "rencontre": "aplomb = 5, agility = 5, perception = 5, strength = 5",
}


def duel(tmp_path, game, moves, start="", expect=""):
    path = tmp_path / "duel.toml"
    path.write_text(
        f"""game = "{game}"
        fighters = [{{ name = "A", {TRAITS[game]} }}, {{ name = "B", {TRAITS[game]} }}]
        [script]
        start = {{ round = 1, fighters = {{ {start} }} }}
        moves = [{", ".join(moves)}]
        [expect]
        {expect}
        """,
        encoding="utf-8",
    )
    played = hybor.duel(path)
    assert played.ok
    return played


SKIP = '{ action = "gm-skip", me = "A" }'
READY = "A = { ready = true }"


def test_a_skipped_fighter_has_lost_its_action_until_the_next_round(tmp_path):
    wait = '{ action = "wait", me = "A" }'
    with pytest.raises(InputError, match="turn is over"):
        duel(tmp_path, "hybor", [SKIP, wait], READY)
    played = duel(tmp_path, "hybor", [SKIP, '{ action = "begin_round" }', wait], READY)
    assert played.steps[0] == {"step": "ruling", "ruling": "skipped", "who": 0}


def test_a_skipped_fighter_gives_up_the_initiative_and_keeps_its_reserved_action(tmp_path):
    start = "A = { counter = 9, reserved = true, disarmed = true }, B = { counter = 2 }"
    moves = [SKIP, '{ action = "pick_up", me = "A" }', '{ action = "reserve", me = "B" }']
    duel(tmp_path, "rencontre", moves, start, expect="state = { A = { counter = 9 }, B = { reserved = true } }")


def test_a_forced_action_says_what_the_rules_refused(tmp_path):
    played = duel(tmp_path, "hybor", ['{ action = "wait", me = "A", gm_forces = true }'])
    assert played.steps[0] == {"step": "ruling", "ruling": "forced", "reason": "enum.refusal.already_acted"}
    assert played.steps[1]["event"] == "waited"


def test_damage_fills_the_gauges_in_order_and_healing_clears_the_last(tmp_path):
    moves = [f'{{ action = "gm-health", me = "A", health_change = {change} }}' for change in (-99, 1)]
    boxes = hybor.load_game("rencontre").rules
    left = f"state = {{ A = {{ wounds_1 = {boxes.boxes_1}, wounds_4 = {boxes.boxes_4 - 1} }} }}"
    played = duel(tmp_path, "rencontre", moves, expect=left)
    assert [step["left"] for step in played.steps] == [0, 1]
