"""Which roll or action is meant, who makes it, against whom, and with which inputs."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from hybor_core.engine.declarations import Action
from hybor_core.engine.game import Game
from hybor_core.engine.parameters import Parameter
from hybor_core.engine.world import live_fighters
from hybor_core.errors import InputError
from hybor_core.files.scenario import Scenario
from hybor_core.files.scenario_format import input_key
from hybor_core.files.shapes import Group
from hybor_core.files.vocabulary import vocabulary_of
from hybor_core.locale import msg
from hybor_core.model import Plain
from hybor_core.parsing.problems import Problems
from hybor_core.parsing.spelling import Words
from simulator.duels.entries import row_written
from simulator.duels.values import as_plain
from simulator.lab.variables import named


def index_of(scenario: Scenario, name: str) -> int:
    return scenario.names.index(named(name, scenario.names, scenario.source))


def id_of(game: Game, what: str, ids: Iterable[str], written: str) -> str:
    """The id of the `roll` or `action` (`what`) that a user wrote. Its name in either language will do."""
    return named(written, Words({id: vocabulary_of(game).spellings(f"{what}.{id}") for id in ids}), f"--{what}")


def plain_inputs(
    scenario: Scenario, parameters: Sequence[Parameter], by: str | None, against: str | None, given: Mapping[str, Any]
) -> Plain:
    """A value for each parameter. By default the first fighter acts, against the first of another side."""
    for option, name, role in (("--by", by, "me"), ("--against", against, "foe")):
        if name is not None and role not in ("foe" if each.is_targets else each.name for each in parameters):
            cause = msg("this roll or action does not depend on it")
            raise InputError(f"{option} {name}: {cause}")
    fighters = scenario.world["fighters"]
    me = 0 if by is None else index_of(scenario, by)
    foes = (each["index"] for each in fighters if each["side"] != fighters[me]["side"])
    cast: Plain = {"me": me, "foe": next(foes) if against is None else index_of(scenario, against)}
    inputs = {each.name: each for each in parameters if each.name not in cast}
    problems = Problems("--set")
    read = Group({name: input_key(scenario.game, each, scenario.names) for name, each in inputs.items()}).read(
        given, "", problems
    )
    problems.raise_any()
    cast |= {each.name: [cast["foe"]] for each in parameters if each.is_targets}
    chosen = cast | {name: as_plain(inputs[name].kind, value, scenario.names) for name, value in read.items()}
    return {each.name: chosen[each.name] if each.name in chosen else _default(each, me) for each in parameters}


def row_meant(scenario: Scenario, action: Action[...], inputs: Plain) -> Plain:
    """The row that `plain_inputs` names by a text, or else the first."""
    assert action.row
    name, game = action.row.name, scenario.game
    written = inputs[name] if isinstance(inputs[name], str) else "1"
    try:
        with game.in_force():
            return row_written(game, action, live_fighters(game, scenario.world)[inputs["me"]], written, scenario.names)
    except LookupError as error:
        raise InputError(f"--set {name}: {error}") from None


def _default(parameter: Parameter, me: int) -> Any:
    if not parameter.required:
        return parameter.blank()
    return me if parameter.kind.is_reference else parameter.kind.blank(parameter.limits)
