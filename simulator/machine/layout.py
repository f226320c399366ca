"""What a state of a scenario must hold. Whatever cannot change the rest of the fight is left out, or merged."""

from dataclasses import dataclass
from math import prod

from exporters.compiler.effects import Effects
from exporters.compiler.growth import inexact_sites
from exporters.compiler.optimiser.blanks import blank_fields
from exporters.compiler.program import Program
from exporters.compiler.reach import Analysis
from exporters.compiler.roots import answers_of
from exporters.compiler.tree import Expr, Place
from hybor_core.engine import loop
from hybor_core.engine.parameters import Rule
from hybor_core.files.scenario import Scenario
from hybor_core.model import Kind, Role, fields_of

_MOST_CIRCUMSTANCES = 16


@dataclass(frozen=True)
class StateLayout:
    """What the states of one scenario hold.

    Args:
        kept: The fields that tell states apart.
        unread: The other fields that change.
        last_special_round: The rules treat all later rounds alike. None where they may not.
        order_fields: Set as the fight opens, they matter only through who acts before whom.
        circumstances: The other changing fields that bear on that order, each with the values it can take.
        analysis: Of the scenario's rules, as it plays them.
    """

    kept: dict[Place, Kind]
    unread: dict[Place, Kind]
    last_special_round: int | None
    dice_reading: str
    order_fields: tuple[str, ...]
    circumstances: dict[str, list[int | None]]
    analysis: Analysis


def layout_of(scenario: Scenario) -> StateLayout:
    game, program = scenario.played, Program(scenario.played)
    specs = {
        Place(owner, name): spec
        for owner, model in (("fighter", game.fighter), ("scene", game.scene))
        for name, spec in fields_of(model).items()
    }
    health = game.sheet.health_gauges
    measured = {Place("fighter", gauge.spent) for gauge in health}
    roots = [loop.play_fight, *(gauge.size for gauge in health)]
    unused = [] if any(fighter["arrives"] for fighter in scenario.world["fighters"]) else [loop.arrive]
    questions = (rule for each in game.questions.values() for rule in (each.function, each.most) if rule)
    rules = [*roots, *questions, *answers_of(program, scenario.agents)]
    checked = inexact_sites(program, rules)
    off = (
        place
        for place, spec in specs.items()
        if place.owner == "fighter"
        and spec.kind.is_switch
        and all(fighter[place.name] is False for fighter in scenario.world["fighters"])
    )
    never_on = blank_fields(program, off, rules)

    analysis = Analysis(program, scenario.agents, unused, live_only=True, checked=checked)
    whole = analysis.of(*roots)
    kept = {
        place: spec.kind
        for place, spec in specs.items()
        if place in whole.places_written
        and place not in never_on
        and (place in measured or (place in whole.places_read and spec.role is not Role.RECORD))
    }

    order = analysis.of(loop.acts_before)
    apart: list[Rule] = [*unused, loop.open_fight, loop.acts_before]
    later = Analysis(program, scenario.agents, apart, live_only=True, checked=checked).of(*roots)
    bearing = [place for place in kept if place in order.places_read]
    fixed = [place for place in bearing if place not in {*later.places_read, *later.places_written, *measured}]
    values = {place.name: _values(kept[place]) for place in bearing if place not in fixed}
    merges = (
        not order.acts
        and all(kept[place].is_numeric for place in fixed)
        and 0 < prod(map(len, values.values())) <= _MOST_CIRCUMSTANCES
    )
    return StateLayout(
        kept,
        {place: spec.kind for place, spec in specs.items() if place in whole.places_written and place not in kept},
        _last_special_round(scenario, whole),
        whole.dice_reading,
        tuple(place.name for place in fixed) if merges else (),
        values if merges else {},
        analysis,
    )


def _values(kind: Kind) -> list[int | None]:
    """The values of a switch or an enum. Empty for other kinds, which have too many to try."""
    return [*kind.members, *[None] * kind.optional] if kind.members else []


def _last_special_round(scenario: Scenario, effects: Effects) -> int | None:
    def largest(expr: Expr) -> int | None:
        place = expr.place
        if expr.is_constant:
            return expr.value if isinstance(expr.value, int) else None
        if place and place.owner == "fighter" and expr.kind.has_bounds and place not in effects.places_written:
            return int(max(fighter[place.name] for fighter in scenario.world["fighters"]))
        return None

    marks = [largest(each) for each in effects.round_compared_with]
    return None if effects.counts_rounds or None in marks else max([0, *filter(None, marks)])
