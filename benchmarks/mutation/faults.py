"""The faults that can be planted in a shipped file."""

import hashlib
import re
from collections.abc import Iterator
from dataclasses import dataclass

from pygments.lexers.javascript import JavascriptLexer
from pygments.token import Comment, Keyword, Name, Number, Operator

_OPERATORS = {"<": "<=", "<=": "<", ">": ">=", ">=": ">", "===": "!==", "!==": "===", "&&": "||", "||": "&&"}
_OPERATORS |= {"+": "-", "-": "+", "+=": "-=", "-=": "+="}
_WORDS = {"true": "false", "false": "true", "min": "max", "max": "min", "some": "every", "every": "some"}
_STATEMENT = re.compile(r"^( *)(?!const |let |return\b|import |static )([A-Za-z_$].*;)$", re.MULTILINE)
_CONTEXT = 45


@dataclass(frozen=True)
class Fault:
    """`old` at `start` becomes `new`. `line` shows it in place, as `…[old -> new]…`."""

    sort: str
    start: int
    old: str
    new: str
    line: str

    def planted_in(self, text: str) -> str:
        return text[: self.start] + self.new + text[self.start + len(self.old) :]

    def rank(self, seed: str) -> bytes:
        """By its words and not its place, so that an edit elsewhere leaves a seed's sample as it is."""
        return hashlib.sha256(f"{seed} {self.line}".encode()).digest()


def _fault(text: str, sort: str, start: int, old: str, new: str) -> Fault:
    before = text[max(0, start - _CONTEXT) : start].rpartition("\n")[2].lstrip()
    after = text[start + len(old) : start + len(old) + _CONTEXT].partition("\n")[0]
    return Fault(sort, start, old, new, f"{before}[{old[: 2 * _CONTEXT]} -> {new}]{after}")


def _next_of(name: str, names: list[str]) -> str:
    return names[(names.index(name) + 1) % len(names)]


def script_faults(text: str, start: int, end: int, fields: list[str]) -> Iterator[Fault]:
    """In JavaScript between two offsets. `fields` are the fighter's numbers, to swap one for another."""
    comments = []
    for offset, token, word in JavascriptLexer().get_tokens_unprocessed(text[start:end]):
        at = start + offset
        if token in Comment:
            comments.append(range(at, at + len(word)))
        elif token in Number and word.isdigit():
            yield _fault(text, "constant", at, word, str(int(word) + 1))
        elif token in Operator and word in _OPERATORS:
            yield _fault(text, "comparison" if word[0] in "<>=!" else "operator", at, word, _OPERATORS[word])
        elif token in Operator and word == "!":
            yield _fault(text, "operator", at, word, "")
        elif (token in Keyword or token in Name) and word in _WORDS:
            yield _fault(text, "constant" if token in Keyword else "operator", at, word, _WORDS[word])
        elif token in Name and word in fields and text[at - 1] == ".":
            yield _fault(text, "attribute", at, word, _next_of(word, fields))
        elif token in Name and word in ("me", "foe") and text[at + len(word)] == ".":
            yield _fault(text, "attribute", at, word, _next_of(word, ["me", "foe"]))
    for found in _STATEMENT.finditer(text, start, end):
        is_whole = all(found[2].count(opening) == found[2].count(closing) for opening, closing in ("()", "{}", "[]"))
        if is_whole and not any(found.start(2) in comment for comment in comments):
            yield _fault(text, "statement", found.start(2), found[2], ";")


def _replacing(text: str, start: int, end: int, sort: str, pattern: str, change) -> Iterator[Fault]:
    for found in re.compile(pattern).finditer(text, start, end):
        if (new := change(found[0])) != found[0]:
            yield _fault(text, sort, found.start(), found[0], new)


def _attribute_faults(text: str, start: int, end: int, fields: list[str]) -> Iterator[Fault]:
    names = rf"(?:(?<=[|{{])|(?<=attr_)|(?<=system\.))(?:{'|'.join(fields)})\b"
    return _replacing(text, start, end, "attribute", names, lambda name: _next_of(name, fields))


def macro_faults(text: str, start: int, end: int, fields: list[str]) -> Iterator[Fault]:
    swaps = {"kh": "kl", "kl": "kh", "selected": "target", "target": "selected", "floor": "ceil", "+": "-", "-": "+"}
    yield from _replacing(text, start, end, "constant", r"(?<![#\d])\d+", lambda number: str(int(number) + 1))
    yield from _replacing(text, start, end, "keep", r"(?<=\d)k[hl]", swaps.get)
    yield from _replacing(text, start, end, "attribute", r"(?<=@\{)(selected|target)", swaps.get)
    yield from _replacing(text, start, end, "operator", r"floor|(?<=[\d)}\]])[-+](?=[\d(af])", swaps.get)
    yield from _replacing(text, start, end, "comparison", r"(?<=\})[<>]", {"<": ">", ">": "<"}.get)
    yield from _attribute_faults(text, start, end, fields)


def markup_faults(text: str, start: int, end: int, fields: list[str]) -> Iterator[Fault]:
    """In HTML, Handlebars or a roll template: what it binds and tests, and not its looks."""
    bound = r'(?:(?<=\sname=")|(?<=data-action=")|(?<=data-i18n="))[\w.-]+|(?<=\{\{)(?!else\b)[a-zA-Z][\w.:]*(?=\}\})'
    yield from _replacing(text, start, end, "attribute", bound, lambda name: f"{name}x")
    numbers = r'(?:(?<=value=")|(?<=min=")|(?<=max="))\d+'
    yield from _replacing(text, start, end, "constant", numbers, lambda number: str(int(number) + 1))
    yield from _replacing(text, start, end, "comparison", r"(?<=\{\{#if )[\w.]+", lambda name: f"{name}x")
    # A helper's two tags must match, so both are changed.
    for found in re.compile(r"\{\{#(\^?roll\w+\(\) [\w:]+) (-?\d+)\}\}(.*?)\{\{/\1 \2\}\}").finditer(text, start, end):
        test = f"{found[1]} {int(found[2]) + 1}"
        yield _fault(text, "comparison", found.start(), found[0], f"{{{{#{test}}}}}{found[3]}{{{{/{test}}}}}")
    yield from _attribute_faults(text, start, end, fields)


def command_faults(text: str, start: int, end: int, fields: list[str]) -> Iterator[Fault]:
    """In the script of a pack's macro: the names that it calls and passes."""
    for command in re.compile(r'"command":"(?:[^"\\]|\\.)*').finditer(text, start, end):
        yield from _replacing(text, *command.span(), "attribute", r'(?<=\.)\w+|(?<=\\")\w+', lambda name: f"{name}x")


def style_faults(text: str, start: int, end: int, fields: list[str]) -> Iterator[Fault]:
    """A restyle is no fault, so these break the file: a lost brace, or a variable that nothing sets."""
    yield from _replacing(text, start, end, "statement", r"\}", lambda _: "")
    yield from _replacing(text, start, end, "attribute", r"(?<=var\()--rules-[\w-]+", lambda name: f"{name}x")


def data_faults(text: str, start: int, end: int, fields: list[str]) -> Iterator[Fault]:
    """In JSON: numbers, switches and keys."""
    yield from _replacing(text, start, end, "constant", r'(?:(?<=":)|(?<=": ))\d+', lambda number: str(int(number) + 1))
    yield from _replacing(text, start, end, "constant", r'(?:(?<=":)|(?<=": ))(true|false)', _WORDS.get)
    yield from _replacing(text, start, end, "attribute", r'(?<=")[\w.-]+(?=":)', lambda key: f"{key}x")
