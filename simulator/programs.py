"""Compiled rules, kept between scenarios: a sweep or a tournament plays many under the same ones."""

from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from functools import lru_cache, partial

from exporters import compiler
from exporters.compiler.optimiser.sampled import Field, Sampled
from hybor_core.engine import loop
from hybor_core.engine.game import Game
from hybor_core.engine.parameters import Rule
from hybor_core.files.scenario import Scenario
from hybor_core.model import Side, fields_of
from simulator.on_disk import on_disk
from simulator.v8_loading import load_v8_meanwhile

# What a sampled fight never reads of `GAME`. An evening also takes actions, and counts statuses.
_UNREAD = ("questions", "rolls", "rules", "sheet", "loop", "has_turn", "shown")
STEPS: dict[str, Rule] = {
    rule.__name__: rule for rule in (loop.can_yield, loop.open_fight, loop.open_round, loop.play_turn, loop.wind_up)
}


def module_of(scenario: Scenario) -> str:
    """The compiled `GAME`, with the scenario's agents. `GAME.extra` holds the whole fight and each of its steps."""
    extra = {"play_fight": loop.play_fight, **STEPS}
    return kept(scenario, None, lambda: compiler.compile_game(scenario.played, agents=scenario.agents, extra=extra))


def sampled_module(scenario: Scenario, extra: Mapping[str, Rule], is_shared: bool) -> str:
    """The compiled `GAME` with the whole fight optimised, as `GAME.sampled`.

    Unless it `is_shared` with other fighters, it leaves out what a single fight's never use.
    """
    # Between two encounters, the party is alone at the table.
    counts = [len(each.world["fighters"]) for each in scenario.fights] + [0] * bool(scenario.encounters)
    blank = () if is_shared or scenario.encounters else _blank_at_first(scenario)
    sampled = Sampled(loop.play_fight, Sampled.room_for(counts), frozenset(blank))
    without = _UNREAD if scenario.encounters else (*_UNREAD, "actions", "statuses")
    write = partial(_optimised, scenario.played, scenario.agents, extra, without, sampled)
    return kept(scenario, (sampled, without, *extra.items()), write)


@on_disk
def _optimised(
    game: Game, agents: list[str], extra: Mapping[str, Rule], without: Sequence[str], sampled: Sampled
) -> str:
    program = compiler.Program(game)
    rules = (sampled.play, *compiler.answers_of(program, agents))
    sampled = sampled._replace(blanks=compiler.blank_fields(program, sampled.blanks, rules))
    return compiler.compile_game(game, agents=agents, extra=extra, without=without, sampled=sampled)


def _blank_at_first(scenario: Scenario) -> Iterator[Field]:
    """The fields of the fighters, the scene and the sides that start false, 0 or empty for all."""
    game, world = scenario.game, scenario.world
    holders = (("fighter", game.fighter, world["fighters"]), ("scene", game.scene, [world["scene"]]))
    for owner, model, records in (*holders, (Side, Side, world["sides"])):
        for name, spec in fields_of(model).items():
            may_stay = spec.kind.is_switch or spec.kind.has_bounds or (spec.kind.item and not spec.may_change)
            if may_stay and not any(each[name] for each in records):
                yield owner, name


def kept(scenario: Scenario, key: Hashable, write: Callable[[], str]) -> str:
    """What `write` gives, unless it was lately written for these rules and agents, and this key."""
    game = scenario.played
    # Each scenario has its own copy of the game, so the key is what the copy is made of.
    declared = (*game.agents.values(), *game.reactions.values(), game.abilities)
    slot = _slot((game.turns, game.fighter, *declared, game.rules.model_dump_json(), *scenario.agents, key))
    if not slot:
        load_v8_meanwhile()
        slot.append(write())
    return slot[0]


@lru_cache(maxsize=16)
def _slot(key: Hashable) -> list[str]:
    return []
