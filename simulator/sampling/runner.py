"""Playing fights in batches, on any executor.

Tallies merge exactly, and where a run stops depends on the tallies alone. So batches may be sized by the clock,
and the output is still the same on any number of workers.
"""

import os
import signal
from collections import deque
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import Executor, Future, ThreadPoolExecutor, wait
from contextlib import closing
from functools import partial
from math import ceil
from pathlib import Path
from time import perf_counter
from types import TracebackType
from typing import Any, Protocol, Self, TypedDict, TypeVar

from hybor_core.engine.game import Game
from hybor_core.errors import InputError
from hybor_core.files.scenario import Scenario, load_scenario, without_script
from hybor_core.language import speaking
from hybor_core.locale import message_language, msg
from simulator.duels.defaults import warn_of_defaults
from simulator.seeds import choose_seed
from simulator.v8_loading import load_v8_meanwhile

MAX_FIGHTS = 2**31 - 1
_MOST_WORKERS = 61  # The most that a process pool takes on Windows.
# To reach a precision: the fights played first, the most that a run grows by at once, and a margin on its forecast.
_FIRST_LOOK, _MOST_GROWTH, _SPARE = 1000, 20, 1.05
_FIRST_BATCH, _MOST_BATCH_GROWTH, _BATCH_SECONDS = 32, 16, 0.1
_SLOWER_IN_PYTHON = 10


class Options(TypedDict, total=False):
    """What `simulate` and every question take.

    Args:
        seed: Left out, a fresh one, which the result records.
        precision: Play until every share is known this closely (0.005 for half a point). `fights` is then a ceiling.
        workers: How many cores to use. With an `executor`, how many batches it can work on at once.
        executor: Any `concurrent.futures.Executor`. A process pool must use the "spawn" start method.
        progress: Called with the fights played so far, and with how many there will be, as far as is known.
        game: A user's own game.
        rules: A house-rules file.
        agents: A Python file of agents.
    """

    seed: int | None
    precision: float | None
    workers: int | None
    executor: Executor | None
    progress: Callable[[int, int], None] | None
    game: str | Path | Game | None
    rules: str | Path | None
    agents: str | Path | None


class Interrupted(KeyboardInterrupt):
    """Ctrl-C. `measured` is the result so far, of the type that the call would have returned."""

    def __init__(self, measured: Any) -> None:
        super().__init__()
        self.measured = measured


class Counted(Protocol):
    @property
    def fights(self) -> int: ...

    def __add__(self, other: Self, /) -> Self: ...


CountedT = TypeVar("CountedT", bound=Counted)
ResultT = TypeVar("ResultT")
Play = Callable[[int, int, int], CountedT]


def open_scenario(scenario: str | Path | Scenario, options: Options, varied: Iterable[str] = ()) -> Scenario:
    """Load a scenario.

    `varied` names what the question sets itself, such as `Guard.agent`, so that no warning speaks of it.
    """
    loaded = without_script(
        load_scenario(scenario, game=options.get("game"), rules=options.get("rules"), agents=options.get("agents"))
    )
    warn_of_defaults(loaded, varied)
    return loaded


class Runner:
    """The runs of one question. Its `with` block ends quietly on Ctrl-C, and `deliver` then passes that on.

    Args:
        usual: The fights of each run, where neither `fights` nor a precision is given.
    """

    def __init__(self, fights: int | None, options: Options, usual: int) -> None:
        if unknown := options.keys() - Options.__annotations__.keys():
            raise TypeError(f"unexpected keyword argument {min(unknown)!r}")
        self.precision = options.get("precision")
        _check(fights, options.get("workers"), self.precision)
        self.seed = choose_seed(options.get("seed"))
        self.interrupted = False
        self.runs_left = 1
        """The run under way and those to come, for the progress bar."""
        self._fights, self._usual = fights or (MAX_FIGHTS if self.precision else None), usual
        self._executor, self._progress = options.get("executor"), options.get("progress")
        self._workers = options.get("workers") or ((os.cpu_count() or 1) if self._executor else 1)
        if not self._executor:
            self._workers = min(self._workers, _MOST_WORKERS)
        self._own_executors: dict[bool, Executor] = {}
        self._played = 0
        load_v8_meanwhile()

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, trace: TracebackType | None
    ) -> bool:
        for executor in self._own_executors.values():
            executor.shutdown(cancel_futures=True)
        self.interrupted |= isinstance(error, KeyboardInterrupt)
        return isinstance(error, KeyboardInterrupt) and self._played > 0

    def deliver(self, result: ResultT) -> ResultT:
        if self.interrupted:
            raise Interrupted(result)
        return result

    @property
    def expected_fights(self) -> int:
        """About how many fights a run takes."""
        most = self._fights or self._usual
        return min(most, ceil(1 / max(self.precision, 1 / MAX_FIGHTS) ** 2)) if self.precision else most

    def run(
        self,
        play: Play[CountedT],
        reach: Callable[[CountedT], float],
        *,
        in_python: bool,
        at_most: int = MAX_FIGHTS,
        largest_batch: int = MAX_FIGHTS,
    ) -> CountedT:
        """Add up `play(seed, first, count)` from fight 0. `reach` gives what the precision is held against."""
        if self.interrupted:
            raise KeyboardInterrupt
        most = min(at_most, self._fights or self._usual // (_SLOWER_IN_PYTHON if in_python else 1))
        goal = min(most, _FIRST_LOOK) if self.precision else most
        total: CountedT | None = None
        try:
            while total is None or total.fights < goal:
                fights = range(total.fights if total else 0, goal)
                with closing(self._batches(play, fights, in_python, largest_batch)) as batches:
                    for batch in batches:
                        total = batch if total is None else total + batch
                        self._advance(batch.fights, goal * max(self.runs_left, 1) - total.fights)
                assert total is not None
                if self.precision and reach(total) > self.precision:
                    # An interval narrows with the square root of the fights.
                    shortfall = min(reach(total) / self.precision, _MOST_GROWTH)
                    goal = min(most, ceil(goal * min(shortfall**2 * _SPARE, _MOST_GROWTH)))
        except KeyboardInterrupt:
            if total is None:
                raise
            self.interrupted = True
        self.runs_left -= 1
        return total

    def _advance(self, played: int, to_come: int) -> None:
        self._played += played
        if self._progress:
            self._progress(self._played, self._played + to_come)

    def _batches(
        self, play: Play[CountedT], fights: range, in_python: bool, largest: int
    ) -> Generator[CountedT, None, None]:
        """Each batch's counts, in order, so that what is measured before Ctrl-C is a whole run of fewer fights."""
        executor, pending = self._executor_for(in_python), deque[Future[tuple[CountedT, float]]]()
        first, size = fights.start, _FIRST_BATCH
        try:
            while pending or first < fights.stop:
                while first < fights.stop and len(pending) < (2 * self._workers if executor else 1):
                    count = min(size, fights.stop - first)
                    task = partial(_timed, play, message_language(), self.seed, first, count)
                    pending.append(executor.submit(task) if executor else _done(task()))
                    first += count
                # On Windows, Ctrl-C does not break a wait that has no timeout.
                while not wait([pending[0]], timeout=_BATCH_SECONDS).done:
                    pass
                batch, seconds = pending.popleft().result()
                growth = _BATCH_SECONDS / max(seconds, _BATCH_SECONDS / _MOST_BATCH_GROWTH)
                size = max(1, min(largest, int(batch.fights * growth)))
                yield batch
        finally:
            for future in pending:
                future.cancel()

    def _executor_for(self, in_python: bool) -> Executor | None:
        """The executor for the batches.

        Threads do for V8, which frees the interpreter's lock. With None they are played in this thread, where Ctrl-C
        can stop an agent.
        """
        if self._executor or (in_python and self._workers == 1):
            return self._executor
        if in_python not in self._own_executors:
            self._own_executors[in_python] = (_processes if in_python else ThreadPoolExecutor)(self._workers)
        return self._own_executors[in_python]


def _timed(play: Play[CountedT], language: str, seed: int, first: int, count: int) -> tuple[CountedT, float]:
    start = perf_counter()
    with speaking(language):
        return play(seed, first, count), perf_counter() - start


def _done(result: ResultT) -> Future[ResultT]:
    future: Future[ResultT] = Future()
    future.set_result(result)
    return future


def _processes(workers: int) -> Executor:
    import multiprocessing
    from concurrent.futures import ProcessPoolExecutor

    return ProcessPoolExecutor(workers, multiprocessing.get_context("spawn"), _leave_ctrl_c_to_the_parent)


def _leave_ctrl_c_to_the_parent() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)


def _check(fights: int | None, workers: int | None, precision: float | None) -> None:
    problems = [
        msg("{name}: {number} is not between 1 and {most}", name=name, number=number, most=most)
        for name, number, most in (("fights", fights, MAX_FIGHTS), ("workers", workers, MAX_FIGHTS))
        if number is not None and not 1 <= number <= most
    ]
    if precision is not None and not 0 < precision < 0.5:
        problems.append(msg("precision: give a share above 0 and under 50%, such as 0.5% (or 0.005) for half a point"))
    if problems:
        raise InputError(*problems)
