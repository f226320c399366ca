"""The kind of a record that is picked from a list."""

from collections.abc import Sequence
from typing import Any

from hybor_core.frozen import frozen
from hybor_core.model.base import Definitions, Kind, Labels, Plain
from hybor_core.model.fields import NO_BOUNDS, Bounds

NO_ROW = {"at": -1}


class EntryKind(Kind):
    """One record of a list. Its plain form is `{"at": position, "entry": the plain record}`.

    With the value beside the position, it never comes to mean another entry when the list changes.
    """

    tag = "entry"

    def __str__(self) -> str:
        return str(self.element)

    def name_in(self, entries: Sequence[Any], live: Any) -> Any:
        if live is None:
            return None
        return {"at": next(at for at, each in enumerate(entries) if each is live), "entry": self.element.encode(live)}

    def find(self, entries: Sequence[Any], plain: Any) -> list[Any]:
        if plain is None:
            return [each for each in entries if each is None]
        nearest = [*entries[plain["at"] : plain["at"] + 1], *entries]
        return [each for each in nearest if each is not None and self.element.encode(each) == plain["entry"]][:1]

    def word(self, plain: Any, labels: Labels, names: Sequence[str] = ()) -> str:
        return "" if plain is None else self.element.word(plain["entry"], labels, names)

    def describe(self, definitions: Definitions, bounds: Bounds | None = None) -> Plain:
        return super().describe(definitions) | {"item": self.element.describe(definitions)}


@frozen
class RowKind(EntryKind):
    """What an action takes from the list `on` of its fighter. With no `entry`, it is whichever is at that position.

    It names no fighter, so it reads the same at any table. Its live form is None if the row is not there.
    """

    on: str = ""

    tag = "row"
    goes_by_position = True

    def _seen(self, live: Any) -> Any:
        return self.element.map_fighters(self.element.encode(live), lambda _: None)

    def name_in(self, entries: Sequence[Any], live: Any) -> Any:
        return next(({"at": at, "entry": self._seen(live)} for at, each in enumerate(entries) if each is live), NO_ROW)

    def find(self, entries: Sequence[Any], plain: Any) -> list[Any]:
        there = [each for at, each in enumerate(entries) if at == plain["at"]]
        if "entry" not in plain:
            return there
        return [each for each in (*there, *entries) if self._seen(each) == plain["entry"]][:1]

    def blank(self, bounds: Bounds = NO_BOUNDS) -> Any:
        return {"at": 0}

    def examples(self, bounds: Bounds = NO_BOUNDS) -> list[Any]:
        return [{"at": at} for at in (0, 0, 0, 1, 2)]

    def word(self, plain: Any, labels: Labels, names: Sequence[str] = ()) -> str:
        return super().word(plain, labels, names) if "entry" in plain else str(plain["at"] + 1)

    def describe(self, definitions: Definitions, bounds: Bounds | None = None) -> Plain:
        return super().describe(definitions) | {"on": self.on}
