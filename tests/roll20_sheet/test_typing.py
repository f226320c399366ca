"""The next value is typed while the sheet's workers are still busy with the last one."""

import pytest

from tests.roll20_sheet.support import open_character

ROW = "repeating_weapon_-a"


@pytest.mark.parametrize(
    "typed",
    [
        {"physique": "3", "vitality": "5"},
        {"vitality": "5", "armour": "2", "mental": "2"},
        {f"{ROW}_bonus": "2", "armour": "1", f"{ROW}_damage": "1"},
        {"repeating_weapon_-b_in_use": "1", "repeating_weapon_-b_bonus": "1", "vitality": "3"},
    ],
)
def test_any_pace_of_typing_gives_the_same_character(table_of, typed):
    table = table_of("hybor")

    def after(pause):
        open_character(table, "-aude", character_name="Aude", physique=2)
        table.edit("-aude", {f"{ROW}_name": "Axe", f"{ROW}_in_use": "1"}, 1000)
        table.edit("-aude", typed, pause)
        return table.attributes("-aude")

    unhurried = after(1000)
    assert unhurried.items() >= typed.items()
    for pause in range(20):
        assert after(pause).items() >= unhurried.items(), pause
