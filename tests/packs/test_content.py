import tomllib

import pytest

import hybor
from hybor_core.errors import HyborWarning, InputError
from hybor_core.files.content import in_language, ready_characters, ready_content
from hybor_core.files.house_rules import apply_house_rules
from tests.packs.helpers import export_to, manifest_in, own_game, written
from tests.support import replace_in


@pytest.mark.parametrize("language", ["en", "fr"])
def test_each_game_has_heroes_foes_and_items_with_blurbs(game, language):
    content = ready_content(game)[language]
    items = [item for found in content.items.values() for item in found]
    players = [each.plain["player"] for each in content.characters]
    assert min(players.count(True), players.count(False)) >= 4
    assert len(items) >= 8
    wording = tomllib.loads((game.folder / "content" / f"{language}.toml").read_text(encoding="utf-8"))
    assert wording["blurbs"] == {each.key: each.blurb for each in (*content.characters, *items)}


def test_each_translated_word_is_used(game):
    words = tomllib.loads((game.folder / "content" / "fr.toml").read_text(encoding="utf-8"))["words"]
    french = repr(ready_content(game)["fr"])
    assert [word for word in words.values() if word not in french] == []


def test_a_gms_own_character_is_not_translated():
    game = hybor.load_game("hybor")
    ready = ready_characters(game)[0]
    names = [each["name"] for each in in_language(game, [ready, ready | {"mental": 9}], "fr")]
    assert names == ["Hrolda Tresse-de-Cendre", "Hrolda Ash-Braid"]


def test_a_ready_character_that_was_recorded_before_the_engine_had_a_field_is_translated():
    game = hybor.load_game("hybor")
    recorded = {key: value for key, value in ready_characters(game)[0].items() if key != "turn_ended_by_hand"}
    assert recorded != ready_characters(game)[0]
    assert in_language(game, [recorded], "fr")[0]["name"] == "Hrolda Tresse-de-Cendre"


def test_house_rules_bring_characters_into_range_and_still_give_defaults():
    game = apply_house_rules(hybor.load_game("hybor"), {"trait_max": 3, "default_vitality": 7}, "test")
    with pytest.warns(HyborWarning, match="Hrolda Ash-Braid, Nefret"):
        hrolda, tazil = ready_characters(game)[:2]
    assert (hrolda["physique"], hrolda["vitality"], tazil["vitality"]) == (3, 14, 7)


def test_house_rules_that_put_content_out_of_range_warn_and_export(tmp_path):
    rules = written(tmp_path / "rules.toml", "skill_max = 5\nmissile_penalty = 1\nmissile_penalty_max = 1")
    printed = export_to(tmp_path, "--rules", rules, game="rencontre")
    assert "Captain Soizic Kerbrat" in printed
    assert "Throwing knives" in printed


@pytest.mark.parametrize(
    ("file", "old", "new", "cause"),
    [
        ("characters.toml", "physique = 4", "physique = 40", "40 is not between"),
        ("items.toml", "weapon = [", "wepon = [", "did you mean “weapon”"),
        ("items.toml", "bonus = 2", "bonus = 200", "200 is not between"),
        ("fr.toml", "[words]", "[mots]", "mots"),
        ("items.toml", "weapon = [", "format = 99\nweapon = [", "update Hybor"),
    ],
)
def test_an_authors_mistake_names_its_file(tmp_path, file, old, new, cause):
    game = own_game(tmp_path)
    replace_in(game / "content" / file, old, new)
    with pytest.raises(InputError, match=f"{file}.*{cause}"):
        ready_content(hybor.load_game(game))


def test_a_game_with_no_content_exports_its_rules_and_macros(tmp_path):
    game = own_game(tmp_path)
    for file in (game / "content").iterdir():
        file.unlink()
    export_to(tmp_path, game=game)
    packs = [pack["name"] for pack in manifest_in(tmp_path / "foundry" / "hybor")["packs"]]
    assert packs == ["macros-en", "rules-en", "macros-fr", "rules-fr"]
