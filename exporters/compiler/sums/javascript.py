"""Rewritten functions, written as JavaScript: `GAME.explained`, which `runtime/sums.js` describes."""

import textwrap
from functools import lru_cache

from exporters.compiler.declarations import Declarations
from exporters.compiler.javascript import write_function
from exporters.compiler.literals import literal
from exporters.compiler.program import Program
from exporters.compiler.schema import loop_steps
from exporters.compiler.sums.tracing import Tracer
from hybor_core.engine.game import Game


@lru_cache(maxsize=4)
def _traced(game: Game) -> Tracer:
    with game.in_force():
        tracer = Tracer(Program(game))
        for rule in (*(action.function for action in game.actions.values()), *loop_steps(game)):
            tracer.include(rule)
    return tracer


def label_keys(game: Game) -> list[str]:
    """The keys of the texts that a game's sums may show."""
    return sorted(_traced(game).labels.used)


def write_explained(game: Game, declarations: Declarations) -> str:
    """Inside it, each rewritten function hides the plain one of the same name."""
    functions, refer = _traced(game).functions, declarations.function
    entries = {
        "actions": {id: refer(each.function) for id, each in game.actions.items() if each.function in functions},
        "loop": {rule.__name__: refer(rule) for rule in loop_steps(game) if rule in functions},
    }
    written = [write_function(each, refer(each.python), declarations) for each in functions.values()]
    body = textwrap.indent("\n\n".join([*written, f"return {literal(entries)};"]), "  ")
    return f"/** The same rules, whose numbers keep their parts. */\nconst $explained = ($sums) => {{\n{body}\n}};"
