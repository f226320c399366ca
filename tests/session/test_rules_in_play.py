"""The built-in games at a table, where the rules meet the map, the tracker and the sheets."""

import pytest
from selectolax.lexbor import LexborHTMLParser

import hybor
from hybor_core.model import blank_record
from simulator.verify.session.driver import GM
from simulator.verify.session.examples import Watcher
from simulator.verify.shipped import find_shipped

FOLDERS = {"foundry": "foundry", "mod": "roll20"}
PIRATE = {"aplomb": 10, "agility": 10, "perception": 5, "strength": 8, "skills": {"sabre": 3, "knife": 1}}
HERO = {"mental": 1, "physique": 3, "social": 2}


@pytest.fixture
def table(exported, driver_of):
    """A driver on a platform, with a hero, a foe and a second hero."""

    def lay(id, part, own):
        game = hybor.load_game(id)
        [shipped] = find_shipped(exported(id) / FOLDERS[part] / id)
        driver = driver_of(part, shipped, game)
        with game.in_force():
            seats = [{"index": at, "name": name, "side": at % 2, "player": at != 1} for at, name in enumerate("ABC")]
            world = driver.examples.unhurt()
            world["fighters"] = [blank_record(game.fighter) | own | seat for seat in seats]
        driver.lay(world)
        driver.world = world
        return driver

    return lay


def begin(driver):
    """Begin a fight in which A has the initiative."""
    with driver.game.in_force():
        for seed in range(50):
            rules = Watcher(driver.game, driver.world, seed)
            rules.play(1)
            if rules.moves[0].next_actor == 0 and rules.moves[0].world["fighters"][0]["counter"] > 36:
                return driver.play(rules.moves[0])
    raise AssertionError


def act(driver, id, **inputs):
    with driver.game.in_force():
        defaults = {each.name: each.blank() for each in driver.game.actions[id].parameters}
        return driver.send(GM, driver.action(id, defaults | inputs))


def click(platform, name):
    platform.do("click", "ann", "window", f'[name="{name}"]')


def shown(platform, selector):
    page = LexborHTMLParser(platform.do("html", "ann", "window"))
    return [" ".join(each.text().split()) for each in page.css(selector)]


def test_an_attribute_counts_twice_until_a_skill_is_chosen_and_one_skill_counts(table):
    platform = table("rencontre", "foundry", PIRATE).platform
    platform.do("sheet", "ann", 0)
    click(platform, "roll.system.strength")
    masteries = shown(platform, "[data-against]")
    for tick, is_on in ((0, True), (1, True), (1, False)):
        platform.do("enter", "ann", "window", f'[data-tick="{tick}"]', is_on)
        masteries += shown(platform, "[data-against]")
    first, second = (8 + int(each) for each in shown(platform, "[data-tick] ~ b"))
    assert masteries == [f"Mastery: {each}" for each in (16, first, second, 16)]
    platform.do("sheet", "ann", 0)
    click(platform, "roll.system.skills.bow")
    assert shown(platform, "[data-against]") == ["Mastery: 10"]


def test_a_surprised_hero_has_no_talent_to_tick(table):
    own = HERO | {"surprised": True, "trades": ["Smith"], "talents": [{"name": "Climbing", "bonus": 2}]}
    platform = table("hybor", "foundry", own).platform
    platform.do("sheet", "ann", 0)
    click(platform, "roll.system.physique")
    assert shown(platform, "[data-tick] ~ span") == ["Smith"]


def test_a_run_after_a_disengagement_costs_one_point(table):
    driver = table("rencontre", "foundry", PIRATE)
    move = "await fighters[at].getActiveTokens()[0].document.update({ x });"
    driver.platform.run(move, at=1, x=1500)
    begin(driver)

    def cost_of_a_run():
        before = driver.observe().fighters[0]["counter"]
        options = "{ actor: fighters[0], inputs: { foe: fighters[1].uuid }, ask: false }"
        driver.platform.run(f"await game.system.api.startAction('run', {options});")
        return before - driver.observe().fighters[0]["counter"]

    assert cost_of_a_run() == 14
    assert "engaged" in driver.observe().statuses[0]
    driver.platform.run("await fighters[1].update({ system: { counter: 99 } });")
    assert act(driver, "disengage", me=1) == ""
    driver.platform.run("await fighters[0].update({ system: { counter: 200 } });")
    assert cost_of_a_run() == 1


@pytest.mark.parametrize("part", FOLDERS)
def test_a_pair_ends_when_one_leaves_and_a_reserved_action_belongs_to_its_fight(table, part):
    driver = table("rencontre", part, PIRATE | {"reserved": True})
    assert "only during a fight" in act(driver, "reserve", me=0)
    assert [each["reserved"] for each in begin(driver).fighters] == [False] * 3
    act(driver, "engage", me=0, foe=1)
    assert "engaged" in driver.observe().statuses[0]
    driver.leave(1)
    assert "engaged" not in driver.observe().statuses[0]
    assert (act(driver, "reserve", me=0), driver.observe().fighters[0]["reserved"]) == ("", True)
    driver.end_fight()
    assert not driver.observe().fighters[0]["reserved"]


def test_outside_a_fight_the_gm_may_turn_a_backfire_on_an_ally(table):
    platform = table("hybor", "foundry", HERO).platform
    platform.do("loadDice", [{"step": "roll", "pool": "2d6", "thrown": [1, 1]}])
    platform.run("await game.system.api.startAction('cast', { actor: fighters[0], ask: false });", "ann")
    platform.do("click", "gm", -1, '[data-answer="2"]')
    assert [each["serious_wound"] for each in platform.observe().fighters] == [False, False, True]
