"""What `hybor init` writes for a game with kinds of actor, or with formulas."""

import pytest

from hybor_core.files.roster import load_roster
from hybor_core.files.scenario import load_scenario
from hybor_core.files.templates import write_template
from tests.features import actors, dice


@pytest.mark.parametrize("name", ["roster.toml", "roster.csv"])
def test_a_roster_has_one_actor_of_each_kind(name, tmp_path):
    write_template(actors.GAME, "roster", tmp_path / name)
    characters = load_roster(actors.GAME, tmp_path / name).characters
    assert [each.fighter["kind"] for each in characters] == ["hero", "monster", "crew"]


def test_each_kind_shows_its_own_keys_and_defaults(tmp_path):
    path = write_template(actors.GAME, "roster", tmp_path / "roster.toml")[0]
    before = [each.fighter for each in load_roster(actors.GAME, path).characters]
    heading, mark, entries = path.read_text("utf-8").partition("[[fighters]]")
    assert "ferocity" not in entries.partition(mark)[0]
    path.write_text(heading + mark + entries.replace("\n# ", "\n"), "utf-8")
    assert [each.fighter for each in load_roster(actors.GAME, path).characters] == before


def test_a_scenario_has_only_those_who_fight(tmp_path):
    path = write_template(actors.GAME, "scenario", tmp_path / "fight.toml")[0]
    assert [each["kind"] for each in load_scenario(path, game=actors.GAME).world["fighters"]] == ["hero", "monster"]


def test_a_formula_comes_with_examples(tmp_path):
    path = write_template(dice.GAME, "roster", tmp_path / "roster.toml")[0]
    assert "Blessing (1d8, 2d6+3, 5)" in path.read_text("utf-8")
