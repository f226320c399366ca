"""Abilities: in the built-in games, in users' files, and in a game of one's own."""

import json
import tomllib
import warnings
from dataclasses import replace

import pytest

import hybor
from hybor_core.engine import loop
from hybor_core.engine.generator import Generator
from hybor_core.engine.rulebook import rulebook
from hybor_core.engine.seeded import RecordingTable
from hybor_core.engine.world import world_on
from hybor_core.errors import HyborWarning, InputError
from hybor_core.files.content import ready_characters
from hybor_core.files.house_rules import apply_house_rules, changed_rules
from hybor_core.files.roster import read_roster
from hybor_core.files.scenario import scenario_from
from hybor_core.model import fields_of
from simulator.machine.layout import layout_of
from simulator.programs import module_of
from simulator.sampling.engine import Engine
from simulator.sampling.sampler import sampler_source
from simulator.v8 import V8
from tests.games.contract import as_traced
from tests.support import run, scenario, told

pytestmark = pytest.mark.filterwarnings("ignore::hybor_core.errors.HyborWarning")
HYBOR = hybor.load_game("hybor")
HERO = {"name": "Hero", "player": True, "mental": 1, "physique": 3, "social": 2, "vitality": 12}
FOE = {"name": "Foe", "mental": 1, "physique": 4, "social": 1, "vitality": 12}
PIRATE = {"aplomb": 5, "agility": 5, "perception": 5, "strength": 5, "skills": {"brawling": 7}}
SHRUG = {"name": "Shrug it off", "when": "serious_wound", "cost": "rage", "do": "ignore_wound", "give": "heroes"}
HERO_FIRST, FOE_FIRST = [[6, 6], [1, 1]], [[1, 1], [6, 6]]
ATTACK = {"action": "attack", "me": "Hero", "foe": "Foe"}
BEGIN = {"action": "begin_fight"}


def played(hero, foe, dice, *moves, choices=(), **keys):
    script = {"dice": dice, "moves": list(moves), "choices": list(choices)}
    duel = hybor.duel(scenario("hybor", HERO | hero, FOE | foe, script=script, **keys), seed=1)
    assert duel.ok
    return duel, *duel.world["fighters"]


def pirates(one, other, dice, *moves, **keys):
    fighters = PIRATE | {"name": "Hero", "player": True} | one, PIRATE | {"name": "Foe"} | other
    duel = hybor.duel(scenario("rencontre", *fighters, script={"dice": dice, "moves": list(moves)}, **keys), seed=1)
    assert duel.ok
    return duel, *duel.world["fighters"]


@pytest.mark.parametrize(("taken", "left"), [(5, 3), (1, 0), (0, 0)])
def test_regeneration_comes_as_the_turn_starts_stops_at_full_and_leaves_the_wound(taken, left):
    troll = {"abilities": ["regeneration 2"], "damage_taken": taken, "serious_wound": True}
    _, hero, foe = played(troll, troll, HERO_FIRST, BEGIN)
    assert (hero["damage_taken"], hero["serious_wound"], foe["damage_taken"]) == (left, True, taken)


def test_each_extra_attack_is_an_action_of_its_own_and_keeps_the_charge():
    hero = {"abilities": ["extra_attacks 1"], "can_charge": True}
    dice = [*HERO_FIRST, [1, 1], [6, 5, 4]]
    duel, hero, _ = played(hero, {}, dice, BEGIN, ATTACK, ATTACK, choices=[{"who": "Hero", "charge": True}])
    assert len(told(duel, "fell_prone")) == 1
    assert [each["margin"] for each in told(duel, "hit")] == [2 + 3 + 2 - 6, 9 + 3 + 2 - 6]
    assert (hero["ready"], hero["prone"]) == (False, False)


def test_an_extra_attack_is_no_spell():
    script = {"dice": [*HERO_FIRST, [4, 4]], "moves": [BEGIN, ATTACK, {"action": "cast", "me": "Hero"}]}
    fight = scenario(
        "hybor", HERO | {"abilities": "extra attacks"}, FOE, script=script, expect={"refusal": "only_attacks"}
    )
    assert hybor.duel(fight).ok


def test_poison_works_at_each_of_the_victims_turns_and_may_put_it_out():
    duel, _, foe = played({"abilities": ["poison 3"]}, {"damage_taken": 7}, [*HERO_FIRST, [4, 4]], BEGIN, ATTACK)
    assert (foe["poison"], foe["damage_taken"], told(duel, "went_out")) == (2, 12, [{"who": 1}])


def test_poison_works_where_nobody_has_an_ability():
    fight = scenario("hybor", HERO | {"poison": 20, "vitality": 1}, FOE | {"physique": 0, "surprised": True})
    assert fight.played.turns.has_hooks
    assert Engine(fight, 0).play(1, 0, 20).wins == (0, 20)


def test_fear_hinders_until_a_blow_lands():
    opening = [*HERO_FIRST, [3, 3]]
    assert played({}, {"abilities": ["fear 2"]}, opening, BEGIN)[1]["afraid"]
    assert not played({}, {"abilities": ["fear 1"]}, opening, BEGIN)[1]["afraid"]
    assert not played({}, {"abilities": ["fear 2"]}, [*opening, [6, 6, 6]], BEGIN, ATTACK)[1]["afraid"]


def test_a_volley_comes_before_the_first_turn_and_stops_with_the_last_foe():
    archer = {"abilities": ["opening_volley 3"]}
    duel, _, foe = played(archer, {"vitality": 6}, [*FOE_FIRST, [4, 4], [3, 3]], BEGIN)
    assert (foe["damage_taken"], told(duel, "riposted")) == (6, [])
    assert played(archer | {"surprised": True}, {}, FOE_FIRST, BEGIN)[2]["damage_taken"] == 0


def test_what_follows_a_hit():
    hero = {"abilities": "life drain 1, cleave", "damage_taken": 4}
    _, hero, foe = played(hero, {"abilities": "tough hide 3, spines 2"}, [*HERO_FIRST, [4, 4]], BEGIN, ATTACK)
    assert (hero["damage_taken"], foe["damage_taken"], hero["ready"]) == (4 - 1 + 2, 1, False)
    assert played({"abilities": "cleave"}, {"vitality": 4}, [*HERO_FIRST, [4, 4]], BEGIN, ATTACK)[1]["ready"]


def test_uses_run_out_and_a_new_scene_gives_them_back():
    dice, moves = [[4, 4], [4, 4]], [ATTACK, ATTACK]
    assert played({}, {"abilities": "defy death 1"}, dice, *moves)[2]["damage_taken"] == 4
    assert (
        played({}, {"abilities": "defy death 1"}, dice, ATTACK, {"action": "new_scene"}, ATTACK)[2]["damage_taken"] == 0
    )


@pytest.mark.parametrize(
    ("accepts", "keys", "after"),
    [(True, {}, (0, 1)), (False, {}, (4, 0)), (None, {"scene": {"no_rage": True}}, (4, 0))],
)
def test_a_house_rule_spends_rage_to_shrug_off_a_wound_if_the_player_says_so(accepts, keys, after):
    choices = [] if accepts is None else [{"who": "Hero", "use_shrug_off": accepts}]
    blow, rules = {"action": "attack", "me": "Foe", "foe": "Hero"}, {"abilities": {"shrug_off": SHRUG}}
    _, hero, _ = played({}, {}, [[4, 4]], blow, choices=choices, rules=rules, **keys)
    assert (hero["damage_taken"], hero["rage_spent"]) == after


def test_compare_prices_a_house_rule(tmp_path):
    (tmp_path / "r.toml").write_text(
        '["capacités".encaisser]\nquand = "blessure sérieuse"\n"coût" = "Rage"\n'
        'effet = "ignorer la blessure"\npour = "héros"',
        encoding="utf-8",
    )
    result = hybor.compare(scenario("hybor", HERO | {"agent": "auto"}, FOE), tmp_path / "r.toml", 1000, seed=1)
    assert result.after.tally.wins[0] > result.before.tally.wins[0] + 100
    assert result.changes["rules.abilities"][1]["encaisser"]["do"] == ["ignore_wound"]


def test_rencontre_mends_the_worst_boxes_after_poison_and_frees_attacks():
    hero = {"abilities": "regeneration 2, extra attacks 1", "wounds_2": 1, "wounds_3": 1, "poison_left": 1}
    _, hero, _ = pirates(hero, {}, [[20], [1], [19], [19], [19], [19]], BEGIN, ATTACK, ATTACK)
    assert [hero[f"wounds_{level}"] for level in (1, 2, 3)] == [1, 0, 0]
    assert hero["counter"] == 20 + 17 - 8


@pytest.mark.parametrize("first", [True, False])
def test_rencontre_fear_costs_points_whoever_is_listed_first(first):
    ghost = {"abilities": "fear 8"}
    _, hero, foe = (
        pirates(ghost, {}, [[10], [15], [10]], BEGIN) if first else pirates({}, ghost, [[10], [10], [15]], BEGIN)
    )
    assert (hero["counter"], foe["counter"]) == ((27, 19) if first else (19, 27))


def everyone_with_everything(game):
    """A fight with every ability of the game, and one for each effect and cost."""
    listing, rules = game.abilities.listing(game.texts()), {}
    for effect in listing["effects"]:
        trigger = [each for each in listing["triggers"] if effect["id"] in each["effects"]][-1]
        cost = trigger["costs"][len(rules) % len(trigger["costs"])]
        rules[f"a_{effect['id']}"] = {
            "when": trigger["id"],
            "do": effect["id"],
            "cost": [cost, "uses 2"][cost == "uses" :],
        }
    game = apply_house_rules(game, {"abilities": rules}, "test")
    ids, names = list(game.abilities), [each["name"] for each in ready_characters(game)]
    fighters = [
        {"character": name, "side": "AB"[at % 2], "agent": "auto", "abilities": ids[at % 3 :: 3]}
        for at, name in enumerate(names[:5])
    ]
    return scenario_from({"game": game.id, "fighters": fighters}, "test", game=game)


@pytest.mark.slow
def test_every_ability_plays_alike_in_python_and_v8(game):
    fight, used = everyone_with_everything(game), set()
    with V8(sampler_source(fight)) as v8, fight.game.in_force():
        for seed in range(25):
            table = RecordingTable(fight.game, fight.world, Generator(seed))
            ours = {"result": loop.play_fight(table, 20), "steps": table.steps, "world": world_on(table, fight.game)}
            assert v8.call("trace", fight.world, 20, seed, 0) == as_traced(ours)
            used |= {each["values"]["ability"] for each in table.steps if each.get("event") == "ability_used"}
    assert used >= set(game.abilities)


def test_a_fight_with_no_ability_compiles_and_remembers_none(game):
    demo = hybor.load_scenario(game.folder / "scenarios" / "demo.toml")
    theirs = {name for name, spec in fields_of(game.fighter).items() if spec.declared.of_abilities}
    assert not demo.played.turns.has_hooks
    assert "me.abilities" not in module_of(demo)
    assert theirs.isdisjoint(place.name for place in layout_of(demo).kept)


@pytest.mark.slow
def test_exact_odds_and_the_memo_take_abilities():
    hero = HERO | {"vitality": 7, "agent": "auto", "abilities": "second wind 2, poison 1"}
    fight = scenario("hybor", hero, FOE | {"vitality": 6, "abilities": "regeneration 1, extra attacks"})
    plain, remembering = (Engine(fight, fights).play(1, 0, 20_000) for fights in (0, 10**6))
    assert plain == remembering
    assert hybor.odds(fight).as_json()["wins"]["Hero"] == pytest.approx(
        plain.wins[0] / 20_000, abs=4 * 0.5 / 20_000**0.5
    )


@pytest.mark.slow
def test_a_number_can_be_swept():
    points = hybor.sweep(scenario("hybor", HERO, FOE), {"Foe.capacités.Régénération": [0, 3]}, 300, seed=1).points
    weak, strong = (each.tally.wins[1] for each in points.values())
    assert strong > weak


@pytest.mark.parametrize(
    "written",
    [
        ["regeneration 2", "extra_attacks 1"],
        "Régénération 2 ; attaque supplémentaire",
        "REGENERATION (2), Extra attacks: +1",
        {"Régénération": 2, "extra attacks": 1},
    ],
)
def test_abilities_are_written_in_many_ways(written):
    [hero, _] = scenario("hybor", HERO | {"capacités": written}, FOE).world["fighters"]
    assert hero["abilities"] == {"regeneration": 2, "extra_attacks": 1}


@pytest.mark.parametrize(
    ("written", "said"),
    [
        (["regenaration 2"], "did you mean “regeneration”?"),
        (["Enchainment"], "did you mean “Enchaînement”?"),
        (["flight"], "use one of: regeneration, extra_attacks"),
        (["poison 21"], "21 is not between 0 and 20"),
        (["poison 1.5"], "a whole number is needed"),
        (["poison 1", "venin 2"], "given twice"),
        (3, "a list in [ ] is needed"),
    ],
)
def test_a_mistake_in_a_characters_abilities(written, said):
    with pytest.raises(InputError) as error:
        scenario("hybor", HERO | {"abilities": written}, FOE)
    assert said in str(error.value)


def test_a_spreadsheet_names_abilities_and_keeps_a_gms_own_words_as_notes(tmp_path):
    path = tmp_path / "a.csv"
    path.write_text(
        "Nom;Mental;Physique;Social;Capacités;Peur\nA;1;2;3;Régénération 2, Vision nocturne;du noir", "utf-8"
    )
    with pytest.warns(HyborWarning, match="no ability “Vision nocturne”"):
        [read] = read_roster(HYBOR, path)
    assert read["abilities"] == {"regeneration": 2}
    assert read["#notes"].splitlines() == ["Capacités – Vision nocturne", "Peur – du noir"]
    path.write_text("Nom;Mental;Physique;Social;Capacités\nA;1;2;3;Régénératon 2", "utf-8")
    with pytest.raises(InputError, match="did you mean"):
        read_roster(HYBOR, path)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("title", ["Capacités", "Pouvoirs", "Abilities", "Powers"])
def test_a_column_of_abilities_raises_no_doubt(title, tmp_path):
    (path := tmp_path / "a.csv").write_text(f"Nom;Mental;Physique;Social;{title}\nA;1;2;3;Peur\nB;1;2;3;", "utf-8")
    assert [each["abilities"] for each in read_roster(HYBOR, path)] == [{"fear": 2}, {}]


@pytest.mark.parametrize("cell", ["Régénération\u00a02", "2 régénération", "Régénération x2", "régénération×2"])
def test_a_cell_gives_its_number_as_people_type_it(cell, tmp_path):
    (path := tmp_path / "a.csv").write_text(f"Nom;Mental;Physique;Social;Capacités\nA;1;2;3;{cell}", "utf-8")
    assert read_roster(HYBOR, path)[0]["abilities"] == {"regeneration": 2}


@pytest.mark.parametrize(
    "cell",
    ["Régénération (2) + Peur 1", "Régénération x2 / peur 1", "Peur 1 et Régénération +2.", "fear 1 & 2 regeneration"],
)
def test_a_cell_joins_abilities_as_people_do(cell, tmp_path):
    rows = f"Nom;Mental;Physique;Social;Capacités\nA;1;2;3;{cell}\nB;1;2;3;Aucune"
    (path := tmp_path / "a.csv").write_text(rows, "utf-8")
    with warnings.catch_warnings(action="error"):
        assert [each["abilities"] for each in read_roster(HYBOR, path)] == [{"regeneration": 2, "fear": 1}, {}]


def test_a_gms_own_words_are_not_cut_at_and(tmp_path):
    (path := tmp_path / "a.csv").write_text(
        "Nom;Mental;Physique;Social;Capacités\nA;1;2;3;Peur et dégoût du feu", "utf-8"
    )
    with pytest.warns(HyborWarning, match="“Peur et dégoût du feu”"):
        assert read_roster(HYBOR, path)[0]["abilities"] == {}


def test_a_near_miss_is_answered_in_the_readers_spelling(tmp_path):
    (path := tmp_path / "a.csv").write_text("Nom;Mental;Physique;Social;Capacités\nA;1;2;3;Régénératon", "utf-8")
    assert "est-ce «\xa0régénération" in run("check", path, "--game", "hybor", "--lang", "fr").stderr.lower()


def test_a_house_rule_may_be_headed_by_its_name():
    written = {"quand": "blessure grave", "coût": "1 rage", "effet": "ignorer la blessure"}
    game = apply_house_rules(HYBOR, {"capacités": {"Peau d’écorce": written}}, "r.toml")
    wanted = {"name": "Peau d’écorce", "when": "serious_wound", "cost": ["rage 1"], "do": ["ignore_wound"]}
    assert game.abilities.house == {"peau_d_ecorce": wanted}


@pytest.mark.parametrize(
    ("id", "change", "said"),
    [
        ("a", {"when": "serious_wond"}, "did you mean “serious_wound”?"),
        ("a", {"when": "hits"}, "“ignore_wound” does not go with “hits”; use one of: regain, harm_foe"),
        ("a", {"do": "volley"}, "“volley” does not go with “serious_wound”"),
        ("a", {"do": "ignore_wound 2"}, "takes no number"),
        ("a", {"do": []}, "abilities.a.do: this key is needed"),
        ("a", {"cost": "rage 0"}, "0 is not between 1 and 20"),
        ("a", {"cost": ["rage", "rage"]}, "given twice"),
        ("a", {"give": "villains"}, "use one of: nobody, heroes, foes, all"),
        ("a", {"name": "{who}"}, "no braces"),
        ("a", {"name": "Peur"}, "“Peur” already names another ability"),
        ('a")', {}, "an ability’s id"),
    ],
)
def test_a_mistake_in_a_house_rule(id, change, said):
    with pytest.raises(InputError) as error:
        apply_house_rules(HYBOR, {"abilities": {id: SHRUG | change}}, "r.toml")
    assert said in str(error.value)


def test_house_rules_change_a_games_own_ability_key_by_key_and_read_back():
    written = {"abilities": {"Régénération": {"give": "foes", "number": 3}}, "sentences": "No, <b>{shields}</b>."}
    game = apply_house_rules(HYBOR, written, "r.toml")
    numbers = [game.abilities["regeneration"].number_for({"player": each, "abilities": {}}) for each in (True, False)]
    assert numbers == [0, 3]
    assert apply_house_rules(HYBOR, json.loads(json.dumps(changed_rules(game))), "r").abilities is game.abilities
    assert changed_rules(game.without_house_rules()) == changed_rules(HYBOR) == {}
    *_, abilities, sentences = (page.passages[0].text for page in rulebook(game, "en").pages)
    assert "Regeneration N (house rule) As its turn starts, it regains N vitality. Every non-player" in abilities
    assert sentences.endswith("The table does, by hand. No, <b>{shields}</b>.")


def test_every_ability_is_worded_in_each_language_and_some_ready_character_has_it(game):
    assert {id for each in ready_characters(game) for id in each["abilities"]} == set(game.abilities)
    english, french = (game.abilities.listing(game.texts(each)) for each in ("en", "fr"))
    for group, key in (("abilities", "sentence"), ("triggers", "words"), ("costs", "words"), ("effects", "words")):
        assert all(
            one[key] != other[key] and "{" not in one[key] + other[key]
            for one, other in zip(english[group], french[group], strict=True)
        )


def test_new_files_use_auto_and_the_templates_example_is_an_ability(game, tmp_path):
    for kind in ("scenario", "rules"):
        run("init", kind, tmp_path / f"{kind}.toml", "--game", game.id)
    assert hybor.load_scenario(tmp_path / "scenario.toml").agents == ["auto"]
    lines = (tmp_path / "rules.toml").read_text(encoding="utf-8").partition("## [abilities")[2].replace("## ", "")
    assert "my_ability" in apply_house_rules(game, tomllib.loads(f"[abilities{lines}"), "r.toml").abilities


@pytest.mark.thorough
def test_auto_wins_at_least_as_often_as_any_other_agent(game):
    characters, agents = ready_characters(game), list(game.agents)
    demo, wins = hybor.load_scenario(game.folder / "scenarios" / "demo.toml"), dict.fromkeys(agents, 0)
    for at, one in enumerate(characters):
        other = characters[(at + 5) % len(characters)] | {"index": 1, "side": 1, "agent": 0}
        for index, id in enumerate(agents):
            world = demo.world | {"fighters": [one | {"index": 0, "side": 0, "agent": index}, other]}
            wins[id] += Engine(replace(demo, world=world), 0, agents).play(1, 0, 4000).wins[0]
    assert wins["auto"] == max(wins.values())
