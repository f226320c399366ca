"""Run these with `pytest`, after `pip install pytest`."""

from pathlib import Path

import hybor

FOLDER = Path(__file__).parent.parent


def test_each_scenario_plays_and_meets_its_expectations():
    scenarios = list((FOLDER / "scenarios").glob("*.toml"))
    assert scenarios
    for scenario in scenarios:
        assert hybor.duel(scenario, game=FOLDER, seed=1).missed == ()


def test_the_exports_do_what_the_rules_do(tmp_path):
    hybor.export(FOLDER, tmp_path)
    # `quick` tries a sample. Leave it out to try every roll, as `hybor verify` does.
    assert hybor.verify(tmp_path, game=FOLDER, quick=True).differences == ()
