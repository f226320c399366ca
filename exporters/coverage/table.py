"""Works the table out from what is generated: the compiled actions, the macros and the sheet's buttons."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, Literal

from exporters.compiler.program import Program
from exporters.compiler.reach import reach_of
from exporters.roll20.macros import macros_of, rolls_without_macro
from exporters.roll20.sheet import automated_by_sheet
from hybor_core.engine.declarations import Action, Roll
from hybor_core.engine.game import Game
from hybor_core.engine.parameters import Rule
from hybor_core.engine.rulebook import rule_ids

PARTS = ("foundry", "macros", "sheet", "mod")
# What `hybor verify` counts the turn loop under.
FIGHTS = "fights"
Level = Literal["automated", "prompted", "gm"]
Obstacle = Literal["no_roll", "no_dice", "beyond_the_roll", "in_the_turn_order", "undeclared"]


@dataclass(frozen=True)
class Cell:
    """`by` are the actions, rolls or `FIGHTS` that carry the rule out, and `lacking` its rolls with no macro.

    Where no macro has the rule and no roll is to blame, `obstacles` says why, each with the actions that it concerns.
    """

    level: Level
    by: tuple[str, ...] = ()
    lacking: tuple[str, ...] = ()
    obstacles: tuple[tuple[Obstacle, tuple[str, ...]], ...] = ()


@dataclass(frozen=True)
class _Carrier:
    """`asks` if someone must answer or apply something; a `tool` is started by the GM."""

    rule: str
    subject: str
    asks: bool
    tool: bool = False


@lru_cache(maxsize=4)
def coverage_of(game: Game) -> dict[str, dict[str, Cell]]:
    """By rule, then by part."""
    program, turns = Program(game), game.turns
    in_full = [each for action in game.actions.values() for each in _of_action(program, action, False)]
    in_full += _reached(program, FIGHTS, turns.rules, (turns.join, turns.start_round), False, False)
    carriers = {"foundry": in_full, "macros": list(_of_macros(game)), "sheet": list(_of_sheet(program)), "mod": in_full}
    without_macro = [game.rolls[id] for id in rolls_without_macro(game)]
    table = {}
    for rule in rule_ids(game):
        lacking = tuple(roll.id for roll in without_macro if rule in roll.rules)
        table[rule] = {
            part: _cell([each for each in carriers[part] if each.rule == rule], lacking if part == "macros" else ())
            for part in PARTS
        }
        if table[rule]["macros"] == Cell("gm"):
            table[rule]["macros"] = _why_no_macro(program, table[rule]["foundry"].by, without_macro)
    return table


def _why_no_macro(program: Program, subjects: tuple[str, ...], without_macro: list[Roll]) -> Cell:
    """`subjects` carry the rule out where it runs in full."""
    lacking: dict[str, None] = {}
    obstacles: dict[Obstacle, list[str]] = {} if subjects else {"undeclared": []}
    for id in subjects:
        if id == FIGHTS:
            obstacles["in_the_turn_order"] = []
        elif (roll := program.game.actions[id].roll) is None:
            throws = reach_of(program, program.game.actions[id].function).rolls_dice
            obstacles.setdefault("no_roll" if throws else "no_dice", []).append(id)
        elif roll in without_macro:
            lacking[roll.id] = None
        else:
            obstacles.setdefault("beyond_the_roll", []).append(id)
    return Cell("gm", (), tuple(lacking), tuple((obstacle, tuple(ids)) for obstacle, ids in obstacles.items()))


def _cell(carriers: list[_Carrier], lacking: tuple[str, ...]) -> Cell:
    if not carriers:
        return Cell("gm", (), lacking)
    in_play = [each for each in carriers if not each.tool]
    is_automated = in_play and not lacking and not any(each.asks for each in in_play)
    by = tuple(dict.fromkeys(each.subject for each in in_play or carriers))
    return Cell("automated" if is_automated else "prompted", by, lacking)


def _reached(
    program: Program, subject: str, rules: Iterable[str], functions: Iterable[Rule | None], asks: bool, tool: bool
) -> Iterator[_Carrier]:
    game, reach = program.game, reach_of(program, *functions)
    told = (rule for id, event in game.events.items() if id in reach.events for rule in event.rules)
    yield from (_Carrier(rule, subject, asks, tool) for rule in (*rules, *told))
    for id, question in game.questions.items():
        if id in reach.questions:
            # The GM's own questions take their default, and hold nobody up.
            yield from (_Carrier(rule, subject, asks or not question.gm, tool) for rule in question.rules)


def _of_action(program: Program, action: Action[Any], asks: bool) -> Iterator[_Carrier]:
    rules = (*action.rules, *(action.roll.rules if action.roll else ()))
    return _reached(program, action.id, rules, (action.function, action.refusal), asks, action.gm)


def _of_macros(game: Game) -> Iterator[_Carrier]:
    for macro in macros_of(game, "en"):
        if macro.roll and not macro.by_hand:
            yield from (_Carrier(rule, macro.roll, "?{" in macro.body) for rule in game.rolls[macro.roll].rules)


def _of_sheet(program: Program) -> Iterator[_Carrier]:
    """A sheet shows what happens to a foe, and someone must write it down."""
    game = program.game
    automated = automated_by_sheet(game)
    actions = [game.actions[id] for id in automated.actions]
    for action in actions:
        yield from _of_action(program, action, any(each.name == "foe" for each in action.parameters))
    for id in automated.buttons:
        yield from (_Carrier(rule, id, True) for rule in game.rolls[id].rules)
