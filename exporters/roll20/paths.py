"""Where the files of a free account are, in a Roll20 export."""

from hybor_core.language import Language


def macro_path(language: Language, id: str) -> str:
    return f"macros/{language}/{id}.txt"


def bulk_path(language: Language) -> str:
    return f"macros-{language}.json"


def install_path(language: Language) -> str:
    return f"install-{language}.html"


def coverage_path(language: Language) -> str:
    return f"coverage-{language}.html"
