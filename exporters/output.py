"""Which files an export may write and remove: its own, and never a user's."""

import hashlib
import re
import zipfile
from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress
from pathlib import Path

from exporters.archive import ZIP_ERRORS
from exporters.provenance import RECORD_FILE, Provenance, parse_record
from hybor_core.errors import InputError
from hybor_core.locale import msg
from hybor_core.writing import digest, is_inside

# The files of a LevelDB database, which Foundry rewrites. Anything else in a pack's folder is the user's.
_DATABASE_FILE = re.compile(r"CURRENT|LOCK|LOG(\.old)?|MANIFEST-\d{6,}|\d{6,}\.(log|ldb|sst|dbtmp)")


def record_in(folder: Path) -> Provenance | None:
    """The record of an earlier export into this folder."""
    path = folder / RECORD_FILE
    return parse_record(path.read_bytes()) if path.is_file() else None


def last_record(folder: Path) -> Provenance | None:
    """The folder's record, or else its zip's: users move the folder itself into Foundry."""
    return record_in(folder) or _zipped_record(folder.with_name(f"{folder.name}.zip"))


def salvage(root: Path) -> None:
    """Prepare for `mend` what an export by Hybor 0.2.0 left when it was killed.

    It moved every old file aside before it brought in a new one, and the record last. So a folder that has lost its
    record holds only files of the new export, whose record is among the drafts.
    """
    for staging in root.glob(f".hybor-{'[0-9a-f]' * 8}"):
        with suppress(OSError):
            for draft in list(staging.glob("new-*")):
                if (record := parse_record(draft.read_bytes())) and (folder := _folder_without(record, root)):
                    draft.rename(folder / RECORD_FILE)
            for file in list(staging.glob("old-*/*")):
                if _DATABASE_FILE.fullmatch(file.name):
                    file.unlink()
                    with suppress(OSError):
                        file.parent.rmdir()


def _folder_without(record: Provenance, root: Path) -> Path | None:
    """The folder that this record is missing from. A Roll20 record does not give its folder's name."""
    for folder in (*root.glob(f"{record.target}/*"), *root.glob("*")):
        if folder.is_dir() and not (folder / RECORD_FILE).exists():
            name = record.options.get("id")
            if folder.name == name if name else _unchanged_files(folder, record):
                return folder
    return None


class Output:
    """The changes that an export makes below one folder, and the users' files that are in their way."""

    def __init__(self) -> None:
        self.changes: dict[Path, bytes | None] = {}
        self.conflicts: list[Path] = []

    def add_folder(self, folder: Path, files: Mapping[str, bytes], keep: Collection[str] = ()) -> None:
        """Replace the folder's earlier export with `files`, the record last. `keep` names packs to leave alone."""
        kept = tuple(f"{pack}/" for pack in keep)
        ours = {path for path in _our_files(folder) if not path.startswith(kept)}
        stale = {path.casefold(): folder / path for path in ours if path not in files}
        self.changes |= {folder / path: None for path in sorted(ours) if path not in files}
        for path, content in files.items():
            file, namesake = folder / path, stale.get(path.casefold())
            # Where names ignore case, `logo.png` is the `Logo.png` that is about to be removed.
            if namesake and file.exists() and file.samefile(namesake):
                del self.changes[namesake]
                self.changes[file] = content
            elif not path.startswith(kept):
                self._add(file, content, path in ours)

    def add_zip(self, file: Path, content: bytes) -> None:
        self._add(file, content, _is_our_zip(file))

    def _add(self, file: Path, content: bytes, replaces_ours: bool) -> None:
        if file.is_file() and file.read_bytes() == content:
            return
        if (file.exists() or file.is_symlink()) and not replaces_ours:
            self.conflicts.append(file)
        self.changes[file] = content


def refuse_conflicts(outputs: Iterable[Output]) -> None:
    if conflicts := [file for output in outputs for file in output.conflicts]:
        cause = msg("this file is yours, or you changed it. Nothing was written: move it, or export to another folder.")
        raise InputError(*(f"{file}: {cause}" for file in conflicts))


def _our_files(folder: Path) -> list[str]:
    """The folder's record, the files that are still as it lists them, and its packs' databases."""
    if (record := last_record(folder)) is None:
        return []
    in_packs = (file for pack in record.packs for file in (folder / pack).glob("*") if file.is_file())
    return [
        RECORD_FILE,
        *_unchanged_files(folder, record),
        *(file.relative_to(folder).as_posix() for file in in_packs if _DATABASE_FILE.fullmatch(file.name)),
    ]


def _unchanged_files(folder: Path, record: Provenance) -> list[str]:
    listed = ((path, sha) for path, sha in record.files.items() if is_inside(path) and (folder / path).is_file())
    return [path for path, sha in listed if digest((folder / path).read_bytes()) == sha]


def _zipped_record(file: Path) -> Provenance | None:
    if not file.is_file():
        return None
    try:
        with zipfile.ZipFile(file) as archive, archive.open(RECORD_FILE) as entry:
            return parse_record(entry.read(1 << 24))
    except (KeyError, *ZIP_ERRORS):
        return None


def _is_our_zip(file: Path) -> bool:
    if (record := _zipped_record(file)) is None:
        return False
    try:
        with zipfile.ZipFile(file) as archive:
            digests = {}
            for name in set(archive.namelist()) - {RECORD_FILE}:
                with archive.open(name) as entry:
                    digests[name] = hashlib.file_digest(entry, "sha256").hexdigest()  # type: ignore[call-overload]
    except ZIP_ERRORS:
        return False
    return record.files == digests
