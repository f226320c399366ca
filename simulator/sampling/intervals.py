"""How sure a sampled figure is. Every interval is at 95%."""

from math import hypot, sqrt

from hybor_core.frozen import frozen

Z_95 = 1.959963984540054


@frozen
class Estimate:
    """A sampled figure and its 95% interval."""

    value: float
    low: float
    high: float

    @property
    def reach(self) -> float:
        """How far the interval goes from the value, on its longer side."""
        return max(self.value - self.low, self.high - self.value)

    def over(self, whole: float) -> "Estimate":
        """The same, as a share of `whole`."""
        return Estimate(self.value / whole, self.low / whole, self.high / whole)

    def as_json(self) -> dict[str, float]:
        return {"value": self.value, "low": self.low, "high": self.high}


def share(count: int, total: int) -> Estimate:
    """A share with Wilson's interval, which still gives an upper bound for something never seen."""
    value, weight = count / total, Z_95**2 / total
    centre = (value + weight / 2) / (1 + weight)
    reach = sqrt(weight * value * (1 - value) + weight**2 / 4) / (1 + weight)
    return Estimate(value, 0.0 if count == 0 else centre - reach, 1.0 if count == total else centre + reach)


def mean(total: int, squares: int, count: int, *, signed: bool = False) -> Estimate:
    """The mean of a whole number, from its sum and the sum of its squares. It is never below 0 unless `signed`.

    A number that never varied still gets an interval: it may be one more or less in fights too rare to be seen.
    """
    variance = (count * squares - total**2) / (count * max(count - 1, 1))
    value, reach = total / count, max(Z_95 * sqrt(variance / count), share(0, count).high)
    return Estimate(value, value - reach if signed else max(0.0, value - reach), value + reach)


def paired_change(gained: int, lost: int, total: int) -> Estimate:
    """The change in a share, from the fights whose result changed, with Bonett and Price's interval."""
    up, down = (gained + 1) / (total + 2), (lost + 1) / (total + 2)
    centre, reach = up - down, Z_95 * sqrt((up + down - (up - down) ** 2) / (total + 2))
    return Estimate((gained - lost) / total, max(-1.0, centre - reach), min(1.0, centre + reach))


def unpaired_change(before: Estimate, after: Estimate) -> Estimate:
    """The change in a share, with Newcombe's interval, which takes the two runs as independent."""
    value = after.value - before.value
    below = hypot(after.value - after.low, before.high - before.value)
    above = hypot(after.high - after.value, before.value - before.low)
    return Estimate(value, value - below, value + above)


def average(estimates: list[Estimate]) -> Estimate:
    """The mean of estimates.

    Runs on one seed are not independent, so the bounds are averaged too: this errs on the wide side.
    """
    columns = zip(*((each.value, each.low, each.high) for each in estimates), strict=True)
    return Estimate(*(sum(column) / len(estimates) for column in columns))
