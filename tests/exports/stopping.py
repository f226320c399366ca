"""Stops a writer at each of its file operations in turn. Run as a script: it forks, which pytest's threads forbid."""

import itertools
import os
import shutil
import signal
import sys
from contextlib import suppress
from functools import cache
from pathlib import Path

import hybor
from exporters.foundry.package import release
from exporters.foundry.package.publishing import Publication
from exporters.foundry.package.system import System
from exporters.provenance import RECORD_FILE, Provenance
from hybor_core.writing import digest, write_file

OPERATIONS = ("open", "os.rename", "os.remove", "os.mkdir", "os.rmdir", "os.chmod")
# By the system's author.
FILES = {
    "": {"a.js": b"1", "gone/stale.js": b"1", "packs/foes/000003.log": b"1", "packs/old/000003.log": b"1"},
    "New": {"a.js": b"2", "new/b.js": b"2", "packs/foes/000003.log": b"2"},
}


def contents(folder):
    return {path.relative_to(folder).as_posix(): path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def stopped(work, folder, at, number):
    """Whether a child that does `work` reached its file operation `at` below `folder`, and sent itself the signal."""
    reading, writing = os.pipe()
    if child := os.fork():
        os.close(writing)
        _, status = os.waitpid(child, 0)
        with os.fdopen(reading, "rb") as pipe:
            reached = bool(pipe.read())
        assert os.waitstatus_to_exitcode(status) == (-number if reached else 0), (at, number, status)
        return reached
    count = itertools.count()

    def audit(event, arguments):
        is_read = event == "open" and not arguments[2] & (os.O_WRONLY | os.O_RDWR)
        # `rmtree` names what it removes from its folder.
        is_ours = event in ("os.remove", "os.rmdir") or (event in OPERATIONS and str(folder) in str(arguments[0]))
        if is_ours and not is_read and next(count) == at:
            os.write(writing, b"!")
            os.kill(os.getpid(), number)

    sys.addaudithook(audit)
    try:
        work()
    except KeyboardInterrupt:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        signal.raise_signal(signal.SIGINT)
    except BaseException as error:
        print(repr(error), flush=True)
        os._exit(1)
    os._exit(0)


def each_stop(folder, work, signals):
    """Yields after each stop, and ends once `work` has run through. Each starts from the folder as it is now."""
    start = contents(folder)
    for at, number in enumerate(itertools.cycle(signals)):
        put_back(folder, start)
        if not stopped(work, folder, at, number):
            assert at > 3
            return
        yield at


def put_back(folder, files):
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    for path, content in sorted(files.items()):
        (folder / path).mkdir() if content is False else (folder / path).write_bytes(content)


@cache
def small_system(publication):
    """A real record and real options around a few files, so that hundreds of exports take seconds."""
    options = Publication.model_validate_json(publication)
    files = FILES[options.author]
    record = Provenance(
        target="foundry",
        game="hybor",
        rules={},
        options=options.model_dump(),
        packs=["packs/foes", "packs/old"],
        files={path: digest(content) for path, content in files.items()},
    )
    return System(options, [], files | {RECORD_FILE: record.model_dump_json().encode()})


def exports(folder, is_first, signals):
    out, systems = folder / "out", folder / "systems"

    def export(**options):
        return hybor.export("hybor", out, to="foundry", foundry_data=systems, **options)

    def now():
        return contents(out), contents(systems)

    put_back(folder, {"systems": False})
    if not is_first:
        export(version="2.3.0", url="https://example.org/ash")
        (systems / "hybor/packs/old/_source").mkdir()
        (systems / "hybor/packs/old/_source/mine.json").write_text("mine")
    start, old, newer, new = contents(folder), now(), export(author="New"), now()
    put_back(folder, start)
    outcomes = set()
    for at in each_stop(folder, lambda: export(author="New"), signals):
        if signal.SIGKILL not in signals:
            assert now() in (old, new), at
            continue
        # The next run is killed too, at a step of its mending that moves along.
        if at % 2:
            stopped(export, folder, at % 11, signal.SIGKILL)
        again = export()
        assert again.manifest_url == newer.manifest_url, at
        assert is_first or now() == {"2.3.0": old, "2.3.1": new}[again.version], at
        assert not list(folder.rglob(".hybor-*")), at
        outcomes.add(now() == new)
    assert outcomes == ({True, False} if signal.SIGKILL in signals else set())


def one_file(folder):
    file = folder / "report.html"
    put_back(folder, {file.name: b"old"})
    for _ in each_stop(folder, lambda: write_file(file, b"new"), [signal.SIGKILL]):
        assert file.read_bytes() in (b"old", b"new")
        write_file(folder / "another.html", b"")
        assert sorted(contents(folder)) == ["another.html", "report.html"]


def new_game(folder):
    put_back(folder, {})
    whole = contents(hybor.new_game(folder))
    put_back(folder, {})
    for at in each_stop(folder, lambda: hybor.new_game(folder), [signal.SIGKILL]):
        with suppress(hybor.InputError):  # The game was whole already.
            hybor.new_game(folder)
        assert contents(folder) == whole, at


if __name__ == "__main__":
    folder = Path(sys.argv[1]) / "ash"
    signal.signal(signal.SIGINT, signal.default_int_handler)
    signal.signal(signal.SIGHUP, signal.SIG_DFL)
    release.build_system = lambda game, publication, custom: small_system(publication.model_dump_json())
    exports(folder, False, [signal.SIGKILL])
    exports(folder, True, [signal.SIGKILL])
    exports(folder, False, [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
    one_file(folder)
    new_game(folder)
