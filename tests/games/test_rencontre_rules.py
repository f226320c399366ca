"""Each of Rencontre's rules, as scripted duels."""

from types import SimpleNamespace

import pytest

import hybor
from hybor_core.files.scenario import load_scenario
from hybor_core.games.rencontre.movement import longest_run
from tests.support import ROOT, scenario, told

# Every mastery of theirs is 10, and their counters start at d20 + 15.
SKILLS = {"sabre": 5, "dodge": 5, "brawling": 5, "bow": 5}
PIRATE = {"aplomb": 5, "agility": 5, "perception": 5, "strength": 5, "skills": SKILLS}
SABRE = {"skill": "sabre", "parry": True}
BOW = {"skill": "bow", "range": 20, "missile": True}
FISTS = {"bare_hands": True}
DIE = {"critical_failure": 20, "failure": 11, "success": 10, "critical_success": 1}
ATTACK = {"action": "attack", "me": "A", "foe": "B"}
SHOOT = ATTACK | {"action": "shoot"}
RUN = ATTACK | {"action": "run"}


def play(moves, dice=(), answer=None, *, a=None, b=None, counters=(20, 19), engaged=False, **keys):
    """A acts on B in the middle of a sequence."""
    fighters = [PIRATE | {"name": name, "weapon": SABRE} | (own or {}) for name, own in (("A", a), ("B", b))]
    start = {
        name: {"counter": counter, "engaged": [other] if engaged else []}
        for name, other, counter in zip("AB", "BA", counters, strict=True)
    }
    script = {
        "start": {"round": 1, "fighters": start},
        "moves": moves,
        "dice": [[DIE.get(each, each)] for each in dice],
        "choices": [{"answer": answer}] if answer else [],
    }
    return hybor.duel(scenario("rencontre", *fighters, script=script, **keys))


def levels(duel):
    """The level of the wounds that A and B took."""
    taken = {values["who"]: values["level"] for values in told(duel, "wounded")}
    return taken.get(0, 0), taken.get(1, 0)


def field(duel, name):
    return tuple(fighter[name] for fighter in duel.world["fighters"])


@pytest.mark.parametrize("script", sorted((ROOT / "examples" / "scripts").glob("*.toml")), ids=lambda path: path.stem)
def test_each_shipped_script_meets_its_expectations(script):
    duel = hybor.duel(script)
    assert duel.scenario.expect.events or duel.scenario.expect.rolls
    assert duel.missed == ()


@pytest.mark.parametrize(
    ("parry", "attack", "event", "disarmed", "wounds"),
    [
        ("critical_failure", "critical_failure", "disarmed", (False, True), (0, 0)),
        ("critical_failure", "failure", "disarmed", (False, True), (0, 0)),
        ("critical_failure", "success", "read_as_defence", (False, False), (0, 2)),
        ("critical_failure", "critical_success", "read_as_defence", (False, False), (0, 4)),
        ("failure", "critical_failure", "read_as_defence", (False, False), (1, 0)),
        ("failure", "failure", "read_as_defence", (False, False), (0, 0)),
        ("failure", "success", "read_as_defence", (False, False), (0, 1)),
        ("failure", "critical_success", "read_as_defence", (False, False), (0, 3)),
        ("success", "critical_failure", "blocked", (False, False), (0, 0)),
        ("success", "failure", "blocked", (False, False), (0, 0)),
        ("success", "success", "blocked", (False, False), (0, 0)),
        ("success", "critical_success", "read_as_defence", (False, False), (1, 2)),
        ("critical_success", "critical_failure", "disarmed", (True, False), (0, 0)),
        ("critical_success", "failure", "disarmed", (True, False), (0, 0)),
        ("critical_success", "success", "disarmed", (True, False), (0, 0)),
        ("critical_success", "critical_success", "blocked", (False, False), (0, 0)),
    ],
)
def test_r14_each_cell_of_the_parry_table(parry, attack, event, disarmed, wounds):
    duel = play([ATTACK], [attack, parry], "parry")
    assert told(duel, event)
    assert (field(duel, "disarmed"), levels(duel), field(duel, "counter")) == (disarmed, wounds, (12, 14))


def test_r14_r15_parrying_with_and_against_bare_hands():
    monk = {"weapon": FISTS, "martial_arts": 1}
    assert told(play([ATTACK], ["success", 11], "parry", b=monk), "held_weapon")
    assert levels(play([ATTACK], ["failure", "critical_failure"], "parry", b=monk)) == (0, 1)
    assert told(play([ATTACK], ["success", "critical_success"], "parry", a={"weapon": FISTS}), "blocked")


@pytest.mark.parametrize(
    ("moves", "answer", "changes", "reason"),
    [
        ([ATTACK], "parry", {"b": {"weapon": FISTS}}, "martial arts"),
        ([ATTACK], "parry", {"b": {"weapon": {"skill": "sabre"}}}, "can parry"),
        ([ATTACK], "parry", {"counters": (20, 12)}, "above the attacker"),
        ([ATTACK], "parry", {"counters": (1, -1)}, "below 0"),
        ([SHOOT], "defend", {"a": {"weapon": BOW}}, "melee only"),
        ([SHOOT], "parry", {"a": {"weapon": BOW | {"missile": False}}}, "gunshot"),
        ([ATTACK], None, {"counters": (5, 6)}, "initiative"),
        ([ATTACK], None, {"b": {"position": 1}}, "too far"),
        ([SHOOT], None, {"a": {"weapon": BOW}, "b": {"position": 21}}, "too far"),
        ([SHOOT], None, {"a": {"weapon": BOW}, "engaged": True}, "disengage first"),
        ([SHOOT], None, {"a": {"weapon": BOW, "unloaded": True}}, "reloaded"),
        ([SHOOT | {"careful": True}], None, {"a": {"weapon": BOW, "reserved": True}}, "careful shot"),
        ([RUN], None, {"engaged": True}, "disengage first"),
        ([{"action": "reserve", "me": "A"}], None, {"a": {"reserved": True}}, "already reserved"),
    ],
)
def test_what_is_not_allowed_says_why(moves, answer, changes, reason):
    with pytest.raises(hybor.InputError, match=reason):
        play(moves, [10, 10], answer, **changes)


def test_r1_an_attribute_alone_counts_twice():
    check = {"action": "check", "me": "A", "attribute": "strength", "speciality": 2, "bonus": -1}
    checks = [check, check | {"skill": 1}, check | {"alone": False}]
    assert [each["mastery"] for each in told(play(checks, [5, 5, 5]), "checked")] == [11, 7, 6]


def test_r2_the_ends_of_the_die_are_critical_whatever_the_mastery():
    moves = [{"action": "check", "me": "A", "bonus": bonus} for bonus in (-20, 20)]
    assert [each["degree"] for each in told(play(moves, [1, 20]), "checked")] == [
        "critical_success",
        "critical_failure",
    ]


@pytest.mark.parametrize(
    ("changes", "counter"),
    [
        ({}, 22),
        ({"a": {"weapon": BOW, "perception": 9}}, 26),
        ({"a": {"weapon": BOW, "perception": 9}, "engaged": True}, 22),
        ({"a": {"disarmed": True, "skills": {"sabre": 9, "brawling": 1}}}, 18),
    ],
)
def test_r3_r4_a_new_counter_is_added_to_the_debt(changes, counter):
    assert field(play([{"action": "begin_round"}], [10, 10], counters=(-3, 0), **changes), "counter") == (counter, 25)


@pytest.mark.parametrize(
    ("changes", "position", "counter", "engaged"),
    [
        ({"b": {"position": 7}}, 7, 13, [1]),
        ({"b": {"position": -30}}, -20, 0, []),
        ({"a": {"reserved": True}, "b": {"position": 30}}, 12, 20, []),
    ],
)
def test_r5_r8_where_a_run_stops(changes, position, counter, engaged):
    runner = play([RUN], **changes).world["fighters"][0]
    assert (runner["position"], runner["counter"], runner["engaged"]) == (position, counter, engaged)


def test_on_a_map_the_tokens_give_the_distance():
    duel = play([RUN | {"distance": 6}], scene={"on_a_map": True})
    assert (told(duel, "closed_in")[0]["metres"], field(duel, "engaged")) == (5, ([1], [0]))


def test_r6_disengaging_breaks_the_pair_and_leaves_a_metre():
    duel = play([{"action": "disengage", "me": "A"}], engaged=True)
    assert (field(duel, "engaged"), field(duel, "position"), field(duel, "counter")) == (([], []), (-1, 0), (14, 19))


def test_r7_a_reserve_answers_below_zero_and_after_seeing_the_die():
    duel = play([ATTACK], [10, 10], "parry", b={"reserved": True}, counters=(20, -5))
    kinds = [step["step"] for step in duel.steps if step["step"] != "tell"]
    assert (kinds, field(duel, "counter"), field(duel, "reserved")) == (
        ["roll", "ask", "roll"],
        (12, -5),
        (False, False),
    )


def test_r7_a_reserve_interrupts_once_the_other_action_is_over():
    runner = PIRATE | {"name": "A", "weapon": SABRE, "position": 5, "agent": "reckless"}
    waiting = PIRATE | {"name": "B", "weapon": SABRE | {"level": 3}, "reserved": True, "agent": "ambusher"}
    duel = hybor.duel(scenario("rencontre", runner, waiting, script={"dice": [[20], [1], [10]]}))
    assert (duel.winner, field(duel, "counter")) == ("B", (30, 16))


def test_r10_giving_up_is_a_critical_failure_that_costs_nothing():
    duel = play([ATTACK], ["failure"], "give_up")
    assert (levels(duel), field(duel, "counter")) == ((0, 1), (12, 19))


def test_r12_a_missile_is_parried_at_a_penalty_and_nobody_is_disarmed():
    duel = play([SHOOT | {"careful": True}], [13, 1], "parry", a={"weapon": BOW})
    masteries = [told(duel, event)[0]["mastery"] for event in ("attack_rolled", "answer_rolled")]
    assert (masteries, field(duel, "disarmed"), field(duel, "counter")) == ([13, 7], (False, False), (10, 14))


def test_r17_a_failed_shot_deals_nothing_and_reloading_has_its_price():
    duel = play([SHOOT, {"action": "reload", "me": "A"}], ["failure"], "give_up", a={"weapon": BOW}, counters=(30, 1))
    assert (levels(duel), field(duel, "counter")[0], field(duel, "unloaded")[0]) == ((0, 0), 14, False)


@pytest.mark.parametrize(
    ("attack", "dodge", "level"),
    [
        ("success", "success", 0),
        ("critical_success", "success", 2),
        ("success", "failure", 1),
        ("failure", "critical_failure", 1),
    ],
)
def test_r13_a_dodge_avoids_all_or_nothing_and_never_hurts(attack, dodge, level):
    assert levels(play([ATTACK], [attack, dodge], "dodge")) == (0, level)


def test_r15_a_dropped_weapon_adds_nothing_until_it_is_picked_up():
    a = {"weapon": SABRE | {"level": 2}, "disarmed": True}
    assert levels(play([ATTACK], [10, 11], "defend", a=a)) == (0, 1)
    assert levels(play([{"action": "pick_up", "me": "A"}, ATTACK], [10, 11], "defend", a=a, counters=(30, 1))) == (0, 3)


def test_r16_r17_the_defender_adds_weapon_and_strength_too():
    duel = play([ATTACK], [10, 1], "defend", b={"weapon": SABRE | {"level": 3, "wounds": 1}, "strength": 8})
    assert [(each["who"], each["level"], each["wounds"]) for each in told(duel, "wounded")] == [(1, 1, 1), (0, 4, 3)]


def test_r18_a_wound_moves_up_past_full_bars():
    duel = play([ATTACK], [10, 11], "defend", b={"wounds_1": 4, "wounds_2": 3, "wounds_3": 1}, a={"strength": 8})
    assert (field(duel, "wounds_3")[1], field(duel, "wounds_4")[1], duel.winner) == (2, 1, "A")


def test_house_rules_replace_both_tables():
    rules = {"parry_table": [["as_defence"] * 3] * 4, "damage_table": [[3] * 4] * 4}
    assert levels(play([ATTACK], [10, 10], "parry", rules=rules)) == (3, 3)
    with pytest.raises(hybor.InputError, match="4 rows of 4"):
        play([], rules={"damage_table": [[1, 2]]})


def test_r5_a_cost_above_reserving_gets_a_warning():
    with pytest.warns(hybor.HyborWarning, match=r"cost_attack \(13\) is above cost_reserve"):
        play([], rules={"cost_attack": 13})


@pytest.mark.parametrize("cost_metre", [1, 3])
def test_r8_a_reserved_run_is_as_long_whatever_a_metre_costs(cost_metre):
    game = load_scenario(
        scenario("rencontre", PIRATE | {"name": "A"}, PIRATE | {"name": "B"}, rules={"cost_metre": cost_metre})
    ).game
    with game.in_force():
        assert longest_run(None, SimpleNamespace(reserved=True)) == game.rules.cost_reserve == 12
