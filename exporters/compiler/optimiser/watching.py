"""What the sampler keeps up to date about each fighter, so that no turn has to go through them all.

A watch is a rule of one fighter that reads only its fields. It is worked out again whenever one of them is written.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from exporters.compiler.optimiser.folding import Test, conjuncts, is_harmless, not_none
from exporters.compiler.optimiser.inlining import Inliner, assigned_in
from exporters.compiler.tree import Assign, Block, Expr, ForEach, If, Jump, Place, walk
from hybor_core.engine import loop, targeting
from hybor_core.engine.parameters import Rule
from hybor_core.model import BOOL, CHANGED_IN_PLAY, FIGHTER

ME = Expr("local", FIGHTER, name="$me")
FOE = Expr("local", FIGHTER, name="$foe")
FIGHTERS = Place("table", "fighters")
STANDING: tuple[Rule, ...] = (loop.is_fighting, loop.is_awaited)
# `indexes.js` has room for these.
_MOST_SWITCHES = 14


@dataclass(frozen=True, eq=False)
class Watch:
    """Its `values` are of `ME`. They read these changing `fields`, and the other watches that it `follows`."""

    name: str
    values: tuple[Expr, ...]
    fields: frozenset[str]
    follows: frozenset["Watch"]


class Filter(NamedTuple):
    """The fighters for whom a loop can do anything: those of each watch, set, and side (if True) or other side."""

    watches: list[Watch]
    sets: list[Expr]
    sides: list[tuple[Expr, bool]]


class SpotDistance(NamedTuple):
    """From `ME` to `FOE`. Among the foes in one `spot`, it depends only on who is in a set that `ME` has `marked`."""

    value: Expr
    spot: Watch
    marked: Expr | None


def _needed(body: Block) -> Iterator[Test]:
    """What must hold for a loop's pass to do anything."""
    named: dict[str, Expr] = {}
    for statement in body:
        match statement:
            case Assign(target, value, "const"):
                named[target.name] = value
                yield value, None
            case If(test, (Jump("continue"),), ()):
                yield from conjuncts(test, False, named)
            case If(test, then, ()) if statement is body[-1]:
                yield from (*conjuncts(test, True, named), *_needed(then))
            case _:
                return


def _is_of(expr: Expr, local: str) -> bool:
    return expr.op == "local" and expr.name == local


def _locals_in(expr: Expr) -> set[str]:
    return {each.name for each in walk(expr) if isinstance(each, Expr) and each.op == "local"}


def of_me(expr: Expr) -> Expr:
    """The same of `ME`, for an expression with one local."""
    return ME if expr.op == "local" else expr.but(args=tuple(map(of_me, expr.args)))


class Watches:
    """Those of one module. One is missing where its rule reads too much, or where the fighters are too few to repay it.

    `due` and `priority` serve an order that is sorted anew when it changes, and `rank` one that turns keep changing.
    """

    def __init__(self, inliner: Inliner, are_many: bool) -> None:
        self._inliner, self.are_many, program = inliner, are_many, inliner.program
        self.standing: dict[str, Watch] = {}
        self.switches: dict[Expr, Watch] = {}
        for rule in STANDING if are_many else STANDING[:1]:
            if watch := self._watch(rule.__name__, rule):
                self.standing[watch.name], inliner.watched[rule] = watch, watch.name
        turns, self.fighting = program.game.turns, self.standing.get(inliner.watched.get(loop.is_fighting, ""))
        self.aim = self._watch("aim", targeting.aim_of) if are_many else None
        self.rank = self._watch("rank", loop.is_due, turns.priority, also_reads="lot") if are_many else None
        self.out: Watch | None = None
        self.distance: SpotDistance | None = None
        self.due: Watch | None = None
        self.priority: Watch | None = None
        if self.rank and (priority := self._watch("priority", turns.priority, also_reads="lot")):
            nodes = (node for each in program.reached([turns.take_turn]).values() for node in each.nodes)
            written = {each.target.name for each in nodes if isinstance(each, Assign) and each.target.place}
            if written.isdisjoint(priority.fields) and not priority.follows:
                self.rank, self.due, self.priority = None, self._watch("due", loop.is_due), priority

    @property
    def filters(self) -> list[Watch]:
        """Those that hold or not."""
        return [*self.standing.values(), *self.switches.values(), *filter(None, [self.out])]

    @property
    def every(self) -> list[Watch]:
        spot = self.distance.spot if self.distance else None
        return [*self.filters, *filter(None, (self.rank, self.due, self.priority, self.aim, spot))]

    def watch_losses(self) -> None:
        self.out = self._watch("out", self._inliner.program.game.turns.is_out)

    def watch_spots(self) -> None:
        """The distance must read one number of the foe, and may ask whether it is in one set."""
        value = self._inliner.whole(self._inliner.program.game.turns.distance, ME, FOE)
        fighting = self._inliner.whole(loop.is_fighting, ME)
        if not (value and fighting and is_harmless(value, {ME, FOE}, ("keep",))):
            return
        uses = [each for each in walk(value) if isinstance(each, Expr) and FOE in each.args]
        numbers = [it for it in uses if it.op == "field" and it.kind.has_bounds and not it.kind.optional]
        sets = [it.args[1] for it in uses if it.op == "in_set" and it.args[1].place and it.args[1].args == (ME,)]
        if len(numbers) + len(sets) < len(uses) or len({it.name for it in numbers}) != 1:
            return
        if len({it.name for it in sets}) <= 1 and (
            spot := self._watch_of("$watch_spot", (fighting, of_me(numbers[0])))
        ):
            self.distance = SpotDistance(value, spot, sets[0] if sets else None)

    def _watch(self, name: str, *rules: Rule, also_reads: str = "") -> Watch | None:
        values = tuple(filter(None, (self._inliner.whole(rule, ME) for rule in rules)))
        return self._watch_of(f"$watch_{name}", values, also_reads) if len(values) == len(rules) else None

    def _watch_of(self, name: str, values: tuple[Expr, ...], also_reads: str = "") -> Watch | None:
        # A number too large for a watch is so for the turn loop too, which would have come to it.
        if not all(is_harmless(each, {ME}, ("keep", "exact")) for each in values):
            return None
        nodes = [each for each in walk(values) if isinstance(each, Expr)]
        changing = [each for each in nodes if each.op == "field" and each.value in CHANGED_IN_PLAY]
        calls = [each for each in nodes if each.op == "watched"]
        lists = [each for each in nodes if each.op == "field" and each.kind.item]
        if any(each in changing for each in lists) or not all(
            _is_of(each.args[0], ME.name) for each in (*changing, *calls, *lists)
        ):
            return None
        follows = frozenset(self.standing[each.name] for each in calls)
        return Watch(name, values, frozenset(filter(None, [also_reads, *(each.name for each in changing)])), follows)

    def filter_of(self, over: ForEach) -> Filter | None:
        """For a loop over the fighters. Leaving the others out changes nothing, not even an error."""
        if over.items.place != FIGHTERS or not self.are_many:
            return None
        found, nodes = Filter([], [], []), tuple(walk(over))
        tests = (each for each in nodes if isinstance(each, Expr))
        guarded = not_none(*((each, each.op == "unequal") for each in tests))
        unsteady = {*assigned_in(nodes), *(each.name for each in guarded if each.op == "local")}
        present = {Expr("local", over.items.kind.element, name=over.name)}

        def is_steady(expr: Expr) -> bool:
            """Whether it is a field of one same fighter throughout, whom the loop never tests for None."""
            if expr.op != "field":
                return False
            return (owner := expr.args[0]).op == "local" and owner.kind.is_reference and owner.name not in unsteady

        for expr, holds in _needed(over.body):
            if not is_harmless(expr, present, ("keep",)):
                break
            present |= not_none((expr, holds))
            if expr.op in ("equal", "unequal") and {each.place for each in expr.args} == {Place("fighter", "side")}:
                own, other = sorted(expr.args, key=is_steady)
                if holds is not None and _is_of(own.args[0], over.name) and is_steady(other):
                    found.sides.append((other, holds == (expr.op == "equal")))
            elif holds and expr.op == "watched" and _is_of(expr.args[0], over.name):
                found.watches.append(self.standing[expr.name])
            elif holds and expr.op == "in_set" and _is_of(expr.args[0], over.name) and is_steady(expr.args[1]):
                found.sets.append(expr.args[1])
            elif holds is not None and _locals_in(expr) == {over.name}:
                watch = self._switch(Expr("truth" if holds else "not", BOOL, (of_me(expr),)))
                found.watches.extend([watch] if watch else [])
        return found if found.watches or found.sets else None

    def _switch(self, test: Expr) -> Watch | None:
        """One that bears on the order changes at every turn, and would cost more than it saves."""
        if test not in self.switches and len(self.switches) < _MOST_SWITCHES:
            watch = self._watch_of(f"$switch{len(self.switches)}", (test,))
            if watch and not watch.follows and all(watch.fields.isdisjoint(each.fields) for each in self.every):
                self.switches[test] = watch
        return self.switches.get(test)
