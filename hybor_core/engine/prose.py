"""A rulebook's text as paragraphs, lists and tables, worded to agree with the settings in it."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from hybor_core.engine.texts import PLACEHOLDER
from hybor_core.frozen import frozen
from hybor_core.language import Language

# `{switch?if on|if off}`, `{number#one|several}` or `{number#none|one|several}`, with no braces left inside.
_CHOICE = re.compile(r"\{(\w+)([?#])([^{}]*)\}")
NAMED = re.compile(r"\{(\w+)[?#}]")
_RULER = re.compile(r"[-|: ]+")


@frozen
class Block:
    """A paragraph's `text`, a list's `items`, or a table's `rows` under its `head`."""

    text: str = ""
    items: tuple[str, ...] = ()
    head: tuple[str, ...] = ()
    rows: tuple[tuple[str, ...], ...] = ()

    @property
    def words(self) -> str:
        return " ".join(
            filter(None, (self.text, *self.items, *self.head, *(cell for row in self.rows for cell in row)))
        )


def _chosen(match: re.Match[str], values: Mapping[str, Any], language: Language) -> str:
    name, mark, forms = match[1], match[2], match[3].split("|")
    if name not in values:
        return match[0]
    value = values[name]
    if mark == "?":
        return forms[0] if value else "|".join(forms[1:])
    if value == 0 and len(forms) > 2:
        return forms[0]
    is_singular = value in (-1, 1) or (value == 0 and language == "fr")
    return forms[-2:][0] if is_singular else forms[-1]


def _agreed(text: str, values: Mapping[str, Any], language: Language) -> str:
    """The inner choices are made first."""
    while (made := _CHOICE.sub(lambda match: _chosen(match, values, language), text)) != text:
        text = made
    return text


def cells_of(line: str) -> tuple[str, ...]:
    return tuple(cell.strip() for cell in line.strip().removeprefix("|").removesuffix("|").split("|"))


def blocks_of(
    text: str, values: Mapping[str, Any], words: Mapping[str, str], tables: Mapping[str, Block], language: Language
) -> Iterator[Block]:
    """Blank lines part the blocks. One of `tables` follows the paragraph that names it, or takes a paragraph's place.

    Args:
        values: The settings, in plain form.
        words: What stands for each in a sentence.
    """
    marked = PLACEHOLDER.sub(
        lambda match: f"\0{match[1]}\0" if match[1] in tables else words.get(match[1], match[0]), text
    )
    for part in re.split(r"\n\s*\n", _agreed(marked, values, language)):
        lines = [line.strip() for line in part.splitlines() if line.strip()]
        if lines and all(line.startswith("|") for line in lines):
            head, *rows = [cells_of(line) for line in lines if not _RULER.fullmatch(line)] or [()]
            yield Block(head=head, rows=tuple(rows))
        elif lines and all(line.startswith("- ") for line in lines):
            yield Block(items=tuple(line[2:] for line in lines))
        else:
            pieces = re.sub(" +", " ", " ".join(lines)).split("\0")
            if any(pieces[::2]):
                yield Block("".join(words[each] if at % 2 else each for at, each in enumerate(pieces)))
            yield from (tables[name] for name in pieces[1::2])
