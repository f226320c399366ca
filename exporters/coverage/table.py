"""Works the table out from what is generated: the compiled actions, the macros and the sheet's buttons."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any, Literal, NamedTuple

from exporters.compiler.effects import ROUND
from exporters.compiler.program import Program
from exporters.compiler.reach import reach_of
from exporters.compiler.simulator_only import unplayed_in
from exporters.compiler.weaving import as_written
from exporters.coverage.declared_rolls import misthrows_of
from exporters.coverage.mentions import rules_mentioned
from exporters.roll20.macros import macros_of, rolls_without_macro
from exporters.roll20.sheet import automated_by_sheet
from exporters.roll20.sheet.obstacles import rules_of
from hybor_core.engine.declarations import Action, Roll
from hybor_core.engine.game import Game
from hybor_core.engine.parameters import Rule
from hybor_core.engine.rulebook import rule_ids

PARTS = ("foundry", "macros", "sheet", "mod")
# What `hybor verify` counts the turn loop under.
FIGHTS = "fights"
Level = Literal["automated", "prompted", "gm"]
# None stands for the turn loop.
Subject = Action[Any] | Roll | None


class Remark(NamedTuple):
    """A line under a cell's level. `key` names its text, which lists the `subjects`.

    `detail` is the field that a sheet lacks, the id of the roll that has no macro, or code that no VTT runs.
    """

    key: str
    subjects: tuple[Subject, ...] = ()
    detail: str = ""


@dataclass(frozen=True)
class Coverage:
    """What one part of an export does for one rule. `subjects` carry the rule out there."""

    level: Level
    subjects: tuple[Subject, ...] = ()
    remarks: tuple[Remark, ...] = ()

    @property
    def by(self) -> list[str]:
        """The ids of the subjects, as `hybor verify` counts them."""
        return [each.id if each else FIGHTS for each in self.subjects]

    def lacking(self, remarks: Iterable[Remark]) -> "Coverage":
        """A copy with remarks on what is left undone, in which the rule is no longer automated."""
        merged: dict[tuple[str, str], tuple[Subject, ...]] = {}
        for key, subjects, detail in remarks:
            merged[key, detail] = tuple(dict.fromkeys([*merged.get((key, detail), ()), *subjects]))
        added = [Remark(key, subjects, detail) for (key, detail), subjects in merged.items()]
        level = "prompted" if added and self.level == "automated" else self.level
        return replace(self, level=level, remarks=(*self.remarks, *added))


@dataclass(frozen=True)
class _Carrier:
    """A subject that carries a rule out.

    Args:
        asks: Someone must answer or apply something.
        is_declared: The subject, or an event or a question that it reaches, declares the rule. Otherwise its code only
            mentions it.
    """

    rule: str
    subject: Subject
    asks: bool
    is_declared: bool = True


@lru_cache(maxsize=4)
def coverage_of(game: Game) -> dict[str, dict[str, Coverage]]:
    """A game's coverage, by rule, then by part."""
    program, turns = Program(game), game.turns
    in_full = [each for action in game.actions.values() for each in _of_action(program, action, False)]
    in_the_loop = (turns.join, turns.start_round, turns.priority, turns.has_turn, turns.is_out, *turns.hooks.values())
    in_full += _reached(program, None, turns.rules, in_the_loop, False)
    in_macros, on_the_sheet = list(_of_macros(program)), list(_of_sheet(Program(game.for_fighters(()))))
    of_abilities = {id for parts in game.abilities.groups.values() for each in parts.values() for id in each.rules}
    table = {}
    for rule in rule_ids(game):
        whole, macros = _coverage(rule, in_full), _coverage(rule, in_macros, is_partial=True)
        sheet = _coverage(rule, on_the_sheet, is_partial=True)
        in_a_vtt = whole.lacking(unplayed_remarks(game, rule))
        table[rule] = {
            "foundry": in_a_vtt,
            "macros": macros.lacking(_left_by_macros(program, rule, macros, whole)),
            "sheet": sheet.lacking(_left_by_sheet(program, rule, sheet, whole)),
            "mod": in_a_vtt,
        }
        if rule in of_abilities:
            table[rule] |= dict.fromkeys(("macros", "sheet"), Coverage("gm", (), (Remark("remark.no_abilities"),)))
        if misthrown := tuple(each.action for each in misthrows_of(game).values() if rule in each.rules):
            table[rule]["macros"] = table[rule]["macros"].lacking([Remark("remark.other_dice", misthrown)])
    return table


def unplayed_remarks(game: Game, rule: str | None = None) -> list[Remark]:
    """What no VTT carries out, of one rule or of the whole game."""
    found = (each for each in unplayed_in(game) if rule is None or rule in each.rules)
    return [Remark("remark.simulator_only" if each.root else "remark.idle_trigger", (), each.code) for each in found]


def _coverage(rule: str, carriers: list[_Carrier], is_partial: bool = False) -> Coverage:
    """One part's coverage of a rule.

    Where a part runs only some of the rules' code, a mere mention shows that it applies some of this rule.
    """
    found = [each for each in carriers if each.rule == rule]
    declared = [each for each in found if each.is_declared]
    in_play = [each for each in declared or found if not (isinstance(each.subject, Action) and each.subject.gm)]
    subjects = tuple(dict.fromkeys(each.subject for each in in_play or declared or found))
    if not found:
        return Coverage("gm")
    if is_partial and not declared:
        return Coverage("prompted", subjects, (Remark("remark.in_part"),))
    return Coverage("automated" if in_play and not any(each.asks for each in in_play) else "prompted", subjects)


def _left_by_macros(program: Program, rule: str, macros: Coverage, whole: Coverage) -> Iterator[Remark]:
    """The rule's rolls that have no macro or, if no macro applies any of it, why."""
    game = program.game
    without_macro = [game.rolls[id] for id in rolls_without_macro(game)]
    lacking = [Remark("remark.no_macro", (roll,), roll.id) for roll in without_macro if rule in roll.rules]
    yield from lacking
    if lacking or macros.subjects:
        return
    if not whole.subjects:
        yield Remark("remark.undeclared")
    for subject in whole.subjects:
        if not isinstance(subject, Action):
            yield Remark("remark.in_the_turn_order")
        elif subject.roll is None:
            throws = reach_of(program, subject.function).rolls_dice
            yield Remark("remark.no_roll" if throws else "remark.no_dice", (subject,))
        elif subject.roll in without_macro:
            yield Remark("remark.no_macro", (subject.roll,), subject.roll.id)
        else:
            yield Remark("remark.beyond_the_roll", (subject,))


def _left_by_sheet(program: Program, rule: str, sheet: Coverage, whole: Coverage) -> Iterator[Remark]:
    for remark in missing_buttons(program.game):
        (subject,) = remark.subjects
        if subject in whole.subjects or (isinstance(subject, Roll) and rule in subject.rules):
            yield remark
    if (
        None in whole.subjects
        and program.game.turns.always_has_hooks
        and any(each.rule == rule for each in _of_hooks(program))
    ):
        yield Remark("remark.no_hooks")
    for action in (each for each in sheet.subjects if isinstance(each, Action)):
        if ROUND in reach_of(Program(program.game.for_fighters(())), action.function).places_read:
            yield Remark("remark.outside_a_fight", (action,))
        if all(each.name != "me" for each in action.parameters):
            yield Remark("remark.each_sheet", (action,))


def missing_buttons(game: Game) -> list[Remark]:
    """One remark for each action or roll that the sheet leaves out."""
    left_out = automated_by_sheet(game).left_out.items()
    return [Remark(f"no_button.{reason}", (subject,), field) for subject, (reason, field) in left_out]


def _reached(
    program: Program, subject: Subject, rules: Iterable[str], functions: Iterable[Rule | None], asks: bool
) -> Iterator[_Carrier]:
    game, reach = program.game, reach_of(program, *functions)
    told = (rule for id, event in game.events.items() if id in reach.events for rule in event.rules)
    reached = set(map(as_written, reach.functions))
    reacted = (rule for each in game.reactions.values() if each.function in reached for rule in each.rules)
    yield from (_Carrier(rule, subject, asks) for rule in (*rules, *told, *reacted))
    for id, question in game.questions.items():
        if id in reach.questions:
            # The GM's own questions take their default, and hold nobody up.
            yield from (_Carrier(rule, subject, asks or not question.gm) for rule in question.rules)
    yield from (_Carrier(rule, subject, asks, False) for rule in rules_mentioned(program, reach.functions))


def _of_action(program: Program, action: Action[Any], asks: bool) -> Iterator[_Carrier]:
    rules = (*action.rules, *(action.roll.rules if action.roll else ()))
    return _reached(program, action, rules, rules_of(action), asks)


def _of_hooks(program: Program) -> Iterator[_Carrier]:
    return _reached(program, None, (), program.game.turns.hooks.values(), False)


def _of_macros(program: Program) -> Iterator[_Carrier]:
    """The rules that macros carry out. A macro asks for its roll's mode, and does not work it out."""
    for macro in macros_of(program.game, "en"):
        if macro.roll and not macro.by_hand:
            roll = program.game.rolls[macro.roll]
            parts = (part for part in rules_of(roll) if part is not roll.mode)
            yield from _reached(program, roll, roll.rules, parts, "?{" in macro.body)


def _of_sheet(program: Program) -> Iterator[_Carrier]:
    """The rules that the sheet carries out. It only shows what happens to a foe, and someone must write that down."""
    game = program.game
    automated = automated_by_sheet(game)
    for action in (game.actions[id] for id in automated.actions):
        yield from _of_action(program, action, any(each.name == "foe" for each in action.parameters))
    for roll in (game.rolls[id] for id in automated.buttons):
        yield from _reached(program, roll, roll.rules, rules_of(roll), True)
