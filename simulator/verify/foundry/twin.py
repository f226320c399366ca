"""What the core has no view on, such as a sheet's markup, is held against what a fresh export would show."""

import re
import warnings
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from exporters.foundry.package.publishing import publication_in
from exporters.foundry.system import build_system
from hybor_core.engine.game import Game
from hybor_core.errors import HyborWarning
from simulator.verify.shipped import Shipped

_AROUND = 60


def twin_of(shipped: Shipped, game: Game) -> Shipped:
    """The export, with the script, the templates, the styles and the icons written again."""
    with warnings.catch_warnings(action="ignore", category=HyborWarning):  # The export gave them.
        custom = {path: content for path, content in shipped.files.items() if path.startswith("custom/")}
        fresh = build_system(game, publication_in(shipped.record), custom).files
    ours = {path: fresh[path] for path in fresh if path.startswith(("system.js", "system.css", "templates/", "icons/"))}
    del ours["system.json"]
    return replace(shipped, files=shipped.files | ours)


def as_drawn(source: str) -> str:
    """CSS or SVG, less its comments and the spaces that change nothing."""
    bare = re.sub(r"/\*.*?\*/|<!--.*?-->", "", source, flags=re.DOTALL)
    return re.sub(r" ?([{};,<>]) ?|(:) ", r"\1\2", " ".join(bare.split())).replace(";}", "}")


def departures(expected: Any, got: Any, path: str = "") -> Iterator[tuple[str, Any, Any]]:
    """Where two traces part. In markup, the spaces between tags count for nothing."""
    if expected == got:
        return
    if isinstance(expected, dict) and isinstance(got, dict):
        for key in {**expected, **got}:
            yield from departures(expected.get(key), got.get(key), f"{path}.{key}")
    elif isinstance(expected, list | tuple) and isinstance(got, list | tuple) and len(expected) == len(got):
        for one, other in zip(expected, got, strict=True):
            yield from departures(one, other, path)
    elif isinstance(expected, str) and isinstance(got, str):
        one, other = (_as_shown(each) for each in (expected, got))
        if one != other:
            at = next(
                (at for at, pair in enumerate(zip(one, other, strict=False)) if pair[0] != pair[1]),
                min(len(one), len(other)),
            )
            around = slice(max(0, at - _AROUND), at + _AROUND)
            yield path.lstrip("."), one[around], other[around]
    else:
        yield path.lstrip("."), str(expected)[: 4 * _AROUND], str(got)[: 4 * _AROUND]


def _as_shown(text: str) -> str:
    if not text.lstrip().startswith("<"):
        return text
    return re.sub(r" ?(<[^>]*>) ?", r"\1", re.sub(r"\s+", " ", re.sub(r"<!--.*?-->", "", text, flags=re.DOTALL)))
