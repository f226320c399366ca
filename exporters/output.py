"""Which files an export may write and remove: its own, and never a user's."""

import hashlib
import re
import zipfile
from collections.abc import Collection, Iterable, Mapping
from pathlib import Path

from exporters.archive import ZIP_ERRORS
from exporters.provenance import RECORD_FILE, Provenance, parse_record
from hybor_core.errors import InputError
from hybor_core.language import tr
from hybor_core.writing import digest, is_inside

# The files of a LevelDB database, which Foundry rewrites. Anything else in a pack's folder is the user's.
_DATABASE_FILE = re.compile(r"CURRENT|LOCK|LOG(\.old)?|MANIFEST-\d{6,}|\d{6,}\.(log|ldb|sst|dbtmp)")


def record_in(folder: Path) -> Provenance | None:
    """The record of an earlier export into this folder."""
    path = folder / RECORD_FILE
    return parse_record(path.read_bytes()) if path.is_file() else None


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
        self._add(file, content, file.is_file() and _is_our_zip(file))

    def _add(self, file: Path, content: bytes, replaces_ours: bool) -> None:
        if file.is_file() and file.read_bytes() == content:
            return
        if (file.exists() or file.is_symlink()) and not replaces_ours:
            self.conflicts.append(file)
        self.changes[file] = content


def refuse_conflicts(outputs: Iterable[Output]) -> None:
    if conflicts := [file for output in outputs for file in output.conflicts]:
        cause = tr(
            "this file is yours, or you changed it. Nothing was written: move it, or export to another folder.",
            "ce fichier est à vous, ou retouché. Rien n’a été écrit : déplacez-le, ou exportez ailleurs.",
        )
        raise InputError(*(f"{file}: {cause}" for file in conflicts))


def _our_files(folder: Path) -> list[str]:
    """The folder's record, the files that are still as it lists them, and its packs' databases."""
    if (record := record_in(folder)) is None:
        return []
    listed = ((path, sha) for path, sha in record.files.items() if is_inside(path) and (folder / path).is_file())
    in_packs = (file for pack in record.packs for file in (folder / pack).glob("*") if file.is_file())
    return [
        RECORD_FILE,
        *(path for path, sha in listed if digest((folder / path).read_bytes()) == sha),
        *(file.relative_to(folder).as_posix() for file in in_packs if _DATABASE_FILE.fullmatch(file.name)),
    ]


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
