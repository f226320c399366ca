"""The JavaScript program that samples one scenario."""

import json
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from exporters.compiler.literals import literal, string
from exporters.compiler.module import compile_game, runtime
from hybor_core.engine.fields import CHANGED_IN_PLAY
from hybor_core.engine.game import Game
from hybor_core.engine.kinds import fields_of
from hybor_core.engine.loop import play_fight
from hybor_core.engine.records import Record
from hybor_core.files.scenario import Scenario


def sampler_source(scenario: Scenario) -> str:
    """Defines `sample` and `trace` (see `sampler.js`) for the scenario's game and agents."""
    game = scenario.game
    reset = [
        "function reset(table, start) {",
        "  for (let at = 0; at < table.fighters.length; at += 1) {",
        "    const live = table.fighters[at], first = start.fighters[at];",
        *_copies(game.fighter, "live", "first"),
        "  }",
        *_copies(game.scene, "table.scene", "start.scene"),
        "}",
    ]
    return "\n".join(
        [
            '"use strict";',
            compile_game(game, agents=scenario.agents, extra={"play_fight": play_fight}),
            runtime("world"),
            *reset,
            script("sampler"),
        ]
    )


def tally_source(scenario: Scenario) -> str:
    """Defines `tally` on the plain compiled module, which takes any number of fighters."""
    game = scenario.game
    risks = risks_of(game)
    return "\n".join(
        [
            sampler_source(scenario),
            f"const WORLD = JSON.parse({string(json.dumps(scenario.world))});",
            f"const RISK_AT = {[risks.index(id) if id in risks else -1 for id in game.events]};",
            counts_source(scenario),
            script("counting"),
        ]
    )


def counts_source(scenario: Scenario) -> str:
    """Defines `Counts`, and the `SIZES` that it takes."""
    sizes = {
        "sides": len(scenario.sides),
        "fighters": len(scenario.names),
        "events": len(scenario.game.events),
        "risks": len(risks_of(scenario.game)),
        "maxRounds": scenario.max_rounds,
    }
    return f"const SIZES = {literal(sizes)};\n{script('tally')}"


def risks_of(game: Game) -> list[str]:
    return [id for id, event in game.events.items() if event.risk]


@cache
def script(name: str) -> str:
    return (Path(__file__).parent / f"{name}.js").read_text(encoding="utf-8")


def _copies(model: type[Record], live: str, first: str) -> Iterator[str]:
    """A line for each field that a fight can change. References to fighters always start empty."""
    for name, spec in fields_of(model).items():
        if spec.role not in CHANGED_IN_PLAY:
            continue
        now, start = f"{live}.{name}", f"{first}.{name}"
        if spec.kind.tag == "set":
            yield f"    if ({now}.size > 0) {now}.clear();"
        elif spec.kind.tag == "list":
            yield f"    if ({now}.length > 0 || {start}.length > 0) {now} = {start}.slice();"
        else:
            yield f"    {now} = {start};"
