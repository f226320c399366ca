"""The JavaScript programs that sample a scenario."""

from collections.abc import Iterator
from pathlib import Path

from exporters.compiler.origins import is_container
from exporters.runtime import runtime
from hybor_core.engine.game import Game
from hybor_core.files.scenario import Scenario
from hybor_core.model import Record, fields_of
from hybor_core.parsing.limits import MAX_FIGHTERS
from simulator.machine.source import MOST_FIGHTERS, machine_source
from simulator.programs import module_of
from simulator.v8 import script

_FOLDER = Path(__file__).parent


def sampler_source(scenario: Scenario) -> str:
    """Defines `trace` (see `sampler.js`) for the scenario's game and agents."""
    game = scenario.game
    return "\n".join(
        [
            '"use strict";',
            module_of(scenario),
            runtime("world", "throws", "sampler"),
            "function reset(table, start) {",
            "  for (let at = 0; at < table.fighters.length; at += 1) {",
            "    const live = table.fighters[at], first = start.fighters[at];",
            *_copies(game.fighter, "fighter", "live", "first"),
            "  }",
            *_copies(game.scene, "scene", "table.scene", "start.scene"),
            "}",
        ]
    )


def tally_source(scenario: Scenario, *, remember: bool) -> str:
    """Defines `tally` (see `counting.js`). Unless it is to `remember`, it serves any fighters with these agents."""
    game = scenario.game
    risks = risks_of(game)
    parts = [
        sampler_source(scenario),
        f"const RISK_AT = new Int32Array({[risks.index(id) if id in risks else -1 for id in game.events]});",
        f"const RISKS = {len(risks)}, MOST_FIGHTERS = {MAX_FIGHTERS};",
        script(_FOLDER / "tally.js"),
        script(_FOLDER / "counting.js"),
    ]
    if remember and len(scenario.names) <= MOST_FIGHTERS:
        # With a copy of the rules each, V8 optimises the two for their own kind of table.
        parts += [
            "const remembering = (() => {",
            machine_source(scenario),
            script(_FOLDER / "memo.js"),
            "return (setup, player) => new Memo(setup, player);",
            "})();",
        ]
    return "\n".join(parts)


def risks_of(game: Game) -> list[str]:
    return [id for id, event in game.events.items() if event.risk]


def _copies(model: type[Record], id: str, live: str, first: str) -> Iterator[str]:
    """A line for each field that a fight can change. References to fighters always start empty."""
    for name, spec in fields_of(model).items():
        now, start, field = f"{live}.{name}", f"{first}.{name}", f"GAME.records.{id}.{name}"
        if not spec.may_change:
            continue
        if not is_container(spec.kind):
            yield f"    {now} = {start};"
        elif spec.kind.is_sequence and not spec.kind.element.is_mutable:
            yield f"    if ({now}.length > 0 || {start}.length > 0) {now} = {start}.slice();"
        elif spec.kind.only_fighters and not spec.kind.is_sequence:
            yield f"    if ({now}.size > 0) {now}.clear();"
        else:
            yield f"    {now} = decode({field}, encode({field}, {start}), table.fighters);"
