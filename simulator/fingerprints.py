"""All that the compiler can read of a game, as one digest: where two are the same, so is what is compiled.

It follows live objects, not files, since a constant may come from anywhere: a data file, the environment, a library.
A function counts for its source and for every value that its source names, as the compiler would look it up.
"""

import builtins
import linecache
import pickle
import re
import sys
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from enum import Enum
from functools import cache, cached_property, partial
from hashlib import sha256
from io import BytesIO
from operator import itemgetter
from pathlib import PurePath
from types import FunctionType, MappingProxyType, MethodType, ModuleType
from typing import Any, TypeVar, get_args, get_origin

from hybor_core.engine import loop
from hybor_core.engine.abilities import Abilities
from hybor_core.engine.game import Game
from hybor_core.engine.parameters import hints_of
from hybor_core.model import Record, fields_of

_PLAIN = {type(None), bool, int, float, str, bytes, tuple, list, dict}
# What a game or its abilities were made from, and what they remember.
_NEVER_READ = {Game: ("base", "recipe", "_texts"), Abilities: ("_relatives", "_narrowed")}
_GAP = r"(?:[\s\\)]|#.*+)*+"
_DOTTED = re.compile(rf"\b(\w++)(?={_GAP}\.{_GAP}(\w+))")
_ABSENT = object()


class Fingerprint(pickle.Pickler):
    """Of some values and all that they lead to. Needs the game in force. `files` are the sources that were read.

    Pickle writes the plain data, quickly. Any other object is written as a number, and its parts follow.
    """

    def __init__(self, *values: object) -> None:
        super().__init__(written := BytesIO())
        self.fast = True  # or else equal texts would differ by whether they are one object
        self.files: dict[str, list[str]] = {}
        self._met: list[Any] = []
        self._numbers: dict[int, int] = {}
        self.dump(values)
        # The list grows as it is read.
        for each in self._met:
            self.dump(list(self._parts(each)))
        self.digest = sha256(written.getbuffer()).hexdigest()

    def persistent_id(self, value: Any) -> int | None:
        if type(value) in _PLAIN:
            return None
        if id(value) not in self._numbers:
            self._numbers[id(value)] = len(self._met)
            self._met.append(value)
        return self._numbers[id(value)]

    def _parts(self, value: Any) -> Iterator[object]:
        cls = type(value)
        if cls is FunctionType:
            yield from self._function(value)
        elif origin := get_origin(value):
            yield from (origin, get_args(value))
        elif issubclass(cls, type):
            yield from _class(value)
        elif cls is TypeVar:
            yield value.__bound__
        else:
            yield cls
            yield from _instance(value)

    def _function(self, function: Any) -> Iterator[object]:
        code, names = function.__code__, function.__globals__
        yield from (function.__module__, function.__name__, code.co_filename, code.co_firstlineno)
        if _is_a_library(names.get("__name__", "")):
            return
        yield from (code.co_varnames, code.co_cellvars, function.__defaults__, function.__kwdefaults__, vars(function))
        with suppress(NameError, TypeError):  # then it is no rule
            yield tuple(hints_of(function).items())
        if code.co_filename not in self.files:
            linecache.checkcache(code.co_filename)
            self.files[code.co_filename] = linecache.getlines(code.co_filename, names)
            yield sha256("".join(self.files[code.co_filename]).encode()).hexdigest()
        source, after = _source_of(function, self.files[code.co_filename]), defaultdict(set)
        for owner, attribute in _DOTTED.findall(source):
            after[owner].add(attribute)

        def read(word: str, value: object) -> Iterator[object]:
            yield word, value
            for attribute in sorted(after.get(word, ())):
                if (found := getattr(value, attribute, _ABSENT)) is not _ABSENT:
                    yield from read(attribute, found)

        cells = {
            name: each.cell_contents for name, each in zip(code.co_freevars, function.__closure__ or (), strict=True)
        }
        words = set(re.findall(r"\w+", source))
        for scope in (cells, names, vars(builtins)):
            for word in sorted(words & scope.keys()):
                yield from read(word, scope[word])


@cache
def _is_a_library(module: str) -> bool:
    """Python's or pydantic's. Nothing of theirs compiles, and a rule reads their values only with a dot."""
    package = module.partition(".")[0]
    file = getattr(sys.modules.get(package), "__file__", None) or sys.base_prefix
    is_standard = package in sys.stdlib_module_names and file.startswith(sys.base_prefix)
    return is_standard or package in ("pydantic", "pydantic_core", "typing_extensions")


def _source_of(function: Any, lines: list[str]) -> str:
    """A function's lines. The last ones may have left no bytecode."""
    first = function.__code__.co_firstlineno
    last = max(filter(None, map(itemgetter(2), function.__code__.co_lines())), default=first)
    last = next((at for at in range(last, len(lines)) if lines[at][0] not in " \t\n#)]"), len(lines))
    return unicodedata.normalize("NFKC", "".join(lines[first - 1 : last]))


def _class(cls: Any) -> Iterator[object]:
    yield from (cls.__module__, cls.__name__, cls.__bases__, vars(cls).get("KIND"), vars(cls).get("ACTORS"))
    if issubclass(cls, Enum):
        yield tuple((name, member.name, member.value) for name, member in cls.__members__.items())
    elif issubclass(cls, Record):
        for spec in fields_of(cls).values():
            yield spec.name, spec.kind, spec.declared, spec.link, spec.required, spec.default and spec.default()


def _instance(value: Any) -> Iterator[object]:
    cls = type(value)
    if issubclass(cls, dict | MappingProxyType):
        yield from value.items()
    elif issubclass(cls, list | tuple):
        yield from value
    elif issubclass(cls, set | frozenset):
        yield from sorted(value, key=repr)
    elif issubclass(cls, int | str | range | Enum | PurePath):
        yield repr(value)
    elif cls is MethodType:
        yield value.__func__, value.__self__
    elif cls is partial:
        yield value.func, value.args, value.keywords
    if issubclass(cls, Enum | ModuleType) or (_is_a_library(cls.__module__) and not issubclass(cls, Record)):
        yield getattr(value, "__name__", None), getattr(value, "__module__", None)
        return
    if cls is Game:
        yield value.folders, [value.texts().own_options(id) for id in value.questions]
        yield [each for each in vars(loop).values() if type(each) is FunctionType]
    slots = {name: getattr(value, name, None) for each in cls.__mro__ for name in vars(each).get("__slots__", ())}
    for name, part in sorted((getattr(value, "__dict__", None) or slots).items()):
        if name not in _NEVER_READ.get(cls, ()) and not isinstance(getattr(cls, name, None), cached_property):
            yield name, part
