"""Each of Hybor's rules, on listed dice."""

from collections import Counter

import pytest

import hybor
from hybor_core.engine.generator import Generator
from hybor_core.engine.parameters import call_by_name
from hybor_core.files.roster import read_roster
from hybor_core.games.hybor import GAME
from hybor_core.games.hybor.model import Edge, Instinct, Refusal, Spell, Trait
from hybor_core.games.hybor.rolls import pool_for, tier_of
from simulator.duels.script import ScriptedTable
from tests.support import scenario, told

# Each has an attack of +3 and a Defence of 6.
HERO = {"name": "Hero", "player": True, "mental": 1, "physique": 3, "social": 2}
FOE = {"name": "Foe", "mental": 1, "physique": 3, "social": 2}
RAGE, CALM = {"rage": True}, {"rage": False}


def act(action, dice, *, hero=None, foe=None, choices=(), keys=None, **inputs):
    """One action of the hero, out of turn order. Gives the table."""
    script = {"dice": dice, "choices": list(choices)}
    played = scenario("hybor", HERO | (hero or {}), FOE | (foe or {}), script=script, **(keys or {}))
    table = ScriptedTable(played, Generator(0))
    declared = played.game.actions[action]
    fighters = dict(zip(("me", "foe"), table.fighters, strict=True))
    with played.game.in_force():
        declared(
            table,
            **{each.name: fighters[each.name] for each in declared.parameters[:2] if each.name in fighters},
            **inputs,
        )
    table.check_used_up()
    return table


def order(dice, hero=None, foe=None, rounds=1, seed=0, choices=()):
    """Who attacks, in order, when every attack misses."""
    script = {"dice": [*dice, *[[2, 2]] * 2 * rounds], "choices": list(choices)}
    fighters = (HERO | {"armour": 20} | (hero or {}), FOE | {"armour": 20} | (foe or {}))
    duel = hybor.duel(scenario("hybor", *fighters, script=script, max_rounds=rounds), seed=seed)
    return [values["who"] for values in told(duel, "attacked")]


@pytest.mark.parametrize(
    ("edge", "ways"),
    [
        (Edge.NORMAL, [1, 9, 11, 14, 1]),
        (Edge.ADVANTAGE, [1, 22, 46, 131, 16]),
        (Edge.DISADVANTAGE, [16, 97, 61, 41, 1]),
    ],
)
def test_h2_h3_ways_to_reach_each_tier_at_plus_three(edge, ways):
    with GAME.in_force():
        pool = pool_for(edge)
        counts = Counter(tier_of(pool.read(thrown).total + 3) for thrown in pool.throws())
    assert [counts[tier] for tier in range(5)] == ways


def test_h1_a_check_adds_trait_talent_and_modifier():
    assert told(act("check", [[3, 4]], trait=Trait.SOCIAL, talent=3, bonus=-1), "checked")[0]["total"] == 11


def test_h3_advantage_and_disadvantage_cancel_however_many():
    table = act("check", [[6, 6]], hero={"serious_wound": True}, advantage=True, disadvantage=True)
    assert table.steps[0]["pool"] == "2d6"


def test_h4_rage_makes_a_partial_attack_a_full_one():
    table = act("attack", [[3, 3]], choices=[RAGE | {"note": "Crom!"}])
    hero, foe = table.fighters
    assert (hero.rage_spent, hero.damage_taken, foe.damage_taken) == (1, 0, 4)
    assert [step["note"] for step in table.steps if "note" in step] == ["Crom!"]


def test_h4_only_player_characters_have_rage_unless_house_rules_say_so():
    assert not told(act("attack", [[3, 3]], hero={"player": False, "agent": "berserker"}), "raged")
    keys = {"rules": {"npc_rage": True}}
    assert told(act("attack", [[3, 3]], hero={"player": False, "agent": "berserker"}, keys=keys), "raged")


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ({"trait": Trait.SOCIAL, "bonus": 1}, "instinctive"),
        ({"instinct": Instinct.NO}, "instinctive"),
        ({"keys": {"scene": {"no_rage": True}}}, "forbids"),
        ({"hero": {"rage_spent": True}}, "spent"),
    ],
)
def test_h4_h5_h6_rage_is_refused_with_its_reason(changes, reason):
    with pytest.raises(hybor.InputError, match=reason):
        act("check", [[3, 3]], choices=[RAGE], **changes)


def test_h5_the_flag_opens_rage_to_another_trait():
    assert told(act("check", [[3, 4]], choices=[RAGE], trait=Trait.SOCIAL, instinct=Instinct.YES), "raged")


@pytest.mark.parametrize(
    ("action", "dice", "inputs", "spent"),
    [
        ("attack", [[6, 6]], {}, 0),
        ("attack", [[6, 5]], {}, 1),
        ("check", [[6, 6]], {}, 0),
        ("check", [[6, 6]], {"trait": Trait.SOCIAL, "bonus": 5, "instinct": Instinct.YES}, 1),
        ("cast", [[6, 6]], {"bonus": 2}, 0),
        ("narrative_wound", [], {}, 0),
    ],
)
def test_h7_what_recharges_rage(action, dice, inputs, spent):
    assert act(action, dice, hero={"rage_spent": 1}, **inputs).fighters[0].rage_spent == spent


def test_h7_a_critical_wound_recharges_its_victim():
    assert act("attack", [[6, 6]], foe={"player": True, "rage_spent": 1}, bonus=1).fighters[1].rage_spent == 0


def test_h8_h9_the_highest_acts_first_and_a_tie_goes_to_the_player():
    assert order([[3, 3], [3, 4]]) == [1, 0]
    assert {order([[3, 3], [3, 3]], seed=seed)[0] for seed in range(12)} == {0}


def test_h9_other_ties_follow_one_draw_for_the_scene():
    orders = {tuple(order([[3, 3], [3, 3]], {"player": False}, rounds=2, seed=seed)) for seed in range(12)}
    assert orders == {(0, 1, 0, 1), (1, 0, 1, 0)}


def test_h10_a_charge_lifts_initiative_for_one_round():
    assert order([[3, 3], [4, 4]], {"can_charge": True}, rounds=2, choices=[{"charge": True}]) == [0, 1, 1, 0]


def test_h11_surprise_means_last_with_no_talent_and_no_charge_for_one_round():
    surprised = {"surprised": True, "can_charge": True, "agent": "berserker"}
    assert order([[6, 6], [1, 1]], surprised, rounds=2) == [1, 0, 0, 1]
    assert told(act("attack", [[2, 2]], hero={"surprised": True, "talent": 1}), "attacked")[0]["total"] == 7


@pytest.mark.parametrize(("margin", "damage"), [(0, 0), (1, 2), (4, 2), (5, 4), (9, 4), (10, 8)])
def test_h12_h13_the_margin_decides_the_wound(margin, damage):
    foe = act("attack", [[6, 6]], foe={"armour": 10 - margin}, bonus=1).fighters[1]
    assert (foe.damage_taken, foe.serious_wound) == (damage, damage >= 4)


@pytest.mark.parametrize(("rules", "margin"), [({}, 5), ({"steps_add_up": False}, 3)])
def test_h14_steps_move_the_margin_and_not_the_tier(rules, margin):
    hero = HERO | {"weapon": {"damage": 2}, "can_charge": True, "agent": "berserker"}
    script = {"dice": [[6, 6], [1, 1], [2, 2]]}
    duel = hybor.duel(scenario("hybor", hero, FOE | {"vitality": 1}, script=script, rules=rules))
    assert (told(duel, "attacked")[0]["tier"], told(duel, "hit")[0]["margin"]) == ("failure", margin)


@pytest.mark.parametrize(
    ("changes", "damage"),
    [
        ({}, 1),
        ({"foe": {"armour": 9}}, 1),
        ({"foe": {"armour": 9}, "keys": {"rules": {"riposte_on_miss": False}}}, 0),
        ({"foe": {"vitality": 2}}, 0),
        ({"hero": {"weapon": {"ranged": True}}}, 0),
        ({"keys": {"rules": {"riposte": False}}}, 0),
        ({"choices": [CALM, {"consequence": "other"}]}, 0),
    ],
)
def test_h15_who_ripostes(changes, damage):
    assert act("attack", [[3, 3]], **changes).fighters[0].damage_taken == damage


@pytest.mark.parametrize(("always", "prospect", "damage"), [(False, "still_misses", 0), (True, "wounds", 2)])
def test_h15_rage_against_a_high_defence(always, prospect, damage):
    table = act("attack", [[3, 3]], foe={"armour": 9}, choices=[RAGE], keys={"rules": {"rage_always_wounds": always}})
    assert [step["context"]["prospect"] for step in table.steps if step.get("question") == "rage"] == [prospect]
    assert table.fighters[1].damage_taken == damage


def test_h15_a_fall_hinders_one_action():
    assert act("attack", [[1, 1]]).fighters[0].prone
    table = act("attack", [[2, 2, 6]], hero={"prone": True})
    assert (table.steps[0]["pool"], table.fighters[0].prone) == ("3d6kl2", False)


def test_h16_healing():
    hero = act("heal", [], hero={"damage_taken": 10, "serious_wound": True}).fighters[0]
    assert (hero.vitality, hero.damage_taken, hero.serious_wound) == (10, 0, False)


@pytest.mark.parametrize(
    ("spell", "total", "damage"),
    [(Spell.MINOR, 9, 0), (Spell.COMBAT, 13, 0), (Spell.COMBAT, 14, 4), (Spell.MAJOR, 16, 0), (Spell.MAJOR, 17, 8)],
)
def test_h17_h18_a_spell_works_at_its_difficulty_and_always_marks(spell, total, damage):
    hero, foe = act("cast", [[4, 4]], spell=spell, bonus=total - 9, mark="grey hair").fighters
    assert (foe.damage_taken, hero.damage_taken, hero.marks) == (damage, 0, ["grey hair"])


def test_h19_h20_a_major_spell_that_backfires_is_spent():
    table = act("cast", [[2, 2]], spell=Spell.MAJOR)
    hero, foe = table.fighters
    assert (hero.damage_taken, hero.serious_wound, hero.prone) == (4, True, False)
    with GAME.in_force():
        given = {"table": table, "me": hero, "foe": foe, "spell": Spell.MAJOR}
        assert call_by_name(GAME.actions["cast"].refusal, given) is Refusal.MAJOR_SPENT


@pytest.mark.parametrize(("action", "major_spent"), [("new_scene", 1), ("new_session", 0)])
def test_what_a_new_scene_and_a_new_session_restore(action, major_spent):
    worn = {"rage_spent": 1, "major_spells_spent": 1, "prone": True, "damage_taken": 3, "marks": ["a scar"]}
    hero = act(action, [], hero=worn).fighters[0]
    assert [getattr(hero, name) for name in worn] == [0, major_spent, False, 3, ["a scar"]]


def test_h15_a_free_check_leaves_a_fallen_character_prone():
    table = act("check", [[6, 6, 6]], hero={"prone": True})
    assert (table.steps[0]["pool"], table.fighters[0].prone) == ("3d6kl2", True)


@pytest.mark.parametrize(("surprised", "total", "notices"), [(False, 13, 0), (True, 11, 1)])
def test_h11_a_check_says_when_surprise_costs_the_talent(surprised, total, notices):
    table = act("check", [[4, 4]], hero={"surprised": surprised}, talent=2)
    assert (told(table, "checked")[0]["total"], len(told(table, "talent_lost"))) == (total, notices)


def test_h17_h18_a_scenario_may_have_anyone_cast_and_a_mark_left_untold_takes_no_row():
    table = act("cast", [[4, 4]], hero={"sorcerer": False})
    assert (len(told(table, "sorcery_marked")), table.fighters[0].marks) == (1, [])


def test_h17_a_ready_hero_can_bring_off_a_major_spell_and_only_marked_characters_are_sorcerers():
    path = GAME.folder / "content" / "characters.toml"
    ready = read_roster(GAME, path)
    assert [each["sorcerer"] for each in ready] == [bool(each["marks"]) for each in ready]
    best = max(each["mental"] + each["talent"] for each in ready if each["player"] and each["sorcerer"])
    assert GAME.rules.difficulty_major - best == 9


@pytest.mark.parametrize(
    ("title", "sorcerers", "notes"),
    [
        ("Sorcier", [True, False, False, False, True], "Sorcier – Nécromant"),
        ("Notes: Art", [True] * 5, "Art – Nécromant"),
    ],
)
def test_h17_in_a_roster_with_the_column_a_blank_cell_is_no_sorcerer(tmp_path, title, sorcerers, notes):
    rows = [f"N{at};1;1;1;{cell}" for at, cell in enumerate(["oui", "", "non", "-", "Nécromant"])]
    (tmp_path / "r.csv").write_text("\n".join([f"Nom;Mental;Physique;Social;{title}", *rows]), encoding="utf-8")
    read = read_roster(GAME, tmp_path / "r.csv")
    assert ([each["sorcerer"] for each in read], read[-1]["#notes"]) == (sorcerers, notes)
