"""Reads what a window or a card shows, and holds what must be true of every one of them."""

import json
import re
from collections.abc import Iterator
from typing import Any

from selectolax.lexbor import LexborHTMLParser, LexborNode

from hybor_core.locale import msg

# What JavaScript shows in place of a value that it lacks, and Foundry in place of a text.
_DEBRIS = re.compile(r"\b(?:undefined|NaN)\b|\[object \w+\]|\b(?:GAME|TYPES)\.\w+")
_NEVER_EMPTY = ("aria-label", "aria-checked", "aria-pressed", "data-path", "data-id", "data-action", "src", "title")
_MUST_SPEAK = "button, h3, h4, summary, label, option:not([value='\"\"'])"


def flaws_in(html: str, tree: LexborHTMLParser, own_words: str) -> Iterator[tuple[str, str]]:
    """Each flaw, and the markup that has it. `own_words` are the game's texts and names, which may be anything."""
    for found in _DEBRIS.finditer(html):
        if found[0] not in own_words:
            yield msg("a value is missing"), html[max(0, found.start() - 60) : found.end() + 60]
    empty = ", ".join(f'[{name}=""]' for name in _NEVER_EMPTY)
    for node in tree.css(f'{empty}, :is(input, select, button)[name=""]'):
        yield msg("an attribute is empty"), str(node.html)
    for node in tree.css(f"{_MUST_SPEAK}, input, select, textarea"):
        if not label_of(node):
            yield msg("something has no label"), str(node.html)


def words_in(node: LexborNode) -> str:
    return node.text().strip(" \n")


def label_of(node: LexborNode) -> str:
    """What a screen reader calls this element."""
    if label := node.attributes.get("aria-label"):
        return label
    if node.tag in ("input", "select", "textarea"):
        return words_in(node.parent.css("span")[0]) if node.parent and node.parent.tag == "label" else ""
    return words_in(node)


def shown_in(control: LexborNode) -> Any:
    """The value that a control shows."""
    attributes = control.attributes
    if control.tag == "select":
        chosen = [json.loads(option.attributes["value"] or "") for option in control.css("[selected]")]
        return chosen[0] if len(chosen) == 1 else chosen
    if control.tag == "textarea":
        return control.text()
    if attributes.get("type") == "checkbox":
        return "checked" in attributes
    value = attributes.get("value") or ""
    return (int(value) if value else None) if attributes.get("type") == "number" else value


def options_in(control: LexborNode) -> list[tuple[Any, str]]:
    return [(json.loads(option.attributes["value"] or ""), words_in(option)) for option in control.css("option")]


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]
