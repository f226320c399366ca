"""V8 takes a while to load and start, which another core can do as the rules are read and compiled."""

import ctypes
import os
import sys
from contextlib import suppress
from contextvars import copy_context
from functools import cache
from pathlib import Path
from threading import Thread

from simulator.v8 import start_v8


@cache
def load_v8_meanwhile() -> None:
    # Python's own part is no quicker on another thread.
    import py_mini_racer

    Thread(target=copy_context().run, args=[_load, Path(py_mini_racer.__file__).parent]).start()


def _load(folder: Path) -> None:
    with suppress(Exception):  # the first context meets it again, and reports it
        if sys.platform == "linux":
            # mini-racer would keep the interpreter's lock while the library loads. On Windows it does not.
            ctypes.CDLL(None).dlopen(os.fsencode(folder / "libmini_racer.so"), os.RTLD_NOW | os.RTLD_LOCAL)
        start_v8()
