"""A child process that runs the code under check, ended when it passes its time or memory.

V8 gives that code no files and no network, but its own memory limit misses typed arrays.
"""

import gc
import os
import pickle
import subprocess
import sys
import threading
import time
import warnings
from collections import deque
from collections.abc import Callable
from concurrent.futures import CancelledError, ThreadPoolExecutor, wait
from contextlib import suppress
from typing import IO, Any, ParamSpec, Self, TypeVar

import psutil

from hybor_core.errors import InputError
from hybor_core.language import speaking
from hybor_core.locale import message_language, msg
from simulator.platforms.errors import BrokenError
from simulator.v8 import V8, expect_brief_scripts

MEGABYTES = 800
SECONDS_FOR_ONE_CALL = 4
"""Of processor time, inside JavaScript."""
SECONDS_IN_ALL = 1200
"""Of processor time, for one group of checks. A large game needs minutes on a slow machine."""

# The child's exit codes.
_ENDLESS, _BLOCKED = 97, 96
_ALLOCATIONS_BETWEEN_COLLECTIONS = 50_000
_POLL_SECONDS = 0.05
_TICK_SECONDS = 0.1
# A script that uses less processor time than this, over so many ticks, is waiting for something.
_IDLE_SECONDS, _IDLE_TICKS = 0.04, 40
# Ctrl-C reaches the child too. It is for the parent to end it, with no traceback.
_CHILD = f"import signal; signal.signal(signal.SIGINT, signal.SIG_IGN); import {__name__} as worker; worker.serve()"
P = ParamSpec("P")
ResultT = TypeVar("ResultT")


class Worker:
    """Calls functions in a child that lives from one call to the next, unless a limit ends it."""

    def __init__(self) -> None:
        self._child: subprocess.Popen[bytes] | None = None
        self._pipes = ThreadPoolExecutor(1)
        self._cancelled = threading.Event()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._end_child()
        self._pipes.shutdown()

    def cancel(self) -> None:
        """Make the call under way, and any later one, raise `CancelledError`. Any thread may do this."""
        self._cancelled.set()

    def start(self) -> "subprocess.Popen[bytes]":
        """Start the child. A call does so if need be, but starting it early hides the time that it takes to load."""
        if self._child is None:
            # -P keeps a user's files in the current folder from being imported in place of ours.
            command = [sys.executable, "-P", "-c", _CHILD, str(os.getpid())]
            environment = os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))}
            # glibc would keep freed memory apart for each of V8's threads, and V8 starts one for each core.
            environment.setdefault("MALLOC_ARENA_MAX", "1")
            if sys.platform == "win32" and sys.prefix != sys.base_prefix:
                # A virtual environment's python.exe only launches the real one, which ending it would leave behind.
                command[0], environment["__PYVENV_LAUNCHER__"] = vars(sys)["_base_executable"], sys.executable
            self._child = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=environment)
        return self._child

    def call(self, function: Callable[P, ResultT], *arguments: P.args, **named: P.kwargs) -> ResultT:
        """Call a function in the child.

        Raises `BrokenError` past a limit, and whatever `InputError` or `BrokenError` the function raises.
        """
        child = self.start()
        assert child.stdin and child.stdout
        request = (message_language(), function, arguments, named)
        seconds_before = _usage(child)[1]
        reply = self._pipes.submit(_exchange, child.stdin, child.stdout, request)
        while not wait([reply], _POLL_SECONDS).done:
            if self._cancelled.is_set():
                self._end_child()
                raise CancelledError
            megabytes, seconds = _usage(child)
            if megabytes > MEGABYTES:
                self._end_child()
                raise BrokenError(msg("it used over {megabytes} MB of memory", megabytes=MEGABYTES))
            if seconds - seconds_before > SECONDS_IN_ALL:
                self._end_child()
                raise BrokenError(msg("it ran for over {seconds_in_all} s", seconds_in_all=SECONDS_IN_ALL))
        if reply.result() is None:
            raise self._why_it_ended(child.wait())
        result, error, caught = reply.result()
        for category, message in caught:
            warnings.warn(message, category, stacklevel=2)
        if error:
            raise error
        return result  # type: ignore[no-any-return]

    def _why_it_ended(self, code: int) -> BrokenError:
        self._end_child()
        if code == _ENDLESS:
            seconds = SECONDS_FOR_ONE_CALL
            return BrokenError(
                msg("its script ran for {seconds} s without a pause, which looks like an endless loop", seconds=seconds)
            )
        if code == _BLOCKED:
            return BrokenError(msg("its script waits for something that never comes"))
        return BrokenError(msg("the process that ran it ended with code {code}", code=code))

    def _end_child(self) -> None:
        child, self._child = self._child, None
        if child is not None:
            child.kill()
            child.wait()
            for pipe in filter(None, (child.stdin, child.stdout)):
                with suppress(OSError):
                    pipe.close()


def _usage(child: "subprocess.Popen[bytes]") -> tuple[float, float]:
    """The child's memory in megabytes, and its processor time in seconds."""
    if child.poll() is None:
        with suppress(psutil.Error):
            process = psutil.Process(child.pid)
            return process.memory_info().rss / 1e6, sum(process.cpu_times()[:2])
    return 0, 0


def _exchange(requests: IO[bytes], replies: IO[bytes], request: Any) -> Any:
    try:
        pickle.dump(request, requests)
        requests.flush()
        return pickle.load(replies)
    except (EOFError, OSError, ValueError, pickle.UnpicklingError):
        return None


def serve() -> None:
    """The child's main loop, which answers the parent's calls."""
    replies = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    # Whatever a user's game prints must not reach the replies.
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    # The checks keep a great many small objects, which the collector would otherwise scan again and again.
    gc.set_threshold(_ALLOCATIONS_BETWEEN_COLLECTIONS)
    expect_brief_scripts()
    threading.Thread(target=_watch, args=[int(sys.argv[1])], daemon=True).start()
    with suppress(EOFError, BrokenPipeError):
        while True:
            language, function, arguments, named = pickle.load(sys.stdin.buffer)
            result = error = None
            with speaking(language), warnings.catch_warnings(record=True) as caught:
                try:
                    result = function(*arguments, **named)
                except (InputError, BrokenError) as raised:
                    error = raised
            pickle.dump((result, error, [(each.category, str(each.message)) for each in caught]), replies)
            replies.flush()


def _watch(parent: int) -> None:
    """Ends the child in an endless loop or wait, or once no parent is left to enforce the other limits."""
    recent: deque[float] = deque(maxlen=_IDLE_TICKS)
    while psutil.pid_exists(parent):
        time.sleep(_TICK_SECONDS)
        since, now = V8.busy_since, time.process_time()
        if since is None:
            recent.clear()
            continue
        recent.append(now)
        # `Atomics.wait` blocks without using the processor.
        if len(recent) == _IDLE_TICKS and now - recent[0] < _IDLE_SECONDS:
            os._exit(_BLOCKED)
        if now - since > SECONDS_FOR_ONE_CALL:
            os._exit(_ENDLESS)
    os._exit(1)
