"""The language of messages: English unless a caller asks for French."""

import ctypes
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Literal

Language = Literal["en", "fr"]
LANGUAGES: tuple[Language, ...] = ("en", "fr")

_language: ContextVar[Language] = ContextVar("language", default="en")
# The low ten bits of a Windows language id are the same for France, Belgium, Canada and Switzerland.
_PRIMARY_LANGUAGE, _WINDOWS_FRENCH = 0x3FF, 0x0C


def current_language() -> Language:
    return _language.get()


def system_language() -> Language:
    """French where `HYBOR_LANG`, the locale's variables or Windows' display language say so; else English."""
    for variable in ("HYBOR_LANG", "LC_ALL", "LC_MESSAGES", "LANG"):
        if value := os.environ.get(variable):
            return "fr" if value.lower().startswith("fr") else "en"
    if sys.platform == "win32":
        return (
            "fr" if ctypes.windll.kernel32.GetUserDefaultUILanguage() & _PRIMARY_LANGUAGE == _WINDOWS_FRENCH else "en"
        )
    return "en"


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
