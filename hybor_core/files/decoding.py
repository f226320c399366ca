"""From a path to text, however an editor or a spreadsheet saved it."""

import codecs
import re
from pathlib import Path

from hybor_core.files.limits import MEGABYTE
from hybor_core.files.problems import Problems, access_denied, at_line, too_many
from hybor_core.files.spelling import Words, quoted
from hybor_core.language import tr

# UTF-32's mark starts with UTF-16's, so it comes first.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_UTF8_ACCENT = re.compile(rb"\xc3[\x80-\xbf]|\xe2\x80[\x80-\xbf]")


def read_bytes(path: Path, limit: int, problems: Problems) -> bytes:
    try:
        if path.is_dir():
            raise problems.fatal("", tr("this is a folder, not a file", "c’est un dossier, pas un fichier"))
        with path.open("rb") as file:
            data = file.read(limit + 1)
    except (FileNotFoundError, NotADirectoryError):
        raise problems.fatal("", tr("no such file", "ce fichier n’existe pas") + _neighbour(path)) from None
    except PermissionError:
        raise problems.fatal("", access_denied()) from None
    except (OSError, ValueError) as error:
        raise problems.fatal("", tr(f"it cannot be read ({error})", f"lecture impossible ({error})")) from None
    if len(data) > limit:
        raise problems.fatal("", too_many(limit // MEGABYTE, "MB", "Mo"))
    if not data:
        raise problems.fatal("", empty_file_cause())
    return data


def empty_file_cause() -> str:
    return tr("the file is empty", "le fichier est vide")


def _neighbour(path: Path) -> str:
    """Windows hides extensions, so `duel.toml` is often `duel.toml.txt`."""
    try:
        near = Words([each.name for each in path.parent.iterdir()], folded=str.casefold).nearest(path.name, 0.8)
    except OSError:
        return ""
    return tr(f"; did you mean {quoted(near)}?", f" ; est-ce {quoted(near)} ?") if near else ""


def decode_text(data: bytes, problems: Problems) -> str:
    """UTF-8, UTF-16, UTF-32 or Windows-1252, with `\\n` for every kind of line end."""
    not_text = tr("this is not a text file; save it as UTF-8", "ce n’est pas du texte ; enregistrez-le en UTF-8")
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"{\\rtf", b"%PDF")):
        raise problems.fatal("", not_text)
    try:
        text = _decoded(data)
    except UnicodeDecodeError:
        raise problems.fatal("", not_text) from None
    text = re.sub(r"\r+\n?", "\n", text.replace("\r\n", "\n")) if "\r" in text else text
    # Files that were joined end to end keep their marks; DOS ends a file with Ctrl-Z.
    text = text.replace("\ufeff", "").removesuffix("\x1a")
    if "\0" in text:
        raise problems.fatal(at_line(text.count("\n", 0, text.index("\0")) + 1), not_text)
    if not text.strip():
        raise problems.fatal("", empty_file_cause())
    return text


def _decoded(data: bytes) -> str:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return data.decode(encoding)
    start = data[:200]
    if start.count(0) > len(start) // 4:
        return data.decode("utf-16-le" if start[1::2].count(0) > start[::2].count(0) else "utf-16-be")
    data = data.removeprefix(codecs.BOM_UTF8)
    try:
        return data.decode("utf-8")
    except UnicodeDecodeError:
        # Two editors may have written one file, each in its own encoding.
        mixed = _UTF8_ACCENT.search(data)
        return "".join(map(_decoded_line, data.splitlines(keepends=True))) if mixed else data.decode("cp1252")


def _decoded_line(line: bytes) -> str:
    try:
        return line.decode("utf-8")
    except UnicodeDecodeError:
        return line.decode("cp1252")
