"""Which language to use. Messages come in every language that has a catalogue, and games' texts in `LANGUAGES`."""

import ctypes
import locale
import os
import sys
from typing import Literal

from hybor_core.locale import message_language, message_languages, speaking

__all__ = ["LANGUAGES", "Language", "current_language", "speaking", "system_language", "tr"]

Language = Literal["en", "fr"]
LANGUAGES: tuple[Language, ...] = ("en", "fr")


def current_language() -> Language:
    """The language of a game's texts: that of messages, or else English."""
    return next((each for each in LANGUAGES if each == message_language()), "en")


def system_language() -> str:
    """That of `HYBOR_LANG`, the locale's variables or Windows' display, if it has a catalogue; else English."""
    name = next(filter(None, map(os.environ.get, ("HYBOR_LANG", "LC_ALL", "LC_MESSAGES", "LANG"))), "")
    if not name and sys.platform == "win32":
        name = locale.windows_locale.get(ctypes.windll.kernel32.GetUserDefaultUILanguage(), "")
    wanted = name[:2].lower()
    return wanted if wanted in message_languages() else "en"


def tr(english: str, french: str) -> str:
    """For a game's own messages: the wording for the current language."""
    return french if message_language() == "fr" else english
