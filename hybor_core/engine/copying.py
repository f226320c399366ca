"""Copies of a game's rules in which a variant's stand for those that they replace.

A function finds what it calls in its module's names, and so does the compiler. So each function is copied with names of
its own, which lead to the other copies. The code is shared, and the originals are never changed.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import is_dataclass
from functools import cached_property, reduce
from operator import is_, or_
from types import CellType, FunctionType, GenericAlias, ModuleType, UnionType
from typing import Any, get_origin

from pydantic import Field, create_model

from hybor_core.engine.declarations import Action, Agent
from hybor_core.frozen import frozen
from hybor_core.model import Combatant, Record, fields_of

Names = dict[str, Any]
_ENGINE = ("hybor_core.engine.", "hybor_core.model.")


@frozen(eq=False)
class Replacement:
    """`new` stands for `old`. `module` has the names of the variant's module that defines it."""

    name: str
    old: Any
    new: Any
    module: Names

    @property
    def is_constant(self) -> bool:
        """A constant is replaced by its name, since equal numbers and texts cannot be told apart."""
        return self.name.isupper() and not callable(self.old)


def package_of(names: Mapping[str, Any]) -> str:
    return f"{names.get('__package__') or names.get('__name__')}."


def twin(function: FunctionType, names: Names, closure: tuple[CellType, ...] | None) -> FunctionType:
    made = FunctionType(function.__code__, names, function.__name__, function.__defaults__, closure)
    for part in ("__module__", "__qualname__", "__doc__", "__annotations__", "__kwdefaults__", "__dict__"):
        setattr(made, part, getattr(function, part))
    return made


class Copier:
    """Copies all that leads to a function of these packages, or to something replaced. The rest is shared."""

    def __init__(self, packages: tuple[str, ...], replacements: Sequence[Replacement] = ()) -> None:
        self._packages = packages
        self._constants = {each.name: each.new for each in replacements if each.is_constant}
        self._replacing = {id(each.old): each for each in replacements if not each.is_constant}
        self._has_records = any(isinstance(each.old, type) for each in replacements)
        # Each original is kept with its copy, so that its id is never another's.
        self._made: dict[tuple[int, int], tuple[Any, Any]] = {}
        self._later: list[Callable[[], None]] = []
        self.modules: dict[int, Names] = {}
        """The names of each module that was met."""

    def latest(self, value: Any, caller: Names | None = None) -> Any:
        """What stands for a value. The module that replaces a function or an action can still call the old one."""
        while (found := self._replacing.get(id(value))) and not (
            found.module is caller and type(value) in (FunctionType, Action) and value is not caller.get(found.name)
        ):
            value = found.new
        return value

    def copy(self, value: Any, *, replaced: bool = True) -> Any:
        return self._finished(self._copy(value) if replaced else self._once(value))

    def actor(self, model: type[Combatant]) -> Any:
        """A class of actor whose fields hold the variant's records."""
        return self._finished(self._model(model))

    def _finished(self, value: Any) -> Any:
        while self._later:
            self._later.pop()()
        return value

    def is_a_games(self, names: Names) -> bool:
        return package_of(names).startswith(self._packages) and not package_of(names).startswith(_ENGINE)

    def _copy(self, value: Any, caller: Names | None = None) -> Any:
        return self._once(self.latest(value, caller), caller)

    def _once(self, value: Any, caller: Names | None = None) -> Any:
        key = id(value), id(caller if type(value) is ModuleType else None)
        if key not in self._made:
            self._made[key] = value, self._new(value, caller)
        return self._made[key][1]

    def _new(self, value: Any, caller: Names | None) -> Any:
        cls = type(value)
        if cls is FunctionType and self.is_a_games(value.__globals__):
            return self._function(value)
        if cls is ModuleType and self.is_a_games(vars(value)):
            module = ModuleType(value.__name__)
            self._fill_later(vars(module), vars(value), caller)
            return module
        if cls in (tuple, list, dict):
            old = list(value.values() if cls is dict else value)
            new = [self._copy(each) for each in old]
            return value if all(map(is_, old, new)) else cls(zip(value, new, strict=True) if cls is dict else new)
        if (is_dataclass(cls) or issubclass(cls, Agent)) and hasattr(value, "__dict__"):
            return self._declaration(value)
        return self._typed(value) if self._has_records else value

    def _fill_later(self, names: Names, originals: Names, caller: Names | None) -> None:
        """Later, since the names lead back to what is being copied."""
        self.modules[id(originals)] = originals

        def fill() -> None:
            for name, value in list(originals.items()):
                is_special = name.startswith("__")
                names[name] = value if is_special else self._copy(self._constants.get(name, value), caller)

        self._later.append(fill)

    def _function(self, function: FunctionType) -> FunctionType:
        originals = function.__globals__
        if (key := (id(originals), 0)) not in self._made:
            self._made[key] = originals, {}
            replaces = any(each.module is originals for each in self._replacing.values())
            self._fill_later(self._made[key][1], originals, originals if replaces else None)
        cells = [(CellType(), each) for each in function.__closure__ or ()]
        made = twin(function, self._made[key][1], tuple(new for new, _ in cells) or None)

        def fill() -> None:
            for new, old in cells:
                new.cell_contents = self._copy(old.cell_contents)
            for part in ("__annotations__", "__defaults__", "__kwdefaults__"):
                setattr(made, part, self._copy(getattr(function, part)))

        self._later.append(fill)
        return made

    def _declaration(self, value: Any) -> Any:
        cls = type(value)
        parts = {k: each for k, each in vars(value).items() if not isinstance(getattr(cls, k, None), cached_property)}
        if (copied := self._copy(parts)) is parts:
            return value
        made = object.__new__(cls)
        vars(made).update(copied)
        return made

    def _typed(self, value: Any) -> Any:
        """A type, or a constant record, with the variant's records in it."""
        if origin := get_origin(value):
            if (arguments := self._copy(old := getattr(value, "__args__", ()))) is old:
                return value
            if origin is UnionType:
                return reduce(or_, arguments)
            return origin[arguments] if isinstance(value, GenericAlias) else value.copy_with(arguments)
        if isinstance(value, type) and issubclass(value, Record) and not issubclass(value, Combatant):
            return self._model(value)
        if issubclass(type(value), Record) and (model := self._copy(type(value))) is not type(value):
            return model.model_construct(**self._copy(dict(value)))
        return value

    def _model(self, model: type[Record]) -> Any:
        fields: dict[str, Any] = {}
        for name in fields_of(model) if self._has_records else ():
            old = model.model_fields[name]
            if (annotation := self._copy(old.annotation)) is not old.annotation:
                factory = self._copy(old.default_factory)
                info = Field(default_factory=factory) if factory else Field(self._copy(old.default))
                info.metadata += old.metadata
                fields[name] = annotation, info
        return extended(model, fields=fields) if fields else model


def extended(model: type[Record], *others: type[Record], fields: Mapping[str, Any]) -> Any:
    """A subclass that errors place where the class is written."""
    made = create_model(model.__name__, __base__=(model, *others), __module__=model.__module__, **fields)
    made.__firstlineno__ = vars(model).get("__firstlineno__")  # type: ignore[attr-defined]
    return made
