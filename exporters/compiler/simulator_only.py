"""Finds the rules that no VTT would carry out: what the simulator's own code does outside an action, and idle triggers.

Players stand for `take_turn`, `interrupts`, `distance`, the agents and the defaults of their own questions.
"""

import linecache
import warnings
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache

from exporters.compiler.effects import Effects
from exporters.compiler.program import Program
from exporters.compiler.reach import Analysis, reach_of
from exporters.compiler.roots import shipped_rules
from exporters.compiler.tree import Expr, Place, Site
from exporters.compiler.weaving import as_written
from hybor_core.engine.game import Game
from hybor_core.engine.parameters import Rule
from hybor_core.engine.rule_changes import opening_ids
from hybor_core.errors import GameError, HyborWarning, hinted, place_of
from hybor_core.files.loading import runs_only_built_in_code
from hybor_core.frozen import frozen
from hybor_core.locale import msg
from hybor_core.model import Role, fields_of


@frozen
class Unplayed:
    """A line that only the simulator's `root` leads to, or a trigger that nothing fires.

    `what` is `change`, `roll`, `tell` or `fire` for a line, and `idle` for a trigger. `code` is that line or the
    trigger's name, and `rules` are the rulebook's entries that it bears on.
    """

    what: str
    place: str
    code: str
    rules: frozenset[str]
    root: str = ""

    def __str__(self) -> str:
        if self.what == "idle":
            cause = msg("no action or hook fires `{name}`, so its abilities are never used", name=self.code)
            return hinted(self.place, cause, msg("call `{name}.fire` where that moment comes", name=self.code))
        cause = msg(
            "no VTT carries out `{code}`: it is outside any action, and only the simulator runs `{root}`",
            code=self.code,
            root=self.root,
        )
        hints = {
            "change": msg("move it to an action or to `start_turn`, or declare with `memory` what only agents read"),
            "roll": msg("move it to an action or to `start_turn`, or decide at random with `table.draw`"),
        }
        return hinted(self.place, cause, hints.get(self.what) or msg("move it to an action or to `start_turn`"))


@lru_cache(maxsize=4)
def unplayed_in(game: Game) -> list[Unplayed]:
    """Code outside the subset cannot be read, and is passed over. Built-in games are left to the tests."""
    return [] if runs_only_built_in_code(game) else find_unplayed(game)


def warn_of_unplayed(game: Game) -> None:
    """Raises `GameError` for a trigger that only the simulator fires, since sheets would promise its abilities."""
    if refused := [str(each) for each in unplayed_in(game) if each.what == "fire"]:
        raise GameError(*refused)
    for each in unplayed_in(game):
        warnings.warn(str(each), HyborWarning, stacklevel=3)


def find_unplayed(game: Game) -> list[Unplayed]:
    program, turns, found = Program(game), game.turns, dict[str, Unplayed]()
    answers = (answer for agent in game.agents.values() for answer in agent.answers.values())
    defaults = (each.default for each in game.questions.values() if each.default and not each.gm)
    for root in dict.fromkeys((turns.take_turn, turns.interrupts, turns.distance, *answers, *defaults)):
        with suppress(GameError):
            for each in _outside_actions(program, root):
                found.setdefault(each.place, each)
    with suppress(GameError):
        found |= {each.place: each for each in _idle_triggers(program)}
    return list(found.values())


def _outside_actions(program: Program, root: Rule) -> Iterator[Unplayed]:
    game = program.game
    triggers = {rule: trigger for trigger, rule in game.abilities.fired.items()}
    # Players click the action that `take_turn` picks. Nobody clicks one that an answer takes.
    actions = [each.function for each in game.actions.values() if root is game.turns.take_turn]
    effects = Analysis(program, apart=[*actions, *triggers]).of(root)
    calls = _calls_in(program, effects)
    rules = {id for event in effects.events for id in game.events[event].rules}
    rules.update(game.turns.rules if root in (game.turns.take_turn, game.turns.interrupts) else ())

    def unplayed(what: str, site: Site) -> Unplayed:
        if _is_the_engines(site.rule):
            leading = (each for each in calls if site.rule in map(as_written, program.reached([each.value])))
            site = next((each.site for each in leading if each.site and each.value not in actions), site)
        code = linecache.getline(site.rule.__code__.co_filename, site.node.lineno).strip()
        return Unplayed(what, str(site), code, frozenset(rules | opening_ids(site.rule)), root.__name__)

    memory = {
        Place(owner, name)
        for owner, model in (("fighter", game.fighter), ("scene", game.scene))
        for name, spec in fields_of(model).items()
        if spec.role is Role.MEMORY
    }
    yield from (unplayed("fire", each.site) for each in calls if each.site and each.value in triggers)
    yield from (unplayed("change", site) for place, site in effects.places_written.items() if place not in memory)
    yield from (unplayed(verb, site) for verb, site in effects.verbs.items() if verb in ("roll", "tell"))


def _is_the_engines(rule: Rule) -> bool:
    return rule.__module__.startswith("hybor_core.engine.") or rule.__code__.co_filename.startswith("<")


def _calls_in(program: Program, effects: Effects) -> list[Expr]:
    """The calls written in the game's own functions, in the order of their lines."""
    own = (program.include(each) for each in effects.functions if not _is_the_engines(as_written(each)))
    calls = (node for each in own for node in each.nodes if isinstance(node, Expr) and node.op == "call")
    return sorted(calls, key=lambda each: (each.site.rule.__module__, each.site.node.lineno) if each.site else ("", 0))


def _idle_triggers(program: Program) -> Iterator[Unplayed]:
    """One that an effect fires is not idle: house rules may yet use that effect."""
    abilities = program.game.abilities
    if not abilities:
        return
    steps = [*abilities.parts.costs.values(), *abilities.parts.effects.values()]
    reached = set(map(as_written, reach_of(program, *shipped_rules(program.game)).functions))
    for trigger, rule in abilities.fired.items():
        if rule not in reached and not any(trigger in step.sets_off for step in steps):
            yield Unplayed("idle", place_of(trigger.function), trigger.id, frozenset(trigger.rules))
