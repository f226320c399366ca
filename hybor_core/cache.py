"""What is slow to work out, kept on disk between runs. Nothing that goes wrong here may change or fail a run."""

import json
import os
import re
import time
from collections.abc import Callable
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from threading import get_ident
from typing import TypeVar, cast

ValueT = TypeVar("ValueT")
MOST_BYTES = 30_000_000
# Other files may share the folder, and are left alone.
_OURS = re.compile(r"[0-9a-f]{64}\.hybor(-\d+-\d+)?")
_started = time.time() - time.process_time()


def cache_folder() -> Path | None:
    """`HYBOR_CACHE` is a folder's full path, or `on` for the system's place, which is the command's default."""
    chosen = os.environ.get("HYBOR_CACHE", "off")
    if chosen.lower() != "on":
        return Path(chosen) if Path(chosen).is_absolute() else None
    from platformdirs import user_cache_path

    with suppress(OSError, RuntimeError, ValueError):
        if (folder := user_cache_path("hybor", appauthor=False)).is_absolute():  # or else there is no home folder
            return folder
    return None


def is_settled(status: os.stat_result) -> bool:
    """Whether a file is as this process found it. What was worked out from any other may be of either version."""
    return not any(_started <= each <= time.time() + 1 for each in (status.st_mtime, status.st_ctime))


def cached(key: bytes, make: Callable[[], ValueT], may_keep: Callable[[], bool] = lambda: True) -> ValueT:
    """What `make` gives, which JSON must carry. `key` holds all that it depends on. `may_keep` is asked after it."""
    folder = cache_folder()
    if folder is None:
        return make()
    file = folder / f"{sha256(key).hexdigest()}.hybor"
    with suppress(OSError, ValueError):
        seal, _, content = file.read_bytes().partition(b"\n")
        if seal == _seal(file, content):
            with suppress(OSError):
                os.utime(file)
            return cast(ValueT, json.loads(content))
    value = make()
    with suppress(OSError, ValueError):
        if may_keep():
            _keep(file, json.dumps(value).encode())
    return value


def _seal(file: Path, content: bytes) -> bytes:
    return sha256(file.name.encode() + content).hexdigest().encode()


def _keep(file: Path, content: bytes) -> None:
    file.parent.mkdir(0o700, parents=True, exist_ok=True)
    draft = file.with_name(f"{file.name}-{os.getpid()}-{get_ident()}")
    try:
        draft.write_bytes(_seal(file, content) + b"\n" + content)
        draft.replace(file)
    finally:
        draft.unlink(missing_ok=True)
    with os.scandir(file.parent) as entries:
        kept = [
            (each.stat().st_mtime, each.stat().st_size, each.path) for each in entries if _OURS.fullmatch(each.name)
        ]
    room = MOST_BYTES
    for _, size, path in sorted(kept, reverse=True):
        # The floor bounds their number too.
        room -= max(size, 50_000)
        if room < 0:
            Path(path).unlink()
