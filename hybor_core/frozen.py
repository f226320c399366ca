"""`@frozen`: a frozen dataclass that is quick to declare.

`dataclass` compiles six methods for each class. With our hundred classes, that was an eighth of a short command. Here
`__init__` alone is compiled, and only for a class that is used.
"""

from collections.abc import Callable
from dataclasses import MISSING, FrozenInstanceError, dataclass, field, fields, is_dataclass
from functools import partial
from operator import attrgetter
from reprlib import recursive_repr
from typing import Any, TypeVar, dataclass_transform, overload

T = TypeVar("T")


@overload
def frozen(cls: type[T], /) -> type[T]: ...
@overload
def frozen(*, eq: bool = True, kw_only: bool = False) -> Callable[[type[T]], type[T]]: ...
@dataclass_transform(frozen_default=True, field_specifiers=(field,))
def frozen(cls: Any = None, /, *, eq: bool = True, kw_only: bool = False) -> Any:
    """As `@dataclass(frozen=True)`."""
    if cls is None:
        return partial(frozen, eq=eq, kw_only=kw_only)
    cls.__doc__ = cls.__doc__ or cls.__name__  # `dataclass` would work one out, slowly
    # Only a subclass must be declared frozen, like its base.
    dataclass(init=False, repr=False, eq=False, frozen=is_dataclass(cls), kw_only=kw_only)(cls)
    declared = cls.__dataclass_params__
    declared.init, declared.repr, declared.eq, declared.frozen = True, True, eq, True
    methods = {"__init__": _Initialiser(cls), "__repr__": _repr, "__setattr__": _set, "__delattr__": _delete}
    if eq:
        compared = _getter([each.name for each in fields(cls) if each.compare])
        hashed = _getter([each.name for each in fields(cls) if (each.compare if each.hash is None else each.hash)])
        methods["__eq__"] = lambda a, b: (
            a is b or (compared(a) == compared(b) if a.__class__ is b.__class__ else NotImplemented)
        )
        methods["__hash__"] = lambda self: hash(hashed(self))
    for name in methods.keys() - vars(cls).keys():
        setattr(cls, name, methods[name])
    return cls


def _getter(names: list[str]) -> Callable[[object], tuple[Any, ...]]:
    return attrgetter(*names) if len(names) > 1 else lambda self: tuple(getattr(self, name) for name in names)


class _Initialiser:
    """Stands for a class's `__init__`, and writes it when it is first needed."""

    def __init__(self, cls: Any) -> None:
        self._cls = cls

    def __get__(self, instance: object, owner: type | None = None) -> Any:
        cls, scope = self._cls, {"__name__": self._cls.__module__, "_set": object.__setattr__, "_MISSING": MISSING}
        parameters, values = {False: ["self"], True: list[str]()}, []
        for each in fields(cls):
            name, is_made = each.name, each.default_factory is not MISSING
            scope[f"_for_{name}"] = each.default_factory if is_made else each.default
            default = "=_MISSING" if is_made else "" if each.default is MISSING else f"=_for_{name}"
            parameters[bool(each.kw_only)] += [name + default] * each.init
            value = f"_for_{name}()" if is_made else f"_for_{name}"
            if each.init:
                value = f"{value} if {name} is _MISSING else {name}" if is_made else name
            values.append(f"{name!r}: {value}")
        signature = ", ".join([*parameters[False], *["*"] * bool(parameters[True]), *parameters[True]])
        after = "; self.__post_init__()" * hasattr(cls, "__post_init__")
        exec(
            f"def __init__({signature}): _set(self, '__dict__', {{**self.__dict__, {', '.join(values)}}}){after}", scope
        )
        init = cls.__init__ = scope["__init__"]
        init.__qualname__ = f"{cls.__qualname__}.__init__"
        init.__annotations__ = {each.name: each.type for each in fields(cls) if each.init} | {"return": None}
        return init.__get__(instance, owner)


@recursive_repr()
def _repr(self: Any) -> str:
    shown = (f"{each.name}={getattr(self, each.name)!r}" for each in fields(self) if each.repr)
    return f"{type(self).__qualname__}({', '.join(shown)})"


def _set(self: Any, name: str, value: object) -> None:
    _refuse_change(self, name, "assign to")
    object.__setattr__(self, name, value)


def _delete(self: Any, name: str) -> None:
    _refuse_change(self, name, "delete")
    object.__delattr__(self, name)


def _refuse_change(self: Any, name: str, change: str) -> None:
    """A plain subclass may have attributes of its own."""
    if name in self.__dataclass_fields__ or "__dataclass_fields__" in vars(type(self)):
        raise FrozenInstanceError(f"cannot {change} field {name!r}")
