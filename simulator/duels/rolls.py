"""Lone rolls: one of a game's rolls made by itself, as a macro or a sheet's button makes it. They change nothing."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import islice
from typing import Any

from exporters.compiler.sums.python import explained_call
from hybor_core.engine.declarations import Roll
from hybor_core.engine.dice import Dice, Pool
from hybor_core.engine.game import Game
from hybor_core.engine.parameters import Parameter
from hybor_core.engine.sums import Sums
from hybor_core.engine.texts import Texts
from hybor_core.engine.world import live_fighters
from hybor_core.files.scenario_format import readings_of, roll_inputs
from hybor_core.frozen import frozen
from hybor_core.locale import msg
from hybor_core.model import Plain
from simulator.duels.values import with_defaults


@frozen
class LoneRoll:
    """A roll that was made.

    `inputs` are plain, and hold `mode` only where it was given. `readings` are the total and what follows it.
    """

    id: str
    world: Plain
    inputs: Plain
    pool: str
    thrown: Sequence[int]
    readings: Plain
    steps: Sequence[Plain] = ()
    """The `pool` and the sides `thrown` of each simple throw."""

    @property
    def dice(self) -> list[list[int]]:
        """As a script lists them."""
        return [step["thrown"] for step in self.steps if step["thrown"]]


def throws_of(pool: Pool, throw: Callable[[Pool], Iterable[int]]) -> list[Plain]:
    """A step for each simple throw of a pool, with the sides that `throw` gives."""
    steps: list[Plain] = []

    def roll(simple: Pool) -> Dice:
        steps.append({"step": "roll", "pool": simple.notation, "thrown": list(throw(simple))})
        return simple.read(steps[-1]["thrown"])

    pool.throw(roll)
    return steps


def sides_thrown(pool: Pool, throw: Callable[[Pool], Iterable[int]]) -> list[int]:
    """All the sides of a pool's throws, as `Pool.read` takes them."""
    return [side for step in throws_of(pool, throw) for side in step["thrown"]]


def usual_input(parameter: Parameter) -> Any:
    """The plain value of an input that is left out. A macro lists choices from the lowest, and starts on that one."""
    kind = parameter.kind
    is_chosen = parameter.required and kind.members and not kind.optional
    return kind.encode(min(kind.members)) if is_chosen else parameter.blank()


def prepare(roll: Roll, inputs: Mapping[str, Any], fighters: Sequence[Any]) -> Plain:
    """What is known before the dice fall, from plain inputs and live fighters. Needs the game in force."""
    plain = {each.name: usual_input(each) for each in roll.parameters if each.name not in inputs} | dict(inputs)
    given = (each for each in roll_inputs(roll) if each.name in plain)
    return roll.prepare(
        {each.name: each.kind.decode(with_defaults(each.kind, plain[each.name]), fighters) for each in given}
    )


def lone_roll(roll: Roll, world: Plain, inputs: Plain, prepared: Plain, thrown: Sequence[int]) -> LoneRoll:
    """A prepared roll, read on these dice. Needs the game in force."""
    values = roll.read(prepared, prepared["pool"].read(thrown))
    readings = {name: kind.encode(values[name]) for name, kind in readings_of(roll).items()}
    sides = iter(thrown)
    steps = throws_of(prepared["pool"], lambda simple: islice(sides, simple.count))
    return LoneRoll(roll.id, world, inputs, prepared["pool"].notation, list(thrown), readings, steps)


def row_label(texts: Texts, roll: Roll, part: str) -> str:
    function = roll.parts["modifier" if part == "total" else part]
    return texts.get(f"label.{function.__name__}") or texts[f"part.{part}"]


def narrate_roll(game: Game, made: LoneRoll) -> str:
    texts, roll = game.texts(), game.rolls[made.id]
    who = [made.world["fighters"][made.inputs["me"]]["name"]] if made.inputs.get("me") is not None else []
    dice = [f"{made.pool} ({', '.join(map(str, made.thrown))})"] if made.thrown else []
    read = [
        row_label(texts, roll, name) + msg(": ") + texts.value(kind, made.readings[name])
        for name, kind in readings_of(roll).items()
    ]
    return " · ".join([*who, texts[f"roll.{roll.id}"], *dice, *read])


def roll_sums(game: Game, made: LoneRoll) -> list[Plain]:
    """How a lone roll came to its total, what that is against, and its margin."""
    roll, sums = game.rolls[made.id], Sums([{"who": made.inputs.get("me"), "pool": made.pool}])
    with game.in_force():
        values, parts = prepare(roll, made.inputs, live_fighters(game, made.world)), dict[str, Plain]()
        for each in (each for each in roll.parameters if each.kind.has_bounds):
            parts[each.name] = sums.part(values[each.name], f"input.{each.name}")
        dice = sums.rolled(values["pool"].read(made.thrown))
        values = roll.read(values, dice)
        for name in (name for name in ("modifier", "against", "margin") if name in roll.parts):
            parts[name] = explained_call(game, sums, roll.parts[name], values, parts) or sums.part(values[name])
            parts.setdefault("total", sums.add(sums.total(dice), parts[name]))
    if "against" in parts and "margin" not in parts:
        sums.against(parts["total"], parts["against"])
    for reading in (each for each in ("total", "against", "margin") if each in parts):
        sums.note(parts[reading], reading, "")
    sums.steps.append({"step": "tell"})
    sums.told(None, roll.rules)
    return sums.shown
