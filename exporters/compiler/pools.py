"""What a game does with its dice: whether it holds formulas, and how much of a throw a roll's parts see."""

from exporters.compiler.program import Program
from exporters.compiler.tree import Expr, Place
from hybor_core.engine.declarations import Roll
from hybor_core.engine.game import Game
from hybor_core.engine.parameters import result_of
from hybor_core.engine.throws import successes
from hybor_core.model import RecordKind

_IN_ANY_ORDER = ("list_count", "list_min", "list_max", "list_sum", "list_length", "in_list", "any", "all", "sum")


def holds_pools(game: Game) -> bool:
    """Whether a pool is ever stored, typed or shown."""
    slots = (
        *(each for event in game.events.values() for each in event.values),
        *(each for question in game.questions.values() for each in (question.option, *question.context)),
        *(each for action in game.actions.values() for each in action.parameters),
        *(each for roll in game.rolls.values() for each in roll.parameters),
    )
    kinds = [*map(RecordKind, (game.fighter, game.scene, type(game.rules))), *map(result_of, game.sheet.derived)]
    return any(inner.is_formula for kind in (*kinds, *(each.kind for each in slots)) for inner in kind.nested())


def reading_of(program: Program, roll: Roll) -> str:
    """The most that a roll's parts see: the `total`, the `kept` dice, the faces in any order (`sorted`), or `faces`."""
    functions = program.reached(roll.readings.values() if roll.reads_dice else ()).values()
    nodes = [node for function in functions for node in function.nodes if isinstance(node, Expr)]
    places = [node.place for node in nodes]
    unordered = (node for node in nodes if node.op in _IN_ANY_ORDER or node.value is successes)
    counted = sum(each.place == Place("dice", "faces") for node in unordered for each in node.args)
    if read := places.count(Place("dice", "faces")):
        return "sorted" if read == counted else "faces"
    return "kept" if Place("dice", "kept") in places else "total"
