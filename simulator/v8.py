"""The embedded JavaScript engine."""

import atexit
import json
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from threading import Lock
from types import TracebackType
from typing import Any, ClassVar, Self

# These replace mini-racer's default, --single-threaded, which holds the optimising compiler back.
# Rules are many small functions, and run faster once V8 may inline them all.
_FLAGS = (
    "--max-inlined-bytecode-size=1000",
    "--max-inlined-bytecode-size-cumulative=4000",
    "--max-inlined-bytecode-size-absolute=10000",
    # Most jobs are over within a second, so machine code has to come early.
    "--always-sparkplug",
    "--invocation-count-for-maglev=100",
    # Where the CPU has such keys, a thread older than V8's start would crash on opening or closing a context.
    "--no-memory-protection-keys",
)
_MOST_IDLE_SOURCES = 2
_lock = Lock()
_idle: dict[str, list["V8"]] = {}


class ScriptError(Exception):
    """JavaScript threw, or did not parse."""


@cache
def script(path: Path) -> str:
    return path.read_text(encoding="utf-8")


@cache
def _start() -> None:
    from py_mini_racer import init_mini_racer

    init_mini_racer(flags=_FLAGS, ignore_duplicate_init=True)
    atexit.register(_close_idle, 0)


class V8:
    """One JavaScript context, with no files and no network. Values cross as JSON."""

    busy_since: ClassVar[float | None] = None
    """The process's CPU time when the script now running began, for a watchdog."""

    def __init__(self, *sources: str) -> None:
        from py_mini_racer import MiniRacer

        with _lock:
            _start()
        self._context = MiniRacer()
        try:
            for source in sources:
                self.run(source)
        except BaseException:
            self.close()
            raise

    def run(self, source: str) -> None:
        """Run a script. Promises that it settles have run by the time this returns."""
        self._evaluate(f"{source}\n;undefined")

    def value(self, expression: str) -> Any:
        return json.loads(self._evaluate(f"JSON.stringify(({expression}) ?? null)"))

    def call(self, function: str, *arguments: Any) -> Any:
        return self.value(f"{function}(...JSON.parse({json.dumps(json.dumps(arguments))}))")

    def _evaluate(self, source: str) -> Any:
        from py_mini_racer import JSEvalException

        V8.busy_since = time.process_time()
        try:
            return self._context.eval(source)
        except JSEvalException as error:
            raise ScriptError(str(error).strip()) from None
        finally:
            V8.busy_since = None

    def close(self) -> None:
        self._context.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        self.close()


@contextmanager
def warm_context(source: str) -> Iterator[V8]:
    """Borrow a context that has run `source`. It is kept for the next caller, with all that V8 has optimised."""
    with _lock:
        v8 = _idle[source].pop() if _idle.get(source) else None
    v8 = v8 or V8(source)
    try:
        yield v8
    except BaseException:
        v8.close()
        raise
    with _lock:
        _idle[source] = [*_idle.pop(source, []), v8]
    _close_idle(_MOST_IDLE_SOURCES)


def _close_idle(sources_kept: int) -> None:
    with _lock:
        stale = [v8 for source in list(_idle)[: max(0, len(_idle) - sources_kept)] for v8 in _idle.pop(source)]
    for v8 in stale:
        v8.close()
