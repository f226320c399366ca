"""The optimised fight gives Python's tallies and Python's errors, whatever it leaves out or keeps an index of."""

from textwrap import indent

import pytest

import hybor
from hybor_core.files.scenario import scenario_from
from simulator.sampling.job import job_for
from simulator.sampling.python_tally import play_in_python
from simulator.v8 import warm_context
from tests.compiler.small_game import SOURCE
from tests.support import CASES, import_source, scenario

pytestmark = pytest.mark.filterwarnings("ignore::hybor.HyborWarning")
# More than one word of bits, three sides, and someone who comes late.
CROWD = [
    {"name": "Ada", "side": "A", "count": 3, "player": True},
    {"name": "Bo", "side": "B", "count": 30},
    {"name": "Cy", "side": "C", "count": 2},
    {"name": "Di", "side": "A", "arrives": 2},
]
# One word of bits, and so few that loops are written out.
BAND = [CROWD[0], CROWD[1] | {"count": 4}, CROWD[3]]
FEW = [{"name": "Ada", "player": True, "total": 2}, {"name": "Bo"}, {"name": "Cy", "total": -5}]
IS_OUT = "me.hurt >= 3 + me.index"
LOOPS = """
total = 0
for other in table.fighters:
    if other.marked:
        other.marked = False
        table.fighters[(other.index + 7) % len(table.fighters)].marked = True
        total += other.index
for ally in table.fighters:
    if ally.side != me.side or not is_fighting(ally):
        continue
    if ally.index > 20:
        break
    total += ally.index
me.hated.add(foe)
for hated in table.fighters:
    if hated in me.hated:
        me.hated.add(table.fighters[min(hated.index + 17, len(table.fighters) - 1)])
        me.hated.discard(hated)
        total += hated.index
foe.marked = total % 2 == 0
return total + sum(each.index for each in table.fighters if are_foes(me, each)) + any(it.marked for it in me.hated)
"""
LISTS_AND_DICE = """
counts = [1] * (2 + me.index % 2)
counts[-1] += foe.index
counts.append(table.roll(me, Pool(9, 6, success_on=5)).total)
counts.append(table.roll(me, Pool(5, 6)).total + table.roll(me, Pool(8, 6) - Pool(1, 4) + 2).total)
counts.append(table.roll(me, best_of(Pool(1, 8), Pool(2, 4))).total + table.draw(100_000))
return counts[-1] + counts[-2] + counts[-3] + counts[-4] + len(counts)
"""
LADDERS = """
total = table.roll(me, Pool(3, 4, keep_lowest=2) if me.hurt > 0 or foe.marked else Pool(2, 4)).total - 4
steps = -3 if total > 2 else 7 if total == 0 else 1 if total <= -2 else 2
odd = 5 if me.rival is not None and me.rival.marked else -1
me.rival, foe.marked = foe, total != 1 and steps > 0
table.tell(shown, steps)
return steps + odd + (0 if foe.marked and total < 1 else -2) + (total in (1, me.hurt, -2))
"""
TRAITS_AND_LISTS = """
mine, theirs = me.total * 2 + len(me.belt) + me.lore.get("a", 4), foe.total * 2 + len(foe.belt) + me.belt[0].doses
me.gear.append(Potion(stance=Stance.HIGH, doses=table.draw(3)))
me.gear[-1].marks.append(mine)
kept = copy_of(me.gear.pop(0))
return mine - theirs + kept.doses + sum([*kept.marks, *me.log, first()]) + first([me.total])
"""
FEW_LOOPS = """
total = 0
for other in table.fighters:
    if other is me:
        continue
    if other.hurt > me.hurt:
        break
    total += 1 + other.index
for unmarked in table.fighters:
    if not unmarked.marked or unmarked.big > 2:
        unmarked.big, unmarked.marked = table.draw(4), True
        total += unmarked.index
return total
"""
# The priority, when one is out, and what a blow does besides.
GAMES = {
    "an order that stands, with more turns and fighters who rise": (
        "me.index % 3",
        "me.hurt >= 2",
        "foe.ready = table.draw(3) == 0\ntable.fighters[table.draw(len(table.fighters))].hurt = 0\nreturn 1",
    ),
    "an order that each blow changes": ("me.big - me.hurt", "me.hurt >= 2", "me.big = table.draw(5)\nreturn me.index"),
    "priorities that outgrow the index": ("me.big", "me.hurt >= 2", "me.big = table.draw(3) * 1000000\nreturn 0"),
    "or never fit it": ("me.index % 4 * 1000000", "me.hurt >= 2", "return 0"),
    "rules that read too much for any index": ("len(me.spare)", "len(me.log) > 2", "foe.log.append(1)\nreturn 0"),
    "loops that change whom they are for": ("0", "me.hurt >= 2", LOOPS),
    "lists that are used again, and dice of many ways": ("0", "me.hurt >= 3", LISTS_AND_DICE),
    "choices that become arithmetic": ("0", "me.hurt >= 4", LADDERS),
    "sums of traits, and new records": ("me.total + 1", "me.hurt >= 4", TRAITS_AND_LISTS),
    "loops that skip and stop": ("0", "me.hurt >= 4", FEW_LOOPS),
}


def crowd_in(folder, priority, is_out, body, join="pass", distance=None):
    source = SOURCE.format(helpers="", body=indent(body.strip(), "    "))
    for old, new in (
        ("-> int:\n    return 0\n\ndef take_turn", f"-> int:\n    return {priority}\n\ndef take_turn"),
        (IS_OUT, is_out),
        ("TURNS = Turns(", f"def join(table: Table, me: Fighter) -> None:\n    {join}\n\nTURNS = Turns(join=join, "),
        ("is_out=is_out)", f"is_out=is_out, redraw_each_round={join != 'pass'})"),
        ("    big: int", "    marked: bool = track(False)\n    total: int = trait(0)\n    big: int"),
    ):
        assert old in source
        source = source.replace(old, new)
    if distance:
        rule = f"def distance(me: Fighter, foe: Fighter) -> int:\n    return {distance}\n\n"
        source = source.replace("TURNS = Turns(", f"{rule}TURNS = Turns(distance=distance, ")
    written = {"game": "small", "fighters": CROWD, "max_rounds": 4}
    return scenario_from(written, "small.toml", game=import_source(folder, source).GAME)


def assert_plays_as_python(played, fights):
    assert job_for(played).play(3, 0, fights, True) == play_in_python(played, 3, 0, fights, True)


@pytest.mark.parametrize("name", GAMES)
def test_a_crowd_plays_as_in_python(name, tmp_path):
    assert_plays_as_python(crowd_in(tmp_path, *GAMES[name]), 3)


def seated(played, fighters, **more):
    return scenario_from(played.written | {"fighters": fighters, **more}, "small.toml", game=played.game)


@pytest.mark.parametrize("name", list(GAMES)[-5:])
def test_and_so_do_a_band_and_a_few(name, tmp_path):
    crowd = crowd_in(tmp_path, *GAMES[name])
    for fighters in (BAND, FEW):
        assert_plays_as_python(seated(crowd, fighters), 12)


@pytest.mark.parametrize(
    ("join", "is_played_once"),
    [
        ("me.hated.add(table.fighters[0]); me.log.append(me.index); me.big += 1", True),
        ("me.big = table.draw(3)", False),
        ("table.tell(shown, 1)", False),
    ],
)
def test_an_opening_is_played_once_unless_it_draws_or_tells(join, is_played_once, tmp_path):
    body = "me.hated.add(foe)\nme.log.append(1)\nme.big += 1\nreturn me.big + len(me.log) + len(me.hated)"
    played = seated(crowd_in(tmp_path, "0", IS_OUT, body, join), FEW)
    assert_plays_as_python(played, 12)
    with warm_context(job_for(played).source) as v8:
        assert v8.value("$seats.isOpened") == is_played_once


@pytest.mark.parametrize(
    "sides",
    [
        {side: {"focus_fire": True} for side in "AB"},
        {"A": {"yields_after": 3}, "B": {"yields_after": 5}, "C": {"yields_after": 1}},
        {"B": {"yields_with_leader": True}, "C": {"yields_after": 2}},
    ],
)
def test_focus_fire_and_morale_among_three_sides_whose_fighters_rise(sides, tmp_path):
    body = "table.fighters[table.draw(len(table.fighters))].hurt = 2 * table.draw(2)\nreturn 1"
    fighters = [*CROWD, {"name": "Chief", "side": "B", "leader": True}, {"name": "Ann", "side": "A", "leader": True}]
    assert_plays_as_python(seated(crowd_in(tmp_path, "0", "me.hurt >= 2", body), fighters, sides=sides), 6)


@pytest.mark.parametrize(
    ("distance", "is_indexed"),
    [
        ("abs(me.big - foe.big)", True),
        ("foe.big % 2 if foe in me.hated else abs(me.big - foe.big) - 1", True),
        ("foe.index // 3", True),
        ("abs(me.big - foe.big) + foe.hurt", False),
        ("foe.big + (me in foe.hated)", False),
        ("foe.big + (foe is me.rival)", False),
    ],
)
def test_the_nearest_foe_is_found_as_fighters_move_fall_and_rise(distance, is_indexed, tmp_path):
    body = """
other = table.fighters[table.draw(len(table.fighters))]
other.big, other.hurt, me.rival = table.draw(9) - 2, 0, other
me.hated.add(other)
other.hated.add(foe)
me.target = None
return 1
"""
    crowd = crowd_in(tmp_path, "0", "me.hurt >= 2", body, distance=distance)
    assert ("=> $nearest(" in job_for(crowd).source) == is_indexed
    assert_plays_as_python(crowd, 3)


@pytest.mark.parametrize(
    ("body", "error"),
    [
        ("counts = [0] * 2\ncounts.append(1)\ncounts.clear()\nreturn counts[0]", "index out of range"),
        ("rival: Fighter = me.rival\nreturn rival.total", "null"),
        ("rival: Fighter = me.rival\ntable.tell(shown, rival.total + 1)\nreturn 0", "null"),
        (
            "for other in table.fighters:\n    if 1 // other.hurt > 0 and other.marked:\n        return 1\nreturn 0",
            "zero",
        ),
    ],
)
def test_an_error_is_raised_though_nothing_comes_of_its_line(body, error, tmp_path):
    with pytest.raises(hybor.GameError, match=error):
        job_for(crowd_in(tmp_path, "0", IS_OUT, body)).play(3, 0, 1)


@pytest.mark.slow
def test_named_foes_focus_fire_and_morale_in_a_band():
    hero, raider = hybor.load_scenario(CASES / "hybor-band.toml").written["fighters"]
    chief = raider | {"name": "Chief", "count": 1, "arrives": 2, "leader": True}
    fighters = [hero, hero | {"name": "Hunter", "count": 1, "target": "Chief"}, raider | {"surprised": True}, chief]
    sides = {"Raiders": {"focus_fire": True, "yields_after": 6, "yields_with_leader": True}}
    assert_plays_as_python(scenario("hybor", *fighters, sides=sides), 25)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("case", "index"), [("hybor-champion", "? $firstInOrder("), ("rencontre-sabres", "? $highestRanked(")]
)
def test_the_built_in_games_keep_their_order_in_an_index(case, index):
    written = hybor.load_scenario(CASES / f"{case}.toml").written
    played = scenario_from(written | {"fighters": [each | {"count": 20} for each in written["fighters"]]}, case)
    assert index in job_for(played).source
    assert_plays_as_python(played, 2)


def test_a_field_is_left_out_only_while_nobody_has_it():
    hero, foe = hybor.load_scenario(CASES / "hybor-champion.toml").written["fighters"]
    plain, gifted, more = (job_for(scenario("hybor", hero | {"talent": each}, foe)).source for each in (0, 1, 2))
    assert plain != gifted == more
