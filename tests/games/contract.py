"""What every game promises. A test class inherits `GameContract` and gives it a `game` fixture."""

from dataclasses import replace
from random import Random

import pytest

import hybor
from exporters.runtime import runtime
from hybor_core.engine import loop
from hybor_core.engine.generator import Generator
from hybor_core.engine.samples import sample_world
from hybor_core.engine.seeded import RecordingTable
from hybor_core.engine.world import world_on
from hybor_core.files.scenario import load_scenario
from hybor_core.model import CHANGED_IN_PLAY, fields_of, resolve
from simulator.sampling.sampler import sampler_source
from simulator.v8 import V8

ROUNDS = 20
CASTS = [(0, 1), (0, 1, 0, 1, 1), (0, 1, 2)]
# Stands for `table.ask`, which a fighter with no compiled agent falls back on.
RANDOM_AGENT_IN_V8 = """
SamplingTable.prototype.ask = function (id, who, context) {
  const question = GAME.questions[id];
  const all = optionsOf(question, this, who, context);
  const legal = all.filter((option) => question.refusal.run(this, who, option, ...context) === null);
  return legal[this.draw(legal.length)];
};"""


class RandomPlay(RecordingTable):
    """Any legal answer, with the invariants checked after each action."""

    def __init__(self, *arguments):
        super().__init__(*arguments)
        self.rounds_of_actions = []

    def answer(self, question, who, context):
        legal = question.legal_options(self, who, context)
        return legal[self.generator.below(len(legal))]

    def act(self, action, arguments, named):
        self.rounds_of_actions.append(self.round)
        assert self.rounds_of_actions.count(self.round) < loop.MOST_TURNS_EACH, "a round that never ends"
        before = world_on(self, self.game)["fighters"]
        assert loop.is_fighting(arguments[0]), f"{action.id} by a fighter who is not fighting"
        super().act(action, arguments, named)
        for was, now in zip(before, world_on(self, self.game)["fighters"], strict=True):
            for name, spec in fields_of(self.game.fighter).items():
                assert spec.role in CHANGED_IN_PLAY or now[name] == was[name]
                if spec.kind.tag == "int":
                    assert resolve(spec.declared.least) <= now[name] <= resolve(spec.declared.most), name
        assert sorted(fighter.lot for fighter in self.fighters) == list(range(len(self.fighters)))


def sampled_world(game, seed):
    random = Random(seed)
    with game.in_force():
        world = sample_world(game, random, CASTS[seed % len(CASTS)])
    world["fighters"][-1]["arrives"] = seed % 4 // 2
    world["sides"][0] |= {"focus_fire": seed % 2 == 0, "yields_after": seed % 5 // 4}
    for fighter in world["fighters"]:
        fighter["agent"] = random.randrange(len(game.agents))
    return world


def played(table_class, game, world, seed):
    table = table_class(game, world, Generator(seed))
    with game.in_force():
        result = loop.play_fight(table, ROUNDS)
    return {"result": result, "steps": table.steps, "world": world_on(table, game)}


def as_traced(fight):
    steps = (step for step in fight["steps"] if step["step"] in ("roll", "tell"))
    return fight | {"steps": [{key: value for key, value in step.items() if key != "thrown"} for step in steps]}


class GameContract:
    @pytest.fixture
    def demo(self, game):
        return load_scenario(game.folder / "scenarios" / "demo.toml", game=game)

    def test_random_legal_play_ends_keeps_the_invariants_and_replays_from_its_seed(self, game):
        results = []
        for seed in range(30):
            fight = played(RandomPlay, game, sampled_world(game, seed), seed)
            assert fight == played(RandomPlay, game, sampled_world(game, seed), seed)
            results.append(fight["result"])
        # Fighters who run about at random may reach the last round, but most fights must be decided.
        assert results.count(loop.UNDECIDED) < len(results) / 2
        assert {0, 1} <= set(results)

    def test_random_legal_play_gives_the_same_events_in_python_and_v8(self, game, demo):
        with V8(sampler_source(demo), runtime("replay"), RANDOM_AGENT_IN_V8) as v8:
            for seed in range(30):
                world = sampled_world(game, seed)
                world["fighters"] = [fighter | {"agent": -1} for fighter in world["fighters"]]
                assert v8.call("trace", world, ROUNDS, seed, 0) == as_traced(played(RandomPlay, game, world, seed))

    def test_every_agent_gives_the_same_events_in_python_and_v8(self, game, demo):
        everyone = [demo.world["fighters"][0] | {"agent": index} for index in range(len(game.agents))]
        with V8(sampler_source(replace(demo, world=demo.world | {"fighters": everyone}))) as v8:
            for seed in range(60):
                world = sampled_world(game, seed)
                assert v8.call("trace", world, ROUNDS, seed, 0) == as_traced(played(RecordingTable, game, world, seed))

    @pytest.mark.parametrize("count", [1, 3])
    def test_a_mirror_match_is_even(self, game, demo, count):
        twins = [demo.written["fighters"][0] | {"name": name, "side": name, "count": count} for name in "AB"]
        wins = self._wins(game, demo, twins, seed=1)
        assert wins["A"] == pytest.approx(wins["B"], abs=4 / 40_000**0.5)
        assert wins["A"] > 0.2

    @pytest.mark.parametrize("count", [1, 2])
    def test_reordering_the_fighters_moves_no_odds(self, game, demo, count):
        one, other = (each | {"player": False} for each in demo.written["fighters"])
        mixed = [one | {"name": "A", "side": "X"}, other | {"name": "B", "side": "Y"}]
        mixed += [other | {"name": "C", "side": "X"}, one | {"name": "D", "side": "Y", "count": 2}] * (count - 1)
        forward, backward = (self._wins(game, demo, each, seed) for seed, each in enumerate((mixed, mixed[::-1])))
        assert forward == pytest.approx(backward, abs=4 * (0.5 / 40_000) ** 0.5)

    @staticmethod
    def _wins(game, demo, fighters, seed):
        changed = replace(demo, written={**demo.written, "fighters": fighters})
        return hybor.simulate(load_scenario(changed, game=game), 40_000, seed=seed).as_json()["wins"]
