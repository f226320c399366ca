"""How files write a character's abilities, and the abilities that house rules define."""

import re
from collections.abc import Mapping
from dataclasses import field
from typing import Any

from hybor_core.engine.ability_data import N, is_an_id
from hybor_core.files.shapes import ListOf, MapOf, Schema, Text, is_none, parts_of
from hybor_core.frozen import frozen
from hybor_core.locale import msg
from hybor_core.parsing.limits import MAX_TEXT
from hybor_core.parsing.problems import Problems, join
from hybor_core.parsing.spelling import TYPO_RATIO, Words, fold, quoted, spaced_words

_NUMBERED = re.compile(
    rf"(.*?[^\s:=(×])(?:(?:[\s:=(]{{1,9}}[x×]|[\s:=(×]{{0,9}})([+−-]?\d{{1,9}}(?:[.,]\d{{1,9}})?)|[\s:=(]{{1,9}}({N}))\)?",
    re.S,
)
_NUMBER_FIRST = re.compile(r"(\d{1,9})\s{1,9}(.+)", re.S)
_JOINER = re.compile(r"\s(?:[+&]|et|and)\s(?!\d+$)|/")
_TITLE = re.compile(r"[^\W\d_][\w\s'’-]*")


def _name_and_number(text: str, words: Words) -> tuple[str, str | None]:
    found = None if words.find(text) and text[-2:] != f" {N}" else _NUMBERED.fullmatch(text)
    if not found and not words.find(text) and (first := _NUMBER_FIRST.fullmatch(text)):
        return first[2], first[1]
    return (found[1], found[2] or found[3]) if found else (text, None)


@frozen
class Numbered:
    """A cost or an effect, with or without a number."""

    words: Words

    def read(self, value: Any, key: str, problems: Problems) -> Any:
        if (text := Text().read(value, key, problems)) is None:
            return None
        name, number = _name_and_number(text, self.words)
        if (id := self.words.find(name)) is None:
            problems.add(key, self.words.why_not(name), standalone=True)
        elif number and not re.fullmatch(rf"\+?\d{{1,6}}|{N}", number):
            problems.add(
                key, msg("{wanted} is needed, not {found}", wanted=msg("a number from 1"), found=quoted(number))
            )
        else:
            return f"{id} {number.lstrip('+')}" if number else id

    def schema(self) -> Schema:
        return {"type": "string", "examples": list(self.words.spellings)}


class OneOrMore(ListOf):
    def schema(self) -> Schema:
        return {"anyOf": [self.item.schema(), super().schema()]}


class Name(Text):
    """A text, or one for each language."""

    def read(self, value: Any, key: str, problems: Problems) -> Any:
        return (MapOf(Text()) if isinstance(value, Mapping) else Text()).read(value, key, problems)

    def schema(self) -> Schema:
        return {"type": ["string", "object"], "additionalProperties": {"type": "string"}}


class Sentences(ListOf):
    """Texts. A lone one is not cut at its commas."""

    def read(self, value: Any, key: str, problems: Problems) -> Any:
        read = super().read([value] if isinstance(value, str) else value, key, problems)
        return read and [each for each in read if each != ""]


class Definitions(MapOf):
    """The abilities of house rules. One that is headed by a name, as in `Peau d’écorce`, gets an id from it."""

    def read(self, value: Any, key: str, problems: Problems) -> Any:
        if (read := super().read(value, key, problems)) is None:
            return None
        found: dict[str, Any] = {}
        for title, each in read.items():
            id = "_".join(spaced_words(title).split())
            if each is None or is_an_id(title) or not (_TITLE.fullmatch(title) and is_an_id(id)):
                found[title] = each
            elif id in read or id in found:
                problems.add(join(key, title), msg("{name} is given twice", name=quoted(title)))
            else:
                found[id] = {"name": title} | each
        return found


@frozen
class HeldAbilities(MapOf):
    """A map of abilities, which may be written as a list, `["regeneration 2"]`. `usual` are their default numbers."""

    usual: Mapping[str, int] = field(default_factory=dict)

    def read(self, value: Any, key: str, problems: Problems) -> Any:
        if isinstance(value, str) and len(value) <= MAX_TEXT:
            value = self._entries(value)
        if isinstance(value, Mapping):
            return super().read(value, key, problems)
        texts, read = ListOf(Text()).read(value, key, problems), dict[str, Any]()
        for name, number in (_name_and_number(each, self.known) for each in filter(None, texts or ())):
            if (id := self.known.find(name)) is None:
                problems.add(key, self.known.why_not(name))
            elif id in read:
                problems.add(key, msg("{name} is given twice", name=quoted(name)))
            else:
                read[id] = self.usual[id] if number is None else self.item.read(number, join(key, name), problems)
        return None if texts is None else read

    def _entries(self, text: str) -> list[str]:
        """Words such as `and` part two abilities, but not a name that holds one."""

        def is_known(entry: str) -> bool:
            return self.known.find(_name_and_number(entry, self.known)[0]) is not None

        found = []
        for part in parts_of(text):
            pieces = [each.strip() for each in _JOINER.split(part.removesuffix("."))]
            if is_known(part) or not all(map(is_known, pieces)):
                pieces = [part]
            found += pieces
        return [each for each in found if is_known(each) or not is_none(each)]

    def sorted_out(self, cell: Any) -> tuple[Any, list[str]]:
        """A roster's cell less the entries that are nothing like an ability, then those entries."""
        is_a_list = isinstance(cell, list) and all(isinstance(each, str) for each in cell)
        is_a_text = isinstance(cell, str) and len(cell) <= MAX_TEXT and not cell.startswith(("[", "{"))
        if not (is_a_list or is_a_text):
            return ([], [str(cell)]) if isinstance(cell, int | float) else (cell, [])
        entries = cell if is_a_list else self._entries(cell)
        names = (_name_and_number(each[:MAX_TEXT], self.known)[0] for each in entries)
        are_meant = [bool(fold(name) and self.known.nearest(name, TYPO_RATIO)) for name in names]
        kept = tuple(each for each, is_meant in zip(entries, are_meant, strict=True) if is_meant)
        return kept, [each for each in entries if each not in kept]

    def schema(self) -> Schema:
        listed = {"type": "array", "items": {"type": "string", "examples": list(self.known.spellings)}}
        return {"anyOf": [listed, super().schema()]}
