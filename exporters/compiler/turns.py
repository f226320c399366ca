"""Which actions a fighter can no longer take once its turn was ended by hand."""

from exporters.compiler.program import Program
from exporters.compiler.reach import reach_of
from hybor_core.engine.declarations import Action


def needs_a_turn(program: Program, action: Action[...]) -> bool:
    """Whether its refusal reads all that `has_turn` does, and so refuses one who has acted.

    A refusal that reads `turn_ended_by_hand`, as through `next_actor`, judges for itself: it may allow a reaction.
    """
    if action.refusal is None or not any(each.name == "me" for each in action.parameters):
        return False
    read, of_a_turn = reach_of(program, action.refusal).reads, reach_of(program, program.game.turns.has_turn).reads
    return bool(of_a_turn) and of_a_turn <= read and "turn_ended_by_hand" not in read
