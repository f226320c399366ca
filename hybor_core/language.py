"""The language of messages: English unless a caller asks for French."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Literal

Language = Literal["en", "fr"]
LANGUAGES: tuple[Language, ...] = ("en", "fr")

_language: ContextVar[Language] = ContextVar("language", default="en")


def current_language() -> Language:
    return _language.get()


@contextmanager
def speaking(language: Language) -> Iterator[None]:
    """Word every message and report inside the block in this language."""
    token = _language.set(language)
    try:
        yield
    finally:
        _language.reset(token)


def tr(english: str, french: str) -> str:
    """Pick the wording for the current language. Both stand side by side, so neither can go missing."""
    return french if _language.get() == "fr" else english
