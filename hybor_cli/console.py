"""The standard streams: readable in any encoding, and no obstacle to a command when they can no longer be written."""

import codecs
import ctypes
import io
import os
import re
import shlex
import stat
import sys
import unicodedata
from collections.abc import Iterable
from contextlib import suppress
from typing import Any, Literal

_STAND_INS = {
    "'": "‘’‚′",
    '"': "“”„«»″",
    "-": "–—−‐‑─━═",
    "->": "→⇒⟶➜",
    "<-": "←",
    "<->": "↔",
    "^": "↑▲",
    "v": "↓▼",
    "<=": "≤",
    ">=": "≥",
    "!=": "≠",
    "~": "≈",
    "+/-": "±",
    "x": "×✗✘✕",
    "ok": "✓✔",
    "*": "•●◆★·",
    "o": "○◇°",
    "#": "█▉▊▋▌■▓▒",
    ".": "░▍▎▏□",
    "|": "│┃║",
    "+": "┌┐└┘├┤┬┴┼╭╮╰╯┏┓┗┛┡┩┳╇",
    "/": "÷⁄",
    "!": "⚠",
    "oe": "œ",
    "OE": "Œ",
    "ae": "æ",
    "AE": "Æ",
    "ss": "ß",
    "delta": "Δ",
    "inf": "∞",
}
_PLAIN = {character: plain for plain, characters in _STAND_INS.items() for character in characters}


def _plain(character: str) -> str:
    if character in _PLAIN:
        return _PLAIN[character]
    if unicodedata.category(character) in ("Mn", "Cf"):
        return ""
    letters = unicodedata.normalize("NFKD", character).encode("ascii", "ignore")
    # A name in another script keeps its code points, so that two names never look alike.
    return (letters or character.encode("ascii", "backslashreplace")).decode("ascii")


def _spell_plainly(error: UnicodeError) -> tuple[str, int]:
    if not isinstance(error, UnicodeEncodeError):
        raise error
    return "".join(map(_plain, error.object[error.start : error.end])), error.end


def spell_plainly_where_needed() -> None:
    """From now on, what the standard streams cannot encode is spelt in ASCII: `->` for an arrow."""
    codecs.register_error("hybor-plain", _spell_plainly)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=_readers_encoding(stream), errors="hybor-plain")


def _readers_encoding(stream: io.TextIOWrapper) -> str:
    """The encoding that a stream's reader expects. On Windows, a pipe is read in a code page, not in Unicode."""
    is_chosen = sys.flags.utf8_mode or os.environ.get("PYTHONIOENCODING")
    if sys.platform == "win32" and not is_chosen and not stream.isatty():
        # Python would write cp1252 on a French Windows, where PowerShell and `more` read cp850 and editors UTF-8.
        if stat.S_ISREG(os.fstat(stream.fileno()).st_mode):
            return "utf-8"
        if code_page := ctypes.windll.kernel32.GetConsoleOutputCP():
            with suppress(LookupError):
                return codecs.lookup(f"cp{code_page}").name
    # ASCII means that no locale is set, not that accents cannot be shown.
    return "utf-8" if codecs.lookup(stream.encoding).name == "ascii" else stream.encoding


class TolerantFile(io.FileIO):
    """A redirected stream. From its first error on, it drops what it is given, so that the command can finish."""

    error: OSError | None = None

    def write(self, data: Any, /) -> int:
        if self.error is None:
            try:
                return super().write(data)
            except OSError as error:
                self.error = error
        return len(data)


def tolerate_errors(name: Literal["stdout", "stderr"]) -> TolerantFile | None:
    """Put a `TolerantFile` under this standard stream, unless it is a terminal."""
    stream = getattr(sys, name)
    if not isinstance(stream, io.TextIOWrapper) or stream.isatty():
        return None
    file = TolerantFile(stream.fileno(), "w", closefd=False)
    setattr(sys, name, io.TextIOWrapper(io.BufferedWriter(file), stream.encoding, stream.errors, line_buffering=True))
    return file


def command_line(arguments: Iterable[object]) -> str:
    """A command to copy into this machine's shell."""
    return " ".join(["hybor", *map(quoted, arguments)])


def quoted(argument: object) -> str:
    """An argument quoted for this machine's shell.

    Every shell of Windows knows double quotes; elsewhere they would let `$` expand.
    """
    word, is_windows = str(argument), sys.platform == "win32"
    if re.fullmatch(r"[\w.:/\\=-]+" if is_windows else r"[\w.:/=-]+", word):
        return word
    return f'"{word}"' if is_windows else shlex.quote(word)
