"""The one analysis of what rules read and write. The compiler, the exporters, the memo and the solver all use it.

It runs a rule on origins in place of values (see `origins.py`), along every branch and into every call. So a helper
is judged by what each caller gives it, and a change counts for its field under whatever name it is made.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from exporters.compiler.answers import check_answers
from exporters.compiler.control_flow import ControlFlow
from exporters.compiler.effects import ROUND, Effects
from exporters.compiler.origins import (
    NONE,
    NOTHING,
    ROLLER,
    Fresh,
    Lasting,
    Lock,
    Origins,
    State,
    declared,
    field_spot,
    is_container,
    joined,
    lock_of,
    of_constant,
    read_from,
    spots_within,
    tuple_lock,
)
from exporters.compiler.program import Program
from exporters.compiler.storing import site_of
from exporters.compiler.tree import (
    COMPARISONS,
    Assign,
    Block,
    Do,
    Expr,
    If,
    Jump,
    Place,
    Return,
    Site,
    known_value,
    walk,
)
from hybor_core.engine.parameters import Rule
from hybor_core.model import Kind, fields_of

_ADDING = ("list_append", "list_insert", "set_add")
_REMOVING = ("list_clear", "set_clear", "set_discard", "map_clear", "map_pop")
_SEARCHING = ("list_count", "list_index", "list_remove")
# In these, None is only compared, which it may be.
_MATCHING = ("equal", "unequal", "in_list", *_SEARCHING)
_Calls = dict[tuple[Rule, tuple[Origins, ...]], tuple[Origins, Effects]]


def reach_of(program: Program, *rules: Rule | None, outside_a_fight: bool = False) -> Effects:
    return Analysis(program, live_only=outside_a_fight, round=0 if outside_a_fight else None).of(*rules)


@dataclass
class Analysis:
    """Works out the `Effects` of a program's rules.

    Args:
        agents: The agents whose answers a question reaches. With none, players answer.
        apart: Functions with no result to follow, which are left out.
        live_only: Leave out the branches that constants or the house rules exclude.
        round: The round, where it is known.
        checked: The sites that have a check, and so can fail.
    """

    program: Program
    agents: Sequence[str] = ()
    apart: Collection[Rule] = ()
    live_only: bool = False
    round: int | None = None
    checked: Collection[Site] = ()

    def __post_init__(self) -> None:
        # An export asks the same of the same rules hundreds of times. Who answers matters only to a call that asks.
        program, key = self.program, (frozenset(self.apart), self.live_only, self.round, frozenset(self.checked))
        answers = tuple(
            rule for each in program.game.questions.values() for rule in program.choosers(each, self.agents)
        )
        self._calls: _Calls = program.analyses.setdefault(key, {})
        self._asking_calls: _Calls = program.analyses.setdefault((key, answers), {})

    def of(self, *rules: Rule | None) -> Effects:
        """What these rules can do, when they are called from outside with any arguments."""
        caller = _Run(self, State())
        for rule in filter(None, rules):
            parameters = self.program.include(rule).parameters
            self.call(caller, rule, tuple(caller.argument(each.key, each.kind) for each in parameters))
        return caller.effects

    def call(self, caller: "_Run", rule: Rule, arguments: tuple[Origins, ...]) -> Origins:
        if rule in self.apart:
            return NOTHING
        if known := self._calls.get((rule, arguments)) or self._asking_calls.get((rule, arguments)):
            result, effects = known
        else:
            function, heap = self.program.include(rule), caller.state.heap
            names = {each.name: origins for each, origins in zip(function.parameters, arguments, strict=True)}
            run = _Run(self, State(names | {"$callers": heap.lists.union(*arguments)}, heap))
            run.effects.functions.add(rule)
            goes_on = run.block(function.body)
            end = joined(*run.returns, run.state if goes_on else None) or run.state
            result, effects = end.names.get("$result", NOTHING), run.effects
            if any(isinstance(origin, Fresh) for origin in result.union(*arguments)):
                caller.state.heap = end.heap
            else:
                (self._asking_calls if effects.questions else self._calls)[rule, arguments] = result, effects
        caller.effects.add(effects)
        return result


class _Run(ControlFlow):
    """One call of one function."""

    def __init__(self, analysis: Analysis, state: State) -> None:
        super().__init__(state, analysis.live_only, analysis.round)
        self.analysis, self.game = analysis, analysis.program.game

    def argument(self, name: str, kind: Kind) -> Origins:
        """The origins of a root's parameter.

        A refusal or a roll's part takes its action's values by name, None included.
        """
        if kind.is_sequence:
            return self._build(Fresh(None, tuple_lock(kind)), [self.argument("", kind.element)])
        if kind.fields and (spots := self._spots_that_hold(kind)):
            self.effects.places_read.update(each.path[0] for each in spots if isinstance(each.path[0], Place))
            return frozenset(spots) | declared(kind)
        if is_container(kind):
            return read_from(Lasting((name,), kind, None))
        inputs = (each for action in self.game.actions.values() for each in action.parameters if each.name == name)
        optional = kind.optional or (name != "me" and any(each.kind.optional for each in inputs))
        return (frozenset({name}) if kind.is_reference else NOTHING) | (NONE if optional else NOTHING)

    def _spots_that_hold(self, kind: Kind) -> list[Lasting]:
        """A record that is given from outside may be any of its kind that `me` or the scene holds."""
        known = self.analysis.program.analyses
        if "spots" not in known:
            fields = (
                Lasting((Place(owner, name),), spec.kind, lock_of(spec.role), ROLLER)
                for owner, model in (("fighter", self.game.fighter), ("scene", self.game.scene))
                for name, spec in fields_of(model).items()
            )
            known["spots"] = [spot for each in fields for spot in spots_within(each)]
        return [spot for spot in known["spots"] if spot.kind.cls is kind.cls]

    def _note_endless(self, containers: Origins, body: Block) -> None:
        if len(containers) != 1 or any(isinstance(each, Jump | Return) for each in walk(body)):
            return
        (container,) = containers
        is_sure = isinstance(container, Fresh) or (isinstance(container, Lasting) and container.is_one_list)
        for statement in body if is_sure else ():
            if isinstance(statement, Do) and statement.expr.op == "list_append" and statement.expr.site:
                owner = statement.expr.args[0]
                lengthened = _Run(self.analysis, self.state.copy()).value(owner)
                if _wherever_read(lengthened) == _wherever_read(containers):
                    self.effects.endless_loops.add(statement.expr.site)

    def _assign(self, target: Expr, value: Expr) -> None:
        if target.op == "local":
            self.state.names[target.name] = self.value(value)
            return
        assert target.site
        place = target.place
        # The loop's own count of the rounds is no use of it.
        origins = NOTHING if place == ROUND else self.value(value)
        owners, *_ = map(self.value, target.args)
        if place is None:
            self.effects.can_fail |= target.op == "index"
            self._put(target.site, owners, value, origins)
            return
        self._note_owner(place, owners)
        if place.owner == "record":
            self._fill(target.kind, value, origins)
            self._put(target.site, owners, value, origins, target.name)
            return
        self._change(target.site, owners)
        self.effects.places_written.setdefault(place, target.site)
        self._store(field_spot(target, place, owners), value, origins)

    def _fill(self, field: Kind, value: Expr, origins: Origins) -> None:
        """A record's field is checked as it is filled, since the record may be stored much later."""
        if None in origins and not field.optional:
            self._needs_value(value)

    def value(self, expr: Expr) -> Origins:
        op, args, effects = expr.op, expr.args, self.effects
        if expr.is_constant:
            return of_constant(expr)
        if op == "local":
            return self.state.names.get(expr.name, NOTHING)
        effects.can_fail |= expr.can_fail or expr.site in self.analysis.checked
        match op:
            case "field" if expr.site in self.handed_over:
                return self._left(site_of(expr), self._field(expr), expr.kind)
            case "field":
                return self._field(expr)
            case "choice":
                return self._choice(expr)
            case "and" | "or":
                self._resume(*self._test(expr))
                return NOTHING
            case "any" | "all" | "sum":
                self._loop(expr.name, self.value(args[0]), (Do(args[1]),))
                return NOTHING
            case "collect":
                return self._collect(expr)
            case "tell":
                return self._tell(expr)
        if op in COMPARISONS and [each.place for each in args].count(ROUND) == 1:
            args = tuple(each for each in args if each.place != ROUND)
            effects.places_read.add(ROUND)
            effects.round_compared_with.update(args)
        if op in _MATCHING:
            args = tuple(each.args[0] if each.op == "number" and not each.site else each for each in args)
        return self._operation(expr, [self.value(each) for each in args])

    def _operation(self, expr: Expr, values: list[Origins]) -> Origins:
        op, args = expr.op, expr.args
        if op in _MATCHING:
            self._note_matching(expr, values)
        match op:
            case "call":
                self.effects.read_from_none.update([site_of(expr)] if values and None in values[0] else [])
                return self.analysis.call(self, expr.value, tuple(values))
            case "ask" | "table_roll" | "table_draw":
                return self._verb(expr, values)
            case "index":
                return frozenset(self.state.heap.items_of(values[0]))
            case "list":
                return self._build(Fresh(expr.site, Lock.TUPLE if expr.value is tuple else None), values)
            case "repeat":
                return self._build(Fresh(expr.site), values[:1] * (1 if known_value(args[1]) in (0, 1) else 2))
            case "list_copy" | "joined":
                items = (item for each in values for item in self.state.heap.items_of(each))
                return self._build(Fresh(expr.site), [frozenset({item}) for item in items])
            case "new":
                for name, value, origins in zip(expr.value.names, args, values, strict=True):
                    self._fill(expr.kind.fields[name].kind, value, origins)
                return self._record(Fresh(expr.site), expr.kind, dict(zip(expr.value.names, values, strict=True)))
            case "copy":
                self._fill(expr.kind, args[0], values[0])
                return self._unshared(Fresh(expr.site), expr.kind)
            case "list_pop":
                self._change(site_of(expr), values[0])
                return self._taken_out(site_of(expr), values[0], expr.kind)
            case "list_remove":
                self._change(site_of(expr), values[0])
                is_in_the_world = all(isinstance(each, Lasting) for each in values[0])
                if args[1].op == "local" and is_in_the_world and is_container(args[1].kind):
                    self.state.names[args[1].name] = self._taken_out(site_of(expr), values[0], args[0].kind.element)
            case "map_keys":
                self._note_compared(site_of(expr), values[0])
            case "keep":
                self.state.names[args[0].name] = values[1]
                return values[1]
            case "none":
                return NONE
            case "number" if None in values[0]:
                self._needs_value(args[0])
            case _ if op in _ADDING:
                self._put(site_of(expr), values[0], args[-1], values[-1])
            case _ if op in _REMOVING:
                self._change(site_of(expr), values[0])
        return NOTHING

    def _note_matching(self, expr: Expr, values: list[Origins]) -> None:
        """Note the records that are told from their like."""
        if not any(each.kind.fields for each in expr.args) or NONE in values:
            return
        for each, origins in zip(expr.args, values, strict=True):
            records = frozenset(self.state.heap.items_of(origins)) if each.kind.is_sequence else origins
            self._note_compared(expr.site or site_of(expr.args[0]), records)

    def _collect(self, expr: Expr) -> Origins:
        items, test, item = expr.args
        built, outer = Expr("local", expr.kind, name=f"$list {id(expr)}"), self.effects
        self.state.names[built.name], self.effects = frozenset({Fresh(expr.site)}), Effects()
        adding = Do(Expr("list_append", expr.kind, (built, item), site=expr.site))
        self._loop(expr.name, self.value(items), (If(test, (adding,), ()),))
        if self.effects.places_written:
            # An item that is kept may have been moved meanwhile.
            self.moved.clear()
        # Building a list is no act.
        self.effects.changed = {key: site for key, site in self.effects.changed.items() if site != expr.site}
        outer.add(self.effects)
        self.effects = outer
        return self.state.names.pop(built.name)

    def _choice(self, expr: Expr) -> Origins:
        test, *branches = expr.args
        kept = Expr("local", expr.kind, name="$chosen")
        self._resume(*map(self._after, self._test(test), ((Assign(kept, each),) for each in branches)))
        return self.state.names.pop(kept.name, NOTHING)

    def _field(self, expr: Expr) -> Origins:
        owners, place = self.value(expr.args[0]), expr.place
        assert place
        self.effects.places_read.add(place)
        if None in owners and expr.site:
            self.effects.read_from_none.add(expr.site)
        self.effects.counts_rounds |= place == ROUND
        self._note_owner(place, owners)
        if not is_container(expr.kind):
            return declared(expr.kind)
        return self._part_of(owners, expr) if place.owner == "record" else read_from(field_spot(expr, place, owners))

    def _note_owner(self, place: Place, owners: Origins) -> None:
        self.effects.can_fail |= None in owners
        if place.owner == "fighter" and owners - NONE != ROLLER:
            self.effects.of_others.add(place)

    def _verb(self, expr: Expr, values: list[Origins]) -> Origins:
        self.effects.verbs.setdefault(expr.op.removeprefix("table_"), site_of(expr))
        if expr.op != "table_draw" and None in values[1]:
            self._needs_value(expr.args[1])
        if expr.op != "ask":
            return NOTHING
        question, who = expr.value, values[1] - NONE
        self.effects.questions.add(question.id)
        self.effects.asks_others |= not question.gm and who != ROLLER
        self.effects.asks_for_text |= question.is_typed and not question.gm
        check_answers(self.analysis.program, question, self.analysis.agents)
        answer = declared(expr.kind) - NONE
        if question.is_listed:
            answer = frozenset(self.state.heap.items_of(values[2])) | (declared(expr.kind) & NONE)
        self.analysis.call(self, question.function, (NOTHING, who, answer, *question.told(tuple(values[2:]))))
        for rule in filter(None, (question.most, *self.analysis.program.choosers(question, self.analysis.agents))):
            self.analysis.call(self, rule, (NOTHING, who, *values[2:]))
        return answer

    def _tell(self, expr: Expr) -> Origins:
        effects, event = self.effects, expr.value
        effects.verbs.setdefault("tell", site_of(expr))
        effects.events.add(event.id)
        # Simulations count whom a risk befalls.
        counted = 2 if event.risk else 1
        for at, each in enumerate(expr.args):
            self.effects = Effects()
            self.value(each)
            effects.add(self.effects if at < counted else self.effects.only_told())
        self.effects = effects
        return NOTHING


def _wherever_read(origins: Origins) -> Origins:
    return frozenset(replace(each, site=None) if isinstance(each, Lasting) else each for each in origins)
