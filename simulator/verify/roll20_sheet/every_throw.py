"""The compiled rolls inside a sheet, over every total of the dice and every choice, without the cost of clicking."""

from collections.abc import Iterator
from itertools import product
from math import prod
from random import Random
from typing import Any

from exporters.roll20.sheet.offers import Offer
from exporters.roll20.sheet.plan import Plan
from hybor_core.engine.declarations import Roll
from hybor_core.engine.dice import Pool
from hybor_core.engine.parameters import result_of
from hybor_core.engine.world import Plain, decode, decode_record, encode
from hybor_core.language import tr
from simulator.verify.roll20_sheet.platform import SheetTable
from simulator.verify.roll20_sheet.samples import choices_in, sample_cells, sample_fighter
from simulator.verify.roll20_sheet.state import expect

_MOST_THROWS = 36
_MOST_CHOICES = 64
_READ = """((id, plainFighters, cases) => {
  const [{ parameters, parts, legend }, fighters] = [GAME.rolls[id], plainFighters.map(loneFighter)];
  const named = (names) => names.filter((name) => parts[name]).map((name) => [name, parts[name]]);
  const workOut = (values, [name, part]) => encode(part.gives, (values[name] = callByName(part, values)));
  return cases.map(({ inputs, throws }) => {
    const values = liveInputs(parameters, inputs, fighters);
    const prepared = named(["mode", "pool", "modifier", "against"]).map((part) => workOut(values, part));
    const later = [...named(["margin", "outcome"]), ...legend.map((part) => [part.name, part])];
    const readings = throws.map((thrown) => {
      const read = { ...values, total: values.pool.read(thrown).total + values.modifier };
      return [read.total, ...later.map((part) => workOut(read, part))];
    });
    return [prepared.map((value) => value?.notation ?? value), readings];
  });
})"""


def _throws(pool: Pool, random: Random) -> list[Any]:
    if pool.sides**pool.count <= _MOST_THROWS:
        return list(pool.throws())
    ends = [(1,) * pool.count, (pool.sides,) * pool.count]
    return ends + [[random.randint(1, pool.sides) for _ in range(pool.count)] for _ in range(_MOST_THROWS - 2)]


def _inputs(plan: Plan, offer: Offer, fighters: int, random: Random) -> Iterator[Plain]:
    """Each fighter in turn, with every choice unless there are too many."""
    listed = {cell.path[0]: choices_in(cell) for cell in offer.inputs if cell.kind.tag in ("bool", "enum")}
    listed.pop("foe", None)
    for me in range(fighters):
        ways = product(*listed.values()) if prod(map(len, listed.values())) <= _MOST_CHOICES else [()]
        for way in ways:
            chosen = dict(zip(listed, way, strict=False))
            yield sample_cells(plan, offer.inputs, random) | chosen | {"me": me, "foe": (me + 1) % fighters}


def check_every_throw(plan: Plan, table: SheetTable, offer: Offer, roll: Roll, fighters: int) -> int:
    """Gives the number of cases, or raises `MismatchError`. Needs the game in force."""
    random = Random(0)
    plain = [sample_fighter(plan, random) for _ in range(fighters)]
    live = [decode_record(plan.game.fighter, fighter) for fighter in plain]
    later = {name: part for name, part in roll.parts.items() if name in ("margin", "outcome")}
    earlier = {name: part for name, part in roll.parts.items() if name not in later}
    later |= {part.__name__: part for part in roll.legend}
    cases: list[Plain] = []
    expected = []
    for inputs in _inputs(plan, offer, fighters, random):
        values = roll.prepare({each.name: decode(each.kind, inputs[each.name], live) for each in roll.parameters})
        pool, throws = values["pool"], _throws(values["pool"], random)
        prepared = [
            pool.notation if name == "pool" else encode(result_of(part), values[name]) for name, part in earlier.items()
        ]
        read = (roll.read(values, pool.read(thrown).total) for thrown in throws)
        readings = [
            [each["total"], *(encode(result_of(part), each[name]) for name, part in later.items())] for each in read
        ]
        cases.append({"inputs": inputs, "throws": throws})
        expected.append((prepared, readings))
    for case, (prepared, readings), got in zip(cases, expected, table.call(_READ, roll.id, plain, cases), strict=True):
        if [prepared, readings] != got:
            given = f"{case['inputs']}, {plain[case['inputs']['me']]}"
            what = tr(f"the roll differs for {given}", f"le jet diffère pour {given}")
            expect(what, dict(zip(earlier, prepared, strict=True)), dict(zip(earlier, got[0], strict=False)))
            for thrown, wanted, reading in zip(case["throws"], readings, got[1], strict=True):
                names = ("total", *later)
                expect(f"{list(thrown)}: {what}", *(dict(zip(names, each, strict=False)) for each in (wanted, reading)))
    return sum(len(case["throws"]) for case in cases)
