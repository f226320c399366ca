import shutil
from pathlib import Path

import pytest

import hybor
from simulator.verify.findings import Findings
from simulator.verify.parts import check_part
from simulator.verify.roll20_mod.campaign import attribute, character_id, token_id
from simulator.verify.roll20_mod.driver import ModDriver
from simulator.verify.roll20_mod.lost_messages import check_welcome
from simulator.verify.shipped import find_shipped
from tests.model.support import tiny_game
from tests.support import ROOT, replace_in

pytestmark = pytest.mark.filterwarnings("ignore::hybor_core.errors.HyborWarning")
ALIKE = """
@action()
def menu(table: Table, me: Fighter, bonus: int = 1, Bonus: int = 2) -> None:
    me.vigour_max = 10 * abs(bonus) + abs(Bonus)
"""
ALIKE_TEXTS = 'action = { menu = "Menu", strike = "Ménu" }\ninput = { bonus = "Bonus", Bonus = "Bonus" }'


def checked(game, folder):
    [shipped] = find_shipped(hybor.export(game, folder, to="roll20").roll20)
    check_part("mod", shipped, game, findings := Findings())
    assert findings.differences == []
    return shipped, findings


@pytest.mark.slow
def test_a_game_unlike_the_built_in_ones_gets_a_working_mod(tmp_path):
    _, findings = checked(hybor.load_game(Path(__file__).parent / "wager"), tmp_path)
    assert {"bet", "toast", "fights", "questions", "who answers", "switches"} <= findings.covered["mod"].keys()
    assert findings.reasons["mod"]["health"] == "the game has no health gauge"


@pytest.mark.slow
def test_names_that_roll20_would_confuse_are_kept_apart(tmp_path):
    game = tiny_game(tmp_path, fields="vigour_max: int = state(3, least=0, most=999)", after=ALIKE, texts=ALIKE_TEXTS)
    shipped, findings = checked(game, tmp_path / "out")
    assert {"install", "odd inputs"} <= findings.covered["mod"].keys()
    with ModDriver(shipped, game) as mod, mod.game.in_force():
        mod.lay_three()
        # The custom sheet stores such a field as the maximum of another attribute.
        vigour = {"_type": "attribute", "_id": "-V", "_characterid": character_id(0), "name": "vigour", "max": "77"}
        mod.sandbox.do(("destroy", f"{character_id(0)}.vigour_max"), ("add", vigour))
        assert "77" in [each.label for each in mod.type("gm", "menu", token_id(0))[0].buttons]
        mod.type("gm", "act menu", token_id(0))
        assert mod.sandbox.attributes(character_id(0))["vigour_max"] == "12"


def test_a_text_that_holds_the_name_of_an_input_is_refused_rather_than_cut(tmp_path):
    after = """
    @action()
    def shout(table: Table, me: Fighter, cry: str = "", bonus: int = 1) -> None:
        me.motto = cry
    """
    game = tiny_game(tmp_path, fields='motto: str = state("")', after=after)
    shipped, _ = checked(game, tmp_path / "out")
    with ModDriver(shipped, game) as mod, mod.game.in_force():
        mod.lay_three()
        mod.type("gm", "act shout --cry on --guard --bonus 1", token_id(0))
        for name in ("bonus", "cry"):
            [post] = mod.type("gm", f"act shout --cry take --{name} 2 --bonus 1", token_id(0))
            assert f"cannot hold “--{name}”" in str(post)
        assert mod.sandbox.attributes(character_id(0))["motto"] == "on --guard"


def test_a_bad_formula_among_the_attributes_is_pointed_out(tmp_path):
    game = tiny_game(tmp_path, fields='damage: Pool = trait("2d6+3")\nspare_dice: list[Pool] = trait([])')
    [shipped] = find_shipped(hybor.export(game, tmp_path / "out", to="roll20").roll20)
    with ModDriver(shipped, game) as mod, mod.game.in_force():
        mod.lay_three()
        assert mod.sandbox.edit(f"{character_id(0)}.damage", {"current": "D8 + 1"}) == []
        [post] = mod.sandbox.edit(f"{character_id(0)}.damage", {"current": "2d"})
        assert (post.to, "“2d” is not a dice formula. It counts as 2d6+3" in post.rows[0]) == ("gm", True)
        [post] = mod.sandbox.do(("add", attribute(character_id(0), "repeating_spare-dice_-a_value", "[[x")))
        assert "It counts as 0" in post.rows[0]


def test_a_new_mod_greets_in_the_games_first_language(tmp_path):
    folder = shutil.copytree(ROOT / "examples" / "shields", tmp_path / "shields")
    replace_in(folder / "__init__.py", "modules=[shields]", 'modules=[shields], languages=("fr", "en")')
    game = hybor.load_game(folder)
    [shipped] = find_shipped(hybor.export(game, tmp_path / "out", to="roll20").roll20)
    with ModDriver(shipped, game) as mod, mod.game.in_force():
        check_welcome(mod)
        assert mod.said("title") == "Hybor avec boucliers"
