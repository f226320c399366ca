"""A scenario's `[expect]`, held against the fight that was played."""

import json
from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any

from hybor_core.engine.kinds import Kind, fields_of
from hybor_core.engine.narration import Narrator
from hybor_core.engine.world import Plain
from hybor_core.files.documents import Problems
from hybor_core.files.scenario import Scenario
from hybor_core.files.validation import join, not_among
from hybor_core.language import tr
from simulator.duels.values import as_written, check_written

if TYPE_CHECKING:
    from simulator.duels.play import Duel


def check_expectations(scenario: Scenario) -> None:
    """Refuse an expectation that names something unknown, since it could never hold."""
    expect, game, problems = scenario.expect, scenario.game, Problems(scenario.source)
    if expect is None:
        return

    def check_values(values: Mapping[str, Any], kinds: Mapping[str, Kind], key: str) -> None:
        for name, written in values.items():
            if name in kinds:
                check_written(kinds[name], written, scenario.names, join(key, name), problems)
            else:
                problems.add(join(key, name), not_among(name, kinds))

    if expect.winner is not None and expect.winner not in scenario.sides:
        problems.add("expect.winner", not_among(expect.winner, scenario.sides))
    for at, wanted in enumerate(expect.events):
        key, id = join("expect.events", at), str(wanted.get("event", ""))
        if id in game.events:
            values = {name: value for name, value in wanted.items() if name != "event"}
            check_values(values, {each.name: each.kind for each in game.events[id].values}, key)
        else:
            problems.add(join(key, "event"), not_among(id, game.events))
    for name, fields in expect.state.items():
        if name not in scenario.names:
            problems.add(join("expect.state", name), not_among(name, scenario.names))
        check_values(fields, {id: spec.kind for id, spec in fields_of(game.fighter).items()}, f"expect.state.{name}")
    problems.raise_any()


def missed_expectations(duel: "Duel") -> Iterator[str]:
    expect, scenario = duel.scenario.expect, duel.scenario
    if expect is None:
        return
    yield from _missed_event(duel, expect.events)
    facts = [
        ("winner", expect.winner, duel.winner),
        ("draw", expect.draw, duel.winner is None),
        ("rounds", expect.rounds, duel.rounds),
    ]
    specs = fields_of(scenario.game.fighter)
    for name, fields in expect.state.items():
        fighter = duel.world["fighters"][scenario.names.index(name)]
        for field, wanted in fields.items():
            facts.append(
                (f"state.{name}.{field}", wanted, as_written(specs[field].kind, fighter[field], scenario.names))
            )
    for key, wanted, got in facts:
        if wanted is not None and wanted != got:
            yield _difference(f"expect.{key}", wanted, got) + _step(duel, len(duel.steps) - 1)


def _missed_event(duel: "Duel", expected: list[Plain]) -> Iterator[str]:
    told = [(at, _told(duel.scenario, step)) for at, step in enumerate(duel.steps) if step["step"] == "tell"]
    for number, wanted in enumerate(expected):
        alike = [(at, event) for at, event in told if event["event"] == wanted["event"]]
        match = next((at for at, event in alike if wanted.items() <= event.items()), None)
        if match is None:
            at, nearest = next(iter(alike or told), (len(duel.steps) - 1, None))
            yield _difference(join("expect.events", number), wanted, nearest) + _step(duel, at)
            return
        told = [(at, event) for at, event in told if at > match]


def _told(scenario: Scenario, step: Plain) -> Plain:
    parameters = scenario.game.events[step["event"]].values
    values = {each.name: as_written(each.kind, step["values"][each.name], scenario.names) for each in parameters}
    return {"event": step["event"], **values}


def _difference(key: str, wanted: Any, got: Any) -> str:
    wanted, got = (json.dumps(value, ensure_ascii=False) for value in (wanted, got))
    return tr(f"{key}: expected {wanted}, got {got}", f"{key} : attendu {wanted}, obtenu {got}")


def _step(duel: "Duel", at: int) -> str:
    """The narrated line at a step, or the last one before it."""
    narrator = Narrator(duel.scenario.game, duel.scenario.names)
    lines = [line for step in duel.steps[: at + 1] if (line := narrator.line(step))]
    if not lines:
        return ""
    return tr(f"\n  at step {len(lines)}: {lines[-1]}", f"\n  à l’étape {len(lines)} : {lines[-1]}")
