"""Scenes of play, with known dice. `hybor verify` checks the rest."""

import json
from random import Random

import pytest
from selectolax.lexbor import LexborHTMLParser

import hybor
from hybor_core.engine.generator import Generator
from hybor_core.engine.samples import sample_world
from hybor_core.engine.world import live_fighters
from simulator.verify.foundry.platform import SQUARES_APART, FoundryPlatform
from simulator.verify.lockstep import first_mismatch
from simulator.verify.moves import Case, MoveTable

HERO = {"name": "Aude", "player": True, "mental": 1, "physique": 3, "social": 1}
FOE = {"name": "Guard", "mental": 1, "physique": 2, "social": 1}
PARTIAL = ("2d6", [3, 3])
SAILOR = {"aplomb": 5, "agility": 5, "perception": 5, "strength": 5}


def load(platform, *rolls):
    platform.do("loadDice", [{"step": "roll", "pool": pool, "thrown": thrown} for pool, thrown in rolls])


def act(platform, user, id, *rolls, **inputs):
    load(platform, *rolls)
    platform.do("startAction", {"id": id, "inputs": inputs, "fighterInputs": []}, user)


def read(platform, user, selector, where=-1):
    return [node.text().strip() for node in LexborHTMLParser(platform.do("html", user, where)).css(selector)]


def answer(platform, user, value, where=-1):
    platform.do("click", user, where, f"[data-answer='{json.dumps(value)}']")


def state(platform, index):
    return platform.observe().fighters[index]


@pytest.mark.parametrize("generation", [13, 14])
def test_a_gm_and_two_players_play_a_whole_fight(game, ship, generation):
    shipped, game = ship(game.id)
    with game.in_force(), FoundryPlatform(shipped, game, generation=generation) as platform:
        worlds = (sample_world(game, Random(seed), (0, 1, 0, 1)) for seed in range(200))
        world = next(w for w in worlds if not any(map(game.turns.is_out, live_fighters(game, w))))
        rules = MoveTable(game, world, Generator(generation))
        rules.play(100)
        standing = {each.side for each in rules.fighters if not game.turns.is_out(each)}
        assert len(standing) < 2
        assert first_mismatch(platform, game, Case("fight", world, rules.moves)) is None
        log = platform.do("log")
    assert {entry["by"] for entry in log if "roll" in entry} == {"gm", "ann", "bob"}
    assert {entry["by"] for entry in log if "action" in entry} == {"gm"}


def test_an_earlier_card_that_waits_is_brought_down_the_chat_in_place_of_a_second_roll(table):
    platform = table("hybor", HERO, FOE)
    act(platform, "ann", "check", PARTIAL, me=0)
    platform.run("await ChatMessage.create({ content: '<p>Hello</p>' });")
    act(platform, "ann", "check", me=0)
    assert platform.run("return game.messages.map(({ rolls }) => rolls.length);") == [0, 1]
    assert "must be settled first" in platform.do("journal")["notices"][-1]["notice"]
    answer(platform, "ann", True)
    assert state(platform, 0)["rage_spent"] == 1


def test_a_card_whose_foe_is_deleted_does_not_hold_its_fighter_up(table):
    platform = table("hybor", HERO, FOE)
    act(platform, "ann", "attack", PARTIAL, me=0, foe=1)
    platform.run("await canvas.tokens.placeables[1].document.delete();")
    load(platform, ("2d6", [1, 1]))
    platform.run("await game.system.api.startAction('check', { actor: fighters[0], ask: false });", "ann")
    assert read(platform, "gm", "[data-notice], button", 0) == ["This move could no longer be made."]
    assert "failure" in read(platform, "ann", "[data-line]")[-1]


def test_the_gm_refuses_one_rage_and_the_dice_stand(table):
    platform = table("hybor", HERO, FOE)
    act(platform, "ann", "attack", PARTIAL, me=0, foe=1)
    answer(platform, "ann", True)
    assert (state(platform, 0)["rage_spent"], state(platform, 0)["damage_taken"]) == (1, 0)
    answer(platform, "gm", False)
    assert state(platform, 0)["rage_spent"] == 0
    assert any("ripostes" in line for line in read(platform, "ann", "[data-line]"))
    assert len([entry for entry in platform.do("log") if "roll" in entry]) == 1


def test_the_gm_types_another_consequence(table):
    platform = table("hybor", HERO | {"rage_spent": 1}, FOE)
    act(platform, "ann", "attack", PARTIAL, me=0, foe=1)
    assert read(platform, "ann", "[data-denied]") == ["Rage is spent."]
    assert state(platform, 0)["damage_taken"] > 0
    platform.do("enter", "gm", -1, "[data-note]", "The blade snaps")
    answer(platform, "gm", "other")
    assert state(platform, 0)["damage_taken"] == 0
    assert read(platform, "bob", "[data-line]")[-1].endswith("“The blade snaps”")


def test_an_answer_is_not_changed_once_the_story_would_differ(table):
    platform = table("hybor", HERO, FOE)
    act(platform, "ann", "attack", PARTIAL, me=0, foe=1)
    answer(platform, "ann", True)
    platform.run("await fighters[1].update({ 'system.armour': 9 });")
    before = platform.observe()
    answer(platform, "gm", False)
    assert platform.observe() == before
    assert "Things have changed" in platform.do("journal")["notices"][-1]["notice"]


def test_a_player_defends_against_the_gms_foe_with_their_own_die(table):
    platform = table("rencontre", SAILOR | {"name": "Aude", "player": True}, SAILOR | {"name": "Guard"})
    act(platform, "gm", "attack", me=1, foe=0, distance=0)
    assert read(platform, "bob", "button") == []
    assert read(platform, "ann", "button[disabled] span") == ["Parry"]
    platform.do("log")
    answer(platform, "ann", "dodge")
    assert sorted(entry["by"] for entry in platform.do("log") if "roll" in entry) == ["ann", "gm"]


def test_each_user_reads_a_card_in_their_own_language(table):
    platform = table("hybor", HERO, FOE)
    platform.do("connect", "ann", "fr")
    act(platform, "ann", "check", PARTIAL, me=0)
    assert read(platform, "ann", "[data-answer]") == ["Non", "Oui"]
    assert read(platform, "gm", "[data-answer]") == ["No", "Yes"]


def test_a_card_opened_under_the_old_rules_is_frozen(table, ship, tmp_path):
    platform = table("hybor", HERO, FOE)
    act(platform, "ann", "attack", PARTIAL, me=0, foe=1)
    lines = read(platform, "ann", "[data-line]")
    (tmp_path / "rules.toml").write_text("damage_light = 3\n", encoding="utf-8")
    platform.reload(ship(hybor.load_game("hybor", tmp_path / "rules.toml"))[0])
    assert read(platform, "ann", "[data-line]") == lines
    assert read(platform, "gm", "button") == []
    assert "other rules" in read(platform, "ann", "[data-notice]")[0]


def test_an_effect_changes_the_roll_and_is_never_stored(table):
    platform = table("hybor", HERO, FOE)
    changes = [
        {"key": "system.weapon.bonus", "mode": 2, "value": "2"},
        {"key": "system.damage_taken", "mode": 2, "value": "1"},
    ]
    for index in (0, 1):
        platform.run(
            "await fighters[at].createEmbeddedDocuments('ActiveEffect', [{ name: 'Curse', changes }]);",
            at=index,
            changes=changes,
        )
    act(platform, "ann", "attack", ("2d6", [1, 1]), me=0, foe=1)
    assert "Aude attacks Guard: 7, failure." in read(platform, "ann", "[data-line]")
    assert state(platform, 1)["damage_taken"] == platform.game.rules.damage_light


def test_a_status_clicked_on_the_token_reaches_the_rules(table):
    platform = table("hybor", HERO, FOE)
    platform.run("await fighters[0].toggleStatusEffect('prone');", "ann")
    assert state(platform, 0)["prone"]
    assert "prone" in platform.observe().statuses[0]


def test_a_spell_leaves_its_mark_on_the_sheet(table):
    platform = table("hybor", HERO, FOE)
    act(platform, "ann", "cast", ("2d6", [4, 4]), me=0, foe=1, mark="White hair")
    platform.do("sheet", "ann", 0)
    assert 'value="White hair"' in platform.do("html", "ann", "window")


@pytest.mark.parametrize(("typed", "shown"), [({}, 2 * SQUARES_APART), ({"distance": 1}, 1)])
def test_a_macro_that_names_its_foe_measures_to_that_foe(table, typed, shown):
    platform = table("rencontre", *(SAILOR | {"name": name} for name in ("Aude", "Near", "Far")))
    platform.do("target", "gm", 1)
    options = "{ actor: fighters[0], inputs: { foe: fighters[2].uuid, ...typed } }"
    platform.run(f"await game.system.api.startAction('shoot', {options});", typed=typed)
    dialog = LexborHTMLParser(platform.do("html", "gm", "window"))
    assert dialog.css_first('[name="distance"]').attributes["value"] == str(shown)


def test_two_clicks_on_one_cross_remove_one_entry(table):
    platform = table("hybor", HERO | {"marks": ["Pale", "Cold", "Mute"]}, FOE)
    platform.do("sheet", "ann", 0)
    click = ["ann", "window", '[data-action="removeEntry"][data-path="system.marks"]']
    platform.do("clicks", click, click)
    platform.do("click", *click, {"detail": 2})
    assert state(platform, 0)["marks"] == ["Cold", "Mute"]


def test_an_emptied_number_is_not_stored(table):
    platform = table("hybor", HERO, FOE)
    platform.do("sheet", "ann", 0)
    before = state(platform, 0)
    for control in (".rules-gauge input", '[data-path="system.physique"]'):
        platform.do("enter", "ann", "window", control, "")
    assert state(platform, 0) == before
