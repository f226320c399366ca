"""The exported files, read from disk within limits."""

import json
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path, PurePosixPath, PureWindowsPath
from typing import Any

from exporters.archive import ZIP_ERRORS
from exporters.provenance import RECORD_FILE, TARGETS, Provenance, digest, parse_record
from hybor_core.errors import InputError
from hybor_core.locale import msg
from simulator.platforms.errors import BrokenError

MOST_FILES = 20_000
MOST_MEGABYTES = 150
# What the record does not list is the user's. It is read only if it is small enough to be a script.
_LARGEST_UNLISTED = 2_000_000
# With the other methods, zipfile unpacks a block whole, whatever size its entry declares.
_BOUNDED_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)


@dataclass(frozen=True)
class Shipped:
    """One target's folder or zip. `files` are by their path inside it."""

    place: Path
    record: Provenance
    files: dict[str, bytes]

    def text(self, path: str) -> str:
        if path not in self.files:
            raise BrokenError(msg("{path} is missing", path=path))
        try:
            return self.files[path].decode("utf-8-sig")
        except UnicodeDecodeError:
            raise BrokenError(msg("{path} is not UTF-8", path=path)) from None

    def is_as_exported(self, path: str) -> bool:
        return path in self.files and digest(self.files[path]) == self.record.files.get(path)

    def json(self, path: str) -> Any:
        try:
            return json.loads(self.text(path))
        except (ValueError, RecursionError) as error:
            raise BrokenError(f"{path}: {error}") from None


def find_exports(path: Path) -> list[Path]:
    """The targets' folders and zips at a path: an output folder, one target's folder, or a zip."""
    if (path / RECORD_FILE).is_file() or (path.is_file() and _is_our_zip(path)):
        return [path]
    parents = [parent for parent in (path, *(path / target for target in TARGETS)) if parent.is_dir()]
    folders = sorted(each for parent in parents for each in parent.iterdir() if each.is_dir())
    recorded = [each for each in folders if (each / RECORD_FILE).is_file()]
    ours = [each for parent in parents for each in parent.glob("*.zip") if _is_our_zip(each)]
    # A folder that lost its record, or a zip that no longer opens, is known by the company that it keeps. Outside
    # a target's folder, the same name is more likely the source of the user's game.
    names = {each.name for each in recorded} | {each.stem for each in ours}
    homes = {each.parent for each in (*recorded, *ours)} | {path / target for target in TARGETS}
    alike = {home / f"{name}{suffix}" for home in homes for name in names - set(TARGETS) for suffix in ("", ".zip")}
    zips = sorted(each for parent in parents for each in parent.glob("*.zip") if each in ours or each in alike)
    found = [each for each in folders if each in recorded or each in alike] + zips
    if not found:
        raise InputError(msg("{path}: there is no export here", path=path))
    return found


def find_shipped(path: Path) -> list[Shipped]:
    return [read_shipped(place) for place in find_exports(path)]


def read_shipped(place: Path) -> Shipped:
    """Read an export. Raises `BrokenError` for a damaged one, and `InputError` for one past the limits."""
    try:
        files = dict(_folder_files(place) if place.is_dir() else _zip_files(place))
    except (OSError, *ZIP_ERRORS) as error:
        raise BrokenError(msg("it cannot be read: {error}", error=error)) from None
    record = parse_record(files.get(RECORD_FILE, b""))
    if record is None:
        raise BrokenError(msg("{record_file} is missing, damaged, or from a newer Hybor", record_file=RECORD_FILE))
    return Shipped(place, record, files)


def _is_our_zip(path: Path) -> bool:
    try:
        with zipfile.ZipFile(path) as archive:
            return _top_of(archive) is not None
    except (OSError, *ZIP_ERRORS):
        return False


def _top_of(archive: zipfile.ZipFile) -> str | None:
    """What comes before each path: nothing, or the folder's name if a user zipped the folder itself."""
    names = archive.namelist()
    tops = [name.removesuffix(RECORD_FILE) for name in names if name.partition("/")[2] == RECORD_FILE]
    return "" if RECORD_FILE in names else tops[0] if len(tops) == 1 else None


def _check_size(place: Path, sizes: list[int]) -> None:
    if len(sizes) > MOST_FILES or sum(sizes) > MOST_MEGABYTES * 1_000_000:
        raise InputError(
            msg(
                "{place}: too large to check, at over {most_files} files or {most_megabytes} MB unpacked",
                place=place,
                most_files=MOST_FILES,
                most_megabytes=MOST_MEGABYTES,
            )
        )


def _check_entries(place: Path, archive: zipfile.ZipFile) -> None:
    if any(entry.compress_type not in _BOUNDED_METHODS for entry in archive.infolist()):
        raise InputError(
            msg("{place}: this zip uses an unusual compression. Unpack it, and verify the folder.", place=place)
        )
    _check_size(place, [entry.file_size for entry in archive.infolist()])
    for name in archive.namelist():
        if PureWindowsPath(name).anchor or ".." in (*PureWindowsPath(name).parts, *PurePosixPath(name).parts):
            raise InputError(msg("{place}: the path {name} leaves the zip", place=place, name=name))


def _zip_files(place: Path) -> Iterator[tuple[str, bytes]]:
    with zipfile.ZipFile(place) as archive:
        if (top := _top_of(archive)) is None:
            return
        _check_entries(place, archive)
        for entry in archive.infolist():
            if entry.filename.startswith(top) and not entry.is_dir():
                with archive.open(entry) as content:
                    yield entry.filename.removeprefix(top), content.read(entry.file_size)


def _folder_files(place: Path) -> Iterator[tuple[str, bytes]]:
    paths = {each.relative_to(place).as_posix(): each for each in sorted(place.rglob("*")) if each.is_file()}
    sizes = {name: path.stat().st_size for name, path in paths.items() if not name.startswith(".")}
    _check_size(place, [sizes.get(RECORD_FILE, 0)])
    record = parse_record(paths[RECORD_FILE].read_bytes()) if RECORD_FILE in paths else None
    wanted = [
        name
        for name, size in sizes.items()
        if record and (size <= _LARGEST_UNLISTED or name in (*record.files, RECORD_FILE) or record.in_a_pack(name))
    ]
    _check_size(place, [sizes[name] for name in wanted])
    return ((name, paths[name].read_bytes()) for name in wanted)
