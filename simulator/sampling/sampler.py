"""The JavaScript program that samples one scenario."""

from collections.abc import Iterator
from pathlib import Path

from exporters.compiler.module import compile_game, runtime
from hybor_core.engine.fields import CHANGED_IN_PLAY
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
            (Path(__file__).parent / "sampler.js").read_text(encoding="utf-8"),
        ]
    )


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
