"""The workers' own reading and writing of attributes, at the edges that clicking seldom reaches."""

from collections.abc import Iterator, Mapping, Sequence
from random import Random

from exporters.roll20.characters import VERSION_ATTRIBUTE, attributes_of, fighter_of
from exporters.roll20.characters.layout import IN_USE, Cell
from exporters.roll20.characters.values import cell_text, read_cells, value_at
from exporters.roll20.sheet.plan import Plan
from hybor_core.locale import msg
from simulator.platforms.roll20_sheet.stand_in import SheetStandIn
from simulator.verify.findings import expect
from simulator.verify.roll20_sheet.samples import sample_fighter, things_to_type
from simulator.verify.roll20_sheet.state import rows_in

_EVERY_CELL = """((typed) => {
  const { layout, readCells, writeCells } = Characters;
  const offers = Object.values(SHEET.offers).map((offer) => offer.inputs);
  const groups = [layout.cells, SHEET.tracked, SHEET.scene, ...offers, ...layout.sections.map((each) => each.columns)];
  return groups.map((cells, at) => typed[at].map((attributes) => {
    const plain = readCells(cells, attributes);
    return [plain, writeCells(cells, plain)];
  }));
})"""
_REWRITE = """((fighter, attributes, made = 0) => [
  Characters.read(attributes),
  Characters.write(fighter, attributes, () => `-made${(made += 1)}`),
])"""


def _typings(cells: Sequence[Cell]) -> list[dict[str, str]]:
    """Attributes to try: none at all, then each cell's odd values side by side."""
    texts = {cell.name: things_to_type(cell) for cell in cells}
    turns = range(max(map(len, texts.values()), default=0))
    return [{}, *({name: each[turn % len(each)] for name, each in texts.items()} for turn in turns)]


def _reordered(cells: Sequence[Cell], texts: Mapping[str, str], written: Mapping[str, str]) -> dict[str, str]:
    """The `texts` that were written with their keys in another order: JavaScript puts those that are numbers first."""
    return {
        cell.name: texts[cell.name]
        for cell in cells
        if cell.kind.is_mutable
        and sorted(written.get(cell.name, "")) == sorted(texts[cell.name])
        and cell.read(written.get(cell.name)) == cell.read(texts[cell.name])
    }


def _check_cells(plan: Plan, table: SheetStandIn) -> int:
    groups: list[Sequence[Cell]] = [plan.layout.cells, plan.tracked, plan.scene]
    groups += [*(offer.inputs for offer in plan.offers), *(rows.columns for rows in plan.layout.sections)]
    typed = [_typings(cells) for cells in groups]
    for cells, typings, results in zip(groups, typed, table.call(_EVERY_CELL, typed), strict=False):
        for attributes, (got, written) in zip(typings, results, strict=True):
            plain = read_cells(cells, attributes)
            expect(msg("reading {attributes}", attributes=attributes), plain, got)
            texts = {cell.name: cell_text(cell, value_at(plain, cell.path)) for cell in cells}
            expect(msg("writing attributes"), texts, written | _reordered(cells, texts, written))
    return sum(map(len, typed))


def _characters(plan: Plan, count: int, random: Random) -> Iterator[dict[str, str]]:
    """Sampled characters with reordered rows and a second item in hand. Every other character has no version."""
    for number in range(count):
        attributes = attributes_of(plan.layout, sample_fighter(plan, random))
        for rows in plan.layout.sections:
            ids = [row.rpartition("_")[2].upper() for row in rows_in(rows, attributes)]
            attributes[f"_reporder_{rows.name}"] = ",".join(["-gone", *ids[1:]])
            if rows.has_switch:
                attributes[f"{rows.name}_-second_{IN_USE.name}"] = "1"
        yield attributes | ({VERSION_ATTRIBUTE: ""} if number % 2 else {})


def _check_rewriting(plan: Plan, table: SheetStandIn, count: int, random: Random) -> None:
    layout, what = plan.layout, msg("a character written over another")
    for attributes in _characters(plan, count, random):
        fighter = fighter_of(layout, attributes_of(layout, sample_fighter(plan, random)))
        read, changes = table.call(_REWRITE, fighter, attributes)
        expect(msg("reading a character"), fighter_of(layout, attributes), read)
        items = tuple(f"{rows.name}_" for rows in layout.sections if rows.shape == "item")
        expect(what, [], [row for row in changes["remove"] if row.startswith(items)])
        removed = tuple(f"{row}_" for row in changes["remove"])
        after = {name: text for name, text in attributes.items() if not name.startswith(removed)} | changes["set"]
        expect(what, fighter, fighter_of(layout, after))
        expect(what, {"set": {}, "remove": []}, table.call(_REWRITE, fighter, after)[1])


def check_decoding(plan: Plan, table: SheetStandIn, quick: bool) -> int:
    """Check the workers' decoding. Gives the number of cases, or raises `MismatchError`. Needs the game in force."""
    characters = 2 if quick else 12
    _check_rewriting(plan, table, characters, Random(0))
    return characters + _check_cells(plan, table)
