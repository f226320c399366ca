import tomli_w

import hybor
from simulator.verify.roll20.situations import Situations
from simulator.verify.roll_duel import duel_of_roll


def test_a_roll_that_an_action_makes_becomes_a_duel_on_the_same_dice(game, tmp_path):
    written = []
    with game.in_force():
        for roll in game.rolls.values():
            case = Situations(game, roll).case(Situations(game, roll).base, None)
            thrown = list(case.results[-1][0])
            if scenario := duel_of_roll(game, roll, case.prepared, thrown):
                assert scenario["script"]["dice"][0] == thrown
                written.append(tmp_path / f"{roll.id}.toml")
                written[-1].write_text(tomli_w.dumps(scenario), encoding="utf-8")
    assert len(written) >= 2
    assert all(hybor.duel(file).ok for file in written)
