"""How sure a sampled figure is."""

from dataclasses import dataclass
from math import sqrt

Z_95 = 1.959963984540054


@dataclass(frozen=True)
class Estimate:
    """A sampled figure and its 95% interval."""

    value: float
    low: float
    high: float


def share(count: int, total: int) -> Estimate:
    """With Wilson's interval, which still gives an upper bound for something never seen."""
    value, weight = count / total, Z_95**2 / total
    centre = (value + weight / 2) / (1 + weight)
    reach = sqrt(weight * value * (1 - value) + weight**2 / 4) / (1 + weight)
    return Estimate(value, 0.0 if count == 0 else centre - reach, 1.0 if count == total else centre + reach)
