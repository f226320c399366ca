"""Checks a sheet's compiled rolls on every throw and every choice. It calls them directly, as clicks are slow."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import product
from math import prod
from random import Random
from typing import Any

from exporters.roll20.sheet.offers import Offer
from exporters.roll20.sheet.plan import Plan
from hybor_core.engine.declarations import Roll
from hybor_core.engine.dice import Pool
from hybor_core.engine.parameters import result_of
from hybor_core.engine.world import live_fighters
from hybor_core.locale import msg
from hybor_core.model import Plain, blank_record, decode_record
from simulator.duels.rolls import LoneRoll, lone_roll, prepare, sides_thrown
from simulator.platforms.errors import BrokenError
from simulator.platforms.roll20_sheet.stand_in import SheetStandIn
from simulator.verify.comparison import Mismatch, smallest_roll_difference
from simulator.verify.findings import Findings, expect
from simulator.verify.roll20_sheet.samples import as_a_duel, sample_cells, sample_fighter
from simulator.verify.roll20_sheet.structure import PART

_MOST_THROWS = 36
_MOST_CHOICES = 64
# It runs in the sheet, so it may call only what the first release's sheets have too.
_READ = """((id, plainFighters, cases) => {
  const [{ parameters, parts, legend, reads }, fighters] = [GAME.rolls[id], plainFighters.map(loneFighter)];
  const named = (names) => names.filter((name) => parts[name]).map((name) => [name, parts[name]]);
  const workOut = (values, [name, part]) => {
    values[name] = callByName(part, values);
    return values[name]?.notation ?? encode(part.gives, values[name]);
  };
  return cases.map(({ inputs, throws }) => {
    const values = liveInputs(parameters, inputs, fighters);
    const prepared = named(["mode", "pool", "modifier", "against"]).map((part) => workOut(values, part));
    const later = [...named(["margin", "outcome"]), ...legend.map((part) => [part.name, part])];
    const readings = throws.map((thrown) => {
      const dice = values.pool.read(thrown);
      const read = { ...values, total: dice.total + values.modifier, ...(reads && { dice }) };
      return [read.total, ...later.map((part) => workOut(read, part))];
    });
    return [prepared, readings];
  });
})"""


def _throws(pool: Pool, random: Random) -> list[Any]:
    if pool.is_simple and pool.sides**pool.count <= _MOST_THROWS:
        return list(pool.throws())
    picks: list[Callable[[int], int]] = [lambda sides: 1, int, *[partial(random.randint, 1)] * (_MOST_THROWS - 2)]
    return [sides_thrown(pool, partial(_sides, pick)) for pick in picks]


def _sides(pick: Callable[[int], int], pool: Pool) -> list[int]:
    return [pick(pool.sides) for _ in range(pool.count)]


def _inputs(plan: Plan, offer: Offer, fighters: int, random: Random) -> Iterator[Plain]:
    """The inputs to try: each fighter in turn, with every choice unless there are too many."""
    listed = {cell.path[0]: cell.kind.choices for cell in offer.inputs if cell.kind.choices}
    listed.pop("foe", None)
    for me in range(fighters):
        ways = product(*listed.values()) if prod(map(len, listed.values())) <= _MOST_CHOICES else [()]
        for way in ways:
            chosen = dict(zip(listed, way, strict=False))
            yield sample_cells(plan, offer.inputs, random) | chosen | {"me": me, "foe": (me + 1) % fighters}


def _results(roll: Roll, values: Plain, throws: Sequence[Sequence[int]]) -> list[Any]:
    """What `_READ` should give for one case, from the result of `roll.prepare`."""
    pool = values["pool"]
    earlier = ((name, part) for name, part in roll.parts.items() if name not in roll.readings)
    prepared = [pool.notation if name == "pool" else result_of(part).encode(values[name]) for name, part in earlier]
    read = (roll.read(values, pool.read(thrown)) for thrown in throws)
    later = roll.readings.items()
    return [prepared, [[each["total"], *(result_of(part).encode(each[name]) for name, part in later)] for each in read]]


def compiled_mismatch(plan: Plan, table: SheetStandIn, made: LoneRoll) -> Mismatch | None:
    """Where the compiled roll differs from the rules on one throw, if it does. Needs the game in force."""
    roll, fighters = plan.game.rolls[made.id], made.world["fighters"]
    values = prepare(roll, made.inputs, live_fighters(plan.game, made.world))
    inputs = {each.name: each.kind.encode(values[each.name]) for each in roll.parameters}
    names = [*(name for name in roll.parts if name not in roll.readings), "total", *roll.readings]

    def named(results: list[Any]) -> Plain:
        return dict(zip(names, [*results[0], *results[1][0]], strict=False))

    try:
        (got,) = table.call(_READ, roll.id, fighters, [{"inputs": inputs, "throws": [made.thrown]}])
        expect(msg("the roll differs"), named(_results(roll, values, [made.thrown])), named(got))
    except BrokenError as error:
        return Mismatch.of(error)
    return None


def check_every_throw(plan: Plan, table: SheetStandIn, offer: Offer, roll: Roll, findings: Findings) -> None:
    """Check one compiled roll, up to its first difference. Needs the game in force."""
    random = Random(0)
    plain = [sample_fighter(plan, random) for _ in range(2 if findings.quick else 40)]
    live = [decode_record(plan.game.fighter, fighter) for fighter in plain]
    cases: list[Plain] = []
    prepared = []
    for inputs in _inputs(plan, offer, len(plain), random):
        prepared.append(prepare(roll, inputs, live))
        cases.append({"inputs": inputs, "throws": _throws(prepared[-1]["pool"], random)})
    try:
        results = table.call(_READ, roll.id, plain, cases)
    except BrokenError:
        results = [None] * len(cases)
    for case, values, got in zip(cases, prepared, results, strict=True):
        if got != _results(roll, values, case["throws"]):
            fighters = [plain[case["inputs"][role]] for role in ("me", "foe")]
            world, inputs = (
                as_a_duel(plan, fighters, blank_record(plan.game.scene)),
                case["inputs"] | {"me": 0, "foe": 1},
            )
            for made in (lone_roll(roll, world, inputs, values, thrown) for thrown in case["throws"]):
                if found := compiled_mismatch(plan, table, made):
                    retry = partial(compiled_mismatch, plan, table)
                    findings.differences.append(smallest_roll_difference(plan.game, PART, made, found, retry))
                    return
            if got is not None:
                raise BrokenError(msg("{roll} varies from call to call", roll=roll.id))
    if None in results:
        raise BrokenError(msg("{roll} fails when made many times", roll=roll.id))
    findings.count(PART, roll.id, sum(len(case["throws"]) for case in cases))
