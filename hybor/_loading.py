"""How the public modules find their names: on first use, and in our own packages."""

import ast
import sys
from collections.abc import Callable
from functools import cache
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path

_PACKAGES = ("hybor_core", "exporters", "simulator")


def lazy_names(name: str) -> tuple[Callable[[str], object], Callable[[], list[str]]]:
    """A module's `__getattr__` and `__dir__`. They import what it lists under `if TYPE_CHECKING:` on first use."""
    module = sys.modules[name]

    def load(attribute: str) -> object:
        if attribute not in module.__all__:
            raise AttributeError(f"module {name!r} has no attribute {attribute!r}")
        source, original = _imports_in(str(module.__file__))[attribute]
        setattr(module, attribute, value := getattr(import_module(source), original))
        return value

    return load, lambda: list(module.__all__)


@cache
def _imports_in(file: str) -> dict[str, tuple[str, str]]:
    imports = (node for node in ast.walk(ast.parse(Path(file).read_bytes())) if isinstance(node, ast.ImportFrom))
    return {each.asname or each.name: (str(node.module), each.name) for node in imports for each in node.names}


def refuse_namesakes() -> None:
    """Raise `ImportError` if a user's file hides one of our packages, as a script named `simulator.py` does."""
    for name in _PACKAGES:
        ours, spec = Path(__file__).parent.parent / name / "__init__.py", find_spec(name)
        if spec and not (spec.origin and Path(spec.origin).is_file() and ours.samefile(spec.origin)):
            path = spec.origin or next(iter(spec.submodule_search_locations or ()), name)
            raise ImportError(_namesake_message(name, path), name=name, path=path)


def _namesake_message(name: str, path: str) -> str:
    if name == "hybor_core":  # The translations are in that package.
        return f"{path} hides Hybor’s own package “{name}”. Give it another name."
    from hybor_core.language import speaking, system_language
    from hybor_core.locale import msg

    with speaking(system_language()):
        return msg("{path} hides Hybor’s own package “{name}”. Give it another name.", path=path, name=name)
