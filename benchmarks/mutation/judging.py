"""Runs the part of `hybor verify` that reads a file, and that part alone, up to its first difference.

The install page holds a copy of the sheet and the Mod, so a whole run could notice a fault by the two differing.
"""

from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from queue import SimpleQueue
from typing import Self

from benchmarks.mutation.plan import Planting
from hybor_core.errors import InputError
from simulator.platforms.errors import BrokenError
from simulator.verify.core import Core
from simulator.verify.findings import Difference, Findings
from simulator.verify.parts import LANES, check_part
from simulator.verify.sandbox import Sandbox
from simulator.verify.shipped import Shipped

CAUGHT, SURVIVED = "caught", "survived"


def outcomes(planned: Sequence[Planting], workers: int) -> Iterator[tuple[Planting, str]]:
    """`CAUGHT`, `SURVIVED`, or the message with which verify blamed the game, for each fault in turn."""
    idle: SimpleQueue[Sandbox] = SimpleQueue()

    def outcome(each: Planting, shipped: Shipped, in_rules: bool) -> str:
        sandbox = idle.get()
        try:
            return (
                CAUGHT if sandbox.call(_differs, shipped, Core.of(each.game), each.kind.check, in_rules) else SURVIVED
            )
        except BrokenError:
            return CAUGHT
        except InputError as error:
            return f"verify blamed the game: {error}"
        finally:
            idle.put(sandbox)

    with ExitStack() as stack:
        sandboxes = [stack.enter_context(Sandbox()) for _ in range(workers)]
        pool = stack.enter_context(ThreadPoolExecutor(workers))
        stack.callback(pool.shutdown, wait=False, cancel_futures=True)
        for sandbox in sandboxes:
            idle.put(sandbox)
            stack.callback(sandbox.cancel)
        # One game at a time, since a worker keeps the cases that it has worked out from a game's rules.
        for id in dict.fromkeys(each.game.id for each in planned):
            faults = [each for each in planned if each.game.id == id]
            # A check that fails with no fault planted would seem to catch them all.
            clean = {each.kind.check: each for each in faults}.values()
            for each, found in zip(
                clean, pool.map(lambda each: outcome(each, each.shipped, False), clean), strict=True
            ):
                if found != SURVIVED:
                    raise SystemExit(f"{id}: the {each.kind.check} check fails with no fault planted")
            yield from zip(
                faults, pool.map(lambda each: outcome(each, each.faulty(), each.kind.in_rules), faults), strict=True
            )


class _FoundError(BaseException):
    """No check may handle it."""


class _UpToTheFirst(list[Difference]):
    """Ends the checks as soon as one of them reports a difference."""

    def append(self, _: Difference) -> None:
        raise _FoundError

    def __iadd__(self, differences: Iterable[Difference]) -> Self:
        for each in differences:
            self.append(each)
        return self


def _differs(shipped: Shipped, core: Core, check: str, in_rules: bool) -> bool:
    """The order changes only the time taken: a quick run first, and first the checks most likely to see the fault."""
    try:
        for quick in (True, False):
            findings = Findings(quick, _UpToTheFirst())
            check_part(check, shipped, core.load(), findings, LANES if in_rules else LANES[::-1])
            if findings.differences:
                return True
    except _FoundError:
        return True
    return False
