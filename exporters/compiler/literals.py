"""Python data as JavaScript source."""

import json
import re
from typing import Any

_WIDTH = 110


class Code(str):
    """JavaScript that `literal` writes as it is."""


def string(text: str) -> str:
    """A JavaScript string literal, in ASCII only, and safe inside an HTML `<script>`."""
    return json.dumps(text).replace("<", "\\u003c")


def _key(name: str) -> str:
    if name == "__proto__":
        return f"[{string(name)}]"
    return name if re.fullmatch(r"[A-Za-z_]\w*", name, re.ASCII) else string(name)


def object_of(sources: dict[str, str]) -> str:
    """An object on one line, from the JavaScript of its values."""
    return f"{{ {', '.join(f'{_key(key)}: {source}' for key, source in sources.items())} }}"


def literal(value: Any, indent: str = "") -> str:
    """A value as JavaScript: on one line where it fits, else one entry a line."""
    if isinstance(value, Code):
        return str(value)
    if isinstance(value, str):
        return string(value)
    inner = indent + "  "
    if isinstance(value, dict):
        entries, brackets = [f"{_key(key)}: {literal(entry, inner)}" for key, entry in value.items()], "{}"
    elif isinstance(value, list | tuple):
        entries, brackets = [literal(entry, inner) for entry in value], "[]"
    else:
        return json.dumps(value)
    line = ", ".join(entries)
    if len(indent) + len(line) <= _WIDTH - 20 and "\n" not in line:
        return f"{{ {line} }}" if entries and brackets == "{}" else brackets[0] + line + brackets[1]
    return "\n".join([brackets[0], *(f"{inner}{entry}," for entry in entries), indent + brackets[1]])
