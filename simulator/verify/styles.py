"""Style sheets and drawings. The rules say nothing of looks, so any restyle passes, and a broken file does not."""

import re
from xml.etree import ElementTree

from hybor_core.locale import msg
from simulator.platforms.errors import BrokenError
from simulator.verify.findings import Findings
from simulator.verify.shipped import Shipped

_COMMENT_OR_TEXT = re.compile(r"""/\*.*?\*/|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|url\([^"')]*\)|\\.""", re.DOTALL)
_CLOSERS = {"{": "}", "(": ")", "[": "]"}


def check_looks(shipped: Shipped, path: str, findings: Findings) -> None:
    """Raises `BrokenError` for a `.css` or `.svg` file that a browser could not read to its end."""
    text = shipped.text(path)
    if not (_is_whole_css(text) if path.endswith(".css") else _is_svg(text)):
        raise BrokenError(msg("{path} is cut short or unbalanced", path=path))
    if not shipped.is_as_exported(path):
        file = shipped.place / path
        findings.note(msg("{file} was edited after the export. Its look is not checked.", file=file))


def _is_whole_css(text: str) -> bool:
    bare, due = _COMMENT_OR_TEXT.sub("", text), []
    for mark in re.findall(r"""[][(){}"']|/\*""", bare):
        if mark in _CLOSERS:
            due.append(_CLOSERS[mark])
        elif not due or due.pop() != mark:
            return False
    return not due and bare.rstrip("; \t\r\n").endswith("}")


def _is_svg(text: str) -> bool:
    try:
        return ElementTree.fromstring(text).tag == "{http://www.w3.org/2000/svg}svg"
    except ElementTree.ParseError:
        return False
