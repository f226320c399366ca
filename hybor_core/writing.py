"""Writing files whole or not at all, wherever the process is stopped.

A writer locks the folder, drafts its files in a hidden folder there, notes what it is about to do, and only then
renames. Signals wait until it has finished. If it is killed, the next writer in that folder undoes what it did.
"""

import errno
import hashlib
import json
import os
import re
import shutil
import signal
import stat
import threading
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from itertools import takewhile
from pathlib import Path

from hybor_core.errors import InputError
from hybor_core.locale import msg

Changes = Mapping[Path, bytes | None]
"""The new content of each file, in the order to apply. None removes the file."""

_LOCK, _STAGING = ".hybor-lock", ".hybor-writing"
_LONGEST_WAIT_SECONDS = 60
_STOPPING_SIGNALS = ("SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT", "SIGBREAK")


def digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def real_path(path: str | Path) -> Path:
    """The path with its links followed. Unlike `Path.resolve`, it leaves a loop of links for `open` to report."""
    return Path(os.path.realpath(path))


def is_inside(path: str) -> bool:
    """Whether a relative path, read from a file that anyone may have edited, stays below its folder."""
    return not any(part in ("", ".", "..") or ":" in part or "\\" in part for part in path.split("/"))


def write_file(path: Path, content: bytes, *, replace: bool = True) -> None:
    """Write one file, and the folders above it. A link stays a link. Raises `OSError`."""
    if replace and path.exists() and not path.is_file():
        path.write_bytes(content)  # A device or a pipe cannot be renamed over.
        return
    target = real_path(path)
    if target.is_symlink():
        raise OSError(errno.ELOOP, os.strerror(errno.ELOOP), str(path))
    with locked([target.parent]):
        if not replace and target.exists():
            raise FileExistsError(errno.EEXIST, os.strerror(errno.EEXIST), str(path))
        draft = target.parent / _STAGING / "new-0"
        draft.parent.mkdir(exist_ok=True)
        draft.write_bytes(content)
        with suppress(OSError):
            shutil.copymode(target, draft)
        draft.replace(target)


def write_together(changes: Mapping[Path, Changes]) -> None:
    """Apply the changes of each folder, which the caller has `locked`. Raises `OSError`, and the lock undoes them."""
    for folder, files in changes.items():
        _Staging(folder).draft(files)
    for folder, files in changes.items():
        _Staging(folder).swap_in(files)
    for folder in changes:
        _Staging(folder).commit()


@contextmanager
def locked(folders: Iterable[Path]) -> Iterator[None]:
    """Be the only writer in these folders, made if need be. Keep the block short: Ctrl-C waits for its end."""
    with _signals_held() as held, ExitStack() as stack:
        # Always in the same order, so that two writers never wait for each other.
        for folder in sorted({real_path(each) for each in folders}):
            stack.enter_context(_made(folder))
            stack.enter_context(_lock(folder, held))
            _Staging(folder).settle()
            stack.callback(_Staging(folder).settle)
        yield


def mend(folder: Path) -> None:
    """Undo what a killed writer left in this folder, or wait for a living one."""
    if any(folder.glob(".hybor-*")):
        with locked([folder]):
            pass


def culprit(error: OSError, otherwise: Path) -> Path:
    """The file that an error is about, among those that the user knows."""
    named = (Path(name) for name in (error.filename, error.filename2) if name)
    return next((path for path in named if not {_LOCK, _STAGING} & set(path.parts)), otherwise)


class _Staging:
    """A folder's hidden staging area. File number N of the plan is drafted as `new-N`, and set aside as `old-N`."""

    def __init__(self, folder: Path) -> None:
        self._folder, self._place = folder, folder / _STAGING
        self._pending, self._done = self._place / "pending.json", self._place / "done.json"

    def draft(self, files: Changes) -> None:
        self._place.mkdir(exist_ok=True)
        plan = []
        for number, (file, content) in enumerate(files.items()):
            if content is not None:
                (self._place / f"new-{number}").write_bytes(content)
            name, sha = file.relative_to(self._folder).as_posix(), None if content is None else digest(content)
            plan.append([name, sha, len(_missing(file.parent))])
        (self._place / "plan.json").write_bytes(json.dumps(plan).encode())
        (self._place / "plan.json").rename(self._pending)

    def swap_in(self, files: Changes) -> None:
        for number, (file, content) in enumerate(files.items()):
            # Two renames, as Windows lets a read-only or open file be moved but not replaced.
            if os.path.lexists(file):
                file.rename(self._place / f"old-{number}")
            if content is not None:
                file.parent.mkdir(parents=True, exist_ok=True)
                (self._place / f"new-{number}").rename(file)

    def commit(self) -> None:
        self._pending.rename(self._done)

    def settle(self) -> None:
        """Undo a plan that was not committed, then tidy up. Each step may be interrupted, and taken again."""
        for number, (file, sha, folders_made) in reversed(self._plan(self._pending)):
            new, old = self._place / f"new-{number}", self._place / f"old-{number}"
            # What the user has changed or deleted since then stays so.
            if not new.exists() and file.is_file() and digest(file.read_bytes()) == sha:
                file.rename(new)
            _remove_empty(file.parents[:folders_made])
            if os.path.lexists(old) and not os.path.lexists(file) and file.parent.is_dir():
                old.rename(file)
        self._pending.unlink(missing_ok=True)
        for _, (file, sha, _) in self._plan(self._done):
            if sha is None:
                _remove_empty(takewhile(lambda parent: parent != self._folder, file.parents))
        for each in self._folder.glob(".hybor-*"):
            if each == self._place or _is_former_staging(each):
                _discard(each)

    def _plan(self, file: Path) -> list[tuple[int, tuple[Path, str | None, int]]]:
        try:
            plan = enumerate(json.loads(file.read_bytes()))
            return [(at, (self._folder / name, sha, int(made))) for at, (name, sha, made) in plan if is_inside(name)]
        except (FileNotFoundError, ValueError, TypeError, AttributeError):
            return []


def _is_former_staging(folder: Path) -> bool:
    """Whether Hybor 0.2.0 left this folder. One that holds a folder is kept, as a user's file may be in there."""
    drafts = r"(new|old)-\d+|report|snapshot"
    with suppress(OSError):
        if re.fullmatch(r"\.hybor-\w{8}", folder.name):
            return all(each.is_file() and re.fullmatch(drafts, each.name) for each in folder.iterdir())
    return False


def _discard(folder: Path) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    # Windows does not delete a read-only file.
    for file in [] if folder.is_symlink() else folder.glob("*"):
        with suppress(OSError):
            if not file.is_symlink():
                file.chmod(stat.S_IWRITE)
    shutil.rmtree(folder, ignore_errors=True)


def _missing(folder: Path) -> list[Path]:
    """The folder and those above it that do not exist yet, the deepest first."""
    return list(takewhile(lambda each: not each.is_dir(), (folder, *folder.parents)))


def _remove_empty(folders: Iterable[Path]) -> None:
    for folder in folders:
        with suppress(OSError):
            folder.rmdir()


@contextmanager
def _made(folder: Path) -> Iterator[None]:
    """Make the folder, and remove it again if nothing ends up there."""
    missing = _missing(folder)
    try:
        if any(each.is_symlink() for each in missing):
            folder.stat()  # It names a loop of links, where mkdir would blame a file.
        folder.mkdir(parents=True, exist_ok=True)
        yield
    finally:
        _remove_empty(missing)


@contextmanager
def _lock(folder: Path, signals: list[int]) -> Iterator[None]:
    """Hold a folder's lock. The system releases it if the process dies."""
    from filelock import FileLock, Timeout

    try:
        holding = FileLock(folder / _LOCK).acquire(_LONGEST_WAIT_SECONDS, cancel_check=lambda: bool(signals))
    except Timeout:
        cause = msg("another Hybor is writing there. Try again once it has ended.")
        raise InputError(f"{folder}: {cause}") from None
    with holding:
        try:
            yield
        finally:
            # Windows refuses, and removes the file on release instead.
            with suppress(OSError):
                (folder / _LOCK).unlink()


@contextmanager
def _signals_held() -> Iterator[list[int]]:
    """Note the signals that would stop the process, and deliver them after the block."""
    held: list[int] = []
    is_main = threading.current_thread() is threading.main_thread()
    numbers = [getattr(signal, name) for name in _STOPPING_SIGNALS if is_main and hasattr(signal, name)]
    handlers = {number: handler for number in numbers if (handler := signal.getsignal(number)) is not None}
    try:
        for number in handlers:
            signal.signal(number, lambda received, _: held.append(received))
        yield held
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)
        for number in dict.fromkeys(held):
            signal.raise_signal(number)
