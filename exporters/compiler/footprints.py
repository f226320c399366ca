"""The fields that each move may write, from which the play session tells whether two moves can be open at once."""

from collections.abc import Iterable

from exporters.compiler.literals import literal
from exporters.compiler.program import Program
from exporters.compiler.reach import Analysis
from exporters.compiler.schema import loop_steps
from exporters.compiler.tree import Place
from hybor_core.engine import loop
from hybor_core.engine.game import Game
from hybor_core.engine.parameters import Rule
from hybor_core.model import Plain


def _names(places: Iterable[Place]) -> list[str]:
    return sorted(
        name if owner == "fighter" else f"scene.{name}" for owner, name in places if owner in ("fighter", "scene")
    )


def footprints_script(game: Game) -> str:
    return f"const FOOTPRINTS = {literal(footprints_of(game))};\n"


def footprints_of(game: Game) -> Plain:
    """By action, and by step of the loop. `runtime/session/holds.js` says what one holds."""
    analysis, turns = Analysis(Program(game)), game.turns
    order = analysis.of(turns.has_turn, turns.priority, turns.shown).places_read
    who_acts = order | analysis.of(turns.is_out).places_read

    def footprint(*rules: Rule | None) -> Plain:
        effects = analysis.of(*rules)
        written = effects.places_written.keys()
        return {
            "writes": _names(written),
            "ofOthers": _names(effects.of_others & written),
            "reorders": _names(order & written),
            "movesOn": bool(who_acts & written),
        }

    def of_an_action(*rules: Rule | None) -> Plain:
        """One that may pass the turn goes on to the hooks."""
        own = footprint(*rules)
        return footprint(*rules, loop.pass_turn) if own["movesOn"] and turns.has_hooks else own

    return {
        "action": {id: of_an_action(action.function, action.refusal) for id, action in game.actions.items()},
        "loop": {step.__name__: footprint(step) | {"movesOn": True} for step in loop_steps(game)},
    }
