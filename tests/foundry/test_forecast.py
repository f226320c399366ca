"""The forecast: taking up a fight under way, and its worker and window, in the stand-in and in Chromium."""

from copy import copy
from dataclasses import replace
from random import Random

import pytest

import hybor
from exporters.foundry.forecast import forecast_agent, line_field, worker_script
from hybor_core import Agent
from hybor_core.engine import loop
from hybor_core.engine.generator import Generator
from hybor_core.engine.samples import sample_world
from hybor_core.engine.seeded import RecordingTable
from hybor_core.engine.world import world_on
from simulator.verify.findings import MismatchError
from simulator.verify.foundry.platform import FoundryPlatform
from simulator.verify.foundry.suite.forecast import forecast_fights, forecast_window
from simulator.verify.foundry.suite.tester import Tester
from simulator.verify.lockstep import cases_of
from tests.support import ROOT

# The games of the features leave most of their texts out.
pytestmark = pytest.mark.filterwarnings("ignore:.* lacks ")
FEATURES = ROOT / "tests" / "features"
HERO, FOE = {"name": "Ann", "player": True}, {"name": "Orc"}
ANY_FIGHT = "const result = FIGHT.play("


def tables(game, seed, count=1):
    world = sample_world(game, Random(seed), (0, 1, 0, 1))
    return [RecordingTable(game, world, Generator(seed)) for _ in range(count)]


def begin(table):
    loop.open_fight(table, False)
    return loop.wind_up(table, False) == loop.UNDECIDED and loop.open_round(table)


@pytest.mark.parametrize("source", ["hybor", "rencontre", FEATURES / "time"])
def test_a_fight_that_is_taken_up_ends_as_if_it_had_never_stopped(source):
    game, taken_up = hybor.load_game(source), 0
    with game.in_force():
        for seed in range(8):
            whole, stopped = tables(game, seed, 2)
            if begin(stopped) and all(loop.play_turn(stopped, False) for _ in range(seed % 3)):
                assert loop.finish_fight(stopped, 4) == loop.play_fight(whole, 4)
                assert (stopped.steps, world_on(stopped, game)) == (whole.steps, world_on(whole, game))
                taken_up += 1
    assert taken_up > 3


def test_a_latecomer_comes_in_and_a_turn_ended_by_hand_comes_back():
    game = hybor.load_game("hybor")
    with game.in_force():
        table = next(each for seed in range(50) for each in tables(game, seed) if begin(each))
        late, passed = [me for me in table.fighters if loop.is_fighting(me)][:2]
        late.present, passed.turn_ended_by_hand = False, True
        table.steps.clear()
        loop.finish_fight(table, 1)
    assert table.steps[1] == {"step": "tell", "event": "arrived", "values": {"who": late.index}}
    assert (table.round, passed.ready, passed.turn_ended_by_hand) == (1, True, False)


def test_the_line_is_found_from_the_distance_and_the_agent_is_auto_or_the_first():
    assert [line_field(hybor.load_game(id)) for id in ("hybor", "rencontre")] == [None, "position"]
    game = hybor.load_game("hybor")
    other = copy(game)
    for ids, agent in ((["plain", "auto"], "auto"), (["plain", "wild"], "plain")):
        other.agents = dict.fromkeys(ids)
        assert forecast_agent(other) == agent


def test_a_game_with_no_fights_ships_no_worker():
    assert worker_script(hybor.load_game(FEATURES / "peace")) == ""


def opened(platform):
    platform.run("await game.system.api.openForecast({ fights: 5 });")
    platform.do("elapse", 1000)
    return [each["toWorker"]["setup"]["world"] for each in platform.do("log") if "toWorker" in each]


def test_each_camp_stands_as_far_back_as_its_tokens(table):
    platform = table("rencontre", HERO | {"name": "Archer"}, HERO, FOE, FOE | {"name": "Sniper"})
    move = "for (const [at, token] of canvas.scene.tokens.contents.entries()) await token.update({ x: 100 * xs[at] });"
    platform.run(move, xs=[30, 20, 19, 0])
    (world,) = opened(platform)
    assert [me["position"] for me in world["fighters"]] == [0, 10, 10, 29]


def test_it_says_who_is_on_a_third_side_and_plays_nothing_without_heroes(table):
    platform = table("hybor", HERO, FOE, {"name": "<b>Bear", "side": 2})
    opened(platform)
    assert "against all others, by their tokens’ disposition: &lt;b&gt;Bear." in platform.do("html", "gm", "window")
    platform.run("await canvas.scene.tokens.contents[0].delete();")
    assert opened(platform) == []
    assert "There is no hero standing" in platform.do("html", "gm", "window")


def any_foe(table, me):
    return next(iter({foe.side: foe for foe in table.fighters if foe.side != me.side}.values()))


@pytest.mark.slow
def test_a_game_whose_agent_does_not_compile_is_still_exported_and_says_so(table):
    game = copy(hybor.load_game("hybor"))
    game.agents = {id: Agent(id, target=any_foe) for id in game.agents}
    platform = table(game, HERO, FOE)
    assert ("forecast.js" in platform.shipped.files, opened(platform)) == (False, [])
    assert "its agent could not be exported" in platform.do("html", "gm", "window")


def planted(shipped, file, old, new):
    assert old in shipped.text(file)
    return replace(shipped, files=shipped.files | {file: shipped.text(file).replace(old, new).encode()})


@pytest.mark.slow
def test_it_starts_from_before_a_card_that_waits(ship):
    with FoundryPlatform(*ship("hybor"), generation=14, language="fr") as platform, platform.game.in_force():
        tester = Tester(platform, cases_of(platform.game, False))
        forecast_fights(tester)
        world, move = tester.case(lambda world, move: move.questions and move.id == "attack")
        platform.lay(world)
        platform.do("enlist", [0, 1])
        tester.open_card(move)
        waits = platform.do("html", "gm", -1)
        platform.do("log")
        assert opened(platform)
        assert tester.read("gm", "window", "[data-note]") == [tester.ui("forecast.waiting")]
        assert platform.do("html", "gm", -1) == waits


@pytest.mark.thorough
@pytest.mark.parametrize(
    ("test", "file", "old", "new"),
    [
        (forecast_fights, "forecast.js", "table.round = start.round;", ""),
        (forecast_fights, "forecast.js", "keyOf(seed), Date", "keyOf(seed + 1), Date"),
        (forecast_fights, "forecast.js", "low: count === 0 ? 0 : centre - reach", "low: value"),
        (forecast_fights, "forecast.js", "turn_ended_by_hand = false", "turn_ended_by_hand = me.turn_ended_by_hand"),
        (forecast_fights, "system.js", "Math.max(0, nearest - ", "Math.max(0, nearest + "),
        (forecast_window, "system.js", "this.worker?.terminate();", ""),
        (forecast_window, "system.js", "!game.user.isGM || html", "html"),
        (forecast_window, "system.js", "...blank, index }", "index }"),
        (forecast_window, "system.js", "this.isStale = !isSame", "this.isStale ||= !isSame"),
    ],
)
def test_verify_catches_a_planted_fault(ship, test, file, old, new):
    shipped, game = ship("rencontre")
    faulty = planted(shipped, file, old, new)
    with FoundryPlatform(faulty, game) as platform, platform.game.in_force(), pytest.raises(MismatchError):
        test(Tester(platform, cases_of(platform.game, False)))


@pytest.mark.browser
def test_the_page_outlives_a_rule_that_throws_or_never_ends(browser, tmp_path):
    page = browser.new_context(offline=True).new_page()
    page.clock.install()
    page.goto(hybor.preview("hybor", tmp_path / "page.html").as_uri())
    page.wait_for_selector(".rules-sheet")
    stored, script = page.evaluate("server.data"), page.evaluate("DATA.files['forecast.js']")
    assert ANY_FIGHT in script

    def press(fault):
        page.evaluate("(text) => (DATA.files['forecast.js'] = text)", script.replace(ANY_FIGHT, fault + ANY_FIGHT))
        page.click(".rules-forecast-button")

    press("throw new Error('<i>broken');")
    assert page.inner_text("[data-failure]").endswith("The table is untouched. Error: <i>broken")
    press("for (;;);")
    page.wait_for_selector('[data-key="playing"]')
    page.clock.fast_forward(11_000)
    assert "seems never to end" in page.inner_text("[data-failure]")
    press("")
    page.wait_for_selector('.rules-forecast [aria-busy="false"] .rules-verdict')
    page.locator('[data-more="1"]').first.dblclick()
    page.wait_for_selector('.rules-band output:text-is("3")')
    page.keyboard.press("Escape")
    page.wait_for_selector(".rules-forecast", state="detached")
    assert (page.evaluate("server.data"), page.evaluate("failures.map(String)")) == (stored, [])
    page.select_option("#user", "ann")
    assert page.locator(".rules-forecast-button").count() == 0
    page.context.close()
