"""A game with many actions passes, and costs no more than its size."""

from types import SimpleNamespace

import pytest

import hybor
from benchmarks.large_game import write_game
from simulator.v8 import V8
from simulator.verify.every_way import ExploredMove
from simulator.verify.findings import Findings, NotReachedError
from simulator.verify.foundry.platform import FoundryPlatform
from simulator.verify.lockstep import cases_of
from simulator.verify.packing import WAYS_A_BATCH, in_pieces
from simulator.verify.roll20_mod.driver import PAGE_SIZE, ModDriver
from simulator.verify.roll20_mod.menus import check_macros
from simulator.verify.session.contract import run_checks
from simulator.verify.session.examples import Example, Examples
from simulator.verify.session.holds import unrelated_moves
from simulator.verify.shipped import read_shipped

# The generated actions have no texts of their own.
pytestmark = pytest.mark.filterwarnings("ignore::hybor.HyborWarning")


def test_looking_for_unrelated_moves_does_not_play_every_pair(tmp_path, monkeypatch):
    game, played, again = hybor.load_game(write_game(tmp_path / "three", 3)), [], Example.again
    monkeypatch.setattr(Example, "again", lambda self, **changes: played.append(self) or again(self, **changes))
    driver = SimpleNamespace(game=game, examples=Examples(game, present=False), skip_first_release=lambda: None)
    with game.in_force():
        with pytest.raises(NotReachedError):
            unrelated_moves(driver)
        assert any(each.waits for each in driver.examples)
        assert len(played) <= len(list(driver.examples))


@pytest.mark.slow
def test_the_mod_may_install_more_macros_than_one_message_names(tmp_path):
    game = hybor.load_game(write_game(tmp_path / "many", 17))
    with ModDriver(read_shipped(hybor.export(game, tmp_path, to="roll20").roll20), game, True) as mod:
        run_checks(mod, "mod", {"install": check_macros}, findings := Findings())
        assert len(mod.sandbox.seen["macro"]) > PAGE_SIZE
    assert (findings.differences, findings.covered) == ([], {"mod": {"install": 1}})


@pytest.mark.slow
def test_the_stand_in_forgets_the_cards_of_a_world_that_is_gone(exported):
    shipped = read_shipped(exported("hybor") / "foundry" / "hybor")
    with FoundryPlatform(shipped, hybor.load_game("hybor")) as platform, platform.game.in_force():
        case, kept = cases_of(platform.game, True)[0], []
        for _ in range(3):
            platform.lay(case.world)
            platform.play(case.moves[0])
            kept.append(platform.run("return shownMessages.size;"))
    assert kept == [1, 1, 1]


@pytest.mark.parametrize("ways", [1, WAYS_A_BATCH, WAYS_A_BATCH + 1, 250])
def test_a_move_is_replayed_in_pieces_that_lose_no_way(ways):
    pieces = list(in_pieces(ExploredMove({}, {}, list(range(ways)), list(range(1, ways + 1)))))
    assert max(len(each.results) for each in pieces) <= WAYS_A_BATCH
    paired = [way for each in pieces for way in zip(each.journals, each.results, strict=True)]
    assert paired == [(at, at + 1) for at in range(ways)]


def test_any_text_reaches_v8_as_it_is():
    texts = ["l'é", "\\'", '\\"', "\\\\n\n", "\u2028\0", "\ud83d", "${x}`"]
    with V8() as v8:
        assert v8.call("Array.of", *texts) == texts
