from pathlib import Path

import pytest

import hybor
from simulator.verify.findings import Findings
from simulator.verify.parts import check_part
from simulator.verify.shipped import find_shipped


@pytest.mark.filterwarnings("ignore::hybor_core.errors.HyborWarning")
def test_a_game_unlike_the_built_in_ones_gets_a_working_mod(tmp_path):
    game, findings = hybor.load_game(Path(__file__).parent / "wager"), Findings()
    [shipped] = find_shipped(hybor.export(game, tmp_path, to="roll20").roll20)
    check_part("mod", shipped, game, findings)
    assert findings.differences == []
    assert {"bet", "toast", "fights", "questions", "who answers", "switches"} <= findings.covered["mod"].keys()
