"""Trying every way through code that makes choices, by running it again for each one."""

from collections.abc import Iterator, Sequence


class ForkPath:
    """One run's choices. It takes the `given` ways at its first forks, and the first way at the others."""

    def __init__(self, given: Sequence[int] = ()) -> None:
        self._given = given
        self.taken: list[int] = []
        self.widths: list[int] = []
        """How many ways each fork had."""

    def choose(self, width: int) -> int:
        """The way to take at the next fork, from 0 to `width` - 1."""
        depth = len(self.taken)
        self.taken.append(self._given[depth] if depth < len(self._given) else 0)
        self.widths.append(width)
        return self.taken[-1]


def every_path() -> Iterator[ForkPath]:
    """Run the code to its end on each path before asking for the next. The same choices must meet the same forks."""
    path = ForkPath()
    while True:
        yield path
        open_forks = [at for at, way in enumerate(path.taken) if way + 1 < path.widths[at]]
        if not open_forks:
            return
        path = ForkPath([*path.taken[: open_forks[-1]], path.taken[open_forks[-1]] + 1])
