"""The arguments of a game that extends another."""

import inspect
import sys
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from types import ModuleType
from typing import Any

from hybor_core.engine.actors import ActorKind
from hybor_core.engine.copying import Copier, Replacement, extended, package_of
from hybor_core.engine.replacements import misfits, replacements_in
from hybor_core.errors import GameError
from hybor_core.frozen import frozen
from hybor_core.locale import msg
from hybor_core.model import Combatant


@frozen
class Recipe:
    """A game's arguments as its designers wrote them, and what its variants have replaced since, oldest first."""

    parts: Mapping[str, Any]
    replacements: tuple[Replacement, ...] = ()

    @cached_property
    def packages(self) -> tuple[str, ...]:
        modules = (*self.parts["modules"], sys.modules.get(self.parts["fighter"].__module__))
        return tuple({package_of(vars(module)) for module in modules if module})

    @cached_property
    def copier(self) -> Copier:
        # A class of actor stays in annotations, where it stands for its subclasses too.
        return Copier(self.packages, [each for each in self.replacements if not _is_an_actor(each.old)])

    def with_variant(self, modules: Sequence[ModuleType], given: Mapping[str, Any]) -> "Recipe":
        for name in given.keys() - self.parts.keys():
            raise TypeError(msg("a game has no `{name}`. Use one of {known}.", name=name, known=", ".join(self.parts)))
        for name in given.keys() & {"fighter", "rules", "scene"}:
            if not (isinstance(given[name], type) and issubclass(given[name], self.copier.latest(self.parts[name]))):
                raise TypeError(
                    msg("`{name}` is a subclass of `{wanted}`", name=name, wanted=self.parts[name].__name__)
                )
        survey = Copier(self.packages)
        survey.copy(dict(self.parts))
        classes = (self.parts[name] for name in ("fighter", "rules", "scene"))
        homes = [vars(sys.modules[each.__module__]) for each in classes if each.__module__ in sys.modules]
        base = [*survey.modules.values(), *filter(survey.is_a_games, homes)]
        found = tuple(replacements_in([vars(each) for each in modules], base, self.copier))
        recipe = Recipe(
            {**self.parts, **given, **self._actors(found, given), "modules": (*self.parts["modules"], *modules)},
            (*self.replacements, *found),
        )
        if problems := list(misfits(found, recipe.copier)):
            raise GameError(*problems)
        return recipe

    def _actors(self, found: Sequence[Replacement], given: Mapping[str, Any]) -> dict[str, Any]:
        """Each kind of actor that extended the game's fighter now extends the variant's."""
        by_name, old = {each.old: each.new for each in found if _is_an_actor(each.old)}, self.parts["fighter"]
        fighter = given.get("fighter") or by_name.get(old, old)
        actors = {}
        for id, kind in {**(self.parts["actors"] or {}), **(given.get("actors") or {})}.items():
            model = fighter if (model := ActorKind.of(kind).model) is old else by_name.get(model, model)
            if issubclass(model, old) and not issubclass(model, fighter):
                # The kind comes first, and would hide the fields that the variant declares anew.
                own = {name for each in model.__mro__ if not issubclass(old, each) for name in _declared_in(each)}
                anew = {name: fighter.model_fields[name] for name in _declared_in(fighter) if name not in own}
                model = extended(model, fighter, fields={name: (e.annotation, e) for name, e in anew.items()})
            actors[id] = replace(ActorKind.of(kind), model=model)
        return {"fighter": fighter, "actors": actors}

    def arguments(self) -> dict[str, Any]:
        """Those of a game in which every replacement is made."""
        parts, copier = dict(self.copier.copy(dict(self.parts))), self.copier
        fighter = copier.actor(parts["fighter"])
        kinds = {id: replace(kind, model=copier.actor(kind.model)) for id, kind in parts["actors"].items()}
        for id, kind in kinds.items():
            if issubclass(parts["actors"][id].model, parts["fighter"]) and not issubclass(kind.model, fighter):
                kinds[id] = replace(kind, model=extended(kind.model, fighter, fields={}))
        return parts | {"fighter": fighter, "actors": kinds}


def _is_an_actor(value: object) -> bool:
    return isinstance(value, type) and issubclass(value, Combatant)


def _declared_in(model: type[Any]) -> list[str]:
    return [name for name in inspect.get_annotations(model) if name in getattr(model, "model_fields", ())]
