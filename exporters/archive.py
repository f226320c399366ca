"""Zips that have the same bytes on every machine."""

import io
import zipfile
import zlib
from collections.abc import Mapping

ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError)
"""What reading a damaged or encrypted zip raises."""

_UNIX = 3


def zip_of(files: Mapping[str, bytes]) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for path, content in sorted(files.items()):
            # Stored, not deflated: zlib and zlib-ng compress the same input to different bytes.
            entry = zipfile.ZipInfo(path, date_time=(1980, 1, 1, 0, 0, 0))
            entry.create_system, entry.external_attr = _UNIX, 0o100644 << 16
            archive.writestr(entry, content)
    return buffer.getvalue()
