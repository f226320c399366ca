"""Which entries of the rulebook a variant changes in the game that it comes from."""

import re
from collections.abc import Collection, Iterator
from typing import Any

from hybor_core.engine.declarations import Agent
from hybor_core.engine.game import Game
from hybor_core.engine.parameters import Rule
from hybor_core.engine.replacements import function_of
from hybor_core.errors import place_of
from hybor_core.frozen import frozen
from hybor_core.model import fields_of

# As in "A1. A2, A5: a wound hinders."
_OPENING_IDS = re.compile(r"(?:^|(?<=\.)\s+)((?:[^\s,:]+, )*[^\s,:]+?)(?=:|\.(?:\s|$))")


@frozen
class RuleChanges:
    """Ids of entries, but for `unplaced`, which names the functions and constants that cite none.

    Args:
        rewritten: Those whose text or settings differ.
        recoded: Those that are played otherwise, though they read the same.
    """

    added: Collection[str] = ()
    rewritten: Collection[str] = ()
    recoded: Collection[str] = ()
    unplaced: Collection[str] = ()


def replaced_rules(game: Game) -> dict[str, tuple[Any, Any]]:
    """By name, the old and the new of each function, roll or constant that differs from the first game's."""
    first = game.lineage[0]
    found = {e.name: (e.old, e.new) for e in reversed(game.recipe.replacements) if not isinstance(e.old, type | Agent)}
    for name, new in vars(game.turns).items():
        if callable(new) and place_of(new) != place_of(old := getattr(first.turns, name) or new):
            found.setdefault(new.__name__, (old, new))
    for part in ("actions", "reactions"):
        found |= {id: (None, each) for id, each in getattr(game, part).items() if id not in getattr(first, part)}
    return dict(sorted(found.items()))


def rule_changes(game: Game, ids: Collection[str]) -> RuleChanges:
    """`ids` are those of the game's entries."""
    first = game.lineage[0]
    if first is game:
        return RuleChanges()
    added = [id for id in ids if f"rule.{id}.title" not in first.texts()]
    rewritten = {*_reworded(game, first), *_settings_changed(game, first)}.intersection(ids).difference(added)
    recoded, unplaced = set[str](), []
    for name, (old, new) in replaced_rules(game).items():
        cited = _cited(new, ids) or _cited(old, ids)
        unplaced += [] if cited else [name]
        recoded |= cited if cited.isdisjoint([*added, *rewritten]) else set()
    return RuleChanges(added, rewritten, recoded, unplaced)


def _reworded(game: Game, first: Game) -> Iterator[str]:
    for language in (each for each in game.languages if each in first.languages):
        was, now = first.texts(language), game.texts(language)
        for key in (each for each in now.entries if each.startswith("rule.") and not each.endswith(".title")):
            yield from [key.split(".")[1]] if now.get(key) != was.get(key) else ()


def _settings_changed(game: Game, first: Game) -> Iterator[str]:
    was = fields_of(type(first.rules))
    for name, spec in fields_of(type(game.rules)).items():
        yield from [spec.declared.rule] if name not in was or spec.blank() != was[name].blank() else ()


def opening_ids(function: Rule) -> set[str]:
    """The words that open a sentence of a docstring as the ids of rules do."""
    return {id for listed in _OPENING_IDS.findall((function.__doc__ or "").strip()) for id in listed.split(", ")}


def _cited(rule: Any, ids: Collection[str]) -> set[str]:
    said = opening_ids(function) if callable(function := function_of(rule)) else ()
    return {*getattr(rule, "rules", ()), *said}.intersection(ids)
