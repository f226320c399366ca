"""What a state of a scenario must hold. Whatever cannot change the rest of the fight is left out, or merged."""

from dataclasses import dataclass
from math import prod

from exporters.compiler.program import Program
from exporters.compiler.tree import Expr
from hybor_core.engine import loop
from hybor_core.engine.declarations import choices_of
from hybor_core.engine.fields import CHANGED_IN_PLAY, Role
from hybor_core.engine.kinds import FieldSpec, Kind, fields_of
from hybor_core.files.scenario import Scenario
from simulator.machine.usage import ROUND, Place, Usage

_MOST_CIRCUMSTANCES = 16


@dataclass(frozen=True)
class Layout:
    """
    Args:
        kept: The fields that tell states apart.
        last_special_round: The rules treat all later rounds alike. None where they may not.
        order_fields: Set as the fight opens, they matter only through who acts before whom.
        circumstances: The other changing fields that bear on that order, each with the values it can take.
    """

    kept: dict[Place, Kind]
    last_special_round: int | None
    dice_reading: str
    order_fields: tuple[str, ...]
    circumstances: dict[str, list[int | None]]


def layout_of(scenario: Scenario, program: Program) -> Layout:
    game = scenario.game
    specs = {
        Place(owner, name): spec
        for owner, model in (("fighter", game.fighter), ("scene", game.scene))
        for name, spec in fields_of(model).items()
    }
    health = [gauge for gauge in game.sheet.gauges if gauge.health]
    measured = {Place("fighter", gauge.spent) for gauge in health}
    roots = [loop.play_fight, *(gauge.size for gauge in health)]
    unused = [] if any(fighter["arrives"] for fighter in scenario.world["fighters"]) else [loop.arrive]
    whole = Usage(program, scenario.agents, roots, unused)
    kept = {
        place: spec.kind
        for place, spec in specs.items()
        if (place in whole.writes or changes_in_place(spec))
        and (place in measured or (place in whole.reads and spec.role is not Role.RECORD))
    }

    order = Usage(program, scenario.agents, [loop.acts_before])
    later = Usage(program, scenario.agents, roots, [*unused, loop.open_fight, loop.acts_before])
    bearing = [place for place in kept if place in order.reads]
    fixed = [place for place in bearing if place not in later.reads | later.writes | measured]
    values = {place.name: _values(kept[place]) for place in bearing if place not in fixed}
    merges = (
        not order.has_effects
        and all(kept[place].tag in ("int", "bool", "enum") for place in fixed)
        and 0 < prod(map(len, values.values())) <= _MOST_CIRCUMSTANCES
    )
    return Layout(
        kept,
        _last_special_round(scenario, whole),
        whole.dice_reading,
        tuple(place.name for place in fixed) if merges else (),
        values if merges else {},
    )


def changes_in_place(spec: FieldSpec) -> bool:
    """A list or a set may be changed under another name, so no assignment shows it."""
    if spec.kind.tag in ("list", "set") and spec.role in CHANGED_IN_PLAY:
        return True
    held = spec.kind.item or spec.kind
    return held.tag == "record" and any(map(changes_in_place, fields_of(held.cls).values()))


def _values(kind: Kind) -> list[int | None]:
    """Empty where there are too many to try."""
    return [*choices_of(kind), *[None] * kind.optional] if kind.tag in ("bool", "enum") else []


def _last_special_round(scenario: Scenario, usage: Usage) -> int | None:
    def largest(expr: Expr) -> int | None:
        place = usage.place(expr)
        if expr.is_constant:
            return expr.value if isinstance(expr.value, int) else None
        if place and place.owner == "fighter" and expr.kind.tag == "int" and place not in usage.writes:
            return int(max(fighter[place.name] for fighter in scenario.world["fighters"]))
        return None

    marks = [largest(each) for each in usage.round_compared_with]
    return None if ROUND in usage.reads or None in marks else max([0, *filter(None, marks)])
