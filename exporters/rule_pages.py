"""A game's rulebook, for a terminal, as a Markdown page, and as HTML for a journal or a handout."""

import textwrap
from collections.abc import Iterator
from io import StringIO
from pathlib import Path

from markupsafe import Markup
from rich import box
from rich.console import Console
from rich.table import Table

from exporters.rendering import render
from hybor_core.engine.game import Game
from hybor_core.engine.prose import Block
from hybor_core.engine.rulebook import Passage, RuleEntry, Setting, rulebook
from hybor_core.locale import msg

_WIDTH = 100
_INDENT = "    "


def _value(setting: Setting) -> str:
    if setting.table:
        return msg("the table above") + (msg(" (house rule)") if setting.changed else "")
    if not setting.changed:
        return setting.value
    return setting.value + msg(" (house rule; usually {default})", default=setting.default)


def _labelled(passage: Passage, lead: str) -> list[Block]:
    """Its blocks, with `lead` before the first paragraph, or as a paragraph of its own."""
    blocks = list(passage.blocks)
    if not passage.label:
        return blocks
    text = blocks.pop(0).text if blocks and blocks[0].text else ""
    return [Block(f"{lead} {text}".rstrip()), *blocks]


def _drawn(block: Block) -> str:
    """In plain characters, which every console and every redirected file can hold."""
    table, out = Table(*block.head, box=box.ASCII2, header_style=None), StringIO()
    for row in block.rows:
        table.add_row(*row)
    Console(file=out, width=_WIDTH - len(_INDENT), color_system=None, markup=False, emoji=False).print(table)
    return textwrap.indent(out.getvalue().rstrip(), _INDENT)


def _lines(passage: Passage) -> Iterator[str]:
    for at, block in enumerate(_labelled(passage, passage.label + msg(":"))):
        indent = _INDENT if passage.label else "  "
        if at and block.text:
            yield ""
        yield from textwrap.wrap(block.text, _WIDTH, initial_indent=indent if at else "  ", subsequent_indent=indent)
        for item in block.items:
            yield from textwrap.wrap(item, _WIDTH, initial_indent=f"{indent}- ", subsequent_indent=f"{indent}  ")
        if block.head:
            yield _drawn(block)


def rule_text(game: Game) -> str:
    book = rulebook(game)
    lines = [book.title, *textwrap.wrap(book.summary, _WIDTH), *textwrap.wrap(book.credit, _WIDTH)]
    for entry in book.pages:
        lines += ["", f"{entry.id}  {entry.title}" if entry.is_rule else entry.title]
        lines += [line for passage in entry.passages for line in _lines(passage)]
        lines += [f"{_INDENT}{setting.key} = {_value(setting)}" for setting in entry.settings]
    return "\n".join(lines) + "\n"


def _markdown(block: Block) -> str:
    rows = [block.head, ("---",) * len(block.head), *block.rows] if block.head else []
    return "\n".join([block.text] * bool(block.text) + [f"- {each}" for each in block.items] + [*map(_row, rows)])


def _row(cells: tuple[str, ...]) -> str:
    return "| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |"


def rule_page(game: Game) -> str:
    book = rulebook(game)
    header = msg("| House-rules key | Meaning | Value |")
    blocks = [f"# {book.title}", book.summary, book.credit]
    for entry in book.pages:
        blocks.append(f"## {entry.id}. {entry.title}" if entry.is_rule else f"## {entry.title}")
        blocks += [_markdown(block) for each in entry.passages for block in _labelled(each, f"**{each.label}.**")]
        if entry.settings:
            rows = (_row((f"`{each.key}`", each.label, _value(each))) for each in entry.settings)
            blocks.append("\n".join([header, "|---|---|---|", *rows]))
    return "\n\n".join(block for block in blocks if block) + "\n"


def passages_html(entry: RuleEntry) -> Markup:
    return Markup(render(Path(__file__).parent / "templates" / "passages.html.j2", entry=entry))
