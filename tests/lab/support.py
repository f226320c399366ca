import json

import hybor
from simulator.lab.variables import variable_of, varied
from tests.support import ROOT, run

LAB = ROOT / "examples" / "lab"
CHAMPION, PICTS, SABRES, BOARDING = (LAB / f"{name}.toml" for name in ("champion", "picts", "sabres", "boarding"))
AGENTS = LAB / "hybor_agents.py"


def demo_of(game):
    return hybor.load_scenario(game.folder / "scenarios" / "demo.toml")


def changed(scenario, values, **options):
    scenario = hybor.load_scenario(scenario, **options)
    return varied(scenario, [(variable_of(scenario, name), value) for name, value in values.items()])


def band_of(game):
    """The game's demo, with two foes."""
    demo = demo_of(game)
    return changed(demo, {f"{demo.names[1]}.count": 2, f"{demo.names[0]}.player": True})


def answer(*arguments, exit_code=0):
    result = run(*arguments, "--seed", 1, "--json")
    assert result.exit_code == exit_code, result.output
    return json.loads(result.stdout)


def refusal(*arguments):
    result = run(*arguments)
    assert (result.exit_code, result.stdout) == (2, "")
    return result.stderr
