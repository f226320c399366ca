"""TOML as people type it, within the limits."""

import re
import tomllib
from collections import Counter
from contextlib import suppress
from itertools import pairwise
from typing import Any

from hybor_core.errors import InputError
from hybor_core.locale import msg
from hybor_core.parsing.limits import MAX_CHARACTERS, MAX_DEPTH, MAX_SMALL_FILE_BYTES, MAX_TEXT, MAX_VALUES, MEGABYTE
from hybor_core.parsing.problems import Problems, at_line, over_limit
from hybor_core.parsing.spelling import fold, quoted
from hybor_core.parsing.toml_faults import note_fault, note_faults
from hybor_core.parsing.toml_mending import STRING_OR_COMMENT, TOKEN, is_literal, mended

_DEEP_KEY = re.compile(rf"(?:\.[^.=,\n]*+){{{MAX_DEPTH}}}")
_HEADER = re.compile(r"^([ \t]*+\[\[?[ \t]*+)([^\W\d]++)(?=[ \t]*+[].])", re.M)
_ENTRY_HEADER = re.compile(r"^[ \t]*+\[\[[ \t]*+([^\W\d]++)[ \t]*+\]\]", re.M)
_ANY_HEADER = re.compile(r"^[ \t]*+\[\[?+([^][{}=,\n]*+)\]\]?[ \t]*+$", re.M)
_KEY = re.compile(r"^([^=.\n]*+)[^=\n]*+=", re.M)
_INLINE_TABLE = re.compile(r"\{[^{}]*+\}")
_THOUSANDS = re.compile(r"[=,[][ \t]*+([+-]?[1-9]\d{0,2}\.000)[ \t]*+(?=[],}\n]|$)")


class TomlSyntaxError(InputError):
    """A file has syntax errors.

    `readable` is the file without its `broken` statements, and without all that follows a broken header.
    """

    readable: dict[str, Any]
    broken: list[str]


def parse_toml(text: str, problems: Problems) -> dict[str, Any]:
    _check_size(text, problems)
    text = _with_headers_alike(text)
    _warn_of_thousands(text, problems)
    with suppress(ValueError):
        return tomllib.loads(text)
    try:
        written = tomllib.loads(mended(text))
    except ValueError as error:
        first = str(error)
    else:
        _check_cut_texts(text, problems)
        return written
    before = len(problems.found)
    sound, broken = note_faults(text, problems)
    if len(problems.found) == before:
        # Each statement is sound, and two of them clash.
        note_fault(first, text, problems)
    refusal = TomlSyntaxError(*problems.found)
    refusal.readable, refusal.broken = {}, broken
    with suppress(ValueError):
        refusal.readable = tomllib.loads(mended(sound))
    raise refusal


def _warn_of_thousands(text: str, problems: Problems) -> None:
    """Warn of `1.000`, which TOML reads as one, though its author may mean a thousand."""
    for number in dict.fromkeys(_THOUSANDS.findall(STRING_OR_COMMENT.sub("", text))):
        said, units = quoted(number), number.removesuffix(".000")
        cause = msg("{said} is read as {units}; for thousands, write {units}000", said=said, units=units)
        problems.warn("", cause)


def _check_cut_texts(text: str, problems: Problems) -> None:
    """Report a comment that is probably part of a text, as in `name = Guard #2`."""
    cut_by_a_number = False
    for before, comment in pairwise(TOKEN.finditer(text)):
        if (before.lastgroup, comment.lastgroup) != ("bare", "comment") or is_literal(before[0].strip()):
            continue
        whole = f"{before[0]}{comment[0]}".strip()
        said, place = quoted(whole), at_line(text.count("\n", 0, comment.start()) + 1)
        cause = msg(
            '{said} is cut at #, which starts a comment; to keep it whole, write "{whole}"', said=said, whole=whole
        )
        if re.fullmatch(r"#\s*\d+\s*", comment[0]):
            problems.add(place, cause)
            cut_by_a_number = True
        elif comment[0][1:2].strip() or not before[0][-1].isspace():
            problems.warn(place, cause)
    if cut_by_a_number:
        problems.raise_any()


def names_in(text: str, most_entries: int) -> tuple[set[str], set[str]]:
    """Without parsing: the keys and tables at the top, and the keys of the first entries. A quoted name is empty."""
    skeleton = STRING_OR_COMMENT.sub("", text)
    for _ in range(MAX_DEPTH):
        skeleton, removed = _INLINE_TABLE.subn("", skeleton)
        if not removed:
            break
    top, *rest = _ANY_HEADER.split(skeleton)
    tables = list(zip(rest[::2], rest[1::2], strict=True))
    entries = [body for name, body in tables if "." not in name][:most_entries]
    outer = {*_KEY.findall(top), *(name.partition(".")[0] for name, _ in tables)}
    return {name.strip() for name in outer}, {name.strip() for body in entries for name in _KEY.findall(body)}


def _check_size(text: str, problems: Problems) -> None:
    """Refuse a text past the limits before it is parsed, since parsing time grows fast with depth."""
    # Only a roster is large, and it opens a table for each character.
    if len(text) > MAX_SMALL_FILE_BYTES + MAX_TEXT * (text.count("[[") + text.count("{")):
        raise problems.fatal("", over_limit(MAX_SMALL_FILE_BYTES // MEGABYTE, msg("MB")))
    if max(sum(map(text.count, marks)) for marks in ("=,", "[{", "]}", "\n", "'\"")) > MAX_VALUES:
        raise problems.fatal("", over_limit(MAX_VALUES, msg("values")))
    skeleton, depth, entries = STRING_OR_COMMENT.sub("", text), 0, 0
    for bracket in re.findall(r"[][{}]", skeleton):
        entries = 0 if depth == 0 else entries + (depth == 1 and bracket in "[{")
        depth = depth + 1 if bracket in "[{" else max(depth - 1, 0)
        if depth > MAX_DEPTH or entries > MAX_CHARACTERS:
            break
    if entries > MAX_CHARACTERS:
        raise problems.fatal("", over_limit(MAX_CHARACTERS, msg("entries in one list")))
    if max(Counter(map(fold, _ENTRY_HEADER.findall(skeleton))).values(), default=0) > MAX_CHARACTERS:
        raise problems.fatal("", over_limit(MAX_CHARACTERS, msg("characters")))
    if depth > MAX_DEPTH or _DEEP_KEY.search(skeleton):
        cause = over_limit(MAX_DEPTH, msg("levels of nesting; is a bracket left open?"))
        raise problems.fatal("", cause)


def _with_headers_alike(text: str) -> str:
    """The text with its headers spelt alike, so that `[[Fighters]]` and `[[fighters]]` add to one list, in order."""
    names = dict.fromkeys(found[2] for found in _HEADER.finditer(text))
    first = {fold(name): name for name in reversed(names)}
    return _HEADER.sub(lambda found: found[1] + first[fold(found[2])], text) if len(first) < len(names) else text
