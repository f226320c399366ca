"""Seeded fighters and inputs for any game, made from its models."""

from random import Random
from typing import Any

from hybor_core.engine.declarations import choices_of
from hybor_core.engine.fields import Role, resolve
from hybor_core.engine.game import Game
from hybor_core.engine.kinds import FieldSpec, fields_of
from hybor_core.engine.parameters import Parameter
from hybor_core.engine.records import Record, Side
from hybor_core.engine.world import Plain, blank_record, blank_value, encode

# Numbers stay near their defaults, where the rules' thresholds are.
_SPREAD = 5


def _sample_field(model: type[Record], spec: FieldSpec, random: Random) -> Any:
    kind, blank = spec.kind, blank_value(model, spec)
    if spec.role not in (Role.TRAIT, Role.STATE) or (spec.role is Role.STATE and random.random() < 0.7):
        return blank
    if kind.tag == "int":
        least, most = resolve(spec.declared.least), resolve(spec.declared.most)
        return random.randint(max(least, blank - 1), min(most, blank + _SPREAD))
    if kind.tag in ("bool", "enum"):
        return encode(kind, random.choice(choices_of(kind))) if random.random() < 0.6 else blank
    return sample_record(kind.cls, random) if kind.tag == "record" else blank


def sample_record(model: type[Record], random: Random) -> Plain:
    """Needs the game in force."""
    return {name: _sample_field(model, spec, random) for name, spec in fields_of(model).items()}


def sample_duel(game: Game, random: Random) -> Plain:
    """A world with a player character and a foe."""
    fighters = [
        sample_record(game.fighter, random) | {"name": name, "index": index, "side": index, "player": index == 0}
        for index, name in enumerate(("Aude", "Brann"))
    ]
    sides = [blank_record(Side) | {"name": fighter["name"]} for fighter in fighters]
    return {"round": 0, "scene": blank_record(game.scene), "sides": sides, "fighters": fighters}


def sample_input(parameter: Parameter, random: Random) -> Any:
    """A live value for anything but a fighter."""
    if parameter.kind.tag == "int":
        return random.randint(max(parameter.bounds.least, -_SPREAD), min(parameter.bounds.most, _SPREAD))
    return "" if parameter.kind.tag == "text" else random.choice(choices_of(parameter.kind))
