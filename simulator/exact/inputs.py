"""Who makes a roll or takes an action, against whom, and with which inputs."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from hybor_core.engine.parameters import Parameter
from hybor_core.engine.world import Plain, encode
from hybor_core.files.documents import Problems
from hybor_core.files.scenario import Scenario
from hybor_core.files.spelling import not_among
from hybor_core.language import tr
from simulator.duels.values import as_plain, check_written
from simulator.exact.limits import index_of

_SWITCHES = {"true": True, "yes": True, "oui": True, "false": False, "no": False, "non": False}


def plain_inputs(
    scenario: Scenario, parameters: Sequence[Parameter], by: str | None, against: str | None, given: Mapping[str, Any]
) -> Plain:
    """A value for each parameter. By default the first fighter acts, against the first of another side."""
    fighters = scenario.world["fighters"]
    me = 0 if by is None else index_of(scenario, by)
    foes = (each["index"] for each in fighters if each["side"] != fighters[me]["side"])
    cast = {"me": me, "foe": next(foes) if against is None else index_of(scenario, against)}
    inputs = {each.name: each for each in parameters if each.name not in cast}
    problems = Problems("--set")
    for name, written in given.items():
        if name in inputs:
            _check(inputs[name], _typed(inputs[name], written), scenario.names, problems)
        else:
            problems.add(name, not_among(name, inputs))
    problems.raise_any()
    chosen = {name: as_plain(inputs[name].kind, _typed(inputs[name], given[name]), scenario.names) for name in given}
    return {each.name: (cast | chosen).get(each.name, _default(each, me)) for each in parameters}


def _typed(parameter: Parameter, written: Any) -> Any:
    """The command line gives everything as text."""
    if isinstance(written, str) and parameter.kind.tag == "int" and re.fullmatch(r"[-+]?[0-9]{1,18}", written):
        return int(written)
    if isinstance(written, str) and parameter.kind.tag == "bool":
        return _SWITCHES.get(written.lower(), written)
    return written


def _check(parameter: Parameter, value: Any, names: Sequence[str], problems: Problems) -> None:
    check_written(parameter.kind, value, names, parameter.name, problems)
    least, most = parameter.bounds.least, parameter.bounds.most
    if parameter.kind.tag == "int" and type(value) is int and not least <= value <= most:
        cause = tr(f"{value} is not between {least} and {most}", f"{value} n’est pas entre {least} et {most}")
        problems.add(parameter.name, cause)


def _default(parameter: Parameter, me: int) -> Any:
    kind = parameter.kind
    if not parameter.required:
        return encode(kind, parameter.default)
    if kind.tag == "enum":
        return encode(kind, next(iter(kind.cls)))
    nearest_to_zero = min(max(0, parameter.bounds.least), parameter.bounds.most)
    return {"int": nearest_to_zero, "bool": False, "text": "", "fighter": me}[kind.tag]
