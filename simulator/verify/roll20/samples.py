"""The sampled fighters and inputs on which a macro is checked, with what the rules give for each."""

import math
from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from copy import copy
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from itertools import combinations_with_replacement, groupby, islice, product
from random import Random
from typing import Any

from hybor_core.engine.dice import Mixed, Pool
from hybor_core.engine.game import Game
from hybor_core.engine.macro_rolls import MacroRoll
from hybor_core.engine.parameters import result_of
from hybor_core.engine.samples import blank_duel
from hybor_core.engine.world import live_fighters
from hybor_core.files.scenario_format import readings_of, roll_inputs
from hybor_core.model import INT, Kind, Record, Role, blank_record, decode_record, encode_record, fields_of
from simulator.duels.rolls import LoneRoll, lone_roll, prepare

Key = tuple[str, ...]
"""`("input", name)`, or a fighter (`me`, `foe`) and the path of a field."""
Sample = Mapping[Key, Any]
Thrown = tuple[int, ...]

_MOST_THROWS = 1296
_MOST_COMBINATIONS = 256
_LEAST_MIXED = 32
# Effects may read the switches of two fighters, and their formulas are long.
_MOST_WITH_EFFECTS = 32
# A range of up to so many values is swept whole.
_WHOLE_INPUT, _WHOLE_FIELD = 41, 12
_FARTHEST = 1000
_MODE = ("input", "mode")


@dataclass(frozen=True)
class Factor:
    """An input or a field that varies. Its values are `choices`, or else run from `least` to `most`."""

    key: Key
    kind: Kind
    base: Any
    choices: tuple[Any, ...] = ()
    least: int = 0
    most: int = 0

    def sweep(self) -> list[Any]:
        """Its other values, nearest first: all of them, or for a wide range the nearest and both ends."""
        if self.choices:
            return [each for each in self.choices if each != self.base]
        count = _WHOLE_INPUT if self.key[0] == "input" else _WHOLE_FIELD
        near = range(max(self.least, self.base - count), min(self.most, self.base + count) + 1)
        chosen = sorted(near, key=lambda value: abs(value - self.base))[: count if len(near) <= count else count // 2]
        return [each for each in dict.fromkeys([*chosen, self.least, self.most]) if each != self.base]

    def other_value(self, random: Random) -> Any:
        """A value near the base. The base itself is most often 0, which would hide whatever multiplies it."""
        return random.choice(self.sweep()[:4] or [self.base])

    def any_value(self, random: Random) -> Any:
        if self.choices:
            return random.choice(self.choices)
        reach = random.choice((0, 0, 3, 3, 10))
        return random.randint(max(self.least, self.base - reach), min(self.most, self.base + reach))


_Result = tuple[Thrown, tuple[int, ...]]


@dataclass(frozen=True)
class RollCase:
    """One sample of a roll. `results` has, for each throw tried, the values of `parts_of(roll)`."""

    sample: Sample
    prepared: Mapping[str, Any]
    results: tuple[_Result, ...]


@cache
def parts_of(roll: MacroRoll) -> tuple[str, ...]:
    return (*readings_of(roll), *roll.extras)


def _factor(key: Key, kind: Kind, base: Any, least: int, most: int) -> Factor:
    if not kind.has_bounds:
        return Factor(key, kind, base, tuple(sorted(kind.members)))
    base = min(max(base, least), most)
    return Factor(key, kind, base, (), max(least, base - _FARTHEST), min(most, base + _FARTHEST))


def dice_in(pool: Pool) -> list[int]:
    """The number of sides of each of its dice."""
    return [each.sides for each in pool.groups for _ in range(each.count)]


def is_sampled(pool: Pool) -> bool:
    if isinstance(pool, Mixed):
        return math.prod(dice_in(pool)) > _MOST_THROWS
    return math.comb(pool.count + pool.sides - 1, pool.count) > _MOST_THROWS


@lru_cache(maxsize=256)
def throws_of(pool: Pool) -> tuple[tuple[Thrown, ...], dict[int, list[Thrown]]]:
    """Every way the dice fall, then the same by total. For a large pool the order of the dice is left out, and for
    a very large one a sample is taken, which has each number of dice on each face."""
    sides = range(1, pool.sides + 1)
    if math.prod(dice := dice_in(pool)) <= _MOST_THROWS:
        throws = list(product(*(range(1, each + 1) for each in dice)))
    elif isinstance(pool, Mixed):
        random = Random(repr(pool))
        throws = [(1,) * len(dice), tuple(dice), *(tuple(random.randint(1, n) for n in dice) for _ in range(100))]
    elif not is_sampled(pool):
        throws = list(combinations_with_replacement(sides, pool.count))
    else:
        random = Random(repr(pool))
        throws = [(face,) * count + (1,) * (pool.count - count) for face in sides for count in range(pool.count + 1)]
        throws = random.sample(throws, min(len(throws), _MOST_THROWS))
        throws += [tuple(random.choices(sides, k=pool.count)) for _ in range(100)]
    by_total: dict[int, list[Thrown]] = {}
    for thrown in throws:
        by_total.setdefault(pool.read(thrown).total, []).append(thrown)
    return tuple(throws), dict(sorted(by_total.items()))


def _around_changes(read: Mapping[int, Mapping[str, Any]]) -> list[int]:
    """The first and the last total of each outcome. Effects follow from the outcome, so the others add nothing."""
    runs = ([*totals] for _, totals in groupby(read, lambda total: read[total].get("outcome")))
    return [total for run in runs for total in dict.fromkeys((run[0], run[-1]))]


class _Watched:
    """A live fighter, record or map that notes what the rules read from it."""

    def __init__(self, value: Any, key: Key, read: dict[Key, None]) -> None:
        self._value, self._key, self._read = value, key, read

    def __getattr__(self, name: str) -> Any:
        value, key = getattr(self._value, name), (*self._key, name)
        self._read[key] = None
        is_nested = isinstance(value, dict) or hasattr(type(value), "__slots__")
        return _Watched(value, key, self._read) if is_nested else value

    def get(self, name: str, fallback: int) -> Any:
        self._read[*self._key, name] = None
        return self._value.get(name, fallback)


class RollSamples:
    """The samples of one roll.

    Needs the game in force. `factors` has everything that a macro could read, and `read` what the rules do read.
    """

    def __init__(self, game: Game, roll: MacroRoll) -> None:
        self.game, self.roll = game, roll
        self.blank = blank_record(game.fighter)
        self.factors: dict[Key, Factor] = {}
        self.maps: dict[Key, tuple[int, int]] = {}
        if roll.mode:
            self._add(_factor(_MODE, result_of(roll.mode), min(result_of(roll.mode).members), 0, 0))
        self.others: dict[str, Any] = {}
        # Thousands of results are kept, and most are alike.
        self._results: dict[_Result, _Result] = {}
        for each in roll.parameters:
            if each.kind.is_reference:
                self._add_fields(game.fighter, (each.name,), self.blank)
            elif each.kind.is_numeric:
                base = each.default or min(each.kind.members, default=0)
                self._add(_factor(("input", each.name), each.kind, base, each.bounds.least, each.bounds.most))
            else:
                self.others[each.name] = each.kind.decode(each.kind.blank())
        self.read = self._read_by_the_rules()

    def _add(self, factor: Factor) -> None:
        self.factors[factor.key] = factor

    def _add_fields(self, model: type[Record], owner: Key, blank: Mapping[str, Any]) -> None:
        usual = self.game.usual_keys()
        listed = [entry for entries in usual.values() for entry in entries]
        for name, spec in fields_of(model).items():
            key, kind, bounds = (*owner, name), spec.kind, spec.limits
            if kind.fields and kind.optional:
                continue
            if kind.fields:
                self._add_fields(kind.cls, key, blank[name])
            elif kind.has_keys:
                self.maps[key] = bounds
                for entry in usual.get(name, []):
                    self._add(_factor((*key, entry), INT, 0, *bounds))
            elif kind.is_free_text:
                # A text matters to arithmetic only as the key of a map.
                keys = dict.fromkeys([blank[name], *listed[-2:], "other"])
                self._add(Factor(key, kind, blank[name], tuple(keys)))
            elif kind.is_numeric and not kind.optional:
                self._add(_factor(key, kind, kind.decode(blank[name]), *bounds))

    def _read_by_the_rules(self) -> list[Factor]:
        random, read = Random(self.roll.id), dict[Key, None]()
        for _ in range(24):
            given = self._given({key: factor.any_value(random) for key, factor in self.factors.items()})
            given |= {name: _Watched(given[name], (name,), read) for name in ("me", "foe") if name in given}
            with suppress(ArithmeticError, ValueError, IndexError):
                self.roll.read(self.roll.prepare(given), random.randint(1, 20))
        for key in read:
            if key[:-1] in self.maps and key not in self.factors:
                self._add(_factor(key, INT, 0, *self.maps[key[:-1]]))
        inputs = self.roll.read_past_the_mode | {"mode"}
        return [
            factor for key, factor in self.factors.items() if key in read or (key[0] == "input" and key[1] in inputs)
        ]

    @property
    def base(self) -> dict[Key, Any]:
        return {key: factor.base for key, factor in self.factors.items()}

    def _given(self, sample: Sample) -> dict[str, Any]:
        given = dict(self.others)
        for (owner, *path), value in sample.items():
            if owner == "input":
                given[path[0]] = value
                continue
            if owner not in given:
                given[owner] = decode_record(self.game.fighter, self.blank)
            holder = given[owner]
            for step in path[:-1]:
                holder = getattr(holder, step)
            if isinstance(holder, dict):
                holder[path[-1]] = value
            else:
                setattr(holder, path[-1], value)
        return given

    def without(self, keys: Collection[Key]) -> "RollSamples":
        """The same samples, with these kept at their base."""
        kept = copy(self)
        kept.factors = {key: replace(f, choices=(f.base,)) if key in keys else f for key, f in self.factors.items()}
        kept.read = [each for each in self.read if each.key not in keys]
        return kept

    def each(self) -> Iterator[Sample]:
        """The samples, from the plainest up: each thing that the rules read moved alone, then each input in each other
        mode, then every combination of its switches and enums, with all else drawn at random: first away from its base,
        then anywhere.
        """
        base, random = self.base, Random(self.roll.id)
        yield base
        yield from (base | {factor.key: value} for factor in self.read for value in factor.sweep())
        modes = self.factors[_MODE].sweep() if _MODE in self.factors else []
        typed = [factor for factor in self.read if factor.key[0] == "input" and factor.key != _MODE]
        yield from (
            base | {_MODE: mode, factor.key: value} for mode in modes for factor in typed for value in factor.sweep()
        )
        finite = [factor for factor in self.read if factor.kind.members]
        combinations = list(islice(product(*(factor.choices for factor in finite)), _MOST_COMBINATIONS))
        is_cut = bool(self.roll.extras) and len(combinations) > _MOST_WITH_EFFECTS
        for turn in range(max(2, -(-_LEAST_MIXED // len(combinations)))):
            for combination in random.sample(combinations, _MOST_WITH_EFFECTS) if is_cut else combinations:
                draw = Factor.any_value if turn else Factor.other_value
                drawn = {key: draw(factor, random) for key, factor in self.factors.items()}
                yield drawn | {factor.key: value for factor, value in zip(finite, combination, strict=True)}

    def cases(self) -> list[RollCase]:
        """The cases to try: every throw the first time that a pool is met, and then one throw for each total."""
        cases: list[RollCase] = []
        pools: set[Pool] = set()
        for turn, sample in enumerate(self.each()):
            if case := self.case(sample, pools, turn):
                cases.append(case)
                pools.add(case.prepared["pool"])
        return cases

    def few_cases(self) -> list[RollCase]:
        random = Random(self.roll.id)
        drawn = ({key: factor.any_value(random) for key, factor in self.factors.items()} for _ in range(3))
        cases = (self.case(sample, None, turn) for turn, sample in enumerate(drawn))
        few = [replace(case, results=case.results[turn::3] or case.results) for turn, case in enumerate(cases) if case]
        return few or self.cases()

    def case(self, sample: Sample, known: set[Pool] | None, turn: int = 0) -> RollCase | None:
        """The case for a sample, or None where the rules themselves have no answer, as with too many dice."""
        try:
            prepared = self.roll.prepare(self._given(sample))
            pool, parts = prepared["pool"], parts_of(self.roll)
            throws, by_total = throws_of(pool)
            read = {total: self.roll.base.read(prepared, total) for total in by_total}
            if known is None or pool in known:
                totals = _around_changes(read) if known and self.roll.extras else by_total
                throws = tuple(by_total[total][turn % len(by_total[total])] for total in totals)
            if self.roll.extras:
                read = {total: self.roll.read(prepared, total) for total in {pool.read(each).total for each in throws}}
        except (ArithmeticError, ValueError, IndexError):
            return None
        values = {total: tuple(each[part] for part in parts) for total, each in read.items()}
        results = ((thrown, values[pool.read(thrown).total]) for thrown in throws)
        return RollCase(sample, prepared, tuple(self._results.setdefault(each, each) for each in results))

    def as_lone_roll(self, case: RollCase, thrown: Thrown) -> LoneRoll:
        world, inputs = blank_duel(self.game), dict[str, Any]()
        seats = [name for name, spec in fields_of(self.game.fighter).items() if spec.role is Role.SEAT]
        asked = {factor.key[1] for factor in self.read if factor.key[0] == "input"}
        for each in roll_inputs(self.roll.base):
            if not each.kind.is_reference:
                inputs |= {each.name: each.kind.encode(case.prepared[each.name])} if each.name in asked else {}
                continue
            index = inputs[each.name] = int(each.name != "me")
            seat = {name: world["fighters"][index][name] for name in ("name", *seats)}
            world["fighters"][index] = encode_record(self.game.fighter, case.prepared[each.name]) | seat
        return lone_roll(self.roll.base, world, inputs, dict(case.prepared), thrown)

    def case_of(self, made: LoneRoll) -> RollCase:
        prepared = self._given(self.base) | prepare(self.roll.base, made.inputs, live_fighters(self.game, made.world))
        sample = {key: _held(prepared, key, factor.base) for key, factor in self.factors.items()}
        for map in self.maps:
            sample |= {(*map, entry): number for entry, number in _held(prepared, map, {}).items()}
        values = self.roll.read(prepared, prepared["pool"].read(made.thrown).total)
        return RollCase(sample, prepared, ((tuple(made.thrown), tuple(values[part] for part in parts_of(self.roll))),))


def _held(prepared: Mapping[str, Any], key: Key, absent: Any) -> Any:
    held: Any = prepared
    for step in key[1:] if key[0] == "input" else key:
        held = held.get(step) if isinstance(held, Mapping) else getattr(held, step)
        if held is None:
            return absent
    return held
