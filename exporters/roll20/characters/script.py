"""The JavaScript that reads and writes characters."""

import textwrap
from pathlib import Path

from exporters.compiler.literals import literal
from exporters.roll20.characters.layout import IN_USE, VERSION, VERSION_ATTRIBUTE, Cell, Layout, Rows
from exporters.roll20.characters.values import cell_text
from hybor_core.model import Definitions, Plain


def describe_cell(cell: Cell) -> Plain:
    kind = cell.kind
    described = {
        "name": cell.name,
        "path": cell.path,
        "default": cell.default,
        **kind.describe(Definitions(), cell.limits),
    }
    if kind.is_choice:
        described["members"] = {cell_text(cell, each) or "NaN": each for each in kind.choices}
    return described


def _describe_section(layout: Layout, section: Rows) -> Plain:
    described: Plain = {"name": section.name, "path": section.path, "shape": section.shape}
    if section.shape == "map":
        described["usual"] = {cell.path[-1]: cell.name for cell in layout.cells_under(section.path)}
    if section.since > VERSION:
        described["since"] = section.since
    return described | {"default": section.default, "columns": [describe_cell(cell) for cell in section.columns]}


def characters_script(layout: Layout) -> str:
    """The script that defines `Characters`, as runtime/characters.js describes it.

    Only a list in JSON needs values.js.
    """
    described = {
        "version": layout.version,
        "versionName": VERSION_ATTRIBUTE,
        "inUse": IN_USE.name,
        "cells": [describe_cell(cell) for cell in layout.cells],
        "sections": [_describe_section(layout, section) for section in layout.sections],
    }
    # Only what the game has a use for is shipped.
    files = ["cells", *sorted({section.shape for section in layout.sections})]
    if layout.lookups:
        described["lookups"] = [vars(lookup) for lookup in layout.lookups]
        files.append("lookups")
    folder = Path(__file__).parent / "runtime"
    sources = [(folder / f"{name}.js").read_text(encoding="utf-8") for name in (*files, "characters")]
    body = "\n".join([f"const LAYOUT = {literal(described)};\n", *sources])
    return f"const Characters = (() => {{\n{textwrap.indent(body, '  ')}}})();\n"
