"""What a game gains when its fighter has `effects`: events, the GM's actions, timers, statuses and their labels."""

from dataclasses import replace
from functools import cache
from itertools import cycle
from pathlib import Path

from hybor_core.engine.effect_rules import Effects
from hybor_core.engine.effects import Effect
from hybor_core.engine.parts import GameParts
from hybor_core.engine.texts import Texts, load_texts
from hybor_core.errors import GameError, hinted
from hybor_core.locale import msg
from hybor_core.model import Combatant, RecordKind, Role, fields_of, place_of_field

# Foundry's and Roll20's own, for the kinds that a game does not draw itself.
_ICONS = "aura daze net target upgrade downgrade shield eye sun fire frozen lightning poison blood terror stoned sleep"
_MARKERS = """blue green purple yellow pink brown aura stopwatch snail cobweb padlock screaming sleepy broken-shield
bolt-shield angel-outfit fishing-net lightning-helix half-haze interdiction bleeding-eye back-pain frozen-orb strong
chemical-bolt radioactive drink-me fluffy-wing three-leaves grab flying-flag all-for-one spanner tread arrowed"""

_made = cache(Effects)


def effects_of(fighter: type[Combatant]) -> Effects | None:
    for name, spec in fields_of(fighter).items():
        model = spec.kind.item and spec.kind.item.cls
        if not (isinstance(model, type) and issubclass(model, Effect)) or spec.role is Role.TRAIT:
            continue
        if name != "effects" or spec.role is not Role.STATE:
            cause = msg("`{name}` cannot hold a fighter's effects", name=name)
            code = f"effects: list[{model.__name__}] = state([])"
            hint = msg("write `{code}`", code=code)
            raise GameError(hinted(place_of_field(fighter, name), cause, hint))
        kind = fields_of(model)["kind"].kind
        if not kind.choices or kind.optional or any(each.required for each in fields_of(model).values()):
            cause = msg("`{model}` does not fit an effect", model=model.__name__)
            hint = msg("give it an enum of yours as its `kind`, and a default for each field")
            raise GameError(hinted(place_of_field(fighter, name), cause, hint))
        return _made(model)
    return None


def add_effects(game: GameParts, made: Effects) -> None:
    sheet = game.sheet
    game.turns = replace(game.turns, timers=made.timers)
    game.events |= {each.id: each for each in (made.began, made.ended)}
    game.actions |= {each.id: each for each in made.by_hand if each.id not in game.actions}
    own = {Effect.began: made.began, Effect.ended: made.ended}
    game.reactions = {id: replace(e, to=own[e.to]) if e.to in own else e for id, e in game.reactions.items()}
    drawn = [*sheet.statuses, *(each for kind in game.actors.values() if kind.sheet for each in kind.sheet.statuses)]
    markers = cycle([each for each in _MARKERS.split() if each not in {status.marker for status in drawn}] or ["red"])
    left = [kind for kind in made.kinds if kind.name.lower() not in {"out", *(status.id for status in drawn)}]
    looks = zip(left, cycle(_ICONS.split()), markers)
    game.sheet = replace(sheet, statuses=(*sheet.statuses, *(Effect.status(k, icon=i, marker=m) for k, i, m in looks)))
    object.__setattr__(game.sheet, "place", sheet.place)


def effect_labels(game: GameParts, written: Texts) -> dict[str, str]:
    """The texts that a game need not write twice, or at all."""
    if not game.effects:
        return {}
    usual = load_texts(Path(__file__).parent / "for_effects", written.language).entries
    entries = {**usual, **written.entries}
    record = RecordKind(game.effects.model)
    enum = record.fields["kind"].kind
    same = {f"label.{id}": f"enum.{enum.id}.{id}" for id in enum.choices}
    same |= {f"field.{record.id}.{name}": f"field.effect.{name}" for name in record.fields}
    same |= {f"record.{record.id}": "record.effect"}
    return {key: entries[other] for key, other in same.items() if other in entries} | dict(usual)
