"""What the rules say of moves on a map, for each platform's checks. Every function needs the game in force."""

from collections.abc import Iterator
from itertools import takewhile
from random import Random
from typing import NamedTuple

from hybor_core.engine.game import Game
from hybor_core.engine.samples import sample_world
from hybor_core.engine.world import live_fighters
from hybor_core.locale import msg
from hybor_core.model import Combatant, Kind, Plain, fields_of
from simulator.duels.moves import Move
from simulator.verify.findings import NotReachedError
from simulator.verify.session.examples import Example, Examples, Watcher, first

DRAGGED_METRES = 3
_FIGHTS, _WORLDS = 6, 100


class Stride(NamedTuple):
    """A token's move, by which its gap with the other's grows."""

    who: int
    other: int
    metres: int


def _strides(game: Game, move: Move) -> Iterator[Stride]:
    for step in (step for step in move.steps if step["step"] == "tell"):
        event = game.events[step["event"]]
        if event.moves:
            who, other, metres = (step["values"][each.name] for each in event.values[:3])
            yield Stride(who, other, metres if event.moves == "away" else -metres)


def striding(game: Game, examples: Examples) -> list[tuple[Example, Stride]]:
    """For each way that the game's events move tokens, an action that moves one once, and asks nothing."""
    found = []
    for way in sorted({event.moves for event in game.events.values() if event.moves}):
        told = ((each, [*_strides(game, each.move)]) for each in examples if not each.waits)
        once = ((each, strides[0]) for each, strides in told if len(strides) == 1 and strides[0].metres)
        going = ((each, one) for each, one in once if one.who != one.other and (one.metres > 0) == (way == "away"))
        found.append(first(going, msg("no sampled action moves a token")))
    if not found:
        raise NotReachedError(msg("no event moves a token"))
    return found


class Drag(NamedTuple):
    """A fight's `opening` from `world`, then a drag that is `paid`, and a player's that is `refused`."""

    world: Plain
    opening: list[Move]
    paid: Move
    refused: Move | None


def dragging(game: Game, examples: Examples) -> Drag:
    action = first(
        (each for each in game.actions.values() if each.is_dragged), msg("no action pays for a dragged token")
    )
    [name] = [each.name for each in action.parameters if each.bounds.dragged]

    def attempt(world: Plain, me: int) -> Move:
        table = Watcher(game, world, 0)
        table.attempt(action.id, {"me": me, name: DRAGGED_METRES})
        return table.moves[0]

    def drags() -> Iterator[Drag]:
        for seed in range(_FIGHTS):
            table = Watcher(game, world := examples.unhurt(seed), seed)
            table.play(1)
            opening = list(takewhile(lambda move: move.inputs is None, table.stored_moves()))
            tried = [attempt(opening[-1].world, me) for me in range(len(world["fighters"]))] if opening else []
            refused = (
                each for each, me in zip(tried, world["fighters"], strict=False) if each.refusal and me["player"]
            )
            for move in tried:
                if move.steps and all(step["step"] == "tell" for step in move.steps):
                    yield Drag(world, opening, move, next(refused, None))

    return first(drags(), msg("no sampled fight pays for a dragged token"))


def _linked(kind: Kind, others: list[int]) -> int | list[int]:
    return others[0] if kind.is_reference else others


def naming(game: Game) -> tuple[Plain, int, dict[str, list[str]]]:
    """A world outside a fight, one of its fighters, and by status the others whom it names."""
    statuses, random = [(each, each.names) for each in game.sheet.statuses if each.names], Random(0)

    stored = {name: spec for name, spec in fields_of(game.fighter).items() if name not in fields_of(Combatant)}
    links = {name: spec for name, spec in stored.items() if spec.kind.only_fighters and spec.changes_in_play}

    def found() -> Iterator[tuple[Plain, int, dict[str, list[str]]]]:
        for _ in range(_WORLDS if statuses else 0):
            world = sample_world(game, random, (0, 1, 1))
            for fighter in world["fighters"]:
                others = [index for index in range(3) if index != fighter["index"]]
                fighter |= {name: _linked(spec.kind, others) for name, spec in links.items()}
            me, *_ = fighters = live_fighters(game, world)
            named = {
                each.id: [one.name for one in fighters if rule(me, one)] for each, rule in statuses if each.holds(me)
            }
            if any(names for names in named.values()):
                yield world, me.index, {id: names for id, names in named.items() if names}

    return first(found(), msg("no status was seen to name a fighter"))
