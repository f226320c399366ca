"""The JavaScript programs that sample a scenario."""

import json
from functools import partial
from pathlib import Path

from exporters.runtime import runtime
from exporters.sampling import tally_script
from hybor_core.engine.game import Game
from hybor_core.files.scenario import Scenario
from simulator.on_disk import on_disk
from simulator.programs import kept, module_of, sampled_module
from simulator.v8 import script

_FOLDER = Path(__file__).parent


def sampler_source(scenario: Scenario) -> str:
    """Defines `trace` (see `sampler.js`) for the scenario's game and agents."""
    return "\n".join(['"use strict";', module_of(scenario), runtime("world", "throws", "sampler")])


def tally_source(scenario: Scenario, *, remember: bool, is_shared: bool) -> str:
    """Defines `tally` (see `counting.js`). If it `is_shared` and does not `remember`, it serves any fighters."""
    effects = scenario.game.effects if scenario.encounters else None
    module = sampled_module(scenario, {"end_from": effects.end_from} if effects else {}, is_shared)
    parts = ['"use strict";', module, tally_script(scenario.game)]
    if scenario.encounters:
        parts.append(script(_FOLDER / "evening.js"))
    elif remember:
        parts.append(kept(scenario, ("memo", json.dumps(scenario.world)), partial(_memo, scenario.played, scenario)))
    return "\n".join(parts)


@on_disk
def _memo(game: Game, scenario: Scenario) -> str:
    from simulator.machine.source import MOST_FIGHTERS, machine_source

    if len(scenario.names) > MOST_FIGHTERS:
        return ""
    # With a copy of the rules each, V8 optimises the two for their own kind of table.
    parts = (
        machine_source(scenario),
        script(_FOLDER / "memo.js"),
        "return (setup, player) => new Memo(setup, player);",
    )
    return "\n".join(["const remembering = (() => {", *parts, "})();"])
