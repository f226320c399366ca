"""A message drawn through a sheet's roll template."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from selectolax.lexbor import LexborHTMLParser

from hybor_core.locale import msg
from simulator.platforms.errors import BrokenError
from simulator.platforms.roll20_macros.interpreter import Message

_SECTION = re.compile(r"\{\{([#^])(\w+)\}\}(.*?)\{\{/\2\}\}", re.S)
_TAG = re.compile(r"\{\{(.*?)\}\}|\{\{|\}\}")
_BUTTON = re.compile(r"\[([^\[\]]+)\]\(([^()]+)\)")
_MARKDOWN = re.compile(r"(\*{1,3}|``)(.+?)\1")
_ROLL = re.compile(r"\$\[\[(\d+)\]\]")


@dataclass(frozen=True)
class DrawnMessage:
    """A message as drawn.

    `words` are its pieces of text, in order. `buttons` go from label to link; `tracker` is as in `+7`, or empty.
    """

    html: str
    words: list[str]
    buttons: list[tuple[str, str]]
    tracker: str
    whispered_to: str


def tidy(words: list[str]) -> list[str]:
    return [spaced for each in words if (spaced := " ".join(each.split()))]


def _field_html(message: Message, value: str) -> str:
    value = _MARKDOWN.sub(r"<em>\2</em>", _BUTTON.sub(r'<a href="\2">\1</a>', value))
    value = _ROLL.sub(lambda roll: f'<span class="inlinerollresult">{message.rolls[int(roll[1])].total}</span>', value)
    return value.replace("\n", "<br>")


def _with_sections(template: str, fields: Mapping[str, str]) -> str:
    def section(found: re.Match[str]) -> str:
        return _with_sections(found[3], fields) if bool(fields.get(found[2])) == (found[1] == "#") else ""

    return _SECTION.sub(section, template)


def draw(message: Message, templates: Mapping[str, str]) -> DrawnMessage:
    if message.template is None or message.template not in templates:
        what = message.template or message.content
        raise BrokenError(msg("no roll template draws `{what}`", what=what))

    def filled(tag: re.Match[str]) -> str:
        if not re.fullmatch(r"\w+", tag[1] or ""):
            raise BrokenError(msg("`{tag}` is unbalanced, or a helper that we do not model", tag=tag[0]))
        return _field_html(message, message.fields.get(tag[1], ""))

    html = _TAG.sub(filled, _with_sections(templates[message.template], message.fields))
    page = LexborHTMLParser(html)
    return DrawnMessage(
        f'<div class="sheet-rolltemplate-{message.template}">{html}</div>',
        tidy(page.text(separator="\0").split("\0")),
        [(link.text(), link.attributes.get("href") or "") for link in page.css("a")],
        "".join(f"{roll.tracker}{roll.total}" for roll in message.rolls if roll.tracker),
        message.target,
    )
