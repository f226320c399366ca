"""Compiled rules, kept between scenarios: a sweep or a tournament plays many under the same ones."""

from collections.abc import Callable, Hashable, Mapping
from functools import lru_cache, partial

from exporters.compiler.module import compile_game
from exporters.compiler.optimiser.blanks import blank_fields
from exporters.compiler.optimiser.module import Sampled
from exporters.compiler.program import Program
from exporters.compiler.roots import answers_of
from hybor_core.engine import loop
from hybor_core.engine.parameters import Rule
from hybor_core.files.scenario import Scenario

STEPS: dict[str, Rule] = {
    rule.__name__: rule for rule in (loop.can_yield, loop.open_fight, loop.open_round, loop.play_turn, loop.wind_up)
}


def module_of(scenario: Scenario) -> str:
    """The compiled `GAME`, with the scenario's agents. `GAME.extra` holds the whole fight and each of its steps."""
    return _compiled(scenario, {"play_fight": loop.play_fight, **STEPS}, None)


def sampled_module(scenario: Scenario, extra: Mapping[str, Rule], is_shared: bool) -> str:
    """The compiled `GAME` with the whole fight optimised, as `GAME.sampled`.

    Unless it `is_shared` with other fighters, it leaves out what a single fight's never use.
    """
    # Between two encounters, the party is alone at the table.
    counts = [len(each.world["fighters"]) for each in scenario.fights] + [0] * bool(scenario.encounters)
    sampled = Sampled(loop.play_fight, Sampled.room_for(counts))
    if not is_shared and not scenario.encounters:
        program = Program(scenario.played)
        rules = (loop.play_fight, *answers_of(program, scenario.agents))
        sampled = sampled._replace(blanks=blank_fields(program, scenario.world, rules))
    return _compiled(scenario, extra, sampled)


def _compiled(scenario: Scenario, extra: Mapping[str, Rule], sampled: Sampled | None) -> str:
    write = partial(compile_game, scenario.played, agents=scenario.agents, extra=extra, sampled=sampled)
    return kept(scenario, (sampled, *extra.items()), write)


def kept(scenario: Scenario, key: Hashable, write: Callable[[], str]) -> str:
    """What `write` gives, unless it was lately written for these rules and agents, and this key."""
    game = scenario.played
    # Each scenario has its own copy of the game, so the key is what the copy is made of.
    declared = (*game.agents.values(), *game.reactions.values(), game.abilities)
    slot = _slot((game.turns, game.fighter, *declared, game.rules.model_dump_json(), *scenario.agents, key))
    if not slot:
        slot.append(write())
    return slot[0]


@lru_cache(maxsize=16)
def _slot(key: Hashable) -> list[str]:
    return []
