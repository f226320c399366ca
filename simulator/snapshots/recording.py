"""What each macro shows, over a fixed set of characters, answers and dice."""

import re
import zlib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import count, islice, product

from hybor_core.locale import msg
from simulator.platforms.roll20_macros.interpreter import Context, MacroError, Query, Reference, expand, post
from simulator.snapshots.evaluation import warn_of_calls
from simulator.snapshots.outputs import output_of
from simulator.snapshots.snapshot_file import REFUSED, TEXT, Rows, Snapshot
from simulator.snapshots.sources import Cast, Source

_TYPED_NUMBERS = ("-5", "5", "10")
_MOST_THROWS = 40
_MOST_ANSWER_SETS = 200
_MOST_ROLLS = 100_000
_MADE_UP = ("A", "B")


@dataclass
class _Roller:
    """A character who rolls at the next one of the cast. With no cast, an attribute's value comes from its name."""

    source: Source
    me: str
    target: str
    owners: set[str] = field(default_factory=set)

    def attribute(self, reference: Reference) -> str | None:
        self.owners.add(reference.owner)
        who = {"": self.me, "selected": self.me, "target": self.target}.get(reference.owner, reference.owner)
        name = reference.name.lower() + ("|max" if reference.max else "")
        own_names = {"token_name": who, "character_name": who}
        if not self.source.cast:
            return own_names.get(name) or str(zlib.crc32(f"{name} {who}".encode()) // 7 % 5 + (who == _MADE_UP[0]))
        return (own_names | self.source.cast[who]).get(name) if who in self.source.cast else None

    def ability(self, reference: Reference) -> str | None:
        return self.attribute(reference) if self.source.cast else None

    def expand(self, text: str, answers: Mapping[str, str], asked: list[Query]) -> str:
        def answer(query: Query) -> str | None:
            asked.append(query)
            return answers.get(query.prompt)

        return expand(text, Context(self.attribute, answer, self.ability, self.source.macros))

    @property
    def title(self) -> str:
        return f"{self.me} → {self.target}" if "target" in self.owners else self.me if self.owners else ""


def record(source: Source) -> Snapshot:
    """What each macro of a source shows. The snapshot's language must be the current one."""
    return {name: dict(_situations(source, name)) for name in sorted(source.macros)}


def _situations(source: Source, name: str) -> Iterator[tuple[str, Rows]]:
    """The situations in which a macro is recorded.

    Each character with the default answers, then the first with each other answer. A macro with no dice is a table, so
    its answers are tried in every combination.
    """
    text, names = source.macros[name], list(source.cast or _MADE_UP)
    rollers = [_Roller(source, me, target) for me, target in zip(names, [*names[1:], names[0]], strict=True)]
    asked: list[Query] = []
    first = _rows(name, rollers[0], text, {}, asked)
    yield rollers[0].title or msg("by default"), first
    others: list[tuple[_Roller, dict[str, str]]] = [(roller, {}) for roller in rollers[1:] if rollers[0].owners]
    choices = {query.prompt: _other_answers(query) for query in asked}
    answer_sets = ({prompt: answer} for prompt, answers in choices.items() for answer in answers)
    others += [(rollers[0], answers) for answers in islice(answer_sets, _MOST_ANSWER_SETS)]
    if "" in first:
        menus = [[(q.prompt, each) for each in ("", *choices[q.prompt])] for q in asked if q.options]
        mixed = (
            {prompt: each for prompt, each in chosen if each} for chosen in islice(product(*menus), _MOST_ANSWER_SETS)
        )
        others += [(rollers[0], answers) for answers in mixed if len(answers) > 1]
    # A macro of hundreds of rolls is tried in fewer situations.
    for roller, answers in others[: _MOST_ROLLS // (len(first) * (1 + text.count("[[") + len(text) // 200))]:
        rows = _rows(name, roller, text, answers, [])
        title = "; ".join(filter(None, [roller.title, *(f"{prompt}: {each}" for prompt, each in answers.items())]))
        yield title, {key: cells for key, cells in rows.items() if key != TEXT or cells != first.get(TEXT)}


def _other_answers(query: Query) -> list[str]:
    if query.options:
        return list(query.options)[1:]
    is_a_number = re.fullmatch(r"\s*[-+]?\d+\s*", query.default)
    return [each for each in _TYPED_NUMBERS if is_a_number and each != query.default]


def _rows(name: str, roller: _Roller, text: str, answers: Mapping[str, str], asked: list[Query]) -> Rows:
    rows: Rows = {}
    try:
        expanded = roller.expand(text, answers, asked)
        warn_of_calls(name, expanded)
        probe = _Throw([])
        post(expanded, probe)
        for faces in _staircase(probe.sides):
            throw = _Throw(faces)
            output = output_of(post(expanded, throw))
            rows.setdefault(TEXT, output.fixed)
            rows[", ".join(throw.shown)] = output.rolled
    except MacroError as error:
        rows[REFUSED] = {msg("refused"): str(error)}
    return rows


def _staircase(sides: list[int]) -> Iterator[list[int]]:
    """The throws to record: from all 1s to all highest, a pip at a time, then the first die highest and the rest at
    1.
    """
    steps, dice = max(1, min(sum(sides) - len(sides), _MOST_THROWS)), len(sides)
    for step in range(steps + 1):
        yield [1 + ((each - 1) * step * dice + at * steps) // (steps * dice) for at, each in enumerate(sides)]
    yield [*sides[:1], *(1 for _ in sides[1:])]


class _Throw:
    """Gives the planned faces, then each face in turn from the middle, so that no reroll goes on for ever."""

    def __init__(self, faces: list[int]) -> None:
        self.planned, self.extra = iter(faces), count()
        self.sides: list[int] = []
        self.shown: list[str] = []

    def __call__(self, dice: int, sides: int) -> list[int]:
        faces = [min(next(self.planned, 0), sides) or 1 + (sides // 2 + next(self.extra)) % sides for _ in range(dice)]
        self.sides += [sides] * dice
        self.shown.append(f"{dice}d{sides}: {' '.join(map(str, faces))}")
        return faces


def cast_notes(cast: Cast) -> list[str]:
    return [f"{name}: {', '.join(f'{key} {value}' for key, value in held.items())}" for name, held in cast.items()]
