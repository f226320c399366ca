"""Makes sure that the library finds our own packages."""

from importlib.util import find_spec
from pathlib import Path

_PACKAGES = ("hybor_core", "exporters", "simulator")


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
