"""Watches for a rule that leaves a stored number outside its declared bounds, and finds the line that wrote it."""

import sys
from collections.abc import Callable, Iterator, Sequence
from operator import attrgetter
from types import FrameType
from typing import Any, Generic, TypeVar

from hybor_core.engine.declarations import Action
from hybor_core.engine.game import Game
from hybor_core.engine.seeded import SeededTable
from hybor_core.errors import hinted
from hybor_core.frozen import frozen
from hybor_core.locale import msg
from hybor_core.model import WRITTEN_BY_USERS, Bounds, Record, fields_of, numbers_in, place_of_field

TableT = TypeVar("TableT", bound=SeededTable)
ResultT = TypeVar("ResultT")


@frozen
class BoundedField:
    """A field that rules change, and that files and sheets hold to its bounds.

    It is a fighter's or the scene's, or that of a record which they hold. `path` has the fields that lead to it.
    """

    path: tuple[str, ...]
    in_the_scene: bool
    model: type[Record]
    is_a_number: bool
    limits: Bounds

    @property
    def name(self) -> str:
        return ".".join(self.path)

    def numbers_on(self, table: SeededTable) -> list[int]:
        values = list(map(attrgetter(self.path[0]), [table.scene] if self.in_the_scene else table.fighters))
        return values if self.is_a_number else self.numbers_in(values)

    def numbers_in(self, value: Any) -> list[int]:
        """Its numbers in a live or plain value of the first field of its path."""
        for name in self.path[1:]:
            value = [each[name] if isinstance(each, dict) else getattr(each, name) for each in _records_in([value])]
        return list(numbers_in(value))

    def excess_on(self, table: SeededTable) -> int | None:
        """A value that is out of bounds, if there is one."""
        numbers = self.numbers_on(table)
        ends = (min(numbers), max(numbers)) if numbers else ()
        return next((each for each in ends if each != self.limits.clamp(each)), None)


def _records_in(value: Any) -> Iterator[Any]:
    for each in value:
        yield from _records_in(each) if isinstance(each, list | tuple) else [] if each is None else [each]


@frozen
class Breach:
    """A field out of its bounds. `place` is the file and the line that wrote `value`."""

    field: BoundedField
    value: int
    place: str

    def __str__(self) -> str:
        name, value, (least, most) = self.field.name, self.value, self.field.limits
        if value > most:
            cause = msg("`{name}` reaches {value}, above its `most` of {most}", name=name, value=value, most=most)
        else:
            cause = msg("`{name}` falls to {value}, below its `least` of {least}", name=name, value=value, least=least)
        hint = msg("a sheet cannot hold that, so keep it within bounds with `min` or `max`, or widen them")
        return hinted(self.place, cause, hint)


def bounded_fields(game: Game) -> list[BoundedField]:
    """The stored fields that have bounds and change in play. Needs the game in force."""

    def within(model: type[Record], path: tuple[str, ...], in_the_scene: bool, is_made: bool) -> Iterator[BoundedField]:
        """Where rules may make a record, they give its traits too."""
        for spec in (each for each in fields_of(model).values() if each.role in WRITTEN_BY_USERS):
            inner, changes = (*path, spec.name), is_made or spec.changes_in_play
            kind = next(each for each in spec.kind.nested() if not each.item)
            if kind.fields:
                yield from within(kind.cls, inner, in_the_scene, changes)
            elif kind.has_bounds and changes:
                yield BoundedField(inner, in_the_scene, model, spec.kind.has_bounds and not path, spec.limits)

    return [*within(game.fighter, (), False, False), *within(game.scene, (), True, False)]


def watching_bounds(
    new_table: Callable[[], TableT], play: Callable[[TableT], ResultT]
) -> tuple[TableT, ResultT, list[Breach]]:
    """Plays on a new table, and gives the first breach of each field. Needs the game in force.

    Tracing is slow and would displace a debugger. So only after a breach does it play again, traced, to find the line.
    """
    watch = _Watch(new_table(), ())
    result = watch.run(play)
    breaches = watch.breaches
    if breaches:
        traced = _Watch(new_table(), list(breaches))
        traced.run(play)
        breaches |= traced.breaches
    return watch.table, result, list(breaches.values())


class _Watch(Generic[TableT]):
    """Watches a table's bounded fields between actions only, so a value may leave its bounds and come back within
    one.
    """

    def __init__(self, table: TableT, traced: Sequence[BoundedField]) -> None:
        self.table = table
        self.breaches: dict[BoundedField, Breach] = {}
        self._fields, self._act, self._depth = bounded_fields(table.game), table.act, 0
        self._numbers = {field: field.numbers_on(table) for field in traced}
        self._written_at: dict[BoundedField, str] = {}
        self._last_line: tuple[str, int] = ("", 0)

    def run(self, play: Callable[[TableT], ResultT]) -> ResultT:
        vars(self.table)["act"], tracer = self._watched_act, sys.gettrace()
        try:
            if self._numbers:
                sys.settrace(self._trace)
            result = play(self.table)
        finally:
            if self._numbers:
                sys.settrace(tracer)
            del vars(self.table)["act"]
        self._look()
        return result

    def _watched_act(self, action: Action[Any], arguments: tuple[Any, ...], named: dict[str, Any]) -> None:
        self._look()
        self._depth += 1
        self._act(action, arguments, named)
        self._depth -= 1
        self._look()

    def _look(self) -> None:
        for field in self._fields if self._depth == 0 else ():
            if field not in self.breaches and (value := field.excess_on(self.table)) is not None:
                place = self._written_at.get(field) or place_of_field(field.model, field.path[-1])
                self.breaches[field] = Breach(field, value, place)

    def _trace(self, frame: FrameType, event: str, _: object) -> Any:
        for field in self._newly_outside():
            self._written_at[field] = "{}:{}".format(*self._last_line)
        # After a return, the caller's line goes on.
        running = (frame.f_back or frame) if event == "return" else frame
        self._last_line = running.f_code.co_filename, running.f_lineno
        return self._trace

    def _newly_outside(self) -> Iterator[BoundedField]:
        for field, before in self._numbers.items():
            if field not in self.breaches and (now := field.numbers_on(self.table)) != before:
                self._numbers[field] = now
                if any(each != field.limits.clamp(each) for each in set(now) - set(before)):
                    yield field
