"""The state in which the party reaches an encounter."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from hybor_core.engine.game import Game
from hybor_core.engine.world import live_fighters
from hybor_core.files.scenario import Scenario
from hybor_core.frozen import frozen
from hybor_core.model import Combatant, Role, fields_of
from simulator.sampling.intervals import Estimate, mean, share
from simulator.sampling.tally import Sums, Tally


class Count(NamedTuple):
    """A number that carries over and that no gauge shows: a field, or the sum of one `part` of a list's entries."""

    field: str
    part: str = ""

    @property
    def id(self) -> str:
        return ".".join(filter(None, self))

    def of(self, me: Combatant) -> int:
        value = getattr(me, self.field)
        return int(sum(getattr(row, self.part) for row in value) if self.part else value)


def counts_of(game: Game) -> list[Count]:
    """Effects and what abilities leave are not among them, as statuses show those."""
    left_out = {*(gauge.spent for gauge in game.sheet.gauges), *game.sheet.hidden, *["effects"] * bool(game.effects)}
    found = []
    for name, spec in fields_of(game.fighter).items():
        if name in left_out or spec.role not in (Role.STATE, Role.TRAIT) or spec.declared.of_abilities:
            continue
        is_a_list = spec.kind.is_sequence and not spec.kind.element.optional
        for part, each in (spec.kind.element.fields if is_a_list else {"": spec}).items():
            lasts = each.role is Role.STATE and not each.declared.ends_with_fight
            found += [Count(name, part)] * (lasts and each.kind.has_bounds and not each.kind.optional)
    return found


@frozen
class Arrival:
    """One member of the party as it meets the foes, after any rest, over the evenings that get there.

    Args:
        health: What it has left of `full_health`, on average. None in a game with no health gauge.
        gauges: For each of its gauges, by id, what is left on average, and its size as the evening begins.
        statuses: The chance that each status holds, by id.
        counts: Its other numbers that play changes, such as `slots.spent`: on average, and as the evening begins.
    """

    out: Estimate
    health: Estimate | None
    full_health: int
    gauges: dict[str, tuple[Estimate, int]]
    statuses: dict[str, Estimate]
    counts: dict[str, tuple[Estimate, int]]

    def as_json(self) -> dict[str, Any]:
        return {
            "out": self.out.as_json(),
            "health": self.health and self.health.as_json(),
            "full_health": self.full_health,
            "gauges": {id: {"left": left.as_json(), "size": size} for id, (left, size) in self.gauges.items()},
            "statuses": {id: chance.as_json() for id, chance in self.statuses.items()},
            "counts": {id: {"mean": now.as_json(), "start": start} for id, (now, start) in self.counts.items()},
        }


def arrivals_in(evening: Scenario, tally: Tally) -> Iterator[tuple[str, Arrival]]:
    """Each member's name and state, from the tally of one of the evening's encounters."""
    game, cells, count = evening.game, iter(tally.arrivals), tally.fights

    def left(sums: Sums, size: int) -> Estimate:
        found = mean(*sums, count)
        return Estimate(found.value, found.low, min(found.high, size) if found.value <= size else found.high)

    with game.in_force():
        party = live_fighters(game, evening.world)
        sizes = [(game.sheet.health(me)[1], [gauge.size(me) for gauge in game.sheet.gauges]) for me in party]
    for me, name, (full, own) in zip(party, evening.names, sizes, strict=True):
        out, health = share(next(cells).total, count), left(next(cells), full)
        read = [(gauge.id, next(cells), size) for gauge, size in zip(game.sheet.gauges, own, strict=True)]
        gauges = {id: (left(sums, size), size) for id, sums, size in read if size or sums.total}
        statuses = {status.id: share(next(cells).total, count) for status in game.sheet.statuses}
        counted = [(each.id, next(cells), each.of(me)) for each in counts_of(game)]
        counts = {id: (mean(*sums, count, signed=sums.total < 0), start) for id, sums, start in counted}
        yield name, Arrival(out, health if game.sheet.health_gauges else None, full, gauges, statuses, counts)
