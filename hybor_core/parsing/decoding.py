"""From a path to text, however an editor or a spreadsheet saved it."""

import math
import re
from codecs import BOM_UTF16_BE, BOM_UTF16_LE
from pathlib import Path

from hybor_core.locale import msg
from hybor_core.parsing.limits import MEGABYTE
from hybor_core.parsing.problems import Problems, access_denied, at_line, over_limit
from hybor_core.parsing.spelling import Words, quoted

# With more to choose from, Windows-1252 files are misread. Latin-1 takes the five bytes that Windows-1252 lacks, and
# that a file holds when two editors wrote it, each in its own encoding.
_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252", "latin_1"]
# UTF-8 that was once misread shows other characters than these, or an â before a sign.
_SUSPECT = re.compile("[^\t\n\r -~ß-öù-üœÀÇÈÉÊÖÜ«»’“”…–—−×°·→≤≥\u00a0\u202f]|â[^a-z]")


def read_bytes(path: Path, limit: int, problems: Problems) -> bytes:
    try:
        if path.is_dir():
            raise problems.fatal("", msg("this is a folder, not a file"))
        with path.open("rb") as file:
            data = file.read(limit + 1)
    except (FileNotFoundError, NotADirectoryError):
        raise problems.fatal("", msg("no such file") + _neighbour(path)) from None
    except PermissionError:
        raise problems.fatal("", access_denied()) from None
    except (OSError, ValueError) as error:
        raise problems.fatal("", msg("it cannot be read ({error})", error=error)) from None
    if len(data) > limit:
        raise problems.fatal("", over_limit(limit // MEGABYTE, msg("MB")))
    if not data:
        raise problems.fatal("", empty_file_cause())
    return data


def empty_file_cause() -> str:
    return msg("the file is empty")


def _neighbour(path: Path) -> str:
    """A hint at a file with a similar name. Windows hides extensions, so `duel.toml` is often `duel.toml.txt`."""
    try:
        near = Words([each.name for each in path.parent.iterdir()], folded=str.casefold).nearest(path.name, 0.8)
    except OSError:
        return ""
    return msg("; did you mean {near}?", near=quoted(near)) if near else ""


def decode_text(data: bytes, problems: Problems) -> str:
    """UTF-8, UTF-16, UTF-32 or Windows-1252, with `\\n` for every kind of line end."""
    not_text = msg("this is not a text file; save it as UTF-8")
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"{\\rtf", b"%PDF")):
        raise problems.fatal("", not_text)
    text = data.decode("utf-8-sig", "replace")
    text = _guessed(data) if _SUSPECT.search(text) else text
    text = re.sub(r"\r+\n?", "\n", text.replace("\r\n", "\n")) if "\r" in text else text
    # Files that were joined end to end keep their marks; DOS ends a file with Ctrl-Z.
    text = text.replace("\ufeff", "").removesuffix("\x1a")
    if "\0" in text:
        raise problems.fatal(at_line(text.count("\n", 0, text.index("\0")) + 1), not_text)
    if not text.strip():
        raise problems.fatal("", empty_file_cause())
    return text


def _guessed(data: bytes) -> str:
    # These take longer to load than most commands to run, and most files are plain UTF-8.
    import ftfy
    from charset_normalizer import from_bytes

    # Garbled UTF-8 can pass for Chinese in UTF-16, where any digit or line end would have a zero byte.
    is_wide = b"\0" in data or data.startswith((BOM_UTF16_LE, BOM_UTF16_BE))
    encodings = [each for each in _ENCODINGS if is_wide or not each.startswith("utf_16")]
    return ftfy.fix_encoding(str(from_bytes(data, cp_isolation=encodings, threshold=math.inf).best()))


def without_fence(text: str) -> str:
    """The text without the Markdown fence that was copied along with it. Line numbers stay."""
    fenced = re.fullmatch(r"(\s*)```\w*[ \t]*(\n.*\n)[ \t]*```\s*", text, re.S)
    return fenced[1] + fenced[2] if fenced else text
