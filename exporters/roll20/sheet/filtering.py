"""Roll20 drops a sheet that holds an emoji, or certain words, even inside others. They are spelled with escapes."""

import json
import re

FILTERED = re.compile(r"data:|eval|cookie|window|parent|this|behaviou?r|expression|moz-binding", re.IGNORECASE)
# The keyword, and not a game's field of that name.
_SELF = r"(?<![\w$])(?<![^.]\.)this(?![\w$:])"
_STRING_COMMENT_OR_SELF = re.compile(rf'"(?:[^"\\\n]|\\.)*"|[ ]*//[^\n]*|[ ]*/\*.*?\*/|{_SELF}', re.S)
_ENTITY_OR_WORD = re.compile(rf"&\w+;|{FILTERED.pattern}", re.IGNORECASE)
_BEYOND_BMP = re.compile("[\U00010000-\U0010ffff]")


def safe_html(html: str) -> str:
    def spelled(found: re.Match[str]) -> str:
        word = found[0]
        return word if word[0] == "&" else f"{word[0]}&#{ord(word[1])};{word[2:]}"

    return _BEYOND_BMP.sub(lambda found: f"&#{ord(found[0])};", _ENTITY_OR_WORD.sub(spelled, html))


def safe_json(text: str) -> str:
    """Escape each filtered word's second letter, since the first may end an escape of its own, as in `\\this`."""
    text = _BEYOND_BMP.sub(lambda found: json.dumps(found[0])[1:-1], text)
    return FILTERED.sub(lambda word: f"{word[0][0]}\\u{ord(word[0][1]):04x}{word[0][2:]}", text)


def safe_script(source: str) -> str:
    """A script with no filtered word.

    Names take the same escapes as strings. A keyword cannot, but in a class `super.valueOf()` is the instance.
    """

    def rewritten(found: re.Match[str]) -> str:
        return found[0] if found[0][0] == '"' else "super.valueOf()" if found[0] == "this" else ""

    source = _BEYOND_BMP.sub(lambda found: f"\\u{{{ord(found[0]):x}}}", source)
    return safe_json(re.sub(r"\n{3,}", "\n\n", _STRING_COMMENT_OR_SELF.sub(rewritten, source)))


def safe_fonts(fonts: str) -> str:
    """The fonts whose names pass the filter. CSS has no escape that is known to pass, so the others are dropped."""
    names = (name.strip() for name in fonts.split(","))
    kept = [name for name in names if name.isascii() and not re.search(rf"{FILTERED.pattern}|script|\\", name, re.I)]
    return ", ".join(kept) or "serif"
