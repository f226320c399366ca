"""Output that stays readable in any encoding. On Windows, a pipe or a file gets cp1252 or cp850, not Unicode."""

import codecs
import io
import re
import sys
import unicodedata
from collections.abc import Iterable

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
            # ASCII means that no locale is set, not that accents cannot be shown.
            unset = codecs.lookup(stream.encoding).name == "ascii"
            stream.reconfigure(encoding="utf-8" if unset else None, errors="hybor-plain")


def command_line(arguments: Iterable[object]) -> str:
    """A command to copy. Double quotes are the ones that every shell of Windows knows too."""
    words = (word if re.fullmatch(r"[\w.:/\\=-]+", word) else f'"{word}"' for word in map(str, arguments))
    return " ".join(["hybor", *words])
