"""Words as people type them: in any letter case, with or without accents, spaces and hyphens."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Mapping
from difflib import get_close_matches
from functools import lru_cache
from itertools import islice

from hybor_core.language import Language
from hybor_core.locale import message_language, msg

_PLAIN_LETTERS = str.maketrans({"œ": "oe", "æ": "ae", "’": "'", "‘": "'"})
_LONGEST_SHOWN = 60
_MOST_LISTED = 40
# How near a word must be to one of the game's to be taken for a typo.
TYPO_RATIO = 0.8


@lru_cache(maxsize=4096)
def fold_name(name: str) -> str:
    """A name without its case, accents and stray spaces."""
    if name.isascii():
        return " ".join(name.lower().split())
    letters = unicodedata.normalize("NFKD", name).casefold().translate(_PLAIN_LETTERS)
    return " ".join("".join(each for each in letters if unicodedata.category(each) not in ("Mn", "Cf")).split())


@lru_cache(maxsize=4096)
def fold(word: str) -> str:
    """A key or a keyword, down to its letters and digits."""
    return "".join(filter(str.isalnum, fold_name(word)))


def spaced_words(text: str) -> str:
    """A text's folded words, each between spaces, so that `in` finds whole words only."""
    words = re.findall(r"[^\W_]+", fold_name(text))
    return f" {' '.join(words)} "


def same_word(one: str, other: str) -> bool:
    return one == other or fold(one) == fold(other) != ""


def one_line(text: str) -> str:
    """A user's text, cut short and with its control characters spelt out."""
    text = text if len(text) <= _LONGEST_SHOWN else f"{text[:_LONGEST_SHOWN]}…"
    return "".join(
        each if each.isprintable() or unicodedata.category(each) == "Zs" else repr(each)[1:-1] for each in text
    )


def quoted(value: object) -> str:
    """A user's value, fit for one line of a message."""
    if isinstance(value, int) and abs(value) >= 10**_LONGEST_SHOWN:
        return msg("so large a number")
    text = one_line(str(value).lower() if isinstance(value, bool) else str(value))
    return msg("“{text}”", text=text)


def some_of(words: Iterable[str], most: int = 8) -> str:
    """The first few words, for one line of a message."""
    shown = list(islice(words, most + 1))
    return ", ".join(shown[:most]) + ("…" if len(shown) > most else "")


class Spelling(str):
    """A spelling that belongs to one language."""

    language: Language

    @classmethod
    def of(cls, word: str, language: Language) -> "Spelling":
        spelling = cls(word)
        spelling.language = language
        return spelling


class Words:
    """Ids, each with the other spellings that stand for it. An id wins over another's spelling."""

    def __init__(
        self, spellings: Mapping[str, tuple[str, ...]] | Iterable[str], folded: Callable[[str], str] = fold
    ) -> None:
        self.spellings: dict[str, tuple[str, ...]] = (
            dict(spellings) if isinstance(spellings, Mapping) else dict.fromkeys(spellings, ())
        )
        self._fold = folded
        by_id, self._shown = dict[str, list[str]](), dict[str, str]()
        self._meanings: dict[str, list[str]] = {}
        for id, others in self.spellings.items():
            by_id.setdefault(folded(id), []).append(id)
            for other in others:
                self._shown.setdefault(folded(other), other)
                if id not in (meant := self._meanings.setdefault(folded(other), [])):
                    meant.append(id)
        self._meanings |= by_id
        self._shown |= {spelling: ids[0] for spelling, ids in by_id.items()}
        self._meanings.pop("", None)

    @property
    def are_names(self) -> bool:
        """Whether these are names from the user's file, rather than the game's keywords."""
        return self._fold is fold_name

    def meanings(self, word: str) -> list[str]:
        return [word] if word in self.spellings else self._meanings.get(self._fold(word), [])

    def find(self, word: str) -> str | None:
        """The id that a word stands for, unless it stands for none or for several."""
        meant = self.meanings(word)
        return meant[0] if len(meant) == 1 else None

    def local(self, id: str) -> str:
        """How to write an id in the current language. Ids are the English spelling."""
        language = message_language()
        own = (each for each in self.spellings[id] if getattr(each, "language", None) == language != "en")
        return next((each for each in own if self.find(each) == id), id)

    def nearest(self, word: str, cutoff: float = 0.65) -> str | None:
        close = get_close_matches(self._fold(word[:_LONGEST_SHOWN]), self._shown, n=1, cutoff=cutoff)
        if not close:
            return None
        near = self._shown[close[0]]
        # An id may differ from the reader's word by its accents alone.
        own = self.local(near) if near in self.spellings else near
        return own if self._fold(own) == close[0] and not own.isascii() else near

    def why_not(self, word: str, *, listing: bool = True) -> str:
        """Why `find` found nothing, and what may have been meant: the nearest word or, with `listing`, all of them."""
        said = quoted(word)
        if meant := ", ".join(map(self.local, self.meanings(word))):
            return msg("{said} is ambiguous; use one of: {meant}", said=said, meant=meant)
        if near := self.nearest(word):
            near = quoted(near)
            return msg("{said} is unknown; did you mean {near}?", said=said, near=near)
        if not self.spellings:
            return msg("{said} is unknown: nothing can go here", said=said)
        if not listing:
            return msg("{said} is unknown", said=said)
        listed = some_of(map(self.local, self.spellings), _MOST_LISTED)
        return msg("{said} is unknown; use one of: {listed}", said=said, listed=listed)


def not_among(word: str, known: Iterable[str]) -> str:
    """Says that a word is unknown, and what may have been meant."""
    return Words(list(known), folded=str).why_not(word)
