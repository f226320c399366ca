"""The JavaScript that defines `Machine`, or `Tracer`, for one scenario."""

from collections.abc import Iterator, Mapping
from pathlib import Path

from exporters.compiler.effects import ROUND
from exporters.compiler.literals import literal
from exporters.compiler.module import compile_game
from exporters.compiler.program import Program
from exporters.compiler.roots import answers_of
from exporters.compiler.tree import Place
from exporters.runtime import runtime
from hybor_core.engine import loop
from hybor_core.engine.parameters import Rule
from hybor_core.files.scenario import Scenario
from hybor_core.model import Kind, Role, fields_of
from simulator.machine.layout import StateLayout, layout_of
from simulator.machine.pauses import Pausing
from simulator.machine.tracing import Tracing, untold
from simulator.programs import STEPS, kept, module_of
from simulator.v8 import script

# A set of fighters is stored as the bits of one number.
MOST_FIGHTERS = 30
_NEVER_CALLED = ("events", "actions", "rolls", "rules", "has_turn", "shown", "begin_round", "add_latecomer")
_NEVER_SHOWN = ("sheet", "statuses")
# A state starts with its phase and its round.
_FIRST_CELL = 2
# For each type, how a value is written as a cell, and how it is read back.
_CODECS = {
    "bool": ("{value} === true ? 1 : 0", "{value} = {cell} === 1"),
    "int": ("numberCell({value})", "{value} = numberIn({cell})"),
    "enum": ("{value} === null ? NONE : numberCell({value})", "{value} = {cell} === NONE ? null : numberIn({cell})"),
    "fighter": ("{value} === null ? NONE : {value}.index", "{value} = {cell} === NONE ? null : fighters[{cell}]"),
    "set": ("setCell({value})", "fillSet({value}, {cell}, fighters)"),
}
_ANY_OTHER = (
    "otherCell({field}, {value}, fighters, {at})",
    "{value} = otherValue({field}, {cell}, fighters, {at}, {value})",
)


def machine_source(scenario: Scenario) -> str:
    """Defines `GAME`, and all of `machine.js`."""
    layout = layout_of(scenario)
    return _machine(scenario, module_of(scenario), layout, layout.kept, {})


def tracer_source(scenario: Scenario, answers: Mapping[str, Rule] | None) -> str:
    """Defines `GAME`, and all of `tracer.js` and `pauses.js`. With `answers`, it has them and the questions."""
    game, layout = scenario.played, layout_of(scenario)
    extra = {**STEPS, **(answers or {})}
    program, unknown = Program(game), _in_cells(layout.kept)
    answering: set[Rule] = {loop.wind_up, *answers_of(program, scenario.agents)}
    answering |= {rule for each in game.questions.values() for rule in (each.most, each.default) if rule}
    pausing, tracing = Pausing(program), Tracing({*unknown, ROUND}, answering)
    module = kept(
        scenario,
        (*unknown, *extra.items(), answers is None),
        lambda: compile_game(
            game,
            agents=scenario.agents,
            extra=extra,
            without=(*_NEVER_CALLED, *_NEVER_SHOWN, *["questions"] * (answers is None)),
            rewrite=lambda function: tracing(pausing(untold(function, layout.analysis))),
        ),
    )
    cells = {
        "numbers": [list(place) for place in unknown if layout.kept[place].has_bounds],
        "listed": [list(place) for place in unknown if not layout.kept[place].has_bounds],
        "unread": [list(place) for place in _in_cells(layout.unread)],
        "health": [gauge.spent for gauge in game.sheet.health_gauges],
    }
    others = {place: kind for place, kind in layout.kept.items() if place not in unknown}
    return _machine(scenario, module, layout, others, cells, "unknowns", "tracer", "pauses")


def _in_cells(fields: Mapping[Place, Kind]) -> list[Place]:
    return [place for place, kind in fields.items() if kind.is_numeric or kind.is_reference]


def _machine(
    scenario: Scenario,
    module: str,
    layout: StateLayout,
    saved: Mapping[Place, Kind],
    more: Mapping[str, object],
    *scripts: str,
) -> str:
    cells = list(_cells(scenario, saved))
    described = {
        "width": _FIRST_CELL + len(cells),
        "lastSpecialRound": layout.last_special_round,
        "diceReading": layout.dice_reading,
        "orderFields": layout.order_fields,
        "circumstances": layout.circumstances,
        "mostTurns": loop.MOST_TURNS_EACH * len(scenario.names),
        "undecided": loop.UNDECIDED,
        **more,
    }
    saves, loads = [], []
    for at, (value, field, kind) in enumerate(cells, _FIRST_CELL):
        save, load = _CODECS.get(kind.tag, _ANY_OTHER)
        saves.append(f"  row[{at}] = {save.format(value=value, field=field, at=at)};")
        loads.append(f"  {load.format(value=value, field=field, at=at, cell=f'cells[at + {at}]')};")
    return "\n".join(
        [
            module,
            runtime("world", "throws", "chances"),
            f"const LAYOUT = Object.freeze({literal(described)});",
            "const saveFields = ({ fighters, scene }, row) => {",
            *saves,
            "};",
            "const loadFields = ({ fighters, scene }, cells, at) => {",
            *loads,
            *(f"  if ({each}.length > 0) {each} = [];" for each in _written_down(scenario)),
            "};",
            *(script(Path(__file__).parent / f"{name}.js") for name in ("states", "forks", "machine", *scripts)),
        ]
    )


def _owners(scenario: Scenario, owner: str) -> list[str]:
    return ["scene"] if owner == "scene" else [f"fighters[{index}]" for index in range(len(scenario.names))]


def _cells(scenario: Scenario, saved: Mapping[Place, Kind]) -> Iterator[tuple[str, str, Kind]]:
    for (owner, name), kind in saved.items():
        yield from ((f"{each}.{name}", f"GAME.records.{owner}.{name}", kind) for each in _owners(scenario, owner))


def _written_down(scenario: Scenario) -> Iterator[str]:
    """The lists that only keep a record of the fight, and would grow without end."""
    for owner, model in (("fighter", scenario.game.fighter), ("scene", scenario.game.scene)):
        for name, spec in fields_of(model).items():
            if spec.role is Role.RECORD and spec.kind.is_sequence:
                yield from (f"{each}.{name}" for each in _owners(scenario, owner))
