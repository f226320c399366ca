"""The checks of the rules themselves, which hold whatever the export: their bounds, and their declared rolls."""

from collections.abc import Iterable, Sequence, Set
from contextlib import suppress
from itertools import groupby, zip_longest
from random import Random
from typing import NamedTuple

from exporters.compiler.simulator_only import unplayed_in
from exporters.coverage.declared_rolls import warn_of_misthrows
from hybor_core.engine.game import Game
from hybor_core.engine.generator import Generator
from hybor_core.engine.samples import UNPLAYABLE, sample_inputs
from hybor_core.locale import msg
from hybor_core.model import WRITTEN_BY_USERS, Plain, Record, Role, blank_record, fields_of
from simulator.duels.bounds import BoundedField, Breach, bounded_fields, watching_bounds
from simulator.duels.moves import after_action, live_inputs, play_loop_move, refusal_of
from simulator.verify.every_way import ExploredMove
from simulator.verify.exhaustive import every_explored_move, found_moves
from simulator.verify.findings import Difference, Findings
from simulator.verify.moves import Case, Given, RepeatingMoves
from simulator.verify.parts import RULES
from simulator.verify.replaying import ImprovisingTable
from simulator.verify.scenarios import scenario_of
from simulator.verify.shipped import Shipped

_MOST_MOVES, _MOST_PUSHES = 300, 100
# How many moves a play is given to push a field further, and how many plays push each field each way.
_QUICK, _FULL = (8, 2), (20, 6)
# A move's id, its inputs and its steps.
_Made = tuple[str, Plain | None, Sequence[Plain]]


class _Push(NamedTuple):
    """A move that changed a field in a sampled state. `gain` is by how much its numbers went up, in all."""

    left_the_bounds: bool
    gain: int
    case: ExploredMove
    steps: Sequence[Plain]


def check_rules(_: Shipped, game: Game, findings: Findings) -> None:
    findings.not_automated += map(str, unplayed_in(game))
    with game.in_force():
        found = (case for case in found_moves(game, findings.quick) if "action" in case.move)
        warn_of_misthrows(game, ((case.subject, (case.world, case.move["inputs"])) for case in found))
        check_bounds(game, findings)


def check_bounds(game: Game, findings: Findings) -> None:
    """Check that play keeps each field within its bounds.

    A sampled state may be one that play never reaches, so a breach fails only once legal moves have led to it.
    """
    patience, plays = _QUICK if findings.quick else _FULL
    pushes, written = _pushes_by_field(game, every_explored_move(game, findings.quick), plays)
    for field in bounded_fields(game):
        chosen = _each_way(pushes.get(field, []), plays)
        for number, push in enumerate(chosen):
            world = _fresh(game, push.case.world, written)
            if moves := _Play(game, world, (), Random(number)).push_out(field, push, patience):
                findings.differences.append(_difference(game, world, moves))
                return
            findings.count(RULES, "bounds")
        if leaving := next((each for each in chosen if each.left_the_bounds), None):
            _note_sampled_breach(game, leaving, findings)


def _pushes_by_field(
    game: Game, cases: Iterable[ExploredMove], plays: int
) -> tuple[dict[BoundedField, list[_Push]], set[tuple[bool, str]]]:
    """The best pushes on each bounded field, and each field that some case changed, as (is the scene's, name)."""
    fields: dict[tuple[bool, str], list[BoundedField]] = {}
    for field in bounded_fields(game):
        fields.setdefault((field.in_the_scene, field.path[0]), []).append(field)
    pushes: dict[BoundedField, list[_Push]] = {}
    written = set()
    for case, result in ((each, way) for each in cases for way in each.results if "world" in way):
        records = ([world["scene"], *world["fighters"]] for world in (case.world, result["world"]))
        for at, (was, now) in enumerate(zip(*records, strict=True)):
            for key in [(at == 0, name) for name in was if was[name] != now[name]] if was != now else ():
                written.add(key)
                for field in fields.get(key, ()):
                    before, after = (field.numbers_in([record[key[1]]]) for record in (was, now))
                    has_left = any(each != field.limits.clamp(each) for each in after)
                    push = _Push(has_left, sum(after) - sum(before), case, result["steps"])
                    pushes.setdefault(field, []).extend([push] * (before != after))
                    if len(pushes[field]) > _MOST_PUSHES:
                        pushes[field] = _each_way(pushes[field], plays)
    return pushes, written


def _each_way(pushes: list[_Push], plays: int) -> list[_Push]:
    return [each for sign in (1, -1) for each in _most_promising(pushes, sign)[:plays]]


def _most_promising(pushes: list[_Push], sign: int) -> list[_Push]:
    """The pushes that left the bounds, then the strongest. Each action's best comes before any action's second."""
    ordered = sorted((each for each in pushes if each.gain * sign >= 0), key=lambda it: (-it[0], -it.gain * sign))
    by_subject: dict[str, dict[int, _Push]] = {}
    for push in ordered:
        by_subject.setdefault(push.case.subject, {}).setdefault(id(push.case), push)
    return [each for rank in zip_longest(*(found.values() for found in by_subject.values())) for each in rank if each]


def _fresh(game: Game, world: Plain, written: Set[tuple[bool, str]]) -> Plain:
    """The same characters before any play: what only users write stays, and the rest is as on a new sheet."""

    def renewed(model: type[Record], record: Plain) -> Plain:
        kept = (name for name, spec in fields_of(model).items() if spec.role in (*WRITTEN_BY_USERS, Role.SEAT))
        # Users give a character its records, whatever rules do with them later.
        given = {name for name, spec in fields_of(model).items() if any(each.fields for each in spec.kind.nested())}
        stays = (name for name in kept if name in given or (model is game.scene, name) not in written)
        return blank_record(model) | {name: record[name] for name in stays}

    fighters = [renewed(game.fighter, each) | {"arrives": 0} for each in world["fighters"]]
    return world | {"round": 0, "scene": renewed(game.scene, world["scene"]), "fighters": fighters}


class _Play(ImprovisingTable):
    """Makes legal moves, by fighters who stand and on fighters who stand."""

    def push_out(self, field: BoundedField, push: _Push, patience: int) -> list[_Made]:
        """Repeats a push, with other moves between when it stalls. Gives the moves, if the field leaves its bounds."""
        made: list[_Made] = []
        sign, stalled = 1 if push.gain >= 0 else -1, 0
        best = sign * sum(field.numbers_on(self))
        with suppress(*UNPLAYABLE):
            while stalled < patience and len(made) < _MOST_MOVES:
                move = self._another_move(stalled) if stalled % 2 else push.case.move
                self.given = Given(push.steps if stalled in (0, 2) else ())
                made += self._attempt(
                    move.get("action") or ("begin_round" if self.round else "begin_fight"), move.get("inputs")
                )
                if field.excess_on(self) is not None:
                    return made
                height = sign * sum(field.numbers_on(self))
                best, stalled = max(best, height), 0 if height > best else stalled + 1
        return []

    def _another_move(self, stalled: int) -> Plain:
        if stalled % 4 == 1 or not self.game.actions:
            return {}
        action = self.random.choice(list(self.game.actions.values()))
        return {"action": action.id, "inputs": sample_inputs(action, len(self.fighters), self.random)}

    def _attempt(self, id: str, inputs: Plain | None) -> list[_Made]:
        first = len(self.steps)
        if inputs is None:
            play_loop_move(self, id, self.fighters)
        else:
            action = self.game.actions[id]
            live = live_inputs(self, action, inputs)
            involved = filter(None, (live.get("me"), live.get("foe")))
            if any(map(self.game.turns.is_out, involved)) or refusal_of(self, action, live):
                return []
            action.take(self, live)
            after_action(self, live.get("me"))
        return [(id, inputs, self.steps[first:])]


def _replayed(game: Game, world: Plain, made: Sequence[_Made]) -> tuple[Case, list[Breach]]:
    def play(table: RepeatingMoves) -> None:
        table.given, table.improvises = Given(step for *_, steps in made for step in steps), True
        for id, inputs, _ in made:
            table.attempt(id, inputs)

    table, _, breaches = watching_bounds(lambda: RepeatingMoves(game, world, Generator(0)), play)
    return Case(RULES, world, table.moves), breaches


def _difference(game: Game, world: Plain, made: Sequence[_Made]) -> Difference:
    case, breaches = _replayed(game, world, made)
    scenario = {key: value for key, value in scenario_of(game, case).items() if key != "expect"}
    field, moves = breaches[-1].field, [f"{id} ×{len(list(same))}" for id, same in groupby(each[0] for each in made)]
    return Difference(
        RULES,
        field.name,
        str(breaches[-1]),
        list(field.limits),
        breaches[-1].value,
        inputs={"moves": moves},
        scenario=scenario,
    )


def _note_sampled_breach(game: Game, push: _Push, findings: Findings) -> None:
    def play(table: ImprovisingTable) -> None:
        table.play(push.case.move)

    for breach in watching_bounds(lambda: ImprovisingTable(game, push.case.world, push.steps, Random(0)), play)[2]:
        place, name, value = breach.place, breach.field.name, breach.value
        findings.note(
            msg(
                "{place}: `{name}` can reach {value}, out of its bounds, from a "
                "state that a sheet allows but no play led to.",
                place=place,
                name=name,
                value=value,
            )
        )
