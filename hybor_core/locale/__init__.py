"""Messages. The code holds their English, and each `LANGUAGE.po` of this folder one translation."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from pathlib import Path

from hybor_core.cache import cached

CATALOGUES = Path(__file__).parent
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
    return _catalogue(_language.get()).get(context, {}).get(english, english)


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
def _catalogue(language: str) -> dict[str, dict[str, str]]:
    """The finished translations, by context and by their English."""
    if language not in message_languages()[1:]:
        return {}
    path = CATALOGUES / f"{language}.po"
    return cached(b"catalogue " + path.read_bytes(), lambda: _read(path))


def _read(path: Path) -> dict[str, dict[str, str]]:
    import polib

    found: dict[str, dict[str, str]] = {}
    for entry in polib.pofile(str(path), encoding="utf-8").translated_entries():
        found.setdefault(entry.msgctxt or "", {})[entry.msgid] = entry.msgstr
    return found
