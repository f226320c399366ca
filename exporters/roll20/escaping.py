"""Keeping text as text in Roll20's macros."""

import re


def as_text(text: str) -> str:
    """For a template's field: nothing in it can open or close an attribute, a query, a roll or the field."""
    return re.sub(r"[@%?&#\[\]{}|=$*`<>\n]", lambda match: f"&#{ord(match[0])};", text)


def as_label(text: str) -> str:
    """For a query, where entities would not survive the macro being reopened: the marks are left out."""
    return " ".join(re.sub(r"[@%#&\[\]{}|,$]", " ", text).split())
