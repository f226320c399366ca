"""Where the files of a free account are, in a Roll20 export."""

import re

from hybor_core.language import Language

# What Windows bars from a file's name, and the first letter of a device's name.
_BARRED = re.compile(r'[<>:"/\\|?*]|^(?=(con|prn|aux|nul|com\d|lpt\d)(\.|$)).', re.IGNORECASE)


def macro_path(language: Language, id: str) -> str:
    name = _BARRED.sub(lambda barred: f"%{ord(barred[0]):02x}", id)
    return f"macros/{language}/{name}.txt"


def bulk_path(language: Language) -> str:
    return f"macros-{language}.json"


def install_path(language: Language) -> str:
    return f"install-{language}.html"


def coverage_path(language: Language) -> str:
    return f"coverage-{language}.html"
