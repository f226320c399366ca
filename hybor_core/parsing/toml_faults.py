"""Every syntax error of a TOML text. `tomllib` stops at the first, so it is given one statement at a time."""

import re
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from hybor_core.locale import msg
from hybor_core.parsing.problems import Problems, at_line
from hybor_core.parsing.spelling import quoted
from hybor_core.parsing.toml_mending import TOKEN, mended

_WHERE = re.compile(r"(.*) \(at (?:line (\d+), column \d+|end of document)\)", re.S)
_HEADER = re.compile(r"\s*\[+\s*[^\W\d]")
_ASSIGNMENT = re.compile(r"[^][{}=,]*=")
_REST_OF_A_VALUE = re.compile(r"""\s*[][{}"'\d+-]""")
_TEXT_WITH_A_COMMA = re.compile(r"""[^=]*+=\s*+[^\W\d][^=,"]*+,[^="]++""")
# With no `=`, a bracket or a lone word may be what is left of a table's header.
_DAMAGED_HEADER = re.compile(r"\s*\[|[^][=]*+[][][^=]*+$|\s*+[\w.]++\s*+$")


@dataclass
class _Line:
    """`text` runs over several lines where a string does. `opens` counts the brackets that it leaves open."""

    number: int
    text: str = ""
    opens: int = 0
    last: str = ""


def note_faults(text: str, problems: Problems) -> tuple[str, list[str]]:
    """Note the first error of each statement. Gives what can still be read in its place, and what cannot."""
    sound, broken, tables = list[str](), list[str](), _Tables()
    in_unknown_table = after_an_error = False
    for statement in _statements(list(_lines(text))):
        source = statement.text
        if after_an_error and _REST_OF_A_VALUE.match(source) and not _starts_a_statement(source):
            continue
        try:
            tables.take(source)
        except ValueError as error:
            note_fault(str(error), source, problems, statement.number)
            broken.append(source)
            after_an_error = True
            if _DAMAGED_HEADER.match(source):
                # The keys that follow belong to no table that we know.
                in_unknown_table, tables = True, _Tables()
        else:
            after_an_error = False
            sound += [] if in_unknown_table else [source]
    return "\n".join(sound), broken


def note_fault(message: str, text: str, problems: Problems, first_line: int = 1) -> None:
    """Note one syntax error. `message` is tomllib's, for a text that starts at `first_line` of its file."""
    lines, where = text.rstrip().split("\n"), _WHERE.fullmatch(message)
    cause = next(cause for starts, cause in _causes().items() if message.startswith(starts))
    at = min(int(where[2] or len(lines)), len(lines)) - 1 if where else 0
    said = quoted(lines[at].strip())
    if message.startswith("Expected newline") and _TEXT_WITH_A_COMMA.fullmatch(lines[at]):
        cause = msg("a text with a comma needs quotes")
    problems.add(at_line(first_line + at), msg("{cause}: {said}", cause=cause, said=said))


def _causes() -> dict[str | tuple[str, ...], str]:
    """Our wording, by the start of tomllib's message. The first that fits is used."""
    return {
        ("Cannot overwrite", "Duplicate"): msg("this key is given twice"),
        "Cannot": msg("this table is given twice"),
        ("Expected '='", "Invalid statement"): msg("write key = value"),
        "Invalid initial": msg("a key is missing"),
        ("Expected ']", "Unclosed array"): msg("a comma or a ] is missing"),
        "Unclosed inline": msg("a comma or a }} is missing"),
        "Expected newline": msg("one key = value goes on each line"),
        ("Unterminated", "Illegal character '\\n'"): msg("a closing quote is missing"),
        ("Illegal", "Found invalid"): msg("there is a control character"),
        ("Unescaped", "Invalid hex", "Escaped"): msg("write / or \\\\ for a \\"),
        "Invalid value": msg("a value is missing or misspelt"),
        "": msg("this is not valid TOML"),
    }


def _lines(text: str) -> Iterator[_Line]:
    """The lines that hold more than a comment."""
    line, start, at, text = _Line(1), 0, 0, text + "\n"
    while token := TOKEN.match(text, at):
        kind, at = token.lastgroup, token.end()
        if kind == "line":
            line.text = text[start : token.start()]
            yield from [line] if line.last else []
            line, start = _Line(line.number + text.count("\n", start, at)), at
        elif kind == "stray":
            # An unclosed long string takes the rest of the file, and a short one the rest of its line.
            is_long = text.endswith('"""', 0, at)
            at = len(text) - 1 if is_long else text.index("\n", at)
            rest = text[token.end() : at]
            line.opens += sum(map(rest.count, "[{")) - sum(map(rest.count, "]}"))
            line.last = rest.rstrip()[-1:] or '"'
        elif kind not in ("space", "comment"):
            line.opens += (token[0] in ("[", "{")) - (token[0] in ("]", "}"))
            line.last = token[0]


def _starts_a_statement(text: str) -> bool:
    return bool(_HEADER.match(text) or _ASSIGNMENT.match(text))


def _statements(lines: list[_Line]) -> Iterator[_Line]:
    at = 0
    while at < len(lines):
        end, parts, number = _end_of_statement(lines, at), list[str](), lines[at].number
        for line in lines[at:end]:
            parts.append("\n" * (line.number - number) + line.text)
            number = line.number + line.text.count("\n")
        yield _Line(lines[at].number, "".join(parts))
        at = end


def _end_of_statement(lines: list[_Line], start: int) -> int:
    """Where a statement ends: as its brackets close or, if they never do, where the next one seems to start."""
    if not _ASSIGNMENT.match(lines[start].text) and lines[start].last not in ("{", "["):
        return start + 1
    depth = int(lines[start].last == "=")  # the opening bracket may be what is missing
    for at in range(start, len(lines)):
        depth += lines[at].opens
        if depth <= 0:
            return at + 1
        if at > start and lines[at].text.lstrip().startswith("[[") and _HEADER.match(lines[at].text):
            break
    for at in range(start + 1, len(lines)):
        text = lines[at].text
        if _HEADER.match(text) or (_ASSIGNMENT.match(text) and lines[at - 1].last not in ("{", ",")):
            return at
    return len(lines)


class _Tables:
    """What the statements so far have defined, to find what is given twice."""

    def __init__(self) -> None:
        self._headers: set[tuple[str, ...]] = set()
        self._keys: dict[str, Any] = {}

    def take(self, statement: str) -> None:
        """Add a statement. Raises `ValueError`, worded as tomllib does."""
        try:
            read = tomllib.loads(statement)
        except ValueError:
            read = tomllib.loads(mended(statement))
        if not statement.lstrip().startswith("["):
            _add_keys(self._keys, read)
            return
        path: tuple[str, ...] = ()
        while isinstance(read, dict) and read:
            [(name, read)] = read.items()
            path += (name,)
        if isinstance(read, list):
            self._headers = {each for each in self._headers if each[: len(path)] != path}
        elif path in self._headers:
            raise ValueError("Cannot")
        else:
            self._headers.add(path)
        self._keys = {}


def _add_keys(table: dict[str, Any], added: dict[str, Any]) -> None:
    for key, value in added.items():
        if key not in table:
            table[key] = value
        elif isinstance(value, dict) and isinstance(table[key], dict):
            _add_keys(table[key], value)
        else:
            raise ValueError("Duplicate")
