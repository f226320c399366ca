"""How the public modules find their names: on first use, and in our own packages."""

import ast
import sys
from functools import cache
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path

_PACKAGES = ("hybor_core", "exporters", "simulator")


def load_name(module: str, name: str) -> object:
    """Import one of the names that a module lists under `if TYPE_CHECKING:`, and keep it there."""
    if name not in sys.modules[module].__all__:
        raise AttributeError(f"module {module!r} has no attribute {name!r}")
    value = getattr(import_module(_sources(module)[name]), name)
    setattr(sys.modules[module], name, value)
    return value


@cache
def _sources(module: str) -> dict[str, str]:
    tree = ast.parse(Path(str(sys.modules[module].__file__)).read_bytes())
    imports = (node for node in ast.walk(tree) if isinstance(node, ast.ImportFrom))
    return {each.name: str(node.module) for node in imports for each in node.names}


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
    from hybor_core.language import speaking, system_language, tr

    with speaking(system_language()):
        return tr(
            f"{path} hides Hybor’s own package “{name}”. Give it another name.",
            f"{path} masque le paquet « {name} » de Hybor. Donnez-lui un autre nom.",
        )
