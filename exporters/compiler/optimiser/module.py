"""The optimised fight, as a function. `runtime/counting.js` says what it gives."""

from collections.abc import Iterator, Sequence
from typing import Any

from exporters.compiler.declarations import Declarations
from exporters.compiler.literals import Code, literal
from exporters.compiler.optimiser.inlining import Inliner, Routine
from exporters.compiler.optimiser.javascript import Context, RoutineWriter, uniform_copier
from exporters.compiler.optimiser.sampled import FEW, Sampled
from exporters.compiler.optimiser.watching import FOE, ME, STANDING, Watch, Watches
from exporters.compiler.program import Program
from exporters.compiler.tree import Block, Do, Expr, ForEach, If, Place, Return
from hybor_core.engine import loop, targeting
from hybor_core.engine.game import Game
from hybor_core.engine.parameters import Rule
from hybor_core.model import NONE, fields_of

_SEARCHES: tuple[Rule, ...] = (
    *(loop.next_actor, loop.check_morale, loop.count_losses),
    *(targeting.count_attackers, targeting.least_attacked, targeting.most_attacked, targeting.nearest_foe),
)


def write_fight(
    program: Program, declarations: Declarations, agents: Sequence[str], sampled: Sampled
) -> tuple[Code, dict[str, Any]]:
    """The function, and the fields that it adds to each fighter."""
    are_many, seats = sampled.fighters[-1] > FEW, sampled.fighters[0] * (len(sampled.fighters) == 1)
    apart: tuple[Rule, ...] = (loop.play_opening, loop.last_side, *_SEARCHES * are_many)
    game, inliner = program.game, Inliner(program, declarations.checks, agents, apart, sampled.blanks)
    watches = Watches(inliner, are_many)
    routines, nodes = [inliner.routine(sampled.play)], list[Expr]()
    for routine in routines:
        for node in (each for each in routine.nodes if isinstance(each, Expr)):
            nodes.append(node)
            if node.op == "run" and node.value not in routines:
                routines.append(node.value)
    if are_many and inliner.if_made(loop.count_losses) in routines:
        watches.watch_losses()
    # Foes who fit in one word are measured sooner one by one.
    if sampled.words > 1 and inliner.if_made(targeting.nearest_foe) in routines:
        watches.watch_spots()
    loops = (each for routine in routines for each in routine.nodes if isinstance(each, ForEach))
    filters = {each.name: watches.filter_of(each) for each in loops}

    indexed = {it: source for rule, source in _indexed(watches) if (it := inliner.if_made(rule)) and it in routines}
    read, stored = {each.place for each in nodes}, {each.args[0].place for each in nodes if each.op == "store"}
    reads_faces = any(each and each.owner == "dice" and each.name != "total" for each in read)
    context = Context(game, declarations, watches, filters, indexed, reads_faces, seats, sampled.words)
    routines += [Routine(each.name, (ME,), _update(each, watches)) for each in watches.every]
    routines += [Routine(f"{each.name}$flip", (ME,), _flip(each, watches)) for each in watches.filters]
    routines += [Routine(f"{it.name}$of", (ME,), (Return(*it.values),)) for it in (watches.due, watches.priority) if it]
    routines += [Routine("$distance", (ME, FOE), (Return(watches.distance.value),))] if watches.distance else []
    written = [RoutineWriter(each, context).source(each.name) for each in reversed(routines)]
    traits = context.traits.fields
    noting = Routine("$note", (ME,), tuple(_do(f"$me.{name} = {{}}", value)[0] for value, name in traits.items()))
    writer = RoutineWriter(noting, context, keeps_traits=False)
    written.append(writer.source(noting.name))
    hidden: dict[str, Any] = {each.name: False for each in watches.filters}
    hidden |= {"$aim": -1, "$spot": -1, "$next": None} if are_many else {}
    copies = {
        id: {name: Code(uniform_copier(spec.kind)) for name, spec in fields_of(model).items() if spec.kind.is_mutable}
        for id, model in (("fighter", game.fighter), ("scene", game.scene))
    }
    lines = [
        "const Set = $FighterSet;",
        *(f"const {each.name}$set = $WORDS * ($WATCHED + {at});" for at, each in enumerate(watches.filters)),
        *(f"const $seat{at} = GAME.blankFighter();" for at in range(seats)),
        *context.totals.source(writer.expr),
        *written,
        *(f"const {each.name}$indexed = {source.format(each.name)};" for each, source in indexed.items()),
        "const $watch = (me) => {",
        *(f"  {each.name}(me);" for each in watches.every),
        "};",
        "const $play = (table, rounds) => {",
        "  const { fighters } = table;",
        "  if (fighters !== $seats.fighters) {",
        "    $seat(table);",
        "    fighters.forEach($note);",
        *(f"    for (const me of fighters) me.{name} = {literal(value)};" for name, value in hidden.items()),
        "  }",
        "  $seats.isShaken = true;",
        *_for_each("$watch({me});", seats),
        f"  return {routines[0].name}(table, rounds);",
        "};",
        f"const $copies = {literal(copies)};",
        "const $restore = (live, first) => {",
        *_restored("fighter", game.fighter, read, stored),
        "};",
        "const $reset = (table, start) => {",
        "  const { fighters } = table;",
        "  table.round = start.round;",
        *_for_each("$restore({me}, start.fighters[{at}]);", seats),
        "  const live = table.scene, first = start.scene;",
        *_restored("scene", game.scene, read, stored),
        "};",
        *_counting(game, {each.value.id for each in nodes if each.op == "tell"}),
        f"const $seated = [{', '.join(f'$seat{at}' for at in range(seats))}];",
        "return { play: $play, reset: $reset, count: $count, times: $times, copies: $copies, seated: $seated };",
    ]
    return Code("\n".join(["() => {", *lines, "}"])), hidden | {
        name: False if value.kind.is_switch else 0 for value, name in traits.items()
    }


def _for_each(line: str, seats: int) -> list[str]:
    in_a_loop = "for (let at = 0; at < fighters.length; at += 1) " + line.format(me="fighters[at]", at="at")
    return [f"  {line.format(me=f'$seat{at}', at=at)}" for at in range(seats)] or [f"  {in_a_loop}"]


def _indexed(watches: Watches) -> Iterator[tuple[Rule, str]]:
    """The engine's questions about the whole table that `indexes.js` can answer. `{0}` is the rule itself."""
    yield loop.play_opening, "(table) => $seats.isOpened === true || ({0}(table), $seats.onOpened?.())"
    if watches.fighting:
        yield loop.last_side, f"(table, awaited) => ($seats.sidesUp > 1 ? {loop.UNDECIDED} : {{0}}(table, awaited))"
    if watches.rank:
        yield loop.next_actor, "(table) => ($seats.isRanked === true ? $highestRanked() : {0}(table))"
    if watches.due and watches.priority:
        first = f"$firstInOrder({watches.due.name}$of)"
        is_sorted = f"$seats.isSorted === true || $sort({watches.priority.name}$of)"
        yield loop.next_actor, f"(table) => ({is_sorted} ? {first} : {{0}}(table))"
    if watches.aim:
        yield targeting.count_attackers, "() => $attackers"
        yield targeting.least_attacked, "(table, me) => $leastAttacked(me, $watch_is_fighting$set) ?? {0}(table, me)"
        yield targeting.most_attacked, "(table, me) => $mostAttacked(me, $watch_is_fighting$set) ?? {0}(table, me)"
    if watches.aim and watches.distance:
        marked = f"me.{watches.distance.marked.name}" if watches.distance.marked else "$noFighters"
        nearest = f"$nearest(me, $watch_is_fighting$set, $distance, {marked})"
        yield targeting.nearest_foe, f"(table, me) => {nearest} ?? {{0}}(table, me)"
    if watches.out:
        yield loop.count_losses, "() => $losses"
    if watches.out and len(watches.standing) == len(STANDING):
        yield loop.check_morale, "(table) => $seats.isShaken === true && ({0}(table), ($seats.isShaken = false))"


def _do(template: str, *args: Expr) -> Block:
    return (Do(Expr("written", NONE, args, template)),)


def _update(watch: Watch, watches: Watches) -> Block:
    name, (value, *others) = watch.name, watch.values
    if watch is watches.rank:
        return (If(value, _do("$place($me.index, $rankOf($me, {}))", *others), _do("$place($me.index, $NOT_DUE)")),)
    if watch is watches.due:
        return (If(value, _do("$seats.upNext = $seats.first"), ()),)
    if watch is watches.priority:
        return _do("$seats.isSorted = false")
    if watch is watches.aim:
        return _do("$me.$aim === {0} || $aim($me, {0})", value)
    if watches.distance and watch is watches.distance.spot:
        return (If(value, _do("$takeSpot($me, {})", *others), _do("$leaveSpot($me)")),)
    on, off = (_do(f"$me.{name} === {now} || {name}$flip($me)") for now in ("true", "false"))
    return (If(value, on, off),)


def _flip(watch: Watch, watches: Watches) -> Block:
    name = watch.name
    steps = [f"$me.{name} = $me.{name} === false", *[f"$flip({name}$set, $me.index)"] * watches.are_many]
    steps += [f"$stand($me.side, $me.{name} === true ? 1 : -1)"] * (watch is watches.fighting)
    steps += [f"$losses[$me.side] += $me.{name} === true ? 1 : -1"] * (watch is watches.out)
    steps += ["$seats.isShaken = true"] * (watches.out is not None and watch not in watches.switches.values())
    return _do(", ".join([*steps, *(f"{each.name}($me)" for each in watches.every if watch in each.follows)]))


def _restored(id: str, model: Any, read: set[Place | None], stored: set[Place | None]) -> Iterator[str]:
    """A line for each field that this fight can change."""
    for name, spec in fields_of(model).items():
        kind, now, start = spec.kind, f"live.{name}", f"first.{name}"
        if not kind.is_mutable:
            yield from [f"  {now} = {start}{' === true' * kind.is_switch};"] * (Place(id, name) in stored)
        elif spec.may_change and Place(id, name) in read:
            size = "length" if kind.is_sequence else "size"
            test = f"if ({now}.{size} > 0 || {start}.{size} > 0) " if kind.item else ""
            is_a_set = kind.only_fighters and not kind.is_sequence
            yield f"  {now}.refill({start});" if is_a_set else f"  {test}{now} = $copies.{id}.{name}({start});"


def _counting(game: Game, told: set[str]) -> Iterator[str]:
    """An object's fields are cheaper to V8 than any array's cells."""
    yield f"const $times = {literal({f'${id}': 0 for id in game.events if id in told})};"
    yield "const $count = () => {"
    for at, id in enumerate(game.events):
        times = f"$times.${id}"
        added = f"$told[{2 * at}] += {times}; $told[{2 * at + 1}] += $square({times});"
        yield from [f"  {added} {times} = 0;"] * (id in told)
    yield "};"
