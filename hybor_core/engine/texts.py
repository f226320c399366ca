"""What players read, from the `texts/<language>.toml` of the engine and of a game."""

import json
import re
import tomllib
from codecs import BOM_UTF8
from collections.abc import Iterator, Mapping, Sequence
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from hybor_core.cache import cached
from hybor_core.errors import GameError, InputError
from hybor_core.frozen import frozen
from hybor_core.language import LANGUAGES, Language, language_name
from hybor_core.model import Kind
from hybor_core.parsing.decoding import decode_text
from hybor_core.parsing.problems import Problems
from hybor_core.parsing.toml_text import parse_toml

OPTIONS = {None: "none", True: "yes", False: "no"}
"""The answers that a game may word for each question, under `option.QUESTION`."""
PLACEHOLDER = re.compile(r"\{(\w+)\}")
_ENGINE = Path(__file__).parent


@frozen
class Texts:
    """Texts by dotted key, such as `field.fighter.name` or `event.round_begins`."""

    language: Language
    entries: Mapping[str, str]
    fallback: Mapping[str, str]

    def __contains__(self, key: str) -> bool:
        return key in self.entries or key in self.fallback

    def __getitem__(self, key: str) -> str:
        return self.entries[key] if key in self.entries else self.fallback.get(key) or spelled_out(key)

    def get(self, key: str) -> str:
        """A text that a game may leave out."""
        return self.entries.get(key) or self.fallback.get(key, "")

    def fill(self, key: str, values: Mapping[str, object]) -> str:
        """Fill a text's `{placeholders}` in one pass, so that braces in a user's text stay text."""
        return PLACEHOLDER.sub(lambda match: str(values.get(match[1], match[0])), self[key])

    def value(self, kind: Kind, plain: Any, names: Sequence[str] = ()) -> str:
        """A plain value in words. `names` are the fighters', by index."""
        return "" if plain is None else kind.word(plain, self, names)

    def own_options(self, question: str) -> dict[str, str]:
        """The keys of a question's own words for its answers, by the answer's JSON."""
        keys = {json.dumps(answer): f"option.{question}.{name}" for answer, name in OPTIONS.items()}
        return {answer: key for answer, key in keys.items() if self.get(key)}

    def answer(self, kind: Kind, plain: Any, names: Sequence[str] = (), question: str = "") -> str:
        """The same for the answer to a question, which is never blank."""
        if (plain is None or isinstance(plain, bool)) and (own := self.get(f"option.{question}.{OPTIONS[plain]}")):
            return own
        return self["word.none"] if plain is None else self.value(kind, plain, names).strip() or "—"


def flatten(tree: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, str]]:
    for key, value in tree.items():
        if isinstance(value, dict):
            yield from flatten(value, f"{prefix}{key}.")
        else:
            yield f"{prefix}{key}", str(value)


def texts_in(folder: Path, language: Language) -> dict[str, str]:
    """Read a file of texts. Unlike a user's other files, it may be empty or absent."""
    path = folder / "texts" / f"{language}.toml"
    if path.is_relative_to(_ENGINE.parent):
        return dict(_our_texts(path))
    data, problems = path.read_bytes() if path.exists() else b"", Problems(str(path))
    if not data.removeprefix(BOM_UTF8).strip():
        return {}
    try:
        return dict(flatten(parse_toml(decode_text(data, problems), problems)))
    except InputError as error:
        raise GameError(*error.problems) from None


@cache
def _our_texts(path: Path) -> dict[str, str]:
    """Hybor's own files are clean, and every command reads them."""
    data = path.read_bytes() if path.exists() else b""
    return dict(flatten(cached(b"TOML " + data, lambda: tomllib.loads(data.decode())))) if data else {}


@cache
def load_texts(folder: Path, language: Language) -> Texts:
    """`read_texts`, cached, since Hybor's own texts do not change while it runs."""
    return read_texts(folder, language)


def read_texts(folder: Path, language: Language) -> Texts:
    """The engine's texts, overlaid with Hybor's own in `folder/texts`. English stands for a language it lacks."""
    return Texts(language, engine_texts(language) | texts_in(folder, language if language in LANGUAGES else "en"), {})


def engine_texts(language: Language) -> dict[str, str]:
    return texts_in(_ENGINE, language if language in LANGUAGES else "en") | {"language.name": language_name(language)}


@cache
def spelling_texts(folders: tuple[Path, ...], language: Language) -> dict[str, str]:
    """What the engine and these folders have in this very language. Cached until a user's game is loaded."""
    return {key: text for folder in (_ENGINE, *folders) for key, text in texts_in(folder, language).items()}


@lru_cache(maxsize=4096)
def spelled_out(key: str) -> str:
    return key.rpartition(".")[2].replace("_", " ").capitalize()
