"""Messages. The code holds their English, and each `LANGUAGE.po` of this folder one translation."""

import ast
import re
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from pathlib import Path

CATALOGUES = Path(__file__).parent
_ENTRY = re.compile(r'^(#, .*fuzzy.*\n(?:#.*\n)*)?(?:msgctxt "(.*)"\n)?msgid "(.+)"\nmsgstr "(.+)"', re.M)
_language: ContextVar[str] = ContextVar("language", default="en")


@cache
def message_languages() -> tuple[str, ...]:
    return ("en", *sorted(path.stem for path in CATALOGUES.glob("*.po")))


def message_language() -> str:
    return _language.get()


@contextmanager
def speaking(language: str) -> Iterator[None]:
    """Word every message and report inside the block in this language."""
    token = _language.set(language)
    try:
        yield
    finally:
        _language.reset(token)


def msg(english: str, /, **values: object) -> str:
    """A message in the current language, with its `{placeholders}` filled."""
    return translated(english).format_map(values)


def msg_in(context: str, english: str, /, **values: object) -> str:
    """As `msg`, for English that is translated in another way in this context."""
    return translated(english, context).format_map(values)


def marked(english: str) -> str:
    """Put a text in the catalogues, and leave it in English until it is given to `translated`."""
    return english


def translated(english: str, context: str = "") -> str:
    """A text in the current language. One that no catalogue holds, such as a file's name, stays as it is."""
    return _catalogue(_language.get()).get((context, english), english)


class LazyMessage:
    """A message that takes its language each time it is shown."""

    def __init__(self, english: str, /, **values: object) -> None:
        self.english, self.values = english, values

    def __str__(self) -> str:
        return msg(self.english, **self.values)

    def in_language(self, language: str) -> str:
        with speaking(language):
            return str(self)


@cache
def _catalogue(language: str) -> dict[tuple[str, str], str]:
    return read_catalogue(CATALOGUES / f"{language}.po") if language in message_languages()[1:] else {}


def read_catalogue(path: Path) -> dict[tuple[str, str], str]:
    """The finished translations of a gettext file, by context and English. Libraries take many times as long."""
    joined = re.sub(r'"[ \t]*\n[ \t]*"', "", path.read_text(encoding="utf-8"))
    return {
        (_unescaped(context), _unescaped(english)): _unescaped(translation)
        for is_fuzzy, context, english, translation in _ENTRY.findall(joined)
        if not is_fuzzy
    }


def _unescaped(text: str) -> str:
    return str(ast.literal_eval(f'"{text}"')) if "\\" in text else text
