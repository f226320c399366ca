"""Writing an export: whole or not at all, and never over a user's file."""

import hashlib
import os
import secrets
import shutil
import stat
import zipfile
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from exporters.archive import ZIP_ERRORS
from exporters.provenance import RECORD_FILE, Provenance, digest, parse_record
from hybor_core.errors import InputError
from hybor_core.files.problems import system_cause
from hybor_core.language import tr


def record_in(folder: Path) -> Provenance | None:
    """The record of an earlier export into this folder."""
    path = folder / RECORD_FILE
    return parse_record(path.read_bytes()) if path.is_file() else None


class Output:
    """Gathers what to write, checks that it may, then writes it all."""

    def __init__(self, root: Path) -> None:
        self._root = root
        self._writes: dict[Path, bytes] = {}
        self._removals: list[Path] = []
        self._conflicts: list[Path] = []

    def add_folder(self, folder: Path, files: Mapping[str, bytes], keep: Collection[str] = ()) -> None:
        """`files` include their record. A file is ours if the folder's old record lists it as it now is.

        `keep` names pack folders to leave as they are.
        """
        old = record_in(folder)
        known = {path: sha for path, sha in old.files.items() if _is_inside(path)} if old else {}

        def is_ours(path: str) -> bool:
            file = folder / path
            return file.is_file() and (path == RECORD_FILE or known.get(path) == digest(file.read_bytes()))

        packs = [folder / pack for pack in (old.packs if old else []) if pack not in keep]
        self._removals.extend(pack for pack in packs if pack.exists())
        for path, content in files.items():
            if any(path.startswith(f"{pack}/") for pack in keep):
                continue
            if old and old.in_a_pack(path):
                self._writes[folder / path] = content
            else:
                self._add(folder / path, content, old is not None and is_ours(path))
        stale = (path for path in known if path not in files and old and not old.in_a_pack(path))
        self._removals.extend(folder / path for path in stale if is_ours(path))

    def add_zip(self, file: Path, content: bytes) -> None:
        self._add(file, content, file.is_file() and _is_our_zip(file))

    def _add(self, file: Path, content: bytes, replaces_ours: bool) -> None:
        if file.is_file() and file.read_bytes() == content:
            return
        if (file.exists() or file.is_symlink()) and not replaces_ours:
            self._conflicts.append(file)
        self._writes[file] = content

    def write(self) -> None:
        write_together([self])

    @contextmanager
    def _swapped_in(self) -> Iterator[None]:
        """Write beside the export first. What is left to do is renaming, which is undone on any error."""
        # Not mkdtemp: on Windows, files would keep its private permissions once moved out of it.
        staging = self._root / f".hybor-{secrets.token_hex(4)}"
        made: list[Path] = []
        renamed: list[tuple[Path, Path]] = []
        try:
            _make_folder(staging, made)
            staged = {file: staging / f"new-{number}" for number, file in enumerate(self._writes)}
            for file, new in staged.items():
                new.write_bytes(self._writes[file])
            for number, old in enumerate([*self._removals, *self._writes]):
                if old.exists():
                    renamed.append((old, old.rename(staging / f"old-{number}")))
            for file, new in staged.items():
                _make_folder(file.parent, made)
                renamed.append((new, new.rename(file)))
            yield
        except BaseException as error:
            for before, after in reversed(renamed):
                if after.parent == staging and before.is_dir():
                    shutil.rmtree(before)  # A pack's new folder, emptied by the steps just undone.
                after.rename(before)
            _discard(staging)
            for folder in reversed(made):
                with suppress(OSError):
                    folder.rmdir()
            if not isinstance(error, OSError):
                raise
            named = (Path(name) for name in (error.filename, error.filename2) if name)
            culprit = next((path for path in named if not path.is_relative_to(staging)), self._root)
            nothing = tr("Nothing was written.", "Rien n’a été écrit.")
            raise InputError(f"{culprit}: {system_cause(error)}. {nothing}") from None
        _discard(staging)


def write_together(outputs: Iterable[Output]) -> None:
    """All of them or none, even on different disks."""
    outputs = list(outputs)
    if conflicts := [file for output in outputs for file in output._conflicts]:
        cause = tr(
            "this file is yours, or you changed it. Nothing was written: move it, or export to another folder.",
            "ce fichier est à vous, ou retouché. Rien n’a été écrit : déplacez-le, ou exportez ailleurs.",
        )
        raise InputError(*(f"{file}: {cause}" for file in conflicts))
    with ExitStack() as written:
        for output in outputs:
            written.enter_context(output._swapped_in())


def _discard(staging: Path) -> None:
    shutil.rmtree(staging, ignore_errors=True)
    # Windows does not delete a read-only file.
    for folder, _, files in os.walk(staging):
        for file in (Path(folder, name) for name in files):
            with suppress(OSError):
                if not file.is_symlink():
                    file.chmod(stat.S_IWRITE)
    shutil.rmtree(staging, ignore_errors=True)


def _make_folder(folder: Path, made: list[Path]) -> None:
    for each in (*reversed(folder.parents), folder):
        if not each.is_dir():
            each.mkdir()
            made.append(each)


def _is_inside(path: str) -> bool:
    """A record is data that anyone may have edited, so its paths must stay below its folder."""
    return not any(part in ("", ".", "..") or ":" in part or "\\" in part for part in path.split("/"))


def _is_our_zip(file: Path) -> bool:
    try:
        with zipfile.ZipFile(file) as archive:
            with archive.open(RECORD_FILE) as entry:
                record = parse_record(entry.read(1 << 24))
            digests = {}
            for name in set(archive.namelist()) - {RECORD_FILE}:
                with archive.open(name) as entry:
                    digests[name] = hashlib.file_digest(entry, "sha256").hexdigest()  # type: ignore[call-overload]
    except (KeyError, *ZIP_ERRORS):
        return False
    return record is not None and record.files == digests
