"""The types that rules may use, read from annotations. The compiler, the codecs and the exporters share them."""

import inspect
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import IntEnum
from functools import cache
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Self, TypeVar, Union, get_args, get_origin

from hybor_core.engine.dice import Dice, Pool
from hybor_core.engine.exactness import is_exact, too_large
from hybor_core.engine.fields import Declared, Role
from hybor_core.engine.records import Combatant, Record, declaration_of
from hybor_core.engine.table import Table
from hybor_core.errors import GameError, hinted
from hybor_core.language import tr

Tag = Literal["int", "bool", "text", "enum", "fighter", "record", "list", "set", "map", "pool", "dice", "table", "none"]


@dataclass(frozen=True)
class Kind:
    """A type. `cls` is the enum or record, `item` what a list or map holds; a `fixed` list is a tuple."""

    tag: Tag
    cls: Any = None
    item: "Kind | None" = None
    optional: bool = False
    fixed: bool = False

    @property
    def element(self) -> "Kind":
        assert self.item is not None, f"{self.tag} holds nothing"
        return self.item

    @property
    def id(self) -> str:
        """The name of an enum or record in texts and stored data."""
        return re.sub(r"(?<=[a-z0-9])(?=[A-Z])", "_", self.cls.__name__).lower() if self.cls else self.tag

    def __str__(self) -> str:
        """For messages, so it follows the language."""
        name = self.cls.__name__ if self.cls else tag_in_words(self.tag)
        name = tr(f"{name} of {self.item}", f"{name} de {self.item}") if self.item else name
        return tr(f"{name} or None", f"{name} ou None") if self.optional else name


def tag_in_words(tag: str) -> str:
    french = {"text": "texte", "fighter": "combattant", "list": "liste", "set": "ensemble", "map": "dictionnaire"}
    return tr(tag, french.get(tag, tag))


INT, BOOL, TEXT, NONE = Kind("int"), Kind("bool"), Kind("text"), Kind("none")
FIGHTER, POOL, DICE, TABLE = Kind("fighter"), Kind("pool"), Kind("dice"), Kind("table")
_PLAIN = {int: INT, bool: BOOL, str: TEXT, None: NONE, NoneType: NONE, Pool: POOL, Dice: DICE, Self: FIGHTER}


def kind_of(annotation: Any) -> Kind:
    """Raises `TypeError` for a type that rules may not use."""
    origin, arguments = get_origin(annotation), get_args(annotation)
    if origin is Annotated:
        return kind_of(arguments[0])
    if isinstance(annotation, TypeVar):
        return kind_of(annotation.__bound__)
    if origin in (Union, UnionType) and len(arguments) == 2 and NoneType in arguments:
        inner = kind_of(next(argument for argument in arguments if argument is not NoneType))
        if inner.tag in ("fighter", "enum"):
            return replace(inner, optional=True)
    elif Table in (annotation, origin):
        return TABLE
    elif origin in (list, Sequence) or (origin is tuple and len(set(arguments) - {...}) == 1):
        return Kind("list", item=kind_of(arguments[0]), fixed=origin is not list)
    elif origin is set and kind_of(arguments[0]) == FIGHTER:
        return Kind("set", item=FIGHTER)
    elif origin is dict and arguments == (str, int):
        return Kind("map", item=INT)
    elif origin is None and annotation in _PLAIN:
        return _PLAIN[annotation]
    elif isinstance(annotation, type):
        if issubclass(annotation, Combatant):
            return FIGHTER
        if issubclass(annotation, Record):
            return Kind("record", annotation)
        if issubclass(annotation, IntEnum):
            return Kind("enum", annotation)
    name = annotation if origin else getattr(annotation, "__name__", annotation)
    raise TypeError(tr(f"rules cannot use the type {name}", f"une règle ne peut pas utiliser le type {name}"))


def why_no_kind(what: str, error: TypeError | NameError) -> str:
    """Why the annotation of `what` could not be read."""
    if isinstance(error, NameError):
        return tr(f"{what}: `{error.name}` is not defined", f"{what} : `{error.name}` n’est pas défini")
    return tr(f"{what}: {error}", f"{what} : {error}")


@dataclass(frozen=True)
class FieldSpec:
    name: str
    kind: Kind
    declared: Declared
    required: bool

    @property
    def role(self) -> Role:
        return self.declared.role


@cache
def fields_of(model: type[Record]) -> dict[str, FieldSpec]:
    """A model's fields, in the order declared."""
    model.model_rebuild()
    specs = {}
    for name, info in model.model_fields.items():
        try:
            specs[name] = FieldSpec(name, kind_of(info.annotation), declaration_of(info), info.is_required())
        except TypeError as error:
            hint = tr(
                "use int, bool, str, an IntEnum, a record, a list of these, or dict[str, int]",
                "utilisez int, bool, str, un IntEnum, un Record, une liste de l’un d’eux, ou dict[str, int]",
            )
            raise GameError(hinted(place_of_field(model, name), why_no_kind(f"`{name}`", error), hint)) from None
        declared, kind = specs[name].declared, specs[name].kind
        if not is_exact((info.default, declared.least, declared.most, (kind.item or kind).cls)):
            raise GameError(too_large(place_of_field(model, name), name))
    return specs


def place_of_field(model: type[Record], name: str) -> str:
    lines, first = inspect.getsourcelines(model)
    line = first + next((at for at, text in enumerate(lines) if text.lstrip().startswith(f"{name}:")), 0)
    return f"{inspect.getsourcefile(model)}:{line}"
