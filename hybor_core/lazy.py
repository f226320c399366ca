"""Names that are imported on their first use, so that a command loads only the code that it runs."""

import ast
import sys
from collections.abc import Callable
from functools import cache
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from types import ModuleType


def lazy_names(name: str) -> tuple[Callable[[str], object], Callable[[], list[str]]]:
    """A module's `__getattr__` and `__dir__`. They import what it lists under `if TYPE_CHECKING:` on first use."""
    module = sys.modules[name]

    def load(attribute: str) -> object:
        if attribute not in module.__all__:
            # As in `hybor_core.errors.GameError`, which needs no import where a package loads at once.
            if "__path__" in vars(module) and attribute.isalpha() and find_spec(f"{name}.{attribute}"):
                return import_module(f"{name}.{attribute}")
            return getattr(ModuleType(name), attribute)  # raises Python's usual error
        source, original = _imports_in(str(module.__file__))[attribute]
        setattr(module, attribute, value := getattr(import_module(source), original))
        return value

    return load, lambda: list({*module.__all__, *(each for each in vars(module) if each.startswith("__"))})


@cache
def _imports_in(file: str) -> dict[str, tuple[str, str]]:
    blocks = (node.body for node in ast.parse(Path(file).read_bytes()).body if isinstance(node, ast.If))
    imports = (node for block in blocks for node in block if isinstance(node, ast.ImportFrom))
    return {each.asname or each.name: (str(node.module), each.name) for node in imports for each in node.names}
