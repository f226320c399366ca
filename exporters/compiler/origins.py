"""Where a value may come from. This says whether it may be None, may be changed, or is shared.

A value is known by the set of its possible origins. Numbers, bools and texts have none.
"""

from collections.abc import Hashable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from functools import cached_property, reduce
from operator import or_
from typing import Any

from exporters.compiler.tree import Expr, Place, Site
from hybor_core.frozen import frozen
from hybor_core.model import CHANGED_IN_PLAY, Kind, Role

SCENE = Place("table", "scene")


class Lock(Enum):
    """Why rules may not change a container."""

    TRAIT = auto()
    TUPLE = auto()
    CONSTANT = auto()
    ENGINE = auto()


@frozen(eq=False)
class Fresh:
    """A list or a record that a rule builds. Each pass through its line gives another one.

    Args:
        field: It stands for this field of a record, and holds what the field may. The record holds it.
        taken_from: It was not built, but taken out of one of these spots, or is a part of what was.
    """

    site: Site | None
    lock: Lock | None = None
    is_alternative: bool = False
    field: str = ""
    taken_from: tuple["Lasting", ...] = ()

    @cached_property
    def alternative(self) -> "Fresh":
        """The same list on other paths. It has only one, so that nested loops do not multiply them."""
        return self if self.is_alternative else replace(self, is_alternative=True)


@frozen
class Lasting:
    """A list, a set, a map or a record that outlives an action: it is in a field, or is a constant.

    Args:
        path: Its place or its constant's name, then each step inside: a record's field, or `[]` for a list's item.
        owner: What the field at the start of its path belongs to.
        site: Where it was read.
    """

    path: tuple[Place | str, ...]
    kind: Kind
    lock: Lock | None
    owner: "Origins" = frozenset()
    site: Site | None = None

    @property
    def is_one_list(self) -> bool:
        """Whether it is the same list wherever it is read, and not any of several rows or fighters'."""
        return "[]" not in self.path and len(self.owner) == 1 and self.owner != ANYONE

    def is_within(self, other: "Lasting") -> bool:
        return self.path[: len(other.path)] == other.path

    def item(self) -> "Lasting":
        """An item of this container. A tuple cannot be changed, but a list inside it can."""
        inherited, kind = None if self.lock is Lock.TUPLE else self.lock, self.kind.element
        return Lasting((*self.path, "[]"), kind, inherited or tuple_lock(kind), self.owner, self.site)

    def field(self, name: str, site: Site | None) -> "Lasting":
        """A field of this record. Its own role says whether it may change, even in a record that is a trait."""
        spec = self.kind.fields[name]
        lock = self.lock if self.lock in (Lock.CONSTANT, Lock.ENGINE) else lock_of(spec.role) or tuple_lock(spec.kind)
        return Lasting((*self.path, name), spec.kind, lock, self.owner, site)


# A fighter is known by the name of the root's parameter that it came from, or else is ANYONE.
Origin = Fresh | Lasting | str | None
Origins = frozenset[Origin]
NOTHING: Origins = frozenset()
NONE: Origins = frozenset({None})
ANYONE: Origins = frozenset({""})
ROLLER: Origins = frozenset({"me"})


def tuple_lock(kind: Kind) -> Lock | None:
    return Lock.TUPLE if kind.fixed else None


def is_container(kind: Kind) -> bool:
    """Whether sharing such a value matters."""
    return kind.is_mutable


def lock_of(role: Role | None) -> Lock | None:
    return Lock.ENGINE if role in (None, Role.SEAT) else None if role in CHANGED_IN_PLAY else Lock.TRAIT


def declared(kind: Kind) -> Origins:
    """What a type alone says of a value that is no container."""
    return (ANYONE if kind.is_reference else NOTHING) | (NONE if kind.optional else NOTHING)


def read_from(spot: Lasting) -> Origins:
    return (frozenset({spot}) if is_container(spot.kind) else NOTHING) | declared(spot.kind)


def field_spot(expr: Expr, place: Place, owners: Origins) -> Lasting:
    """Where a field of a fighter, the scene, the table or dice is."""
    lock = None if place == SCENE else lock_of(expr.value) or tuple_lock(expr.kind)
    return Lasting((place,), expr.kind, lock, owners - NONE, expr.site)


def spots_within(spot: Lasting) -> Iterator[Lasting]:
    """This spot, then each one inside it at any depth."""
    yield spot
    for inner in [spot.item()] if spot.kind.item else (spot.field(name, None) for name in spot.kind.fields):
        yield from spots_within(inner)


def of_constant(expr: Expr) -> Origins:
    if expr.value is None:
        return NONE
    return read_from(Lasting((expr.name,), expr.kind, Lock.CONSTANT, site=expr.site)) - NONE


@frozen
class Heap:
    """What is known of fresh lists at one point of a rule. Along a path, facts are only added.

    Args:
        holds: Each list, with something that it may hold.
        holds_twice: The same, where that may be in it more than once.
        stored: Each list, with where it may have been stored.
    """

    holds: frozenset[tuple[Fresh, Origin]] = frozenset()
    holds_twice: frozenset[tuple[Fresh, Origin]] = frozenset()
    stored: frozenset[tuple[Fresh, Lasting]] = frozenset()

    def __or__(self, other: "Heap") -> "Heap":
        if other is self:
            return self
        return Heap(self.holds | other.holds, self.holds_twice | other.holds_twice, self.stored | other.stored)

    @cached_property
    def lists(self) -> Origins:
        return frozenset(each for pair in self.holds | self.stored for each in pair if isinstance(each, Fresh))

    def renamed(self, names: Mapping[Any, Any]) -> "Heap":
        facts = (self.holds, self.holds_twice, self.stored)
        return Heap(*(frozenset((names.get(a, a), names.get(b, b)) for a, b in pairs) for pairs in facts))

    def adding(self, container: Fresh, items: Origins) -> "Heap":
        pairs = frozenset((container, item) for item in items)
        return self | Heap(pairs, pairs & self.holds)

    def held_by(self, container: Fresh) -> list[Origin]:
        """What a list may hold. An item that may be there several times is listed twice."""
        return [item for pairs in (self.holds, self.holds_twice) for each, item in pairs if each is container]

    def cells_of(self, records: Origins, name: str) -> list[Fresh]:
        """What stands for a field of the fresh ones among these records."""
        held = (cell for each, cell in self.holds if each in records)
        return [cell for cell in held if isinstance(cell, Fresh) and cell.field == name]

    def spots_of(self, origin: Origin) -> list[Lasting]:
        """The places in the world where a value of this origin may be."""
        return [origin] if isinstance(origin, Lasting) else [spot for each, spot in self.stored if each is origin]

    def items_of(self, containers: Origins) -> list[Origin]:
        """What a loop over these may meet, with repeats."""
        items: list[Origin] = []
        for container in containers:
            if isinstance(container, Fresh):
                items += self.held_by(container)
            for spot in self.spots_of(container):
                items += read_from(spot.item())
        return items


_EMPTY = Heap()


@dataclass
class State:
    """The locals and the heap at one point of a rule."""

    names: dict[str, Origins] = field(default_factory=dict)
    heap: Heap = _EMPTY

    def copy(self) -> "State":
        return State(dict(self.names), self.heap)

    @property
    def named_lists(self) -> set[Fresh]:
        return {each for origins in self.names.values() for each in origins if type(each) is Fresh}

    def shape(self) -> Hashable:
        """The state as a key, in which the lists built at one site count as the same."""
        sites: dict[Origin, Any] = {
            each: (each.site, each.field) for each in self.heap.lists | self.named_lists if isinstance(each, Fresh)
        }
        names = frozenset((name, sites.get(each, each)) for name, origins in self.names.items() for each in origins)
        return names, self.heap.renamed(sites)


def joined(*states: State | None) -> State | None:
    """What holds after any one of several paths. None stands for a path that never gets there."""
    reached = [each for each in states if each]
    if not reached:
        return None
    first, *others = reached
    if all(each.heap is first.heap and each.names == first.names for each in others):
        return first.copy()
    names, lists = dict(first.names), [each.named_lists for each in reached]
    for state in others:
        for name, origins in state.names.items():
            if names.setdefault(name, origins) is not origins:
                names[name] |= origins
    named, heaps = set[Fresh]().union(*lists), []
    for state, held in zip(reached, lists, strict=True):
        # A list that one path stored and let go of is not the one that another path still holds.
        dropped = named - held
        heaps.append(state.heap.renamed({each: each.alternative for each in dropped}) if dropped else state.heap)
    return State(names, reduce(or_, heaps))
