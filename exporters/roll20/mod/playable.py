"""The part of a game that the Mod can reach."""

from copy import copy
from dataclasses import replace
from functools import lru_cache

from exporters.compiler.program import Program
from exporters.compiler.reach import reach_of
from exporters.compiler.schema import loop_of
from hybor_core.engine.game import Game
from hybor_core.engine.sheet import Section


@lru_cache(maxsize=4)
def playable_game(whole: Game) -> Game:
    """The game without bare rolls, derived values, and the questions by which a simulated fighter picks its action."""
    game = copy(whole)
    game.rolls = {}
    game.sheet = replace(whole.sheet, sections=(Section("gauges", whole.sheet.gauges),), ticks=())
    rules = (rule for action in game.actions.values() for rule in (action.function, action.refusal))
    reach = reach_of(Program(whole), *loop_of(whole), *rules)
    game.questions = {id: each for id, each in whole.questions.items() if id in reach.questions}
    game.events = {id: each for id, each in whole.events.items() if id in reach.events}
    return game
