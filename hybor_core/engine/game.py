"""A game: its models, its declarations, and the house rules it is played with."""

import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from copy import copy
from dataclasses import replace
from pathlib import Path
from types import ModuleType
from typing import Any, Self

from hybor_core.engine import loop, targeting
from hybor_core.engine.abilities import Abilities, abilities_of
from hybor_core.engine.ability_parts import Cost, Deed, Trigger
from hybor_core.engine.actor_checks import kind_faults
from hybor_core.engine.actors import ActorKind, by_kind, condition_of, never, sheet_for, sheet_of_all
from hybor_core.engine.board import whole_board
from hybor_core.engine.consistency import inconsistencies
from hybor_core.engine.copying import package_of
from hybor_core.engine.declarations import Action, Agent, Event, Question, Roll
from hybor_core.engine.effect_setup import add_effects, effects_of
from hybor_core.engine.game_texts import texts_of, untranslated
from hybor_core.engine.parameters import Rule
from hybor_core.engine.reactions import Reaction
from hybor_core.engine.sheet import Sheet
from hybor_core.engine.texts import Texts
from hybor_core.engine.timers import NO_TIMERS
from hybor_core.engine.turns import NO_FIGHTS, Turns, nothing_happens
from hybor_core.engine.variants import Recipe
from hybor_core.errors import GameError, hinted, place_of
from hybor_core.language import LANGUAGES, Language, is_language
from hybor_core.locale import message_language, msg
from hybor_core.model import (
    FIGHTER,
    GAME_IN_FORCE,
    Combatant,
    HouseRules,
    Kind,
    Plain,
    Record,
    Slot,
    fields_of,
    new_record,
    united,
)


class Scene(Record):
    """The scene of a game that declares none."""


class Game:
    """One game, played with one set of house rules.

    Args:
        folder: Where its `texts/` and other files are.
        fighter: Its one kind of actor, or the class that those of its `actors` who fight extend.
        actors: Its kinds of actor, by the id that files and texts use.
        turns: None for a game with no fights.
        board: The sheet of the scene, which players see. Its functions take the table.
        languages: Those of its `texts/`, as in `("en", "de")`. A text that one lacks comes from the first that has it.
        modules: Where its events, questions, rolls, actions and agents are declared.
    """

    base: "Game | None" = None
    """The game that this one is a variant of."""

    def __init__(
        self,
        id: str,
        *,
        folder: Path,
        fighter: type[Combatant],
        turns: Turns | None,
        modules: Sequence[ModuleType],
        rules: type[HouseRules] = HouseRules,
        scene: type[Record] = Scene,
        sheet: Sheet | None = None,
        board: Sheet | None = None,
        actors: Mapping[str, type[Combatant] | ActorKind] | None = None,
        languages: Sequence[Language] = LANGUAGES,
    ) -> None:
        self.recipe = Recipe({name: each for name, each in locals().items() if name != "self"})
        for name, given, base in (
            ("fighter", fighter, Combatant),
            ("rules", rules, HouseRules),
            ("scene", scene, Record),
        ):
            if not (isinstance(given, type) and issubclass(given, base)):
                wanted = base.__name__
                raise TypeError(msg("`{name}` is a subclass of `{wanted}`", name=name, wanted=wanted))
        if isinstance(languages, str) or not languages or not all(map(is_language, languages)):
            raise TypeError(msg('`languages` is a tuple of codes, as in `("en",)` or `("de", "pt-BR")`.'))
        self.id = id
        self.languages = tuple(dict.fromkeys(languages))
        self.folder = Path(folder)
        self.fighter = fighter
        self.scene = scene
        self.turns = turns or NO_FIGHTS
        self.sheet = sheet or Sheet()
        self.board = whole_board(board, scene)
        self.rules = rules()
        declaring = (loop, targeting, *modules)
        self._packages = (package_of(vars(loop)), *self.recipe.packages)
        self.events: dict[str, Event[...]] = _declared(Event, declaring)
        self.questions: dict[str, Question[Any, ...]] = _declared(Question, declaring)
        self.actions: dict[str, Action[...]] = _declared(Action, declaring)
        self.reactions: dict[str, Reaction] = _declared(Reaction, declaring)
        self.rolls: dict[str, Roll] = _declared(Roll, declaring)
        self.agents: dict[str, Agent] = _declared(Agent, declaring) or {"default": Agent("default")}
        self._texts: dict[Language, Texts] = {}
        self.actors = {id: ActorKind.of(each) for id, each in (actors or {}).items()}
        self.sheets: dict[str, Sheet] = {}
        """Each kind of actor's own sheet. `sheet` then has the parts of them all."""
        self.sentences: tuple[str, ...] = ()
        """House rules that are only words, which nothing automates."""
        self.abilities = abilities_of(
            fighter, [_declared(each, declaring) for each in (Trigger, Cost, Deed)], self.folders
        )
        self._declare(self.abilities, None)
        self.effects = effects_of(fighter)
        if self.effects:
            add_effects(self, self.effects)
        caller = sys._getframe(2 if sys._getframe(1).f_globals is globals() else 1)  # above `variant`
        if self.actors:
            self._unite_actors(f"{caller.f_code.co_filename}:{caller.f_lineno}")
        if problems := list(inconsistencies(self, f"{caller.f_code.co_filename}:{caller.f_lineno}")):
            raise GameError(*problems)

    def variant(self, id: str, *, folder: Path, modules: Sequence[ModuleType] = (), **parts: Any) -> "Game":
        """A game that extends this one, which stays as it is.

        What `modules` and the folder's `__init__.py` define takes the place of its namesake, wherever that is used:
        functions, declarations, agents, records and constants. The rest is added, with the folder's files.

        Args:
            parts: Any other argument of `Game`, in place of this game's. `actors` adds to its kinds.
        """
        caller = sys.modules.get(sys._getframe(1).f_globals["__name__"])
        is_the_entry = caller and Path(getattr(caller, "__file__", "")) == Path(folder, "__init__.py")
        own = dict.fromkeys([*modules, *([caller] if caller and is_the_entry else ())])
        recipe = self.recipe.with_variant(list(own), parts | {"id": id, "folder": folder})
        # It reads its base's abilities as it is built.
        game = Game.__new__(Game)
        game.base = self
        Game.__init__(game, **recipe.arguments())
        game.recipe, game._texts = recipe, {}
        return game

    def file(self, path: str) -> Path:
        """One of its files. A variant that has none takes that of the game that it extends."""
        return next((each / path for each in reversed(self.folders) if (each / path).exists()), self.folder / path)

    def _declare(self, abilities: Abilities, instead_of: Abilities | None) -> None:
        """Take in the event and the questions of some abilities."""
        for group in ("events", "questions"):
            old, new = getattr(instead_of.code, group) if instead_of else {}, getattr(abilities.code, group)
            own = {id: each for id, each in getattr(self, group).items() if id not in old}
            for id in own.keys() & new.keys():
                cause = msg("`{name}` is a name that the abilities need", name=id)
                raise GameError(hinted(place_of(own[id].function), cause, msg("rename it")))
            setattr(self, group, own | new)

    def _unite_actors(self, place: str) -> None:
        """From here on, `fighter` is the one record that holds an actor of any kind."""
        kinds = [(id, kind.model) for id, kind in self.actors.items()]
        if problems := list(kind_faults(self.fighter, kinds, place)):
            raise GameError(*problems)
        self.fighter = united(self.fighter, *kinds)
        self.sheets = {id: sheet_for(kind, self.sheet, self.fighter) for id, kind in self.actors.items()}
        self.sheet = sheet_of_all(self.actors, self.sheets, self.sheet)
        is_out = by_kind(self.actors, {id: self.turns.is_out for id, kind in self.actors.items() if kind.fights}, never)
        if self.has_fights and is_out and all(e.takes(self.turns.is_out) for e in self.actors.values() if e.fights):
            self.turns = replace(self.turns, is_out=is_out)

    @property
    def has_fights(self) -> bool:
        return self.turns.take_turn is not nothing_happens

    @property
    def lineage(self) -> tuple["Game", ...]:
        """The games that it extends, the oldest first, then itself."""
        return (*(self.base.lineage if self.base else ()), self)

    @property
    def folders(self) -> tuple[Path, ...]:
        return tuple(each.folder for each in self.lineage)

    @property
    def known_languages(self) -> tuple[Language, ...]:
        """Its own, then those that users' files may also be written in."""
        return tuple(dict.fromkeys((*self.languages, *(self.base.known_languages if self.base else LANGUAGES))))

    def language(self, wanted: Language | None = None) -> Language:
        """The wanted language, or that of messages, if the game has it. Else its first."""
        wanted = (wanted or message_language()).lower()
        return next((each for each in self.languages if each.lower() == wanted), self.languages[0])

    def models_of(self, fighter: Kind = FIGHTER) -> list[type[Combatant]]:
        """The classes of actor that a fighter of this type may be. By default, those that fight."""
        if fighter.names_actors:
            return [kind.model for kind in self.actors.values() if fighter.covers(kind.model)]
        return [kind.model for kind in self.actors.values() if kind.fights]

    def __repr__(self) -> str:
        return f"<Game {self.id}>"

    def __deepcopy__(self, _: object) -> Self:
        """Its declarations, like functions, are only themselves. `dataclasses.asdict` copies the game of a result."""
        return copy(self)

    new_record = staticmethod(new_record)

    def is_written_in(self, names: Mapping[str, Any]) -> bool:
        """Whether the module that has these globals is the game's or the engine's."""
        return package_of(names).startswith(self._packages)

    def with_rules(self, rules: HouseRules) -> Self:
        """The same game under other house rules."""
        game = copy(self)
        game.rules = rules
        return game

    def with_texts(self, texts: dict[Language, Texts]) -> Self:
        """The same game in other words."""
        game = copy(self)
        game._texts = texts
        return game

    def with_abilities(self, abilities: Abilities, sentences: Sequence[str]) -> Self:
        """The same game with the abilities and the sentences of other house rules."""
        game = copy(self)
        game.sentences = tuple(sentences)
        if abilities is not self.abilities:
            game.abilities, game._texts = abilities, {}
            game._declare(abilities, self.abilities)
        return game

    def for_fighters(self, fighters: Iterable[Plain]) -> Self:
        """The game less the abilities that none of these plain fighters has. It plays their fights alike."""
        abilities = self.abilities.among(fighters)
        if abilities is self.abilities:
            return self
        game = copy(self.without_hooks() if self.turns.hooks_may_rest and not abilities.in_play else self)
        game.abilities = abilities
        return game

    def without_hooks(self) -> Self:
        """The game as it is played where nothing follows the turns."""
        if not self.turns.has_hooks:
            return self
        game = copy(self)
        idle: dict[str, Any] = dict.fromkeys(self.turns.hooks, nothing_happens)
        game.turns = replace(self.turns, timers=NO_TIMERS, **idle)
        return game

    def without_house_rules(self) -> Self:
        return self.with_rules(type(self.rules)()).with_abilities(self.abilities.of_the_game, ())

    @contextmanager
    def in_force(self) -> Iterator[None]:
        """Inside the block, rule functions read this game's house rules."""
        token = GAME_IN_FORCE.set(self)
        try:
            yield
        finally:
            GAME_IN_FORCE.reset(token)

    def texts(self, language: Language | None = None) -> Texts:
        """A game's texts. One missing in this language falls back on the others, then on a plain wording of its key."""
        language = language if language and language in self.languages else self.language(language)
        if language not in self._texts:
            self._texts[language] = texts_of(self, language)
        return self._texts[language]

    def usual_keys(self) -> dict[str, list[str]]:
        """For each map field, the keys that the texts label in any language."""
        texts = self.texts("en")
        keys: dict[str, list[str]] = {}
        for key in {**texts.entries, **texts.fallback}:
            if key.startswith("key."):
                _, field, name = key.split(".", 2)
                keys.setdefault(field, []).append(name)
        return keys

    def linked_map(self, slot: Slot) -> str | None:
        """The fighter's map that a field or an input is tied to, if any. See `Link`."""
        spec = fields_of(self.fighter).get(slot.link)
        return slot.link if spec and spec.kind.has_keys and (slot.kind.is_free_text or slot.kind.has_bounds) else None

    def conditions(self) -> dict[str, Rule]:
        """The rules of `me` that say whether an action, a section or a list's ticks are on offer."""
        found = {f"action.{id}": condition_of(action, self.actors) for id, action in self.actions.items()}
        found |= {f"section.{section.id}": section.when for section in self.sheet.sections}
        found |= {f"tick.{tick.field}": tick.when for tick in self.sheet.ticks}
        return {key: rule for key, rule in found.items() if rule}

    def may_hide(self, action: Action[...]) -> bool:
        """Whether some fighter may have no button for it."""
        return action.is_dragged or bool(action.on) or condition_of(action, self.actors) is not None

    def missing_texts(self, language: Language) -> list[str]:
        return untranslated(self, language)


def _declared(cls: type[Any], modules: Sequence[ModuleType]) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for module in modules:
        for value in vars(module).values():
            if issubclass(type(value), cls) and found.setdefault(value.id, value) is not value:
                cause = msg("the name `{id}` is already that of another {name}", id=value.id, name=cls.__name__.lower())
                raise GameError(f"{module.__file__}: {cause}.")
    return found
