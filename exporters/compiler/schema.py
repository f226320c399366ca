"""A game described as data, for the game-blind JavaScript that drives its compiled rules."""

from collections.abc import Callable, Collection, Iterable, Mapping
from typing import Any

from exporters.compiler.literals import Code
from exporters.compiler.pools import reading_of
from exporters.compiler.program import Program
from hybor_core.engine import loop
from hybor_core.engine.board import board_rules
from hybor_core.engine.clocks import clocks_in
from hybor_core.engine.declarations import NO_WORDS, Action, Question, Roll
from hybor_core.engine.game import Game
from hybor_core.engine.parameters import Parameter, Party, Rule, inputs_of, result_of
from hybor_core.engine.sheet import Gauge, Sheet
from hybor_core.model import Definitions, Plain, Side, Slot, define_record, fields_of

LOOP: tuple[Rule, ...] = (
    loop.begin_scene,
    loop.begin_round,
    loop.add_latecomer,
    loop.next_actor,
    loop.acts_before,
    loop.is_fighting,
    loop.last_side,
)

# The steps of the turn loop that a VTT plays as cards.
_STEPS: tuple[Rule, ...] = (loop.begin_scene, loop.begin_round, loop.add_latecomer)


def loop_steps(game: Game) -> tuple[Rule, ...]:
    return (*_STEPS, loop.pass_turn, loop.end_fight) if game.turns.has_hooks else _STEPS


def loop_of(game: Game) -> list[Rule]:
    """All that a VTT calls of the turn loop."""
    return list(dict.fromkeys([*LOOP, *loop_steps(game)]))


def _flags(**values: Any) -> Plain:
    return {name: value for name, value in values.items() if value}


def describe_entry(entry: str | Gauge | Rule) -> Plain:
    """One entry of a section."""
    if isinstance(entry, Gauge):
        return {"gauge": entry.id} | _flags(boxes=entry.boxes, clock=entry.clock)
    return {"field": entry} if isinstance(entry, str) else {"derived": entry.__name__}


class Schema:
    """Describes a game as data.

    `refer` gives a function's JavaScript name, and has it compiled. Needs the game in force.
    """

    def __init__(self, game: Game, refer: Callable[[Rule], Code], without: Collection[str]) -> None:
        self._game = game
        self._refer = refer
        self._without = without
        self._definitions = Definitions()

    def describe(self) -> Plain:
        game, turns, sheet = self._game, self._game.turns, self._game.sheet
        is_shown, statuses = "sheet" not in self._without, () if "statuses" in self._without else sheet.statuses
        roots: Plain = {"fighter": game.fighter, "scene": game.scene, "side": Side}
        self._definitions.models |= roots
        for id, model in roots.items():
            define_record(self._definitions, id, model)
        for id, model in self._definitions.models.items():
            for name, spec in fields_of(model).items():
                self._definitions.records[id][name] |= self._link(spec) if spec.kind.is_free_text else {}
        return {
            "id": game.id,
            "enums": self._definitions.enums,
            "records": self._definitions.records,
            "actors": {id: {"fields": [*fields_of(e.model)], "fights": e.fights} for id, e in game.actors.items()},
            "has_fights": game.has_fights,
            "events": [
                {"id": id, "values": self._parameters(event.values)} | ({"moves": event.moves} if event.moves else {})
                for id, event in self._wanted("events", game.events)
            ],
            "questions": {id: self._question(each) for id, each in self._wanted("questions", game.questions)},
            "actions": {id: self._action(action) for id, action in self._wanted("actions", game.actions)},
            "rolls": {id: self._roll(roll) for id, roll in self._wanted("rolls", game.rolls)},
            "gauges": {gauge.id: self._gauge(gauge) for gauge in sheet.gauges},
            "healthLeft": self._left_of(*sheet.health_gauges),
            "statuses": {status.id: self._refer(status.holds) for status in statuses},
            **({"effects": [kind.name.lower() for kind in game.effects.kinds]} if game.effects else {}),
            "named": {status.id: self._refer(status.names) for status in statuses if status.names},
            "conditions": {key: self._refer(rule) for key, rule in self._wanted("sheet", game.conditions())},
            "derived": {rule.__name__: self._named(rule) for rule in sheet.derived if is_shown},
            **({"board": self._board(game.board)} if game.board.sections and is_shown else {}),
            **({"clocks": clocks} if (clocks := [each.id for each in clocks_in(game.fighter, game.scene)]) else {}),
            "turns": self._offered(is_out=turns.is_out, has_turn=turns.has_turn, shown=turns.shown or turns.priority),
            "loop": self._offered(**{rule.__name__: rule for rule in loop_of(game) if "loop" not in self._without}),
        }

    def _wanted(self, name: str, declared: Mapping[str, Any]) -> Iterable[tuple[str, Any]]:
        return () if name in self._without else declared.items()

    def _offered(self, **rules: Rule) -> Plain:
        return {name: self._refer(rule) for name, rule in rules.items() if name not in self._without}

    def _gauge(self, gauge: Gauge) -> Plain:
        size, left = self._refer(gauge.size), self._left_of(gauge)
        return {"spent": gauge.spent, "size": size, "left": left, "health": gauge.health} | _flags(
            countsUp=gauge.counts_up
        )

    def _board(self, board: Sheet) -> Plain:
        sections = [
            {"id": each.id, "entries": list(map(describe_entry, each.entries))} | _flags(tab=each.tab, gm=each.gm)
            for each in board.sections
        ]
        gauges = {gauge.id: {"spent": gauge.spent} | _flags(countsUp=gauge.counts_up) for gauge in board.gauges}
        rules = {key: self._named(rule) for key, rule in board_rules(board).items()}
        return {"sections": sections, "gauges": gauges, "rules": rules}

    def _left_of(self, *gauges: Gauge) -> Code:
        """Written out, since a loop over the gauges slows short fights by a tenth. No rule can be named `$me`."""
        terms = (f"Math.max(0, {self._refer(gauge.size)}($me) - $me.{gauge.spent})" for gauge in gauges)
        return Code(f"($me) => {' + '.join(terms) or 0}")

    def _link(self, slot: Slot) -> Plain:
        return {"link": name} if (name := self._game.linked_map(slot)) else {}

    def _parameter(self, parameter: Parameter) -> Plain:
        described = {"name": parameter.name} | parameter.kind.describe(self._definitions)
        if not parameter.required:
            described["default"] = parameter.blank()
        return described

    def _parameters(self, parameters: tuple[Parameter, ...]) -> list[Plain]:
        return [self._parameter(each) for each in parameters]

    def _input(self, parameter: Parameter) -> Plain:
        """A parameter that a player gives."""
        declared = {key: value for key, value in vars(parameter.bounds).items() if value or key in ("least", "most")}
        bounds = declared | self._link(parameter) if parameter.kind.has_bounds else {}
        return self._parameter(parameter) | bounds | ({"mayBeMe": True} if parameter.party is Party.TARGET else {})

    def _named(self, rule: Rule | None) -> Plain | None:
        """A function whose parameters are filled by name."""
        if rule is None:
            return None
        takes = [each.name for each in inputs_of(rule)]
        gives = result_of(rule).describe(self._definitions)
        return {"name": rule.__name__, "run": self._refer(rule), "takes": takes, "gives": gives}

    def _question(self, question: Question[Any, ...]) -> Plain:
        return {
            "option": self._input(question.option),
            "context": self._parameters(question.context),
            "refusal": self._named(question.function),
            "most": question.most and self._refer(question.most),
            # A VTT needs a default only for what it settles without waiting for the GM, and to suggest a text.
            "default": self._refer(default)
            if (default := question.default if question.gm else question.suggestion)
            else None,
            **({"longest": question.longest, "noWords": NO_WORDS} if question.is_typed else {}),
            **{flag: getattr(question, flag) for flag in ("gm", "note", "quiet")},
            **({"worded": worded} if (worded := self._game.texts().own_options(question.id)) else {}),
        }

    def _action(self, action: Action[...]) -> Plain:
        return {
            "run": self._refer(action.function),
            "parameters": [self._input(each) for each in action.parameters],
            "refusal": self._named(action.refusal),
            "roll": action.roll and action.roll.id,
            "gm": action.gm,
        } | ({"shown": self._named(action.row_shown)} if action.row_shown else {})

    def _roll(self, roll: Roll) -> Plain:
        return {
            "parameters": [self._input(each) for each in roll.parameters],
            "parts": {name: self._named(part) for name, part in roll.parts.items()},
            "legend": [self._named(part) for part in roll.legend],
        } | ({"reads": reading_of(Program(self._game), roll)} if roll.reads_dice else {})
