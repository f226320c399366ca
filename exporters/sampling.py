"""The sampler's JavaScript for one game, which the simulator and Foundry's forecast both run after `GAME`."""

from exporters.runtime import runtime
from hybor_core.engine.game import Game
from hybor_core.parsing.limits import MAX_FIGHTERS


def tally_script(game: Game) -> str:
    """Defines `tally` (see `counting.js`). `GAME` must have a `sampled` fight."""
    risks = risks_of(game)
    return "\n".join(
        [
            f"const RISK_AT = new Int32Array({[risks.index(id) if id in risks else -1 for id in game.events]});",
            f"const RISKS = {len(risks)}, MOST_FIGHTERS = {MAX_FIGHTERS};",
            f"const DOWN_RISKS = new Int32Array({[at for at, id in enumerate(risks) if game.events[id].down]});",
            runtime("world", "throws", "sampler", "indexes", "containers", "tally", "counting"),
        ]
    )


def risks_of(game: Game) -> list[str]:
    return [id for id, event in game.events.items() if event.risk]
