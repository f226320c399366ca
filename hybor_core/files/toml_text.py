"""TOML as people type it. What `tomllib` refuses is mended, line for line, where its meaning is plain."""

import json
import re
import tomllib
from typing import Any

from hybor_core.files.limits import MAX_CHARACTERS, MAX_DEPTH, MAX_SMALL_FILE_BYTES, MAX_TEXT, MAX_VALUES, MEGABYTE
from hybor_core.files.problems import Problems, at_line, too_many
from hybor_core.files.spelling import fold, quoted
from hybor_core.language import tr

# The body of each kind of string, and its closing quotes.
_STRINGS = (
    (r'"""(?:[^"\\]++|\\.|"(?!""))*+', '"{3,5}'),
    (r"'''(?:[^']++|'(?!''))*+", "'{3,5}"),
    (r'"(?:[^"\\\n]++|\\.)*+', '"'),
    (r"'[^'\n]*+", "'"),
)
_STRING = "|".join(body + closing for body, closing in _STRINGS)
# An unclosed string matches too, or else each of its quotes would start the search again.
_STRING_OR_COMMENT = re.compile("|".join([*(f"{body}(?:{end})?" for body, end in _STRINGS), r"#[^\n]*"]), re.S)
_DEEP_KEY = re.compile(rf"(?:\.[^.=,\n]*+){{{MAX_DEPTH}}}")
_TOKEN = re.compile(
    rf"""(?P<string>{_STRING})|(?P<curly>[“„«][^”“»"\n]{{0,999}}+[”“»"]|‘[^\n‘=]{{0,999}}’)|(?P<comment>\#[^\n]*)
    |(?P<line>\n)|(?P<space>[^\S\n]+)|(?P<mark>[][{{}}=,])|(?P<bare>[^][{{}}=,\#"\n]+)|(?P<stray>")""",
    re.S | re.X,
)
_HEADER = re.compile(r"^([ \t]*+\[\[?[ \t]*+)([^\W\d]++)(?=[ \t]*+[].])", re.M)
_ESCAPE = re.compile(r'\\(?:[btnfr"\\]|u[0-9a-fA-F]{4}|U[0-9a-fA-F]{8})')
_WHERE = re.compile(r"(.*) \(at (?:line (\d+), column \d+|end of document)\)", re.S)

# The start of tomllib's message, and ours.
_CAUSES = (
    (("Cannot overwrite", "Duplicate"), "this key is given twice", "cette clé est donnée deux fois"),
    (("Cannot",), "this table is given twice", "cette table est donnée deux fois"),
    (("Expected '='", "Invalid statement"), "write key = value", "écrivez clé = valeur"),
    (("Invalid initial",), "a key is missing", "il manque une clé"),
    (("Expected ']", "Unclosed array"), "a comma or a ] is missing", "il manque une virgule ou un ]"),
    (("Unclosed inline",), "a comma or a } is missing", "il manque une virgule ou un }"),
    (("Expected newline",), "one key = value goes on each line", "une seule clé = valeur par ligne"),
    (("Unterminated", "Illegal character '\\n'"), "a closing quote is missing", "il manque un guillemet fermant"),
    (("Illegal", "Found invalid"), "there is a control character", "il y a un caractère de contrôle"),
    (("Unescaped", "Invalid hex", "Escaped"), "write / or \\\\ for a \\", "écrivez / ou \\\\ au lieu de \\"),
    (("Invalid value",), "a value is missing or misspelt", "une valeur manque ou est mal écrite"),
)


def parse_toml(text: str, problems: Problems) -> dict[str, Any]:
    _check_size(text, problems)
    text = _with_headers_alike(text)
    try:
        return tomllib.loads(text)
    except ValueError:
        pass
    try:
        return tomllib.loads(_Mender(text, problems).mended())
    except ValueError as error:
        raise _refusal(str(error), text, problems) from None


def _check_size(text: str, problems: Problems) -> None:
    """Before parsing, whose time grows fast with depth."""
    # Only a roster is large, and it opens a table for each character.
    if len(text) > MAX_SMALL_FILE_BYTES + MAX_TEXT * (text.count("[[") + text.count("{")):
        raise problems.fatal("", too_many(MAX_SMALL_FILE_BYTES // MEGABYTE, "MB", "Mo"))
    if max(sum(map(text.count, marks)) for marks in ("=,", "[{", "]}", "\n", "'\"")) > MAX_VALUES:
        raise problems.fatal("", too_many(MAX_VALUES, "values", "valeurs"))
    if max(map(text.count, ("[[fighters]]", "[[combattants]]"))) > MAX_CHARACTERS:
        raise problems.fatal("", too_many(MAX_CHARACTERS, "characters", "personnages"))
    skeleton, depth = _STRING_OR_COMMENT.sub("", text), 0
    for bracket in re.findall(r"[][{}]", skeleton):
        depth = depth + 1 if bracket in "[{" else max(depth - 1, 0)
        if depth > MAX_DEPTH:
            break
    if depth > MAX_DEPTH or _DEEP_KEY.search(skeleton):
        cause = too_many(MAX_DEPTH, "levels of nesting; is a bracket left open?", "niveaux ; un crochet reste ouvert ?")
        raise problems.fatal("", cause)


def _with_headers_alike(text: str) -> str:
    """`[[Fighters]]` and `[[fighters]]` add to one list, in the order of the file."""
    names = dict.fromkeys(found[2] for found in _HEADER.finditer(text))
    first = {fold(name): name for name in reversed(names)}
    return _HEADER.sub(lambda found: found[1] + first[fold(found[2])], text) if len(first) < len(names) else text


def _refusal(message: str, text: str, problems: Problems) -> Exception:
    lines, where = text.rstrip().split("\n"), _WHERE.fullmatch(message)
    causes = (tr(english, french) for starts, english, french in _CAUSES if message.startswith(starts))
    cause = next(causes, tr("this is not valid TOML", "ce n’est pas du TOML valide"))
    if not where:
        return problems.fatal("", cause)
    number = min(int(where[2] or len(lines)), len(lines))
    return problems.fatal(at_line(number), f"{cause}: {quoted(lines[number - 1].strip())}")


def _as_string(text: str) -> str:
    return json.dumps(text.strip(), ensure_ascii=False)


class _Mender:
    """Quotes keys with accents or spaces and bare words such as `oui`, straightens a word processor's quotes,
    keeps a Windows path's backslashes, and lets `{ ... }` run over several lines or end with a comma."""

    def __init__(self, text: str, problems: Problems) -> None:
        self._text, self._problems = text, problems
        self._out: list[str] = []
        self._open: list[str] = []
        self._in_value = False
        self._held_lines = 0
        self._last = ""

    def mended(self) -> str:
        for token in _TOKEN.finditer(self._text):
            kind, text = token.lastgroup, token[0]
            if kind == "line":
                self._end_line()
            elif kind == "mark":
                self._mark(text)
            elif kind == "bare":
                self._out.append(self._bare(text.strip()))
            elif kind == "curly":
                self._out.append(_as_string(text[1:-1]))
            elif kind == "string":
                self._out.append(self._string(text))
            elif kind == "stray":
                line = at_line(self._text.count("\n", 0, token.start()) + 1)
                raise self._problems.fatal(line, tr("a closing quote is missing", "il manque un guillemet fermant"))
            if kind not in ("line", "space", "comment"):
                self._last = text
        return " ".join(self._out)

    def _end_line(self) -> None:
        if self._open[-1:] == ["{"] and self._last in ("{", ","):
            self._held_lines += 1
        elif self._open[-1:] == ["{"]:
            self._out.append("\n")  # an error, unless the brace closes next
        else:
            self._out.append("\n" * (1 + self._held_lines))
            self._held_lines = 0
            self._in_value = bool(self._open)

    def _mark(self, mark: str) -> None:
        if mark == "=":
            self._in_value = True
        elif mark in "[{" and self._in_value:
            self._open.append(mark)
            self._in_value = mark == "["
        elif mark in "]}" and self._open:
            while mark == "}" and self._out[-1] == "\n":
                self._out.pop()
                self._held_lines += 1
            if mark == "}" and self._out[-1] == ",":
                self._out.pop()
            self._open.pop()
            self._in_value = True
        elif mark == "," and self._open:
            self._in_value = self._open[-1] == "["
        if mark in "[]" and not self._in_value and self._out[-1:] == [mark]:
            self._out[-1] += mark  # `[[` and `]]` take no space
        else:
            self._out.append(mark)

    def _bare(self, text: str) -> str:
        if not self._in_value:
            return ".".join(_as_string(part) if part.strip() else "" for part in text.split("."))
        if text in ("true", "false") or re.fullmatch(r"[+-]?(0|[1-9][0-9]{0,17})", text):
            return text
        return _as_string(text)

    @staticmethod
    def _string(text: str) -> str:
        is_path = text[0] == '"' and "\\" in _ESCAPE.sub("", text)
        return _as_string(text[1:-1]) if is_path and not text.startswith('"""') else text
