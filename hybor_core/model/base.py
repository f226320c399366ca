"""What every kind of value offers. `exporters/runtime/values.js` has the same classes in JavaScript.

A value has two forms. Rules work on the live one. The plain one is JSON: it is stored, compared and sent to
JavaScript. In it an enum is its lower-case name and a fighter is its index.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from random import Random
from typing import Any, ClassVar, NamedTuple, Protocol

from hybor_core.frozen import frozen
from hybor_core.locale import msg
from hybor_core.model.fields import CHANGED_IN_PLAY, NO_BOUNDS, Bounds, Declared, FromRules, Role, resolve

Plain = dict[str, Any]


class Labels(Protocol):
    """Texts by their dotted key."""

    def __getitem__(self, key: str, /) -> str: ...


class Slot(Protocol):
    """A field or a parameter: a named place for a value."""

    @property
    def name(self) -> str: ...
    @property
    def kind(self) -> "Kind": ...
    @property
    def limits(self) -> Bounds: ...
    @property
    def link(self) -> str: ...


class Node(NamedTuple):
    """A plain value inside another. `spec` is the nearest field that holds it, whose bounds it has."""

    path: tuple[str | int, ...]
    spec: "FieldSpec | None"
    kind: "Kind"
    value: Any


@dataclass
class Definitions:
    """The enums and records that a schema names, by id."""

    enums: Plain = field(default_factory=dict)
    records: Plain = field(default_factory=dict)
    models: Plain = field(default_factory=dict)


@frozen
class Kind:
    """The type of a value. Code outside a target's table asks what a kind can do, never which one it is.

    Args:
        cls: The enum or the record.
        item: What a list, a set or a map holds.
        optional: The value may be None.
        fixed: A list that cannot be changed, such as a tuple.
    """

    cls: Any = None
    item: "Kind | None" = None
    optional: bool = False
    fixed: bool = False

    tag: ClassVar[str]
    """The kind's name in a schema, and its key in a target's table."""
    python_type: ClassVar[Any] = object
    is_plain: ClassVar[bool] = False
    """The live and plain forms are the same."""
    is_scalar: ClassVar[bool] = False
    """Fits one form control or one attribute, so a player can give it."""
    is_numeric: ClassVar[bool] = False
    """Stands for a whole number in arithmetic and in macros."""
    has_bounds: ClassVar[bool] = False
    """Is a quantity: any whole number between two bounds."""
    is_switch: ClassVar[bool] = False
    """Is on or off."""
    is_choice: ClassVar[bool] = False
    """Is picked by name from a list, so a form shows it as a drop-down."""
    is_free_text: ClassVar[bool] = False
    """Users may type anything as its value."""
    is_formula: ClassVar[bool] = False
    """Is typed as dice and numbers, and refused if it cannot be read."""
    is_reference: ClassVar[bool] = False
    """Points at one fighter of the table."""
    is_mutable: ClassVar[bool] = False
    """Has parts, so a change made under one name shows under every other."""
    is_sequence: ClassVar[bool] = False
    """Has entries in an order, which users add and remove."""
    has_keys: ClassVar[bool] = False
    """Has entries under keys that users choose."""
    goes_by_position: ClassVar[bool] = False
    """Scripts and reports give it as its place in a list, from 1."""
    may_be_optional: ClassVar[bool] = False

    def __str__(self) -> str:
        """The type, for messages."""
        name = self.cls.__name__ if self.cls else self.noun()
        name = msg("{name} of {item}", name=name, item=self.item) if self.item else name
        return msg("{name} or None", name=name) if self.optional else name

    def noun(self) -> str:
        return self.tag

    @property
    def id(self) -> str:
        """The name of an enum or a record in texts and stored data."""
        return self.tag

    @property
    def element(self) -> "Kind":
        assert self.item is not None, f"{self.tag} holds nothing"
        return self.item

    @property
    def fields(self) -> Mapping[str, "FieldSpec"]:
        """A record's fields. Other kinds have none."""
        return {}

    @property
    def attributes(self) -> Mapping[str, "Kind"]:
        """What rules may read from it with a dot. Its live form has them in Python and in JavaScript."""
        return {name: spec.kind for name, spec in self.fields.items()}

    @property
    def members(self) -> list[Any]:
        """Every live value but None, for a kind that has a short list of them. Else empty."""
        return []

    @cached_property
    def choices(self) -> list[Any]:
        """The plain `members`, then None if it is allowed. Empty where there are no members."""
        choices = [self.encode(each) for each in self.members]
        return [*choices, None] if choices and self.optional else choices

    def nested(self) -> Iterator["Kind"]:
        """This kind, then every kind inside it at any depth."""
        yield self
        for inner in (self.item,) if self.item else (spec.kind for spec in self.fields.values()):
            yield from inner.nested()

    @cached_property
    def holds_fighters(self) -> bool:
        """Whether it points at a fighter, at any depth."""
        return any(each.is_reference for each in self.nested())

    @property
    def only_fighters(self) -> bool:
        """Whether it is a fighter or a collection of fighters, which means nothing away from its table."""
        return self.item.only_fighters if self.item else self.is_reference

    @property
    def names_actors(self) -> bool:
        """Whether its annotation says which classes of actor it may point at."""
        return False

    def is_like(self, other: "Kind") -> bool:
        """Whether both are the same type, leaving aside None and what they hold."""
        return type(self) is type(other) and self.cls is other.cls

    def covers(self, model: type[Any]) -> bool:
        """Whether it may point at an actor of this class."""
        return True

    def admits(self, live: Any) -> bool:
        """Whether a live value points at no actor of another kind than its annotation names."""
        return self.item is None or not self.only_fighters or all(map(self.item.admits, live))

    def is_type_of(self, live: Any) -> bool:
        """Whether a value written in Python, such as a default, has this type."""
        return self.optional if live is None else isinstance(live, self.cls or self.python_type)

    def accepts(self, plain: Any, bounds: Bounds | None = None) -> bool:
        """Whether JSON that a user may have changed is a plain value of this kind. It can point at no fighter."""
        if plain is None:
            return self.optional
        return type(plain) is type(self.blank()) and (not self.members or plain in self.choices)

    def encode(self, live: Any) -> Any:
        """The plain form of a live or validated value."""
        return live

    def decode(self, plain: Any, fighters: Sequence[Any] = ()) -> Any:
        """The live form of a plain value."""
        return plain

    def blank(self, bounds: Bounds = NO_BOUNDS) -> Any:
        """The plain value of something that has no default."""
        return None

    def options(self, bounds: Bounds, fighters: Sequence[Any]) -> list[Any]:
        """The live values that a question offers."""
        return self.members

    def name_in(self, entries: Sequence[Any], live: Any) -> Any:
        """The plain form of a value that was picked among some live ones."""
        return self.encode(live)

    def find(self, entries: Sequence[Any], plain: Any) -> list[Any]:
        """The one of these live values that `name_in` named, in a list that is empty if it is no longer there."""
        return [each for each in entries if self.encode(each) == plain][:1]

    def examples(self, bounds: Bounds = NO_BOUNDS) -> list[Any]:
        """A few different plain values, with those at the edges. They point at no fighter."""
        return self.choices or [self.blank(bounds)]

    def other(self, plain: Any, bounds: Bounds = NO_BOUNDS) -> Any:
        """A plain value that differs from this one, if there is any."""
        return next((each for each in self.examples(bounds) if each != plain), plain)

    def sample(self, sampler: "Sampler", slot: Slot) -> Any:
        """A random plain value."""
        return sampler.random.choice(self.examples(slot.limits))

    def word(self, plain: Any, labels: Labels, names: Sequence[str] = ()) -> str:
        """A plain value as players read it. `names` are the fighters', by index."""
        return "" if plain is None else str(plain)

    def label_keys(self) -> Iterator[str]:
        """The keys of the texts that name its members and fields, at any depth."""
        return self.item.label_keys() if self.item else iter(())

    def describe(self, definitions: Definitions, bounds: Bounds | None = None) -> Plain:
        """The kind as JavaScript reads it. Its enums and records are added to `definitions`."""
        return {"tag": self.tag} | ({"optional": True} if self.optional else {})

    def children(self, node: Node) -> Iterator[Node]:
        """The values that this one holds directly."""
        return iter(())

    def assemble(self, children: Sequence[Node]) -> Any:
        """The plain value that has these children."""
        raise NotImplementedError

    def walk(self, plain: Any, spec: "FieldSpec | None" = None, path: tuple[str | int, ...] = ()) -> Iterator[Node]:
        """This value, then every value inside it at any depth."""
        node = Node(path, spec, self, plain)
        yield node
        for child in self.children(node):
            yield from child.kind.walk(child.value, child.spec, child.path)

    def convert(
        self, plain: Any, change: Callable[[Node], Any], spec: "FieldSpec | None" = None, path: tuple[Any, ...] = ()
    ) -> Any:
        """A copy in which `change` has replaced every value, from the innermost to this one."""
        node = Node(path, spec, self, plain)
        # A file writes None as a dash.
        if self.is_mutable and not isinstance(plain, str | None):
            changed = [
                each._replace(value=each.kind.convert(each.value, change, each.spec, each.path))
                for each in self.children(node)
            ]
            node = node._replace(value=self.assemble(changed))
        return change(node)

    def map_fighters(self, plain: Any, change: Callable[[Any], Any]) -> Any:
        """A copy with each fighter replaced. One that becomes None drops out of a collection that cannot hold None."""
        return self.convert(
            plain, lambda node: change(node.value) if node.kind.is_reference and node.value is not None else node.value
        )

    def map_keys(self, plain: Any, change: Callable[[str], str]) -> Any:
        """A copy with each key of each map replaced."""
        return self.convert(
            plain, lambda node: {change(k): v for k, v in node.value.items()} if node.kind.has_keys else node.value
        )


@frozen
class FieldSpec:
    """One field of a record.

    Args:
        link: The name of the fighter's map that it is tied to, if the fighter has one. See `Link`.
        default: Gives its live default. None for a required field.
    """

    name: str
    kind: Kind
    declared: Declared
    link: str
    default: Callable[[], Any] | None = field(compare=False)

    @property
    def role(self) -> Role:
        return self.declared.role

    @property
    def required(self) -> bool:
        return self.default is None

    @property
    def changes_in_play(self) -> bool:
        return self.role in CHANGED_IN_PLAY

    @cached_property
    def may_change(self) -> bool:
        """Whether rules may change it, or a field of a record that it holds."""
        inner = (spec for kind in self.kind.nested() for spec in kind.fields.values())
        return self.changes_in_play or any(spec.changes_in_play for spec in inner)

    @property
    def limits(self) -> Bounds:
        """The bounds of each number in it, under the house rules in force."""
        return self._fixed_limits or Bounds(resolve(self.declared.least), resolve(self.declared.most))

    @cached_property
    def _fixed_limits(self) -> Bounds | None:
        least, most = self.declared.least, self.declared.most
        return None if isinstance(least, FromRules) or isinstance(most, FromRules) else Bounds(least, most)

    def blank(self) -> Any:
        """What it holds on a new sheet, under the house rules in force."""
        if self.declared.in_a_vtt is not None:
            return self.declared.in_a_vtt
        return self.kind.encode(self.default()) if self.default else self.kind.blank(self.limits)


@dataclass
class Sampler:
    """Draws the values that `Kind.sample` puts together. A subclass may aim them.

    Args:
        fighters: How many there are to point at.
        usual_keys: The keys that a game labels, by map.
    """

    random: Random
    fighters: int = 0
    usual_keys: Mapping[str, Sequence[str]] = field(default_factory=dict)

    def number(self, slot: Slot) -> int:
        """A number near 0, where the thresholds of most rules are."""
        start = slot.limits.clamp(0)
        return self.random.randint(slot.limits.clamp(start - 2), slot.limits.clamp(start + 5))

    def text(self, slot: Slot) -> str:
        return self.random.choice(self.usual_keys.get(slot.link) or ("", "Alpha", "Bêta"))

    def keys(self, slot: Slot) -> Iterable[str]:
        return [key for key in self.usual_keys.get(slot.name) or ("alpha", "bêta") if self.random.random() < 0.8]

    def length(self, slot: Slot) -> int:
        return self.random.randint(0, 3)

    def value(self, slot: Slot) -> Any:
        """The whole value of a field or a parameter."""
        return slot.kind.sample(self, slot)
