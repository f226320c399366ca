"""Routines, written as JavaScript. The names that start with `$` and are not made here are in `runtime/`."""

from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, field
from functools import reduce

from exporters.compiler.declarations import Declarations
from exporters.compiler.javascript import TIGHTEST, Writer, copier
from exporters.compiler.literals import object_of
from exporters.compiler.optimiser.branchless import as_arithmetic, as_bits
from exporters.compiler.optimiser.dice import Totals
from exporters.compiler.optimiser.folding import is_atom, is_harmless, is_literal, then
from exporters.compiler.optimiser.inlining import Routine
from exporters.compiler.optimiser.loops import filtered, unrolled
from exporters.compiler.optimiser.traits import Traits
from exporters.compiler.optimiser.watching import FIGHTERS, Filter, Watches
from exporters.compiler.tree import Assign, Do, Expr, ForEach, ForRange, If, Place, Statement
from hybor_core.engine.game import Game
from hybor_core.model import Kind

_ON_A_LIST = ("index", "list_length", "list_append", "list_clear")
_TOTAL = Place("dice", "total")
_OF_ANY_TYPE = ("local", "run", "watched", "index")


@dataclass
class Context:
    """What the routines of one module share.

    Args:
        filters: By the name of the loop's fighter.
        indexed: The routines that an index answers for.
        reads_faces: Whether any rule reads more of its dice than their total. If none does, they are that number.
        seats: How many fighters there always are, or 0 if that varies.
        words: The length of a set of fighters.
    """

    game: Game
    declarations: Declarations
    watches: Watches
    filters: dict[str, Filter | None]
    indexed: Collection[Routine]
    reads_faces: bool
    seats: int
    words: int
    traits: Traits = field(default_factory=Traits)
    totals: Totals = field(default_factory=Totals)


def uniform_copier(kind: Kind) -> str:
    """Its lists are of the one kind that `containers.js` makes."""
    return copier(kind, "$extend($list(), {})", "$mapped({}, {})")


def _scratch_lists(routine: Routine) -> dict[str, str]:
    """The locals whose list never leaves them, each with a blank item. No rule calls itself, so one array does."""
    uses = Counter(each.name for each in routine.nodes if isinstance(each, Expr) and each.op == "local")
    made = {}
    for node in routine.nodes:
        match node:
            case Assign(target, Expr("repeat") | Expr("list", args=())):
                made[target.name] = "0" if target.kind.item and target.kind.item.has_bounds else "null"
                uses[target.name] -= 1
            case Expr(op, args=(Expr("local") as items, *_)) if op in _ON_A_LIST:
                uses[items.name] -= 1
    uses.update(each.name for each in routine.parameters)
    return {name: blank for name, blank in made.items() if uses[name] == 0}


class _Same(dict[str, str]):
    def __missing__(self, name: str) -> str:
        return name


class RoutineWriter(Writer):
    """A scratch list is an array named after its local, which itself holds the length."""

    def __init__(self, routine: Routine, context: Context, keeps_traits: bool = True) -> None:
        self.name, self.declarations, self.used, self.locals = "fight", context.declarations, set(), _Same()
        self._routine, self._context, self._scratch = routine, context, _scratch_lists(routine)
        self._temporaries, self._keeps_traits = 0, keeps_traits

    def source(self, name: str) -> str:
        routine = self._routine
        body, parameters = list(self.block(routine.body)), [each.name for each in routine.parameters]
        used = {each.name for each in routine.nodes if isinstance(each, Expr) and each.op == "local"}
        used -= {*parameters, *(each.name for each in routine.nodes if isinstance(each, ForEach | ForRange))}
        names = [*sorted(used), *(f"$t{at}" for at in range(self._temporaries))]
        lines = [f"const {each}items = $scratch({blank});" for each, blank in sorted(self._scratch.items())]
        lines.append(f"const {name} = ({', '.join(parameters)}) => {{")
        return "\n".join([*lines, *[f"  let {', '.join(names)};"] * bool(names), *body, "};"])

    def statement(self, statement: Statement) -> Iterator[str]:
        match statement:
            case Assign(Expr(name=name), value) if name in self._scratch:
                yield f"{name} = {f'$fill({name}items, {self._arguments(value.args)})' if value.args else 0};"
            case Assign(target, value):
                yield f"{target.name} = {self.expr(as_bits(value) or value)};"
            case If(test, (Do(Expr("list_append", args=(Expr(name=name), item))),), ()) if (
                name in self._scratch and is_atom(item)
            ):
                # With no branch for the CPU to guess.
                yield self._with([test, item], f"{name}items[{name}] = {{1}}, {name} += {{0}} | 0".format) + ";"
            case ForEach(name) if found := self._context.filters[name]:
                yield from filtered(self, statement, found, self._context.words)
            case ForEach() if lines := unrolled(self, statement, self._context.seats):
                yield from lines
            case ForEach(name, items, body) if not items.kind.is_sequence:
                yield f"for (const {name} of {self.expr(items)}) {{"
                yield from (*self.block(body), "}")
            case ForEach(name, Expr("list_copy", kind, args), body):
                # An empty list needs no copy, as its loop is over before anything can change it.
                copy = Expr("written", kind, args, "{0}.length === 0 ? {0} : {0}.slice()")
                yield from super().statement(ForEach(name, copy, body))
            case _:
                yield from super().statement(statement)

    def expr(self, expr: Expr, within: int = 0) -> str:
        if self._keeps_traits and (kept := self._context.traits.kept(expr)):
            source = f"{kept[0].name}.{kept[1]}"
            return f"({source} === true)" if expr.kind.is_switch else source
        special = self._special(expr)
        source, binding = (special, TIGHTEST) if special else self._bare(expr)
        if expr.kind.is_switch and expr.op in _OF_ANY_TYPE:
            # As for a field: V8's test of truth is long.
            return f"({source} === true)"
        return f"({source})" if binding < within else source

    def _with(self, args: Sequence[Expr], write: Callable[..., str]) -> str:
        """Work each of these out once, in order, then write what uses them, or not, as often as it likes."""
        steps, names = [], []
        for each in args:
            names.append(self.expr(each, TIGHTEST))
            if not is_atom(each):
                steps.append(f"$t{self._temporaries} = {names[-1]}")
                names[-1] = f"$t{self._temporaries}"
                self._temporaries += 1
        return f"({', '.join([*steps, write(*names)])})"

    def _special(self, expr: Expr) -> str | None:
        op, args, context = expr.op, expr.args, self._context
        if op in _ON_A_LIST and args[0].op == "local" and args[0].name in self._scratch and op != "index":
            name = args[0].name
            ways = {"list_length": name, "list_clear": f"{name} = 0", "list_append": f"{name}items[{name}++] = {{}}"}
            return self._with(args[1:], ways[op].format)
        match op:
            case "written" if len(args) == expr.value.count("{}"):
                return None
            case "written":
                return self._with(args, expr.value.format)
            case "then":
                return f"({self._arguments(args)})"
            case "keep":
                return f"({args[0].name} = {self.expr(as_bits(args[1]) or args[1])})"
            case "number" if args[0].kind.is_switch:
                return f"({self.expr(args[0], TIGHTEST)} | 0)"
            case "exact":
                checked = self._helper("exact", "{0}", "{place}")
                place = self.declarations.place(expr.site)
                return self._with(args, lambda it: f"({it} | 0) === {it} ? {it} : {checked.format(it, place=place)}")
            case "present":
                place = self.declarations.place(expr.site)
                if expr.kind.is_sequence:
                    return self._helper("present", self.expr(args[0]), place)
                return f"({self.expr(args[0], TIGHTEST)} ?? {self._helper('present', 'null', place)})"
            case "choice" if arithmetic := as_arithmetic(expr):
                return self.expr(arithmetic)
            case "list_length" if context.seats and args[0].place == FIGHTERS:
                return str(context.seats)
            case "watched":
                return f"{self.expr(args[0], TIGHTEST)}.{expr.name}"
            case "run":
                return f"{expr.value.name}{'$indexed' * (expr.value in context.indexed)}({self._arguments(args)})"
            case "index":
                return self._with(args, lambda items, at: self._item(expr, items, at))
            case "store":
                return self._store(*args)
            case "list":
                return f"$list({self._arguments(args)})"
            case "joined":
                return reduce("$extend({}, {})".format, map(self.expr, args), "$list()")
            case "copy":
                return f"({uniform_copier(expr.kind)})({self.expr(args[0])})"
            case "new":
                return self._with(args, lambda *values: self._record(expr, values))
            case "in_list" if args[1].op == "list" and args[1].args:
                return self._with((args[0], *args[1].args), lambda it, *all: " || ".join(f"{it} === {e}" for e in all))
            case "in_set" | "in_map" | "in_list":
                return self._with(args, f"{{1}}.{'includes' if op == 'in_list' else 'has'}({{0}})".format)
            case "map_get":
                return self._with(args, "{0}.get({1}) ?? {2}".format)
            case "table_roll":
                return self._with(args, "$roll({2})".format) if context.reads_faces else self._total(*args)
            case "field" if expr.place == _TOTAL and args[0].op == "table_roll":
                return self._total(*args[0].args)
            case "field" if expr.place == _TOTAL and not context.reads_faces:
                return self.expr(args[0], TIGHTEST)
            case "table_draw":
                checked, place = self.declarations.helper("drawable"), self.declarations.place(expr.site)
                rare = f"$draw({checked}({{1}}, {{place}}))"
                drawn = "{1} >= 1 && {1} <= 65536 ? $below({1}) : " + rare
                return self._with(args, lambda *names: drawn.format(*names, place=place))
            case "tell":
                return self._tell(expr)
        return None

    def _record(self, new: Expr, values: Sequence[str]) -> str:
        """V8 gives one shape to the records whose fields are in one order."""
        fields = dict(zip(new.value.names, values, strict=True))
        for name, default in new.value.defaults.items():
            fields[name] = "$list()" if default == [] else self.declarations.value(default)
        return object_of({name: fields[name] for name in new.kind.fields})

    def _item(self, index: Expr, items: str, at: str) -> str:
        """A check in place lets V8 learn each list's own kind of item."""
        length, array = (items, f"{items}items") if items in self._scratch else (f"{items}.length", items)
        found = self._helper("positionIn", length, at, self.declarations.place(index.site))
        return f"{array}[{at} >= 0 && {at} < {length} ? {at} : {found}]"

    def _store(self, target: Expr, value: Expr) -> str:
        if target.op == "index":
            return self._with((*target.args, value), lambda items, at, it: f"{self._item(target, items, at)} = {it}")
        if target.op == "map_item":
            return self._with((*target.args, value), "{0}.set({1}, {2})".format)
        is_a_fighters = target.place and target.place.owner == "fighter"
        watches = [each for each in self._context.watches.every if is_a_fighters and target.name in each.fields]
        if not watches:
            return f"({self._primary(target)} = {self.expr(value)})"
        field, updates = f"{{0}}.{target.name}", "".join(f", {each.name}({{0}})" for each in watches)
        return self._with((*target.args, value), f"{field} === {{1}} || ({field} = {{1}}{updates})".format)

    def _total(self, table: Expr, who: Expr, pool: Expr) -> str:
        return self.expr(then(then(table, who), self._context.totals.of_a_roll(pool)), TIGHTEST)

    def _tell(self, told: Expr) -> str:
        """Its values are worked out all the same, where that may fail."""
        events = self._context.game.events
        counted, who = f"$times.${told.value.id} += 1", told.args[1 : 1 + told.value.risk]
        if who and not is_literal(who[0]):
            counted += f", $befall({[id for id, each in events.items() if each.risk].index(told.value.id)}, {{0}})"
        values = (each for each in told.args[1 + len(who) :] if not is_harmless(each))
        return self._with([*who, *values], counted.format)
