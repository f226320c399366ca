"""What each column of a roster holds, decided from its title, its neighbours and its cells."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from functools import cached_property
from itertools import product
from typing import Any, Literal

from hybor_core.engine.game import Game
from hybor_core.engine.parameters import result_of
from hybor_core.errors import InputError
from hybor_core.files.formats import entry_shape, roster_entry_shape
from hybor_core.files.numbered import OF, NumberedTitles, singular
from hybor_core.files.shapes import Group, GroupOrNone, ListOf, MapOf, OrNone, Shape, Text, whole_number
from hybor_core.files.vocabulary import user_fields, vocabulary_of
from hybor_core.frozen import frozen
from hybor_core.locale import msg
from hybor_core.model import KIND, Role
from hybor_core.parsing.problems import Problems
from hybor_core.parsing.spelling import TYPO_RATIO, Words, fold, fold_name, quoted, some_of, spaced_words

_CELLS_TRIED = 20
_SHORTEST_ABBREVIATION = 3


@frozen
class Column:
    """A column of a roster, or a key of its entries, as it was understood.

    Args:
        use: A `field` of the character, a `derived` value that the rules work out, `notes`, or `left_out`.
        key: The field or the derived value, as in `weapon.bonus`.
        label: The same, in words.
        values: The first few values, as they were read.
        tab: The workbook's tab.
    """

    title: str
    use: Literal["field", "derived", "notes", "left_out"]
    key: str = ""
    label: str = ""
    values: tuple[Any, ...] = ()
    tab: str = ""

    def as_json(self) -> dict[str, Any]:
        return asdict(self)

    @property
    def path(self) -> list[str]:
        return self.key.split(".", 1)


@dataclass
class RawColumn:
    """A title, with the cells below it that are not empty."""

    title: str
    cells: list[Any] = field(default_factory=list)


class Titles:
    """Every title that a column of this game's rosters may have. Reading cells needs the game in force.

    A full title is that of a character's field, or names both an item and one of its fields, as `Weapon bonus` does.
    A short title leaves the item out.
    """

    def __init__(self, game: Game) -> None:
        self.shape = roster_entry_shape(game)
        self._game = game
        self._has_kinds = bool(game.actors)
        self._shapes: dict[str, Shape] = {}
        self._labels: dict[str, str] = {}
        self._states = {id for id, spec in user_fields(game.fighter).items() if spec.role is not Role.TRAIT}
        self.no_when_blank = {id for id, spec in user_fields(game.fighter).items() if spec.declared.blank_is_no}
        self.notes_key = None if "notes" in user_fields(game.fighter) else "notes"
        """The key of the sheet's notes, unless the game has a field of that name."""
        self._scenario_keys = entry_shape(game).words
        texts, vocabulary = game.texts(), vocabulary_of(game)
        self._language = texts.language
        full: dict[str, tuple[str, ...]] = {}
        short: dict[str, tuple[str, ...]] = {}
        for id, key in self.shape.keys.items():
            spellings = (id, *key.spellings)
            self._shapes[id] = key.shape
            self._labels[id] = texts.get(f"field.fighter.{id}") or self.shape.words.local(id).capitalize()
            if not isinstance(key.shape, Group):
                full[id] = spellings
            for name, others, shape, label in _parts_of(key.shape):
                path, names = f"{id}.{name}", (name, *others)
                self._shapes[path] = shape
                # A column titled `Poison` is more often a note than an ability.
                short |= {} if _is_closed(key.shape) else {path: names}
                self._labels[path] = f"{self._labels[id]} – {label or texts[f'key.{path}']}"
                full[path] = tuple(f"{a} {b}" for a, b in product(spellings, names))
                full[path] += tuple(f"{b} {of}{a}" for a, b, of in product(spellings, names, OF))
                if name == "name" and isinstance(key.shape, Group):
                    full[path] += spellings
                    self._labels[path] = self._labels[id]
        self._full, self._short = Words(full), Words(short)
        self._short_any_number = Words(short, folded=singular)
        derived = {rule.__name__: rule for rule in game.sheet.derived}
        self._derived = Words({id: vocabulary.spellings(f"label.{id}") for id in derived})
        self.derived = {id: (rule, vocabulary.shape(result_of(rule))) for id, rule in derived.items()}
        self._derived_labels = {id: texts[f"label.{id}"] for id in derived}
        self._other_labels = Words({key: vocabulary.wordings(key) for key in texts.entries if key.startswith("label.")})

    @cached_property
    def _any_number(self) -> Words:
        """Every title, in the singular or the plural. It is slow to build, and a tidy TOML roster has no use for it."""
        full, short = self._full.spellings, self._short.spellings
        return Words({path: (*full[path], *short.get(path, ())) for path in full}, folded=singular)

    @cached_property
    def _numbered(self) -> NumberedTitles:
        return NumberedTitles(self._game)

    def meanings(self, title: str) -> list[str]:
        """The keys that a title spells: its full meanings first. `skills.rapier` names a key of the user's own."""
        if (found := self._full.meanings(title)) == ["name"]:
            return found
        outer, *inner = re.split(r"\s*[.:]\s*", title, maxsplit=1)
        id = self.shape.words.find(outer)
        if not found and id and any(inner) and isinstance(self._shapes[id], MapOf) and not _is_closed(self._shapes[id]):
            return [f"{id}.{inner[0]}"]
        return list(dict.fromkeys([*found, *self._short.meanings(title)]))

    def shape_at(self, key: str) -> Shape:
        holder = self._shapes[_holder(key)]
        return self._shapes[key] if key in self._shapes or not isinstance(holder, MapOf) else holder.item

    def may_be_none(self, key: str) -> bool:
        return isinstance(self.shape_at(key), OrNone | GroupOrNone)

    def column(self, title: str, key: str) -> Column:
        if key == self.notes_key:
            return Column(title, "notes")
        holder, _, name = key.partition(".")
        return Column(title, "field", key, self._labels.get(key) or f"{self._labels[holder]} – {name}")

    def read(self, raw: Mapping[int, RawColumn], place: str, problems: Problems) -> dict[int, Column]:
        """A table's columns, by position. One whose title is refused is missing from the result."""
        meant = {at: self.meanings(each.title) for at, each in raw.items()}
        for at, each in raw.items() if self._has_kinds else ():
            # A bestiary's `Type` is more often a beast or a fiend than a kind of actor.
            if KIND in meant[at] and fold(each.title) != KIND and not self._fits(KIND, each):
                meant[at] = [key for key in meant[at] if key != KIND]
        keys = {at: found[0] for at, found in meant.items() if len(found) == 1}
        columns: dict[int, Column] = {}
        for at, each in raw.items():
            if not each.title.startswith("#") and (key := self._choose(at, each, meant[at], keys, place, problems)):
                keys[at], columns[at] = key, self.column(each.title, key)
        unknown = {at: each for at, each in raw.items() if not meant[at] and at not in keys}
        for at, each in unknown.items():
            if not each.title.startswith("#") and (entry := self._entry_column(each.title, keys.values())):
                columns[at] = entry
        taken = {*keys.values(), *(columns[at].path[0] for at in unknown if at in columns)}
        for at, each in raw.items():
            if each.title.startswith("#"):
                columns[at] = Column(each.title, "left_out")
            elif at in unknown and at not in columns and (other := self.other(each, taken, place, problems)):
                columns[at] = other
        columns = dict(sorted(columns.items()))
        self.warn_of_notes(list(columns.values()), place, problems)
        self._warn_of_map_keys(raw, columns, place, problems)
        return columns

    def _entry_column(self, title: str, taken: Collection[str]) -> Column | None:
        """A numbered column, unless its list has a column of its own."""
        found = self._numbered.meaning(title) if re.search(r"\d", title) else None
        if not found or _holder(found.key) in taken:
            return None
        self._shapes[found.key] = found.shape
        return Column(title, "field", found.key, found.label)

    def _choose(
        self, at: int, raw: RawColumn, meant: list[str], keys: Mapping[int, str], place: str, problems: Problems
    ) -> str | None:
        """The key of one column, with a warning if its title could have meant another. `keys` are those settled."""
        others = {position: key for position, key in keys.items() if position != at}
        taken = set(others.values())
        if not (possible := self._possible_keys(raw, meant, taken)):
            return None
        neighbours = {_holder(others.get(position, "")) for position in (at - 1, at + 1)}
        items = {_holder(key) for key in taken if "." in key}
        # Among an item's columns, a title is more likely the item's than the character's state.
        of_an_item = [key for key in possible if "." in key and _holder(key) in items]
        of_an_item.sort(key=lambda key: _holder(key) not in neighbours)
        key = of_an_item[0] if of_an_item and (possible[0] in self._states or "." in possible[0]) else possible[0]

        rivals = [self._labels[each] for each in possible if each != key]
        is_short = key in self._short_any_number.meanings(raw.title)
        is_apart = is_short and _holder(key) not in neighbours
        if is_short:
            longer = (id for id in sorted(self._states - taken) if self._starts(id, raw.title))
            rivals += [self._labels[id] for id in longer if self._fits(id, raw)]
        if is_apart and (derived := self._derived.find(raw.title)):
            total = self._derived_labels[derived]
            rivals.append(msg("{total}, as the rules work it out", total=total))
        if rivals or (is_apart and isinstance(self._shapes[_holder(key)], Group)):
            problems.warn(place, self._ambiguity(raw.title, key, rivals))
        return key

    def _possible_keys(self, raw: RawColumn, meant: list[str], taken: Collection[str]) -> list[str]:
        """The keys that a column may hold, likeliest first. `Trade` counts for `Trades` only if its cells fit."""
        exact = [key for key in meant if key not in taken] or meant[:1]
        if meant == ["name"] or (meant and not raw.cells):
            return exact
        loose = [key for key in self._any_number.meanings(raw.title) if key not in (*meant, *taken)]
        if not (loose := [key for key in loose if self._fits(key, raw)]):
            return exact
        # Any cell fits a text, so that proves little.
        is_text = all(isinstance(self.shape_at(key), Text) for key in exact)
        return [key for key in ([*loose, *exact] if is_text else [*exact, *loose]) if self._fits(key, raw)]

    def _ambiguity(self, title: str, key: str, rivals: list[str]) -> str:
        said, read, clear = quoted(title), quoted(self.column(title, key).label), quoted(self.title_for(key))
        if rivals:
            other = quoted(rivals[0])
            return msg(
                "{said} is read as {read}, not as {other}; the title {clear} leaves no doubt",
                said=said,
                read=read,
                other=other,
                clear=clear,
            )
        item, note = quoted(self._labels[_holder(key)]), quoted(f"Notes: {title}")
        return msg(
            "{said} is read as part of {item}, though it is not beside that column; title it {clear}, or {note}",
            said=said,
            item=item,
            clear=clear,
            note=note,
        )

    def in_another_number(self, raw: RawColumn) -> str | None:
        """The character's field that a key of a TOML entry spells in the singular for the plural, or the reverse."""
        keys = [] if self.meanings(raw.title) else self._any_number.meanings(raw.title)
        return next((key for key in keys if "." not in key and self._fits(key, raw)), None)

    def other(self, raw: RawColumn, taken: Collection[str], place: str, problems: Problems) -> Column | None:
        """A column whose title is none of the game's keys. None, with a problem, if it is probably a typo for one."""
        if id := self._derived.find(raw.title):
            return Column(raw.title, "derived", id, self._derived_labels[id])
        if self._notes_heading(raw.title) is None and (near := self._near_miss(raw, taken)):
            said, kept = quoted(raw.title), quoted(f"Notes: {raw.title}")
            meant = quoted(self._in_readers_language(near))
            cause = msg(
                "{said} is unknown; did you mean {meant}? If it is a note of yours, write {kept}",
                said=said,
                meant=meant,
                kept=kept,
            )
            problems.add(place, cause, standalone=True)
            return None
        return Column(raw.title, "notes", label=self._notes_heading(raw.title) or raw.title)

    def warn_of_notes(self, columns: Sequence[Column], place: str, problems: Problems) -> None:
        unasked = [each.title for each in columns if each.use == "notes" and self._notes_heading(each.title) is None]
        if not unasked:
            return
        titles = some_of(map(quoted, unasked), 30)
        cause = msg(
            "the game has no field for {titles}: this goes to the sheet’s notes, and changes no fight", titles=titles
        )
        if keys := some_of(quoted(each) for each in unasked if self._scenario_keys.find(each) not in (None, "notes")):
            cause += msg(". {keys} is for a scenario to give", keys=keys)
        problems.warn(place, cause)

    def _warn_of_map_keys(
        self, raw: Mapping[int, RawColumn], columns: Mapping[int, Column], place: str, problems: Problems
    ) -> None:
        """Warn of a column of numbers that may be one more key of a map, since it stands beside those of its usual
        keys.
        """
        for at, column in columns.items():
            beside = (_holder(columns[each].key) for each in (at - 1, at + 1) if each in columns)
            maps = [id for id in beside if isinstance(self._shapes.get(id), MapOf) and not _is_closed(self._shapes[id])]
            if maps and column.label == column.title and column.use == "notes" and raw[at].cells:
                key = f"{maps[0]}.{column.title}"
                if self._fits(key, raw[at]):
                    label, title = quoted(self._labels[maps[0]]), quoted(f"{self._labels[maps[0]]}: {column.title}")
                    cause = msg("for a column to count among {label}, title it as in {title}", label=label, title=title)
                    problems.warn(place, cause)

    def title_for(self, key: str) -> str:
        """A title that has this meaning alone, in the current language if there is one."""
        label = self.column("", key).label
        return label if self.meanings(label) == [key] else key

    def offered(self, title: str) -> dict[str, str]:
        """Each key that a column with this title could be given, in words."""
        keys = [key for key, shape in self._shapes.items() if key in self._labels and not isinstance(shape, Group)]
        maps = [key for key in keys if isinstance(self._shapes[key], MapOf) and not _is_closed(self._shapes[key])]
        keys += [] if self.meanings(title) else [f"{key}.{title}" for key in maps]
        own = {key: self.column(title, key).label for key in keys if key != self.notes_key}
        return own | self._numbered.labels(int(next(iter(re.findall(r"\d{1,3}", title)), 1)))

    def _notes_heading(self, title: str) -> str | None:
        """The `X` of a title such as `Notes: X`."""
        found = re.fullmatch(r"notes?\s*[.:]\s*(.+)", title, re.I | re.S)
        return found[1] if found else None

    def _near_miss(self, raw: RawColumn, taken: Collection[str]) -> str | None:
        """The title of a missing column that this one misspells, abbreviates or adds words to, and whose cells fit."""
        is_about_an_entry = re.search(r"\d", raw.title) and self._numbered.is_about_an_entry(raw.title)
        if is_about_an_entry and not self._numbered.meaning(raw.title):
            return self._numbered.nearest(raw.title)
        absent = {key: names for key, names in self._any_number.spellings.items() if key not in (*taken, "notes")}
        fitting = {key: names for key, names in absent.items() if self._fits(key, raw)}
        near = Words(fitting).nearest(raw.title, TYPO_RATIO)
        # One of the game's other words is no misspelling, though it may be part of a title.
        if near and (fold(raw.title) in fold(near) or not self._other_labels.meanings(raw.title)):
            return near
        letters, words = fold(raw.title), spaced_words(raw.title)
        for key in fitting:
            for name in self._full.spellings[key]:
                is_start = len(letters) >= _SHORTEST_ABBREVIATION and fold(name).startswith(letters)
                is_start = is_start and key not in self._states and name in self._plain_titles(key)
                if is_start or sorted(fold(name)) == sorted(letters) or spaced_words(name) in words:
                    return name
        return None

    def _in_readers_language(self, title: str) -> str:
        """A title in the reader's language. An id such as `can_charge` is its own spelling in English only."""
        is_foreign = title in self._labels and self._language != "en" and fold(self._labels[title]) != fold(title)
        return self.title_for(title) if is_foreign else title

    def _plain_titles(self, key: str) -> tuple[str, ...]:
        """The titles of a character's own field, or of an item's name: not those such as `Weapon bonus`."""
        holder, _, name = key.partition(".")
        return (holder, *self.shape.keys[holder].spellings) if name in ("", "name") else ()

    def _starts(self, id: str, title: str) -> bool:
        return any(fold_name(each).startswith(f"{fold_name(title)} ") for each in self._full.spellings.get(id, ()))

    def _fits(self, key: str, raw: RawColumn) -> bool:
        """Whether half the cells, at least, could be values of this key. A number is not taken for a name."""
        shape, cells, fitting = self.shape_at(key), raw.cells[:_CELLS_TRIED], 0
        for cell in cells:
            tried = Problems("")
            with suppress(InputError):
                shape.read(cell, "", tried)
            is_a_name = isinstance(shape, Text | ListOf) and whole_number(cell) is not None
            fitting += not (tried.found or is_a_name)
        return 2 * fitting >= len(cells)


def _is_closed(shape: Shape) -> bool:
    return isinstance(shape, MapOf) and shape.closed


def _holder(key: str) -> str:
    """The character's field that a key names, or names a part of."""
    return key.partition(".")[0]


def _parts_of(shape: Shape) -> Iterator[tuple[str, tuple[str, ...], Shape, str]]:
    """The id, spellings, shape and label of each field of an item, or of each usual key of a map."""
    if isinstance(shape, Group):
        yield from ((id, key.spellings, key.shape, key.description) for id, key in shape.keys.items())
    elif isinstance(shape, MapOf):
        yield from ((id, others, shape.item, "") for id, others in shape.known.spellings.items())
