"""What a run of fights adds up to. It holds whole numbers only, so that tallies merge exactly, in any order."""

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from hybor_core.frozen import frozen


class Sums(NamedTuple):
    """The sum and the sum of squares of a number taken from each fight: enough for its mean and its variance."""

    total: int
    squares: int


class Fight(NamedTuple):
    """One fight's summary.

    `result` is the winning side's index, or the loop's NOBODY (all out) or UNDECIDED (unfinished).
    """

    result: int
    rounds: int
    player_out: bool


class Notable(NamedTuple):
    fight: int
    rounds: int


@frozen
class Tally:
    """The counts from a run of fights.

    Tuples go by the index of a side or a fighter. Among fights of equal length, the first is the one named.

    Args:
        rounds: For each number of rounds, the fights that began that many.
        out: The fights that each fighter ended out.
        player_out: The fights that some player character ended out.
        went_down: For each of `heroes_of` the world, the fights that it ended out or that a `down` event befell it.
        heroes_down: The fights in which no hero went down, then one, and so on.
        health: What each fighter had left of the sheet's health gauges.
        risks: For each event declared with `risk`, the fights in which it befell each fighter.
        events: How often each event was told.
        first_wins: The first fight that each side won.
        first_draw: The first that nobody won.
        encounters: In an evening, each encounter's own tally, or None where it was never reached. The other counts
            are then of whole evenings, and of the party alone.
        arrivals: In an encounter's tally, for each member of the party in turn, as it met the foes: whether it was
            out, its health, what was left of each gauge, and whether each status held.
        each_fight: Every fight by its index, where that was asked for.
    """

    fights: int
    wins: tuple[int, ...]
    all_out: int
    unfinished: int
    rounds: Mapping[int, int]
    out: tuple[int, ...]
    player_out: int
    went_down: tuple[int, ...]
    heroes_down: tuple[int, ...]
    health: tuple[Sums, ...]
    risks: Mapping[str, tuple[int, ...]]
    events: Mapping[str, Sums]
    shortest: Notable
    longest: Notable
    first_wins: tuple[int | None, ...]
    each_fight: Mapping[int, Fight]
    first_draw: int | None = None
    encounters: tuple["Tally | None", ...] = ()
    arrivals: tuple[Sums, ...] = ()

    def __add__(self, other: "Tally") -> "Tally":
        return Tally(
            fights=self.fights + other.fights,
            wins=_added(self.wins, other.wins),
            all_out=self.all_out + other.all_out,
            unfinished=self.unfinished + other.unfinished,
            rounds=dict(sorted((Counter(self.rounds) + Counter(other.rounds)).items())),
            out=_added(self.out, other.out),
            player_out=self.player_out + other.player_out,
            went_down=_added(self.went_down, other.went_down),
            heroes_down=_added(self.heroes_down, other.heroes_down),
            health=tuple(Sums(*_added(*pair)) for pair in zip(self.health, other.health, strict=True)),
            risks={id: _added(counts, other.risks[id]) for id, counts in self.risks.items()},
            events={id: Sums(*_added(sums, other.events[id])) for id, sums in self.events.items()},
            shortest=min(self.shortest, other.shortest, key=lambda each: (each.rounds, each.fight)),
            longest=min(self.longest, other.longest, key=lambda each: (-each.rounds, each.fight)),
            first_wins=tuple(map(_earlier, self.first_wins, other.first_wins)),
            each_fight={**self.each_fight, **other.each_fight},
            first_draw=_earlier(self.first_draw, other.first_draw),
            encounters=tuple(
                a + b if a and b else a or b for a, b in zip(self.encounters, other.encounters, strict=True)
            ),
            arrivals=tuple(Sums(*_added(*pair)) for pair in zip(self.arrivals, other.arrivals, strict=True)),
        )


def _added(ours: Iterable[int], theirs: Iterable[int]) -> tuple[int, ...]:
    return tuple(map(sum, zip(ours, theirs, strict=True)))


def _earlier(ours: int | None, theirs: int | None) -> int | None:
    return min((fight for fight in (ours, theirs) if fight is not None), default=None)
