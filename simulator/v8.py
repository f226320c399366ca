"""The embedded JavaScript engine."""

import atexit
import ctypes
import json
import sys
import time
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from threading import Lock
from types import TracebackType
from typing import Any, ClassVar, Self

from pydantic_core import from_json

from hybor_core.errors import HyborWarning
from hybor_core.locale import msg

# These replace mini-racer's default, --single-threaded, which holds the optimising compiler back.
# Rules are many small functions, and run faster once V8 may inline them all.
_FLAGS = (
    "--max-inlined-bytecode-size=2500",
    "--max-inlined-bytecode-size-cumulative=5000",
    "--max-inlined-bytecode-size-absolute=10000",
    # To compile a whole script as it is read costs half as much as to come back for each function that is called.
    "--no-lazy",
    # Most jobs are over within a second, so machine code has to come early. Any earlier, and small helpers hold it up.
    "--invocation-count-for-maglev=400",
    # Enough for a short job to end before its first collection.
    "--min-semi-space-size=4",
    # With it, each addition to a sum in floating point goes through whole numbers and back, with several checks.
    "--no-additive-safe-int-feedback",
    # Where the CPU has such keys, a thread older than V8's start would crash on opening or closing a context.
    "--no-memory-protection-keys",
)
# Much code that is each run a little never repays the optimising compiler.
# Its objects are short-lived too, so a small young generation saves memory at little cost in time.
_BRIEF_FLAGS = (
    "--no-turbofan",
    "--invocation-count-for-maglev=1500",
    "--max-semi-space-size=2",
    # Left alone, V8 lets garbage grow to several times what is in use.
    "--heap-growing-percent=30",
    # Each call is a new script, which the cache would keep with its arguments.
    "--no-compilation-cache",
    "--no-memory-protection-keys",
)
_flags: tuple[str, ...] = _FLAGS
_MOST_IDLE_SOURCES = 2
_UNUSED_LOOP: Any = object()
_to_json = json.JSONEncoder(check_circular=False, separators=(",", ":")).encode
_lock = Lock()
_idle: dict[str, list["V8"]] = {}


class ScriptError(Exception):
    """JavaScript threw, or did not parse."""


@cache
def script(path: Path) -> str:
    return path.read_text(encoding="utf-8")


def expect_brief_scripts() -> None:
    """Tune V8 for brief scripts, for the whole process. It must be called before the first context opens."""
    global _flags
    _flags = _BRIEF_FLAGS


def start_v8() -> None:
    with _lock:
        _start()


@cache
def _start() -> None:
    import py_mini_racer

    folder = Path(py_mini_racer.__file__).parent
    if sys.platform == "win32" and not str(folder).isascii():
        # mini-racer names V8's locale data in UTF-8, but Windows reads the name in its code page, and `Intl` then
        # throws. Only the first start counts, so we make it.
        library = ctypes.CDLL(str(folder / "mini_racer.dll"))
        library.mr_init_v8(" ".join(_flags).encode(), _in_code_page(folder / "icudtl.dat"))
    py_mini_racer.init_mini_racer(flags=_flags, ignore_duplicate_init=True)
    atexit.register(_close_idle, 0)


if sys.platform == "win32":

    def _in_code_page(file: Path) -> bytes:
        """A path in Windows' code page.

        If a letter is not in it, the file's short name is used, on a disk that keeps those.
        """
        short = ctypes.create_unicode_buffer(32_768)
        ctypes.windll.kernel32.GetShortPathNameW(str(file), short, len(short))
        for name in filter(None, (str(file), short.value)):
            with suppress(UnicodeEncodeError):
                return name.encode("mbcs")
        cause = msg(
            "The JavaScript engine cannot open this file, so `verify` will fail. "
            "Install Hybor in a folder named in plain letters."
        )
        warnings.warn(f"{file}: {cause}", HyborWarning, stacklevel=2)
        return str(file).encode()


@contextmanager
def _calling_directly() -> Iterator[None]:
    """Unless it is under its own event loop, mini-racer calls V8 through a thread, at five times the cost.

    What we ask of it never uses that loop, so any object will do.
    """
    from asyncio import _get_running_loop, _set_running_loop

    outer = _get_running_loop()
    _set_running_loop(_UNUSED_LOOP)
    try:
        yield
    finally:
        _set_running_loop(outer)


class V8:
    """One JavaScript context, with no files and no network. Values cross as JSON."""

    busy_since: ClassVar[float | None] = None
    """The process's CPU time when the script now running began, for a watchdog."""

    def __init__(self, *sources: str) -> None:
        from py_mini_racer import MiniRacer

        start_v8()
        with _calling_directly():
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
        text = self._evaluate(f"JSON.stringify(({expression}) ?? null)")
        try:
            return from_json(text)
        except ValueError:
            # The faster parser refuses half a surrogate pair, and deep nesting.
            return json.loads(text)

    def call(self, function: str, *arguments: Any) -> Any:
        # The JSON is one line of ASCII, so only these two marks could end its string.
        text = _to_json(arguments).replace("\\", "\\\\").replace("'", "\\'")
        return self.value(f"{function}(...JSON.parse('{text}'))")

    def _evaluate(self, source: str) -> Any:
        from py_mini_racer import JSEvalException

        V8.busy_since = time.process_time()
        try:
            with _calling_directly():
                return self._context.eval(source)
        except JSEvalException as error:
            raise ScriptError(str(error).strip()) from None
        finally:
            V8.busy_since = None

    def free_memory(self) -> None:
        """Collect the garbage now. An idle context never does."""
        self._context.low_memory_notification()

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
