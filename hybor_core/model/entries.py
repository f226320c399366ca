"""The kind of a record that is picked from a list."""

from collections.abc import Sequence
from typing import Any

from hybor_core.model.base import Definitions, Kind, Labels, Plain
from hybor_core.model.fields import Bounds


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
