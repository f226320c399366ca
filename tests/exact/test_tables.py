import json
from collections import Counter
from fractions import Fraction

import pytest

import hybor
from hybor_core import Pool
from simulator.exact.actions import action_odds
from simulator.exact.dice import chances_of
from simulator.exact.rolls import roll_odds
from simulator.exact.table import every_play
from tests.exact.awkward import awkward
from tests.support import CASES, ROOT, run

CHAMPION, SABRES = CASES / "hybor-champion.toml", CASES / "rencontre-sabres.toml"
POOLS = [
    Pool(0, 6),
    Pool(4, 6, keep_highest=3),
    Pool(4, 4, keep_lowest=2),
    Pool(5, 4, success_on=3),
    Pool(4, 4, keep_lowest=3, success_on=3),
    Pool(4, 3, faces=(-1, 0, 1)),
]


@pytest.mark.parametrize("reading", ["total", "kept", "faces"])
@pytest.mark.parametrize("pool", POOLS, ids=repr)
def test_a_pools_chances_are_those_of_listing_every_throw(pool, reading):
    throws = Counter(getattr(pool.read(thrown), reading) for thrown in pool.throws())
    found = {getattr(dice, reading): chance for dice, chance in chances_of(pool, reading)}
    assert found == {seen: Fraction(ways, throws.total()) for seen, ways in throws.items()}


LOOKS = {
    "successes": lambda dice: sum(face >= 3 for face in dice.faces),
    "one die twice": lambda dice: (dice.faces[0] > 1, dice.faces[0] != 3, bool(dice.faces[1])),
    "arithmetic": lambda dice: int(7 - dice.faces[0] * dice.faces[1] + max(dice.faces) % 2 + len([0] * dice.faces[2])),
    "pairs": lambda dice: dice.faces.count(dice.faces[0]),
    "faces, then total": lambda dice: (dice.faces[0] > 1, dice.total),
    "total, then faces": lambda dice: (dice.total, dice.faces[0] > 1, dice.kept),
    "total, then kept": lambda dice: (dice.total, dice.kept[0]),
}


@pytest.mark.parametrize("look", LOOKS)
@pytest.mark.parametrize("pool", [Pool(3, 4, keep_highest=2), Pool(3, 4, faces=(0, 1, 1, 3))], ids=repr)
def test_lazy_dice_give_what_listing_every_throw_does(pool, look):
    played, found = awkward(), Counter()
    for table in every_play(played.game, played.world, lambda table: None):
        seen = LOOKS[look](table.roll(None, pool))
        found[seen] += table.chance
    throws = Counter(LOOKS[look](pool.read(thrown)) for thrown in pool.throws())
    assert found == {seen: Fraction(ways, throws.total()) for seen, ways in throws.items()}


def test_an_exchange_with_rerolls_has_a_table(tmp_path):
    embers, rules = ROOT / "examples" / "embers", tmp_path / "rules.toml"
    rules.write_text("embers = 0", "utf-8")
    found = action_odds(embers / "scenarios" / "demo.toml", "strike", game=embers, rules=rules)
    assert sum(each.chance for each in found.outcomes) == 1
    assert 0 < found.events["hurt"] < 1


def test_an_exchange_with_too_many_ways_gives_no_table(monkeypatch):
    monkeypatch.setattr("simulator.exact.actions.MOST_PATHS", 399)
    result = run("odds", SABRES, "--action", "attack")
    assert (result.exit_code, result.stdout) == (2, "")
    assert "hybor simulate" in result.stderr


def test_an_attack_roll_worked_out_from_the_rules():
    # 2d6+4 against 8: the dice miss on 2 to 4, and wound seriously from 9.
    expected = {"miss": Fraction(6, 36), "light": Fraction(20, 36), "serious": Fraction(10, 36)}
    assert roll_odds(CHAMPION, "attack").chances() == expected


def test_inputs_and_fighters_reach_a_roll():
    options = ["--roll", "attack", "--by", "Champion picte", "--set", "bonus=-2", "--set", "advantage=yes", "--json"]
    found = json.loads(run("odds", CHAMPION, *options).stdout)
    assert (found["pool"], found["modifier"], found["against"]) == ("3d6kh2", 3, 7)
    assert found["rows"][0]["fraction"] == "1/216"


def test_names_may_be_french():
    french = roll_odds(CHAMPION, "attaque", by="borvann", inputs={"avantage": "oui"})
    assert french == roll_odds(CHAMPION, "attack", inputs={"advantage": True})
    assert french.pool == "3d6kh2"


def test_an_exchange_follows_the_agents_answers():
    # A 5 or a 6 on the dice is a partial success: the berserker spends Rage, and the other suffers a riposte.
    assert action_odds(CHAMPION, "attack").events["raged"] == Fraction(9, 36)
    assert "riposted" not in action_odds(CHAMPION, "attack").events
    assert action_odds(CHAMPION, "attack", by="Champion picte").events["riposted"] == Fraction(7, 36)


def test_an_exchange_takes_both_dice():
    found = action_odds(SABRES, "attack")
    assert sum(each.chance for each in found.outcomes) == 1
    assert min(each.chance for each in found.outcomes) == Fraction(1, 400)
    assert sum(each.chance for each in found.outcomes if each.out) == found.events["went_out"]


@pytest.mark.parametrize("language", ["en", "fr"])
def test_every_roll_and_action_has_a_table_or_a_refusal(game, language):
    demo = game.folder / "scenarios" / "demo.toml"
    loaded = hybor.load_scenario(demo)
    for id in game.rolls:
        assert sum(chance for _, chance in roll_odds(loaded, id).rows) == 1
        result = run("odds", demo, "--roll", id, "--lang", language)
        assert (result.exit_code, result.stderr) == (0, "")
    results = {id: run("odds", demo, "--action", id, "--lang", language) for id in game.actions}
    assert any(result.exit_code == 0 for result in results.values())
    for id, result in results.items():
        assert ("%" in result.stdout and not result.stderr) or f"`{id}`" in result.stderr


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--roll", "attack", "--set", "bonus=1", "--set", "bonus=2"], "--set bonus=2: give each name once"),
        (["--roll", "initiative", "--against", "Borvann"], "--against Borvann: this roll or action does not depend"),
        (["--action", "new_scene", "--by", "Borvann"], "--by Borvann: this roll or action does not depend"),
    ],
)
def test_no_option_is_silently_dropped(options, cause):
    result = run("odds", CHAMPION, *options)
    assert (result.exit_code, result.stdout) == (2, "")
    assert cause in result.stderr


def test_an_actions_events_are_put_into_the_readers_words():
    printed = run("odds", CHAMPION, "--action", "attack", "--lang", "fr").stdout
    assert "X attaque Y" in printed
    assert "attacked" not in printed
