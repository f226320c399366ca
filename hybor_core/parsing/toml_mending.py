"""What `tomllib` refuses is mended, line for line, where its meaning is plain."""

import json
import re
import tomllib

# The body of each kind of string, and its closing quotes.
_STRINGS = (
    (r'"""(?:[^"\\]++|\\.|"(?!""))*+', '"{3,5}'),
    (r"'''(?:[^']++|'(?!''))*+", "'{3,5}"),
    (r'"(?:[^"\\\n]++|\\.)*+', '"'),
    (r"'[^'\n]*+", "'"),
)
_STRING = "|".join(body + closing for body, closing in _STRINGS)
# An unclosed string matches too, or else each of its quotes would start the search again.
STRING_OR_COMMENT = re.compile("|".join([*(f"{body}(?:{end})?" for body, end in _STRINGS), r"#[^\n]*"]), re.S)
TOKEN = re.compile(
    rf"""(?P<string>{_STRING})|(?P<curly>[“„«][^”“»"\n]{{0,999}}+[”“»"]|‘[^\n‘=]{{0,999}}’)|(?P<comment>\#[^\n]*)
    |(?P<line>\n)|(?P<space>[^\S\n]+)|(?P<mark>[][{{}}=,])|(?P<bare>[^][{{}}=,\#"\n]+)|(?P<stray>")""",
    re.S | re.X,
)
_ESCAPE = re.compile(r'\\(?:[btnfr"\\]|u[0-9a-fA-F]{4}|U[0-9a-fA-F]{8})')


class UnclosedQuoteError(ValueError):
    def __init__(self, line: int) -> None:
        super().__init__(f"Unterminated string (at line {line}, column 1)")  # as tomllib words it


def mended(text: str) -> str:
    return _Mender(text).mended()


def is_literal(bare: str) -> bool:
    """Whether TOML itself reads this unquoted value, as it does `true` and `1_000`."""
    try:
        return bool(tomllib.loads(f"value = {bare}"))
    except ValueError:
        return False


def _as_string(text: str) -> str:
    return json.dumps(text.strip(), ensure_ascii=False)


class _Mender:
    """Quotes keys with accents or spaces and bare words such as `oui`, straightens a word processor's quotes,
    keeps a Windows path's backslashes, and lets `{ ... }` run over several lines or end with a comma."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._out: list[str] = []
        self._open: list[str] = []
        self._in_value = False
        self._held_lines = 0
        self._last = ""

    def mended(self) -> str:
        for token in TOKEN.finditer(self._text):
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
                # Reading on would start a new search at each quote.
                line = self._text.count("\n", 0, token.start()) + 1
                raise UnclosedQuoteError(line)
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
        return text if is_literal(text) else _as_string(text)

    @staticmethod
    def _string(text: str) -> str:
        is_path = text[0] == '"' and "\\" in _ESCAPE.sub("", text)
        return _as_string(text[1:-1]) if is_path and not text.startswith('"""') else text
