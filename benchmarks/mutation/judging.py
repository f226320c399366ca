"""Runs the part of `hybor verify` that reads a file, and that part alone, up to its first difference.

The install page holds a copy of the sheet and the Mod, so a whole run could notice a fault by the two differing.
"""

from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from functools import partial
from queue import SimpleQueue
from typing import Self

from benchmarks.mutation.plan import Planting
from hybor_core.errors import InputError
from simulator.platforms.errors import BrokenError
from simulator.verify.findings import Difference, Findings
from simulator.verify.game_source import GameSource
from simulator.verify.parts import CHECK_GROUPS, check_part
from simulator.verify.shipped import Shipped
from simulator.verify.worker import Worker

CAUGHT, SURVIVED = "caught", "survived"
BY_A_LIMIT = f"{CAUGHT} by a limit"


def outcomes(planned: Sequence[Planting], workers: int) -> Iterator[tuple[Planting, str]]:
    """For each fault in turn: `CAUGHT` and by what, `SURVIVED`, or the message with which verify blamed the game."""
    idle: SimpleQueue[Worker] = SimpleQueue()

    def outcome(each: Planting, planted: bool = True) -> str:
        shipped, source = each.faulty() if planted else each.shipped, GameSource.of(each.game)
        worker = idle.get()
        try:
            return worker.call(_outcome, shipped, source, each.kind.check, each.kind.in_rules)
        except BrokenError as error:
            return f"{BY_A_LIMIT} ({error})"
        except InputError as error:
            return f"verify blamed the game: {error}"
        finally:
            idle.put(worker)

    with ExitStack() as stack:
        started = [stack.enter_context(Worker()) for _ in range(workers)]
        pool = stack.enter_context(ThreadPoolExecutor(workers))
        stack.callback(pool.shutdown, wait=False, cancel_futures=True)
        for worker in started:
            idle.put(worker)
            stack.callback(worker.cancel)
        # One game at a time, since a worker keeps the cases that it has worked out from a game's rules.
        for id in dict.fromkeys(each.game.id for each in planned):
            faults = [each for each in planned if each.game.id == id]
            # A check that fails with no fault planted would seem to catch them all.
            clean = {each.kind.check: each for each in faults}.values()
            for each, found in zip(clean, pool.map(partial(outcome, planted=False), clean), strict=True):
                if found != SURVIVED:
                    raise SystemExit(f"{id}: the {each.kind.check} check fails with no fault planted: {found}")
            yield from zip(faults, pool.map(outcome, faults), strict=True)


class _FoundError(BaseException):
    """No check may handle it."""


class _UpToTheFirst(list[Difference]):
    """Ends the checks as soon as one of them reports a difference."""

    def append(self, difference: Difference) -> None:
        raise _FoundError(difference)

    def __iadd__(self, differences: Iterable[Difference]) -> Self:
        for each in differences:
            self.append(each)
        return self


def _outcome(shipped: Shipped, source: GameSource, check: str, in_rules: bool) -> str:
    """The order changes only the time taken: a quick run first, and first the checks most likely to see the fault."""
    try:
        for quick in (True, False):
            findings = Findings(quick, differences=_UpToTheFirst())
            check_part(check, shipped, source.load(), findings, CHECK_GROUPS if in_rules else CHECK_GROUPS[::-1])
            if findings.differences:
                raise _FoundError(findings.differences[0])
    except _FoundError as found:
        return f"{CAUGHT} ({found.args[0].subject}: {found.args[0].what[:80]})"
    return SURVIVED
