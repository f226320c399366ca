"""A sheet sees its own character and a target. What needs more gets no button, and is never said to agree."""

import pytest
from selectolax.lexbor import LexborHTMLParser

import hybor
from exporters.coverage.files import coverage_files
from exporters.roll20.sheet import automated_by_sheet, sheet_files
from simulator.verify.findings import Findings
from simulator.verify.roll20_sheet.checks import check_sheet_in_use
from simulator.verify.through import duel_through
from tests.model.support import duel_of, tiny_game
from tests.roll20_sheet.support import as_shipped, checked, open_character, press, table_for

pytestmark = pytest.mark.filterwarnings("ignore::hybor.HyborWarning")

FIELDS = """
combo: int = track(0)
rival: Self | None = track(None)
rivals: set[Self] = track(set())
queue: list[int] = track([])
scars: list[int] = state([])
stance: Stance | None = state(Stance.HIGH)
"""
STRIKE = """
@question()
def whom(table: Table, me: Fighter, option: Fighter) -> Stance | None:
    return None


def extra(table: Table, me: Fighter, foe: Fighter) -> int:
    {first}
    return {extra}


@action("A1")
def strike(table: Table, me: Fighter, foe: Fighter) -> None:
    foe.wounds = min(6, foe.wounds + table.roll(me, Pool(1, 3)).total + extra(table, me, foe))
"""
A_STRIKE = {"action": "strike", "me": "Aude", "foe": "Brann"}


def striking(folder, extra="0", first="pass", **parts):
    strike = STRIKE.format(extra=extra, first=first)
    return tiny_game(folder, fields=FIELDS, scene="traps: list[int] = state([])", strike=strike, **parts)


def coverage_page(game, language="en"):
    return LexborHTMLParser(coverage_files(game)[f"coverage-{language}.html"])


@pytest.mark.parametrize(
    ("extra", "why"),
    [
        ("sum(1 for each in table.fighters if each.wounds)", "not the rest of the table"),
        ("len(table.fighters) if table.round > 0 else 0", "not the rest of the table"),
        ("len(table.sides)", "not the rest of the table"),
        ("int(next_actor(table) is me)", "not the rest of the table"),
        ("table.ask(whom, me).wounds", "not the rest of the table"),
        ("table.round", "which round"),
        ("int(table.round == 1)", "which round"),
        ("int(is_fighting(foe))", "“present”"),
        ("int(me.side == foe.side)", "“side”"),
        ("int(me.rival is foe)", "“rival”"),
        ("len(foe.rivals)", "“rivals”"),
        ("sum(me.queue)", "“queue”"),
        ("len(table.scene.traps)", "“traps”"),
    ],
)
def test_an_action_that_needs_more_has_no_button_and_coverage_says_why(extra, why, tmp_path):
    game = striking(tmp_path, extra)
    assert automated_by_sheet(game).actions == ()
    page = coverage_page(game)
    cell = page.css_first("[data-rule=A1][data-part=sheet]")
    assert cell.css_first("b").attributes["class"] == "gm"
    assert why in cell.text()
    assert why in page.css_first("#missing-buttons").text()
    with pytest.raises(hybor.InputError, match="cannot play `strike`"):
        duel_through(duel_of(game, script={"moves": [A_STRIKE]}), "sheet")


@pytest.mark.parametrize(
    ("body", "has_a_button"),
    [
        ("for each in table.fighters:\n        each.wounds = max(0, each.wounds - 1)", True),
        ("for each in table.fighters:\n        each.wounds = len(table.fighters)", False),
        ("for each in table.fighters:\n        each.wounds = 0\n        break", False),
        ("worst = 0\n    for each in table.fighters:\n        worst += 1\n        each.wounds = worst", False),
        ("table.fighters[0].wounds = 0", False),
    ],
)
def test_an_action_for_the_whole_table_has_one_only_if_each_sheet_can_run_it_alone(body, has_a_button, tmp_path):
    game = tiny_game(tmp_path, after=f'@action("A2")\ndef rest(table: Table) -> None:\n    {body}')
    assert ("rest" in automated_by_sheet(game).actions) == has_a_button
    cell = coverage_page(game).css_first("[data-rule=A2][data-part=sheet]")
    assert cell.css_first("b").attributes["class"] == ("prompted" if has_a_button else "gm")
    assert ("on each character’s sheet" in cell.text()) == has_a_button


def test_a_duel_in_a_fight_differs_where_the_sheet_plays_as_outside_one(tmp_path):
    game = striking(tmp_path, "int(table.round > 0)")
    assert "as if no fight" in coverage_page(game).css_first("[data-rule=A1][data-part=sheet]").text()
    assert duel_through(duel_of(game, script={"moves": [A_STRIKE], "dice": [[1]]}), "sheet")[1] is None
    script = {"moves": [{"action": "begin_fight"}, A_STRIKE], "dice": [[1]], "draws": [0]}
    difference = duel_through(duel_of(game, script=script), "sheet")[1]
    assert (difference.expected, difference.got) == ({"wounds": 2}, {"wounds": 1})


def test_a_tracked_number_lasts_from_one_action_to_the_next_and_is_read_on_a_target(tmp_path):
    table = table_for(sheet_files(striking(tmp_path, "me.combo + 2 * foe.combo", "me.combo += 1")))
    open_character(table, "a", character_name="Aude")
    open_character(table, "b", character_name="Brann", sheet_fighter_combo=1)
    notes = [press(table, "a", "strike", [1], target="b")[-1].words[-1] for _ in range(2)]
    table.close()
    assert notes == ["Hp: 2", "Hp: 1"]


def test_the_card_names_a_list_or_a_none_to_note_on_the_target(tmp_path):
    table = table_for(sheet_files(striking(tmp_path, first="foe.scars.append(4)\n    foe.stance = None")))
    open_character(table, "a", character_name="Aude")
    open_character(table, "b", character_name="Brann", sheet_version=1, **{"repeating_scars_-a_value": 2})
    words = press(table, "a", "strike", [1], target="b")[-1].words
    table.close()
    assert words[-2:] == ["Scars: 2, 4", "Stance: –"]


TEMPO = """
def pace(me: Fighter) -> int:
    return me.combo

TEMPO = Roll("tempo", modifier=pace)
"""


@pytest.mark.parametrize("first", ["foe.rival = me\n    me.rival = foe", "foe.rivals.add(me)\n    me.rivals.add(foe)"])
def test_a_right_sheet_verifies_with_links_between_fighters_and_a_tracked_number_in_a_roll(first, tmp_path):
    game = striking(tmp_path, first=first, after=TEMPO)
    findings = checked(game, sheet_files(game))
    assert findings.differences == []
    assert {"strike", "tempo"} <= findings.covered["sheet"].keys()


def test_a_refusal_is_no_case_of_the_action(tmp_path):
    strike = "def never(me: Fighter) -> Stance | None:\n    return Stance.LOW\n"
    strike += "@action(refusal=never)\ndef strike(table: Table, me: Fighter, foe: Fighter) -> None:\n    me.wounds = 1"
    game = tiny_game(tmp_path, strike=strike)
    check_sheet_in_use(as_shipped(game, sheet_files(game)), game, findings := Findings(quick=True))
    assert findings.differences == []
    assert "strike" not in findings.covered["sheet"]
    assert findings.reasons["sheet"].keys() >= {"strike", "rows"}
