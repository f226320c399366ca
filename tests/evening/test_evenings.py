"""A quick sample of evenings. `nox -s evenings` plays many more."""

import warnings
from collections import Counter
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

import pytest

import hybor
from tests.evening.evening import DICE, HELD, STORED
from tests.evening.search import play, shrink
from tests.evening.steps import kinds_for
from tests.evening.tables import TABLES, table_for

STEPS = 20
MOST_SEEDS = 12


@pytest.fixture(scope="module")
def games(exported, tmp_path_factory):
    with warnings.catch_warnings(action="ignore"):
        embers = hybor.export(Path(__file__).parents[2] / "examples" / "embers", folder := tmp_path_factory.mktemp("e"))
    return {id: (exported(id), hybor.load_game(id)) for id in ("hybor", "rencontre")} | {"embers": (folder, embers.game)}


@pytest.mark.parametrize("part", TABLES)
def test_evenings_break_no_law_and_every_kind_of_step_takes_effect(games, part):
    counts = Counter()
    with ExitStack() as stack:
        tables = [stack.enter_context(table_for(part, *each)) for each in games.values()]
        kinds = {kind for table in tables for kind in kinds_for(table.game, table)}
        for number in range(MOST_SEEDS * len(tables)):
            table, seed = tables[number % len(tables)], number + number // len(tables)
            if failure := play(table, seed, length=STEPS, counts=counts):
                pytest.fail(f"{table.game.id}, {shrink(table, failure)}")
            if number >= len(tables) and kinds <= set(+counts):
                break
    assert kinds - set(+counts) == set()
