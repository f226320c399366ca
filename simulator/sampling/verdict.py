"""How hard a fight is for the party."""

from math import floor
from typing import Any, Self

from hybor_core.engine.difficulty import LEVELS, heroes_of, level_in_words, level_of
from hybor_core.frozen import frozen
from hybor_core.locale import msg, msg_in
from hybor_core.model import Plain
from simulator.sampling.intervals import Estimate, mean, share
from simulator.sampling.tally import Tally


@frozen
class Verdict:
    """How hard a fight, or an evening, is for the party. `str()` words it in the current language.

    Args:
        party: The name of its side.
        defeat: The fights that another side wins, or that leave everyone out.
        unfinished: The fights that run out of rounds. They are neither won nor lost.
        heroes_down: How many heroes go down in a fight, on average. One who gets up again still counts.
        distribution: The share of fights in which no hero goes down, then one, and so on.
        heroes: Each hero's chance of going down, by name.
    """

    party: str
    defeat: Estimate
    unfinished: Estimate
    heroes_down: Estimate
    distribution: tuple[Estimate, ...]
    heroes: dict[str, Estimate]

    @classmethod
    def of(cls, world: Plain, tally: Tally) -> Self:
        heroes, fights = [world["fighters"][at] for at in heroes_of(world)], tally.fights
        side = heroes[0]["side"]
        total, squares = (sum(down**power * n for down, n in enumerate(tally.heroes_down)) for power in (1, 2))
        down = mean(total, squares, fights)
        return cls(
            world["sides"][side]["name"],
            share(fights - tally.wins[side] - tally.unfinished, fights),
            share(tally.unfinished, fights),
            Estimate(down.value, down.low, min(down.high, len(heroes))),
            tuple(share(count, fights) for count in tally.heroes_down),
            {hero["name"]: share(count, fights) for hero, count in zip(heroes, tally.went_down, strict=True)},
        )

    @property
    def level(self) -> str:
        """`easy`, `moderate`, `hard` or `deadly`."""
        return level_of(self.defeat.value, self.heroes_down.value / len(self.heroes))

    @property
    def level_at_worst(self) -> str:
        """The level if every unfinished fight were lost."""
        return level_of(self.defeat.value + self.unfinished.value, self.heroes_down.value / len(self.heroes))

    @property
    def clear(self) -> bool:
        """False where the intervals reach into another level."""
        defeat, down, heroes = self.defeat, self.heroes_down, len(self.heroes)
        return level_of(defeat.low, down.low / heroes) == level_of(defeat.high, down.high / heroes)

    @property
    def title(self) -> str:
        """The level in the current language, or the two between which unfinished fights leave it."""
        least, most = level_in_words(self.level), level_in_words(self.level_at_worst)
        return (least if least == most else msg("{least} to {most}", least=least, most=most)).capitalize()

    @property
    def sentences(self) -> list[str]:
        """The figures behind the level, rounded as a GM would say them."""
        mean_down, heroes = self.heroes_down.value, len(self.heroes)
        lines = [msg("Chance of defeat: {chance}.", chance=rounded(self.defeat.value))]
        if heroes == 1:
            name, chance = next(iter(self.heroes)), rounded(mean_down)
            lines.append(msg("Chance that {name} goes down: {chance}.", name=name, chance=chance))
        else:
            down = tenths(mean_down)
            lines.append(msg("Heroes who go down: {down} of {heroes}, on average.", down=down, heroes=heroes))
        if self.unfinished.value >= 0.005 or self.level != self.level_at_worst:
            chance = rounded(self.unfinished.value)
            lines.append(msg("Chance that the rounds run out with no winner: {chance}.", chance=chance))
        return lines

    def __str__(self) -> str:
        return " ".join([f"{self.title}.", *self.sentences])

    def as_json(self) -> dict[str, Any]:
        return {
            "level": self.level,
            "level_at_worst": self.level_at_worst,
            "clear": self.clear,
            "party": self.party,
            "defeat": self.defeat.as_json(),
            "unfinished": self.unfinished.as_json(),
            "heroes_down": self.heroes_down.as_json(),
            "distribution": [each.as_json() for each in self.distribution],
            "heroes": {name: each.as_json() for name, each in self.heroes.items()},
        }


def tenths(number: float) -> str:
    return ("<\u00a00.1" if 0 < number < 0.05 else f"{number:.1f}".removesuffix(".0")).replace(
        ".", msg_in("decimal point", ".")
    )


def rounded(chance: float) -> str:
    """A share as a whole percentage. Being sampled, it is never shown as certain."""
    number = "<\u00a01" if chance < 0.01 else ">\u00a099" if chance > 0.99 else f"{100 * chance:.0f}"
    if any(level.defeat and level.defeat - 0.005 <= chance < level.defeat for level in LEVELS):
        number = tenths(floor(1000 * chance) / 10)  # Rounded up, it would read as the next level's.
    return number + msg_in("after a number", "%")
