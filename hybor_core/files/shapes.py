"""What a value of a file may be. A shape reads a value tolerantly into its one canonical form, and gives the
JSON Schema of that form. Where it cannot read a value, it notes a problem and gives None."""

import re
import unicodedata
from collections.abc import Mapping
from dataclasses import field
from functools import cached_property
from typing import Any, Protocol

from hybor_core.files.toml_writing import NO_VALUE
from hybor_core.frozen import frozen
from hybor_core.language import Language
from hybor_core.locale import message_language, msg, msg_in
from hybor_core.model import LARGEST_NUMBER, Bound, resolve
from hybor_core.model.formulas import read_formula
from hybor_core.parsing.limits import MAX_LIST, MAX_TEXT
from hybor_core.parsing.problems import Problems, join, over_limit
from hybor_core.parsing.spelling import Words, fold_name, quoted, spaced_words

Schema = dict[str, Any]

# "1,000" and "1.000" may be one or a thousand, so three zeros do not pass.
_WHOLE = re.compile(r"([+-]?) ?(\d{1,18}|\d{1,3}(?: \d{3}){1,5})(?:[.,]0{1,2})?")
_SCIENTIFIC = re.compile(r"[+-]?\d(?:[.,]\d{1,15})?[eE]\+?0?\d")
_TOO_LONG_TO_SHOW = 10**18
_DASHES = str.maketrans("−–—‐", "----")
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f\ud800-\udfff]")
_SEPARATOR = re.compile(r"[;,|\n]")
_NAME_AND_NUMBER = re.compile(r"(.*?[^\s:=(])[\s:=(]{1,9}([+−-]?\d{1,9})\)?", re.S)
_MISTYPED_NO = re.compile(r"f[alse]{3,5}|f[aux]{2,4}|n[no]{1,3}|non?\W.*")
_ESCAPES = str.maketrans({"\\": "/", "\t": "/t", "\n": "/n", "\r": "/r", "\f": "/f", "\b": "/b"})
_NONES = (NO_VALUE, "–", "—", "none", "aucun", "aucune")
_SWITCHES = {
    **dict.fromkeys(("true", "yes", "y", "oui", "o", "vrai", "x", "1"), True),
    **dict.fromkeys(("false", "no", "n", "non", "faux", "0"), False),
}


class Shape(Protocol):
    def read(self, value: Any, key: str, problems: Problems) -> Any: ...

    def schema(self) -> Schema: ...


def _refuse(value: Any, key: str, problems: Problems, wanted: str) -> Any:
    found = msg("a table") if isinstance(value, Mapping) else None
    found = found or (msg("a list") if isinstance(value, list) else quoted(value))
    problems.add(key, msg("{wanted} is needed, not {found}", wanted=wanted, found=found), standalone=True)


def whole_number(value: Any) -> int | None:
    if isinstance(value, float):
        return int(value) if value.is_integer() else None
    if isinstance(value, str):
        text = unicodedata.normalize("NFKC", value).strip().translate(_DASHES)
        if _SCIENTIFIC.fullmatch(text):
            return whole_number(float(text.replace(",", ".")))
        found = _WHOLE.fullmatch(text)
        return int(found[1] + found[2].replace(" ", "")) if found else None
    return int(value) if isinstance(value, int) and not isinstance(value, bool) else None


def _switch(value: Any) -> bool | None:
    if isinstance(value, bool):
        return value
    if (number := whole_number(value)) is not None:
        return {0: False, 1: True}.get(number)
    return _SWITCHES.get(fold_name(value).removesuffix(".")) if isinstance(value, str) else None


@frozen
class Number:
    """A whole number. A `tally` counts uses, and takes a yes for 1."""

    least: Bound = -LARGEST_NUMBER
    most: Bound = LARGEST_NUMBER
    tally: bool = False

    def read(self, value: Any, key: str, problems: Problems) -> Any:
        number = whole_number(value)
        if number is None and self.tally and (used := _switch(value)) is not None:
            number = int(used)
        if number is None:
            return _refuse(value, key, problems, msg("a whole number"))
        least, most = resolve(self.least), resolve(self.most)
        if least <= number <= most:
            return number
        shown = number if abs(number) < _TOO_LONG_TO_SHOW else msg("this number")
        cause = msg("{shown} is not between {least} and {most}", shown=shown, least=least, most=most)
        # House rules may move a bound.
        problems.add(key, cause, standalone=isinstance(self.least if number < least else self.most, int))

    def schema(self) -> Schema:
        # A bound that house rules can move is left to `hybor check`.
        bounds = {name: each for name, each in (("minimum", self.least), ("maximum", self.most)) if type(each) is int}
        return {"type": ["integer", "boolean"] if self.tally else "integer", **bounds}


@frozen
class Switch:
    """A yes or a no. `words` are further spellings of them."""

    words: Words = field(default_factory=lambda: Words([]))

    def read(self, value: Any, key: str, problems: Problems) -> Any:
        word = self.words.find(value) if isinstance(value, str) else None
        found = _switch(word or value)
        return _refuse(value, key, problems, msg("true or false")) if found is None else found

    def schema(self) -> Schema:
        return {"type": "boolean"}


class PlayerSwitch(Switch):
    """A switch that takes a player's name for a yes. Words listed as `unsure`, and typos for a no, are not names."""

    def read(self, value: Any, key: str, problems: Problems) -> Any:
        return True if self.is_name(value) else super().read(value, key, problems)

    def is_name(self, value: Any) -> bool:
        if not isinstance(value, str) or _switch(value) is not None or self.words.meanings(value):
            return False
        if "no" in map(self.words.find, spaced_words(value).split()):  # as in `Friendly NPC`
            return False
        return any(map(str.isalpha, value)) and not _MISTYPED_NO.fullmatch(fold_name(value))


class Text:
    def read(self, value: Any, key: str, problems: Problems) -> Any:
        # A spreadsheet turns a name such as 47 into a number.
        if (
            not isinstance(value, str)
            and (number := whole_number(value)) is not None
            and abs(number) < _TOO_LONG_TO_SHOW
        ):
            return str(number)
        if not isinstance(value, str):
            return _refuse(value, key, problems, msg("text in quotes"))
        if len(value) > MAX_TEXT:
            problems.add(key, over_limit(MAX_TEXT, msg_in("of a text", "characters")))
        elif _CONTROL.search(value):
            said = quoted(value)
            problems.add(key, msg("{said} has a control character", said=said))
        else:
            return unicodedata.normalize("NFC", value).strip()

    def schema(self) -> Schema:
        return {"type": "string"}


class Formula(Text):
    """Dice and numbers, such as `2d6+3`."""

    def read(self, value: Any, key: str, problems: Problems) -> Any:
        text = super().read(value, key, problems)
        try:
            return text and read_formula("" if text in _NONES else text).formula()
        except ValueError as error:
            cause = msg("{said} is not a dice formula: {why}", said=quoted(text), why=error)
            problems.add(key, cause, standalone=True)


class FilePath(Text):
    """A path. It may be a Windows one, in which TOML has already read the `\\t` of `lists\\team.csv` as a tab."""

    def read(self, value: Any, key: str, problems: Problems) -> Any:
        return super().read(value.translate(_ESCAPES) if isinstance(value, str) else value, key, problems)


@frozen
class Choice:
    words: Words

    def read(self, value: Any, key: str, problems: Problems) -> Any:
        word = ("yes" if value else "no") if isinstance(value, bool) else Text().read(value, key, problems)
        found = None if word is None else self.words.find(word)
        if found is None and word is not None:
            problems.add(key, self.words.why_not(word), standalone=not self.words.are_names)
        return found

    def schema(self) -> Schema:
        return {"type": "string", "enum": list(self.words.spellings)}


def is_none(value: Any) -> bool:
    return value is None or (isinstance(value, str) and fold_name(value) in _NONES)


@frozen
class OrNone:
    """A value that may be none. TOML has no such value, so its canonical form is `NO_VALUE`."""

    shape: Shape

    def read(self, value: Any, key: str, problems: Problems) -> Any:
        is_its_own = isinstance(self.shape, Choice) and isinstance(value, str) and self.shape.words.meanings(value)
        if is_none(value) and not is_its_own:
            return NO_VALUE
        return self.shape.read(value, key, problems)

    def schema(self) -> Schema:
        schema = self.shape.schema()
        return schema | ({"enum": [*schema["enum"], NO_VALUE]} if "enum" in schema else {})


class Deferred:
    """A value that is read once more of the file is known."""

    def read(self, value: Any, key: str, problems: Problems) -> Any:
        return value

    def schema(self) -> Schema:
        return {}


def parts_of(text: str) -> list[str]:
    return [part.strip() for part in _SEPARATOR.split(text) if part.strip()]


@frozen
class ListOf:
    """A list. It may also be written as one text, `a, b`; a named record with a number then reads `Name +2`."""

    item: Shape

    def read(self, value: Any, key: str, problems: Problems) -> Any:
        if isinstance(value, str) and len(value) <= MAX_TEXT:
            value = parts_of(value)
        elif isinstance(value, Mapping) and isinstance(self.item, Group):
            value = [value]
        if not isinstance(value, list | tuple):
            return _refuse(value, key, problems, msg("a list in [ ]"))
        if len(value) > MAX_LIST:
            problems.add(key, over_limit(MAX_LIST, msg("entries")))
            return None
        entries = (self._spelt_out(each) if isinstance(each, str) and len(each) <= MAX_TEXT else each for each in value)
        return [self.item.read(each, join(key, at), problems) for at, each in enumerate(entries)]

    def _spelt_out(self, part: str) -> Any:
        if not isinstance(self.item, Group) or "name" not in self.item.keys:
            return part
        numbers = [id for id, each in self.item.keys.items() if isinstance(each.shape, Number)]
        found = _NAME_AND_NUMBER.fullmatch(part) if len(numbers) == 1 else None
        return {"name": found[1], numbers[0]: found[2]} if found else {"name": part}

    def schema(self) -> Schema:
        return {"type": "array", "items": self.item.schema()}


def _given_twice(name: str) -> str:
    return msg("{name} is given twice", name=quoted(name))


@frozen
class MapOf:
    """A table whose keys users choose, unless it is `closed`; the `known` ones are respelt.

    Also written as one text, `a 1, b 2`.
    """

    item: Shape
    known: Words = field(default_factory=lambda: Words([]))
    closed: bool = False

    def read(self, value: Any, key: str, problems: Problems) -> Any:
        if isinstance(value, str) and len(value) <= MAX_TEXT:
            found = [_NAME_AND_NUMBER.fullmatch(part) for part in parts_of(value)]
            pairs = [(each[1], each[2]) for each in found if each] if all(found) else None
        else:
            pairs = list(value.items()) if isinstance(value, Mapping) else None
        if pairs is None and isinstance(value, str) and isinstance(self.item, Number):
            return _refuse(value, key, problems, msg("a list such as “a 1, b 2”"))
        if pairs is None:
            return _refuse(value, key, problems, msg("a table in {{ }}"))
        if len(pairs) > MAX_LIST:
            problems.add(key, over_limit(MAX_LIST, msg("entries")))
            return None
        read, seen = {}, set()
        for written, each in pairs:
            name = Text().read(written, key, problems) or ""
            name = self.known.find(name) or name
            if not name:
                problems.add(key, msg("a key cannot be empty"))
            elif self.closed and name not in self.known.spellings:
                problems.add(join(key, written), self.known.why_not(name))
            elif fold_name(name) in seen:
                problems.add(join(key, written), _given_twice(name))
            seen.add(fold_name(name))
            read[name] = self.item.read(each, join(key, written), problems)
        return read

    def schema(self) -> Schema:
        item = self.item.schema()
        return {"type": "object", "properties": dict.fromkeys(self.known.spellings, item), "additionalProperties": item}


@frozen
class Key:
    """One key of a `Group`. `about` describes it in each language."""

    shape: Shape
    spellings: tuple[str, ...] = ()
    about: Mapping[Language, str] = field(default_factory=dict)
    required: bool = False

    @property
    def description(self) -> str:
        return self.about.get(message_language()) or self.about.get("en", "")


@frozen
class Group:
    """A table with fixed keys. It keeps those that it could read."""

    keys: Mapping[str, Key]

    @cached_property
    def words(self) -> Words:
        return Words({id: each.spellings for id, each in self.keys.items()})

    def read(self, value: Any, key: str, problems: Problems) -> Any:
        read = self.read_some(value, key, problems)
        if read is not None:
            self.require({self.words.find(name) for name in value if value[name] is not None}, key, problems)
        return read

    def read_some(self, value: Any, key: str, problems: Problems) -> dict[str, Any] | None:
        """Like `read`, but any key may be left out."""
        if not isinstance(value, Mapping):
            _refuse(value, key, problems, msg("a table in {{ }}"))
            return None
        read, seen = {}, set()
        for name, each in value.items():
            id = self.words.find(name)
            if id is None:
                problems.add(join(key, name), self.why_not(name, problems), standalone=True)
            elif id in seen:
                problems.add(join(key, name), _given_twice(id), standalone=True)
            elif each is not None or isinstance(self.keys[id].shape, OrNone):
                seen.add(id)
                if (found := self.keys[id].shape.read(each, join(key, name), problems)) is not None:
                    read[id] = found
        return read

    def why_not(self, name: str, problems: Problems) -> str:
        """Why a key is refused. The allowed ones are listed once in a file's messages."""
        cause = self.words.why_not(name, listing=tuple(self.keys) not in problems.listed)
        if not self.words.nearest(name):
            problems.listed.add(tuple(self.keys))
        return cause

    def require(self, given: Any, key: str, problems: Problems) -> None:
        for id, each in self.keys.items():
            if each.required and id not in given:
                problems.add(join(key, self.words.local(id)), msg("this key is needed"))

    def given(self, value: Any, id: str) -> Any:
        """What a table holds, unread, under any spelling of a key."""
        names = value if isinstance(value, Mapping) else ()
        return next((value[name] for name in names if self.words.find(name) == id), None)

    def schema(self) -> Schema:
        properties = {
            id: each.shape.schema() | ({"description": each.description} if each.description else {})
            for id, each in self.keys.items()
        }
        required = [id for id, each in self.keys.items() if each.required]
        schema = {"type": "object", "properties": properties, "additionalProperties": False}
        return schema | ({"required": required} if required else {})


class GroupOrNone(Group):
    """A record that may be missing, as in an empty hand. Unlike an `OrNone`, it has a column for each key."""

    def read(self, value: Any, key: str, problems: Problems) -> Any:
        return NO_VALUE if is_none(value) else super().read(value, key, problems)

    def schema(self) -> Schema:
        return {"anyOf": [super().schema(), {"const": NO_VALUE}]}
