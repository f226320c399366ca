"""Jinja2, set up the same way for every target."""

import json
from functools import cache
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from exporters.compiler.literals import literal

_ESCAPED = (".html.j2", ".hbs.j2")


@cache
def _environment(folder: Path, handlebars: bool) -> Environment:
    # Handlebars and Roll20 use double braces themselves.
    start, end = ("<%=", "%>") if handlebars else ("{{", "}}")
    blocks = ("<%", "%>", "<%#", "%>") if handlebars else ("{%", "%}", "{#", "#}")
    environment = Environment(
        loader=FileSystemLoader(folder),
        autoescape=lambda name: bool(name) and str(name).endswith(_ESCAPED),
        undefined=StrictUndefined,
        keep_trailing_newline=True,
        trim_blocks=True,
        lstrip_blocks=True,
        variable_start_string=start,
        variable_end_string=end,
        block_start_string=blocks[0],
        block_end_string=blocks[1],
        comment_start_string=blocks[2],
        comment_end_string=blocks[3],
    )
    environment.filters["js"] = literal
    return environment


def render(template: Path, /, *, braces_are_text: bool = False, **values: Any) -> str:
    """Render a template. With `braces_are_text`, its tags are `<%= value %>` and `<% block %>`."""
    return _environment(template.parent, braces_are_text).get_template(template.name).render(values)


def json_text(data: Any) -> str:
    return json.dumps(data, indent=2, ensure_ascii=False) + "\n"
