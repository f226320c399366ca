"""Why an action or a roll gets no button. A sheet sees its own character and a target, and no fight."""

from typing import Any, Literal, NamedTuple

from exporters.compiler.effects import ROUND, Effects
from exporters.compiler.program import Program
from exporters.compiler.reach import Analysis, reach_of
from exporters.compiler.tree import Assign, Do, Expr, ForEach, Jump, Place, Return, known_value, walk
from exporters.roll20.characters.layout import STORED_ROLES, fields_without_place
from hybor_core.engine.declarations import Action, Roll
from hybor_core.engine.game import Game
from hybor_core.engine.parameters import Rule
from hybor_core.model import Combatant, FieldSpec, Role, fields_of

_FIGHTERS, _SIDES = Place("table", "fighters"), Place("table", "sides")


class Obstacle(NamedTuple):
    """Why there is no button. `reason` ends the key of a text of the coverage page, which may name the `field`."""

    reason: Literal[
        "inputs",
        "targets",
        "rows",
        "text",
        "distance",
        "asks_others",
        "tracker",
        "fighters",
        "round",
        "field",
        "nothing_to_show",
    ]
    field: str = ""


def rules_of(declared: Action[Any] | Roll) -> tuple[Rule | None, ...]:
    """The functions that a button starts from."""
    if isinstance(declared, Action):
        return declared.function, declared.refusal
    return (*declared.parts.values(), *declared.legend)


def effects_on_a_sheet(program: Program, *rules: Rule | None, round: int | None = 0) -> Effects:
    """What some rules can do when the GM's questions take their default. A `round` of None stands for any."""
    settled = (each for each in program.game.questions.values() if each.gm and each.default)
    unused = [rule for each in settled for rule in (each.function, each.most) if rule]
    return Analysis(program, apart=unused, live_only=True, round=round).of(*rules)


def fields_read(effects: Effects, owner: str) -> set[str]:
    return {place.name for place in effects.places_read | effects.places_told if place.owner == owner}


def kept_by_hand(game: Game) -> set[str]:
    """The game's `track` fields that fit a box on the sheet."""
    specs = fields_of(game.fighter).values()
    return {each.name for each in specs if each.role is Role.TRACK and each.kind.is_scalar} - {*fields_of(Combatant)}


def obstacle_to(program: Program, declared: Action[Any] | Roll) -> Obstacle | None:
    if isinstance(declared, Action) and declared.on:
        return Obstacle("rows")
    if any(each.is_targets for each in declared.parameters):
        return Obstacle("targets")
    if not all(each.kind.is_scalar or each.name in ("me", "foe") for each in declared.parameters):
        return Obstacle("inputs")
    if isinstance(declared, Roll):
        return unseen_in(program, *rules_of(declared))
    game, effects = program.game, effects_on_a_sheet(program, *rules_of(declared))
    roles = {name: spec.role for name, spec in fields_of(game.fighter).items()}
    is_a_fighters = any(each.name == "me" for each in declared.parameters)
    in_the_tracker = fields_read(reach_of(program, game.turns.shown or game.turns.priority), "fighter")
    in_any_round = reach_of(program, *rules_of(declared))
    if in_any_round.asks_others:
        return Obstacle("asks_others")
    if in_any_round.asks_for_text:
        return Obstacle("text")
    if any(each.bounds.measured for each in declared.parameters):
        return Obstacle("distance")
    if is_a_fighters and any(roles[name] is Role.TRACK for name in in_any_round.writes & in_the_tracker):
        return Obstacle("tracker")
    one_by_one = not is_a_fighters and _is_one_by_one(program, declared)
    if unseen := unseen_in(program, *rules_of(declared), one_by_one=one_by_one):
        return unseen
    is_shown = effects.rolls_dice or any(roles.get(name) in STORED_ROLES for name in effects.writes)
    return None if is_shown else Obstacle("nothing_to_show")


def unseen_in(program: Program, *rules: Rule | None, one_by_one: bool = False) -> Obstacle | None:
    """What these rules need that no sheet has. Rules that take fighters `one_by_one` need no sight of the others."""
    game, effects = program.game, effects_on_a_sheet(program, *rules, round=None)
    questions = (game.questions[id] for id in effects.questions)
    picks_a_fighter = any(each.option.kind.is_reference and not (each.gm and each.default) for each in questions)
    read = effects.places_read | effects.places_told
    if picks_a_fighter or _SIDES in read or (_FIGHTERS in read and not one_by_one):
        return Obstacle("fighters")
    # A sheet can answer whether a fight is under way, with no. It cannot tell which round it is.
    if (
        effects.counts_rounds
        or ROUND in effects.places_told
        or any(known_value(each) != 0 for each in effects.round_compared_with)
    ):
        return Obstacle("round")
    field = min(_fields_not_held(program, effects_on_a_sheet(program, *rules)), default=None)
    return Obstacle("field", field) if field else None


def _fields_not_held(program: Program, effects: Effects) -> set[str]:
    """The fields that the rules use and no sheet holds.

    The fight's bookkeeping may be written and lost, but not read. What users write may be neither.
    """
    game = program.game
    fighter, scene = fields_of(game.fighter), fields_of(game.scene)
    stored = {name for name, spec in fighter.items() if spec.role in STORED_ROLES and not spec.kind.holds_fighters}
    unknown = fields_read(effects, "fighter") - stored - kept_by_hand(game)
    unknown |= {name for name in fields_read(effects, "scene") if not scene[name].kind.is_scalar}
    lost = {path[-1] for path in fields_without_place(game) if {path[0], path[-1]} <= effects.reads}
    # A row has no column for a fighter.
    lost |= {name for name, spec in fighter.items() if name in effects.writes - stored and _is_in_rows(spec)}
    return lost | (unknown & _names_looked_at(program, effects))


def _is_in_rows(spec: FieldSpec) -> bool:
    return spec.role in STORED_ROLES and not spec.kind.only_fighters


def _names_looked_at(program: Program, effects: Effects) -> set[str]:
    """The fields that the rules use other than to add to them or to empty them."""
    nodes = [*walk(*(program.include(rule).body for rule in effects.functions))]
    calls = (each.expr for each in nodes if isinstance(each, Do) and each.expr.op.startswith(("list_", "set_")))
    changed = {id(call.args[0]) for call in calls}
    return {each.name for each in nodes if isinstance(each, Expr) and each.op == "field" and id(each) not in changed}


def _is_one_by_one(program: Program, action: Action[Any]) -> bool:
    """Whether an action for the whole table does the same when each fighter's sheet runs it alone, as a rest does.

    It uses `table.fighters` only for loops whose passes cannot bear on one another.
    """
    function = program.include(action.function)
    loops = [each for each in function.body if isinstance(each, ForEach) and each.items.place == _FIGHTERS]
    inside = [*walk(*(loop.body for loop in loops))]
    outside = [*walk(*(each for each in function.body if each not in loops))]
    called = reach_of(program, *function.calls, action.refusal)
    whole = reach_of(program, action.function)
    # One pass could leave something for the next in a local or an input that outlives it, or in the scene.
    assigned = {each.target.name for each in inside if isinstance(each, Assign) and each.target.op == "local"}
    return not (
        _FIGHTERS in called.places_read | called.places_told
        or any(isinstance(each, Expr) and each.place == _FIGHTERS for each in (*inside, *outside))
        or any(isinstance(each, Jump | Return) for each in inside)
        or any(isinstance(each, Assign) and each.target.op == "local" for each in outside)
        or assigned & {each.name for each in function.parameters}
        or fields_read(whole, "scene") & whole.writes
    )
