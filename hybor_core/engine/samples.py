"""Seeded fighters and inputs for any game, made from its models. Every function needs the game in force."""

from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from random import Random
from typing import Any, Protocol

from hybor_core.engine.game import Game
from hybor_core.engine.parameters import Parameter
from hybor_core.errors import InputError
from hybor_core.model import FieldSpec, Plain, Record, Role, Side, blank_record, fields_of

NAMES = ("Aude", "Brann", "Célie", "Dorn", "Ewen")
# Numbers stay near their defaults, where the rules' thresholds are.
_SPREAD = 5
_WHOLE_RANGE = 12
_KEEPS_DEFAULT = {Role.TRAIT: 0.25, Role.STATE: 0.7}
_HAS_KEY = 0.8
# What rules may raise in a state of our own invention. The game is not to blame for it.
UNPLAYABLE = (InputError, LookupError, TypeError, ValueError, AttributeError, ArithmeticError, RecursionError)
Draw = Callable[[Random], Any]


class TakesInputs(Protocol):
    @property
    def parameters(self) -> Sequence[Parameter]: ...


@lru_cache(maxsize=64)
def _blank(game: Game, model: type[Record]) -> Plain:
    """`game` is in the key, since defaults may come from its house rules."""
    return blank_record(model)


def _numbers(spec: FieldSpec, blank: int) -> Draw:
    least, most = spec.limits
    near = range(max(least, blank - 1), min(most, blank + _SPREAD) + 1)
    whole = range(least, most + 1) if most - least <= _WHOLE_RANGE else near
    return lambda random: random.choice(whole if random.random() < 0.5 else near)


def _draw_of(game: Game, spec: FieldSpec, blank: Any) -> Draw | None:
    kind = spec.kind
    if kind.has_bounds:
        return _numbers(spec, blank)
    if kind.fields:
        return partial(sample_record, game, kind.cls)
    if kind.has_keys:
        keys, number = game.usual_keys().get(spec.name, []), _numbers(spec, 0)
        return lambda random: {key: number(random) for key in keys if random.random() < _HAS_KEY}
    if not kind.is_scalar:
        return None
    if kind.is_free_text:
        choices = game.usual_keys().get(spec.link) or [blank]
    else:
        choices = [each for each in kind.examples() if each is not None]
    return lambda random: random.choice(choices)


@lru_cache(maxsize=64)
def _draws(game: Game, model: type[Record]) -> list[tuple[str, float, Draw]]:
    """For each field that varies: the chance that it keeps its default, and how another value is drawn."""
    return [
        (name, 0 if spec.required or spec.kind.has_keys else _KEEPS_DEFAULT[spec.role], draw)
        for name, spec in fields_of(model).items()
        if spec.role in _KEEPS_DEFAULT and (draw := _draw_of(game, spec, _blank(game, model)[name]))
    ]


def sample_record(game: Game, model: type[Record], random: Random) -> Plain:
    drawn = {name: draw(random) for name, keeps, draw in _draws(game, model) if random.random() >= keeps}
    sampled = _blank(game, model) | drawn
    return sampled | {"name": random.choice(("Alpha", "Bêta"))} if isinstance(sampled.get("name"), str) else sampled


def sample_world(game: Game, random: Random, sides: tuple[int, ...]) -> Plain:
    """A fighter on each of `sides`, outside a fight. Those of the first side are player characters."""
    fighters = [
        sample_record(game, game.fighter, random)
        | {"name": NAMES[index], "index": index, "side": side, "player": side == 0}
        for index, side in enumerate(sides)
    ]
    named = [_blank(game, Side) | {"name": NAMES[sides.index(side)]} for side in range(max(sides) + 1)]
    return {"round": 0, "scene": sample_record(game, game.scene, random), "sides": named, "fighters": fighters}


def blank_duel(game: Game) -> Plain:
    """Two fighters as new sheets have them."""
    fighters = [_blank(game, game.fighter) | {"name": NAMES[at], "index": at, "side": at} for at in range(2)]
    sides = [_blank(game, Side) | {"name": each["name"]} for each in fighters]
    return {"round": 0, "scene": _blank(game, game.scene), "sides": sides, "fighters": fighters}


def sample_duel(game: Game, random: Random) -> Plain:
    """A world with a player character and a foe."""
    return sample_world(game, random, (0, 1))


def sample_moment(game: Game, random: Random) -> Plain:
    """A world in the middle of a fight. The rules' bookkeeping is near 0, where its edges are."""
    world = sample_world(game, random, random.choice([(0, 1), (0, 1), (0, 1, 0), (0, 1, 1)]))
    indexes = range(len(world["fighters"]))
    pairs = [(one, other) for one in indexes for other in indexes[:one] if random.random() < 0.5]
    tracks = [(name, spec) for name, spec in fields_of(game.fighter).items() if spec.role is Role.TRACK]
    for index, lot in zip(indexes, random.sample(indexes, len(indexes)), strict=True):
        fighter = world["fighters"][index]
        for name, spec in tracks:
            if spec.kind.has_bounds:
                fighter[name] = random.choice([-1, 0, 1, random.randint(0, 12), random.randint(0, 12)])
            elif spec.kind.members:
                fighter[name] = spec.kind.encode(random.choice(spec.kind.members))
            elif spec.kind.only_fighters and spec.kind.is_mutable and not spec.kind.is_sequence:
                fighter[name] = sorted(sum(pair) - index for pair in pairs if index in pair)
        fighter |= {"present": random.random() < 0.95, "yielded": False, "lot": lot}
    return world | {"round": random.randint(1, 2)}


def blend(game: Game, world: Plain, other: Plain, random: Random) -> Plain:
    """A world with a few of another's numbers and switches, and that other's round."""
    specs = fields_of(game.fighter)
    movable = [
        name
        for name, spec in specs.items()
        if spec.role is not Role.SEAT and spec.kind.is_numeric and spec.kind.is_plain
    ]
    donor = other["fighters"][0]
    fighters = [
        fighter | {name: donor[name] for name in movable if name not in ("player", "lot") and random.random() < 0.3}
        for fighter in world["fighters"]
    ]
    in_the_fight = [each | {"present": other["round"] > 0, "lot": each["index"]} for each in fighters]
    return world | {"round": other["round"], "fighters": in_the_fight}


def sample_input(parameter: Parameter, random: Random) -> Any:
    """A live value for anything but a fighter."""
    if parameter.kind.has_bounds:
        least, most = parameter.bounds.least, parameter.bounds.most
        return random.randint(max(least, min(most, 0) - _SPREAD), min(most, max(least, 0) + _SPREAD))
    kind = parameter.kind
    return random.choice(("", "Ah !") if kind.is_free_text else kind.members or list(map(kind.decode, kind.examples())))


def sample_inputs(action: TakesInputs, fighters: int, random: Random, me: int | None = None) -> Plain:
    """Plain inputs. Left out, `me` is most often the first fighter, a player character, and the foe another."""
    if me is None:
        me = 0 if random.random() < 0.7 else random.randrange(fighters)
    inputs: Plain = {}
    for each in action.parameters:
        if each.name == "me":
            inputs["me"] = me
        elif each.kind.is_reference:
            left_out = each.kind.optional and random.random() < 0.25
            inputs[each.name] = None if left_out else random.choice([at for at in range(fighters) if at != me] or [me])
        else:
            keep = not each.required and random.random() < 0.4
            inputs[each.name] = each.kind.encode(each.default if keep else sample_input(each, random))
    return inputs
