"""The values of a scenario that `sweep`, `balance` and `compare` vary, named as in `Guard.count` or `rules.dice`."""

import re
import warnings
from collections.abc import Iterable, Iterator, Sequence
from copy import deepcopy
from dataclasses import replace
from typing import Any

from hybor_core.engine.texts import Texts
from hybor_core.errors import HyborWarning, InputError
from hybor_core.files.formats import ENCOUNTER, SCENARIO, SIDE, entry_shape
from hybor_core.files.house_rules import rule_values, rules_shape
from hybor_core.files.scenario import Scenario, scenario_from
from hybor_core.files.shapes import Group, ListOf, MapOf, Number, Shape
from hybor_core.files.vocabulary import shape_of
from hybor_core.frozen import frozen
from hybor_core.locale import msg
from hybor_core.model import LARGEST_NUMBER
from hybor_core.parsing.problems import Problems
from hybor_core.parsing.spelling import Words, fold_name, quoted, some_of

Value = int | bool | str
_RANGE = re.compile(r"(-?\d{1,9})\s*\.\.\s*(-?\d{1,9})(?:\s*:\s*(\d{1,9}))?")


@frozen
class Variable:
    """A value to vary. `place` leads to a table of the written scenario, and `path` from there to the value.

    `whole` is what the first key of the path holds now, defaults included. `label` is in the current language.
    """

    name: str
    label: str
    place: tuple[str | int, ...]
    path: tuple[str | int, ...]
    whole: Any
    current: Any
    shape: Shape

    def read(self, typed: Value) -> Value:
        """Read a typed value. Bounds are left to `varied`, since another variable may move them."""
        shape, problems = Number() if isinstance(self.shape, Number) else self.shape, Problems(self.name)
        value: Value = shape.read(typed, "", problems)
        problems.raise_any()
        return value


@frozen
class _Holder:
    """A table of a scenario: where it is written, its keys, their present values, and where their labels are."""

    name: str
    place: tuple[str | int, ...]
    shape: Group
    values: dict[str, Any]
    labels: str = ""
    caption: str = ""
    short_name: str = ""
    """Its name without that of its encounter, which will do where no other table has it."""


def values_in(text: str) -> Sequence[Value]:
    """The values in `2..10`, in `2..10:2` with a step, or in a list with commas."""
    if found := _RANGE.fullmatch(text.strip()):
        first, last, step = int(found[1]), int(found[2]), int(found[3] or 1)
        if step > 0:
            return range(min(first, last), max(first, last) + 1, step)
    values = [each.strip() for each in re.split("[,;]", text)]
    if ".." in text or not all(values):
        forms = "2..10, 2..10:2, a,b,c"
        raise InputError(msg("“{text}”: write values as in {forms}", text=text, forms=forms))
    return values


def variable_of(scenario: Scenario, name: str) -> Variable:
    """The variable of this name, which may be spelt as freely as in files."""
    holder, words = _holder_of(scenario, name)
    if holder.shape is ENCOUNTER and len(words) > 1:
        inside = (each.short_name for each in _holders(scenario) if each.place[:2] == holder.place and each.short_name)
        raise InputError(f"{name}: {Words(list(inside), folded=fold_name).why_not(words[0])}")
    if holder.shape.words.find(words[0]) not in (None, *holder.values):
        cause = msg("it cannot be varied; change it in the file")
        raise InputError(f"{name}: {cause}")
    shape: Shape = Group({id: key for id, key in holder.shape.keys.items() if id in holder.values})
    texts = scenario.game.texts()
    value: Any = holder.values
    path: list[str | int] = []
    labels: list[str] = []
    for word in words:
        if isinstance(shape, Group) and not isinstance(value, dict):
            raise InputError(f"{name}: " + msg("there is none to vary; give one in the file"))
        holding, (key, label, shape) = shape, _step(shape, value, word, name)
        if isinstance(value, dict) and key not in value and not (isinstance(holding, MapOf) and holding.closed):
            _warn_of_unknown_key(scenario, path[0], key, name)
        value = value.get(key, 0) if isinstance(value, dict) else value[key]
        labels.append(_label(texts, holder, path, label))
        path.append(key)
    if isinstance(value, dict | list):
        parts = ", ".join(value if isinstance(value, dict) else map(str, range(1, len(value) + 1))) or "–"
        raise InputError(msg("{name}: name one of its parts ({parts})", name=name, parts=parts))
    dotted = ".".join(filter(None, [holder.name, *(str(key + 1) if isinstance(key, int) else key for key in path)]))
    label = msg(": ").join(filter(None, [holder.caption, " › ".join(labels)]))
    return Variable(dotted, label, holder.place, tuple(path), holder.values[str(path[0])], value, shape)


def varied(scenario: Scenario, changes: Iterable[tuple[Variable, Value]]) -> Scenario:
    """The scenario with these values, validated as if its file held them."""
    written, changes = deepcopy(dict(scenario.written)), list(changes)
    laid = set()
    for variable, value in changes:
        place: Any = written
        for key in variable.place:
            place = place[key] if isinstance(key, int) else place.setdefault(key, {})
        if (root := (variable.place, variable.path[0])) not in laid:
            laid.add(root)
            place[variable.path[0]] = deepcopy(variable.whole)
        for key in variable.path[:-1]:
            place = place[key]
        place[variable.path[-1]] = value
    try:
        return scenario_from(written, scenario.source, game=scenario.game)
    except InputError as error:
        tried = ", ".join(f"{variable.name}={value}" for variable, value in changes)
        raise InputError(*(f"{tried}: {problem}" for problem in error.problems)) from None


def allowed_range(scenario: Scenario, variable: Variable) -> range:
    """The numbers around the present one that the game accepts."""

    def farthest(limit: int) -> int:
        good, bad = variable.current, limit
        while abs(bad - good) > 1:
            middle = (good + bad) // 2
            try:
                varied(scenario, [(variable, middle)])
                good = middle
            except InputError:
                bad = middle
        return int(good)

    with warnings.catch_warnings():
        warnings.simplefilter("ignore", HyborWarning)
        return range(farthest(-LARGEST_NUMBER - 1), farthest(LARGEST_NUMBER + 1) + 1)


def named(word: str, known: Iterable[str] | Words, place: str) -> str:
    """The known word that was meant."""
    words = known if isinstance(known, Words) else Words(list(known), folded=fold_name)
    if (found := words.find(word)) is None:
        raise InputError(f"{place}: {words.why_not(word)}")
    return found


def entries_of(scenario: Scenario) -> Iterator[tuple[dict[str, Any], dict[str, Any]]]:
    """Each `[[fighters]]` entry as written, with the first fighter that it gives."""
    at = 0
    for entry in scenario.written["fighters"]:
        yield entry, scenario.world["fighters"][at]
        at += int(entry.get("count", 1))


def _holders(scenario: Scenario) -> Iterator[_Holder]:
    game = scenario.game
    yield _Holder("rules", ("rules",), rules_shape(game), rule_values(game), "setting")
    # An evening's other sides are its encounters'.
    yield from _holders_in(scenario, (), scenario.world["sides"][: 1 if scenario.encounters else None], 0)
    for at, encounter in enumerate(scenario.encounters):
        fight, name, place = encounter.fight, encounter.name, ("encounters", at)
        yield _Holder(name, place, ENCOUNTER, {"max_rounds": fight.max_rounds}, caption=name)
        for each in _holders_in(fight, place, fight.world["sides"], len(scenario.written["fighters"])):
            caption = name if each.caption in ("", name) else f"{each.caption} ({name})"
            yield replace(each, name=f"{name}.{each.name}", caption=caption, short_name=each.name)


def _holders_in(fight: Scenario, place: tuple[str | int, ...], sides: list[Any], party: int) -> Iterator[_Holder]:
    """The tables of one fight, but for its first entries, those of the `party`, which are written elsewhere."""
    game = fight.game
    yield _Holder("scene", (*place, "scene"), shape_of(game, game.scene), fight.world["scene"], "field.scene")
    for side in sides:
        yield _Holder(f"sides.{side['name']}", (*place, "sides", side["name"]), SIDE, side, caption=side["name"])
    for at, (entry, fighter) in enumerate(list(entries_of(fight))[party:]):
        values = {key: value for key, value in fighter.items() if key not in ("name", "side", "target")}
        values |= {"count": entry.get("count", 1), "agent": list(game.agents)[fighter["agent"]]}
        yield _Holder(
            entry["name"], (*place, "fighters", at), entry_shape(game), values, "field.fighter", entry["name"]
        )


def _holder_of(scenario: Scenario, name: str) -> tuple[_Holder, list[str]]:
    """The table that a name starts with, and the words after it. A fighter's name may hold dots: the longest wins."""
    words = name.split(".")
    if SCENARIO.words.find(name) == "max_rounds":
        return _Holder("", (), SCENARIO, {"max_rounds": scenario.max_rounds}), words
    every = list(_holders(scenario))
    holders = {holder.name: [holder] for holder in every}
    for holder in (each for each in every if each.short_name):
        # Where an encounter is named after its foe, the foe is meant.
        meant = [each for each in holders.get(holder.short_name, ()) if each.shape is not ENCOUNTER]
        holders[holder.short_name] = [*meant, holder] if all(each.short_name for each in meant) else meant
    known = Words(list(holders), folded=fold_name)
    for cut in range(len(words) - 1, 0, -1):
        for spelt in _spellings(scenario, words[:cut]):
            if found := known.find(spelt):
                return replace(_the_one(holders[found], name, words[cut:]), name=found), words[cut:]
    example = quoted(f"{list(holders)[-1]}.count")
    hint = msg("name a fighter or the rules, then a key, as in {example}", example=example)
    cause = hint if len(words) == 1 else known.why_not(words[0] if words[0] != "sides" else name.rpartition(".")[0])
    raise InputError(f"{name}: {cause}")


def _spellings(scenario: Scenario, words: list[str]) -> Iterator[str]:
    """These words as typed, then with a key of the file in English, or with `encounters.2` as that one's name."""
    if scenario.encounters and SCENARIO.words.find(words[0]) == "encounters" and len(words) > 1:
        numbered = {str(number): each.name for number, each in enumerate(scenario.encounters, 1)}
        words = [numbered.get(words[1], words[1]), *words[2:]]
    yield ".".join(words)
    for at, word in enumerate(words):
        yield ".".join([*words[:at], SCENARIO.words.find(word) or word, *words[at + 1 :]])


def _the_one(holders: list[_Holder], name: str, rest: list[str]) -> _Holder:
    if len(holders) > 1:
        names = some_of(quoted(".".join([each.name, *rest])) for each in holders)
        raise InputError(f"{name}: " + msg("several encounters have it; write one of {names}", names=names))
    return holders[0]


def _step(shape: Shape, value: Any, word: str, name: str) -> tuple[str | int, str, Shape]:
    """One part of a value: its key, that key as users write it, and its shape."""
    if isinstance(shape, Group):
        key = named(word, shape.words, name)
        return key, key, shape.keys[key].shape
    if isinstance(shape, MapOf):
        word = named(word, shape.known, name) if shape.closed else word
        key = shape.known.find(word) or Words(list(value), folded=fold_name).find(word) or word
        return key, key, shape.item
    if isinstance(shape, ListOf):
        number = named(word, map(str, range(1, len(value) + 1)), name)
        return int(number) - 1, number, shape.item
    raise InputError(f"{name}: {Words([]).why_not(word)}")


def _label(texts: Texts, holder: _Holder, parents: list[str | int], key: str) -> str:
    if parents:
        return texts.get(f"key.{parents[-1]}.{key}") or texts.get(f"field.{parents[-1]}.{key}") or key
    spelt = holder.shape.words.local(key).replace("_", " ").capitalize()
    return texts.get(f"{holder.labels}.{key}") or {"count": msg("Number"), "agent": msg("Agent")}.get(key, spelt)


def _warn_of_unknown_key(scenario: Scenario, field: str | int, key: str | int, name: str) -> None:
    """Warn of a key that no fighter has. A map takes any key, so a misspelt one would silently give a flat curve."""
    if not any(key in fighter.get(field, ()) for fight in scenario.fights for fighter in fight.world["fighters"]):
        cause = msg("nobody in this fight has it; check its spelling")
        warnings.warn(f"{name}: {cause}", HyborWarning, stacklevel=2)
