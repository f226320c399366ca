"""Keeping text as text in Roll20's chat."""

import re
import unicodedata

_MARKS = re.compile(r"[@%?&#\[\]{}|=$*`<>\r\n]")
_LOOK_ALIKES = str.maketrans("@%#&[]{}|,$<>", "＠％＃＆［］｛｝¦‚＄＜＞")


def as_text(text: str) -> str:
    """Escape text for a message or a template's field, so that it opens or closes no call, query, roll or field."""
    return _MARKS.sub(lambda mark: f"&#{ord(mark[0])};", text)


def as_label(text: str) -> str:
    """Escape text for a query's prompt or option, or for a button's label.

    Marks become look-alikes rather than entities, which Roll20 decodes when a saved macro is reopened.
    """
    return " ".join(text.translate(_LOOK_ALIKES).split())


def as_name(text: str) -> str:
    """A name for a macro or an ability: plain letters and digits, joined by hyphens. It may be empty."""
    spelled = text.translate(str.maketrans({"œ": "oe", "Œ": "Oe", "æ": "ae", "Æ": "Ae", "’": " "}))
    return "-".join(
        re.findall(r"[A-Za-z0-9]+", unicodedata.normalize("NFKD", spelled).encode("ascii", "ignore").decode())
    )
