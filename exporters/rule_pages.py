"""A game's rulebook, for a terminal or as a Markdown page."""

import textwrap

from hybor_core.engine.game import Game
from hybor_core.engine.rulebook import Setting, rulebook
from hybor_core.locale import msg

_WIDTH = 100


def _value(setting: Setting) -> str:
    if not setting.changed:
        return setting.value
    return setting.value + msg(" (house rule; usually {default})", default=setting.default)


def rule_text(game: Game) -> str:
    book, colon = rulebook(game), msg(":")
    lines = [book.title, *textwrap.wrap(book.summary, _WIDTH), *textwrap.wrap(book.credit, _WIDTH)]
    for entry in book.entries:
        lines += ["", f"{entry.id}  {entry.title}"]
        for passage in entry.passages:
            text = f"{passage.label}{colon} {passage.text}"
            lines += textwrap.wrap(text, _WIDTH, initial_indent="  ", subsequent_indent="    ")
        lines += [f"    {setting.key} = {_value(setting)}" for setting in entry.settings]
    return "\n".join(lines) + "\n"


def rule_page(game: Game) -> str:
    book = rulebook(game)
    header = msg("| House-rules key | Meaning | Value |")
    blocks = [f"# {book.title}", book.summary, book.credit]
    for entry in book.entries:
        blocks += [f"## {entry.id}. {entry.title}", *(f"**{each.label}.** {each.text}" for each in entry.passages)]
        if entry.settings:
            rows = (f"| `{each.key}` | {each.label} | {_value(each)} |" for each in entry.settings)
            blocks.append("\n".join([header, "|---|---|---|", *rows]))
    return "\n\n".join(block for block in blocks if block) + "\n"
