"""Warnings of what a scenario leaves to a default, where that changes its fights."""

from collections import defaultdict
from collections.abc import Collection, Hashable, Iterable, Iterator
from contextlib import suppress
from copy import copy
from functools import lru_cache
from typing import Any

from exporters import compiler
from hybor_core.engine.declarations import Question
from hybor_core.engine.game import Game
from hybor_core.engine.generator import Generator
from hybor_core.engine.loop import play_fight
from hybor_core.engine.seeded import SeededTable
from hybor_core.errors import InputError
from hybor_core.files.content import item_fields, ready_content, ready_entries
from hybor_core.files.formats import character_shape
from hybor_core.files.loading import is_built_in
from hybor_core.files.scenario import Scenario
from hybor_core.files.vocabulary import agent_word
from hybor_core.locale import msg
from hybor_core.model import Plain, Role, fields_of
from hybor_core.parsing.problems import Problems
from hybor_core.parsing.spelling import fold_name, quoted, some_of
from simulator.on_disk import on_disk

# The fights that are watched for the default agent's choices stop at the first of these two limits.
_FIGHTS_WATCHED, _ANSWERS_WATCHED = 40, 600
_ROUNDS_TRIED = 10


def warn_of_defaults(scenario: Scenario, varied: Iterable[str] = ()) -> None:
    """Warn of each default that matters. `varied` names what the caller sets itself, such as `Guard.agent`."""
    if scenario.script or not _has_bounded_rules(_first_copy(scenario.played)):
        return
    problems, game = Problems(scenario.source), scenario.game
    entries = [
        entry for each in scenario.fights for entry in each.written["fighters"] if entry["name"] not in each.ready
    ]
    words = character_shape(game).words
    keys = {words.find(name.rpartition(".")[2]) for name in varied}
    with game.in_force():
        causes = [
            *(() if "player" in keys else _no_player(scenario.fights[0])),
            *(() if "agent" in keys else _default_agent(scenario)),
            *unread_lists(game, entries),
            *_items_without_numbers(game, entries),
        ]
    for cause in causes:
        problems.warn("", cause)


def _first_copy(game: Game) -> Game:
    """Each scenario has its own copy of the game. What is known of the first one's rules holds for them all."""
    declared = (*game.agents.values(), *game.reactions.values(), *game.actions.values(), game.abilities)
    slot = _slot((game.folders, game.turns, game.fighter, *declared, game.rules.model_dump_json()))
    if not slot:
        slot.append(game)
    return slot[0]


@lru_cache(maxsize=8)
def _slot(key: Hashable) -> list[Game]:
    return []


@lru_cache(maxsize=8)
def _has_bounded_rules(game: Game) -> bool:
    """Whether the rules compile, and so must end.

    Trial fights run in Python, where any other rule may loop for ever.
    """
    if is_built_in(game):
        return True
    try:
        _check(game)
    except InputError:
        return False
    return True


@on_disk
def _check(game: Game) -> None:
    compiler.check_game(game)


@lru_cache(maxsize=8)
def _fields_read_in_fights(game: Game) -> set[str] | None:
    """The fighter's fields that any fight can read, whoever plays. None if the compiler cannot tell."""
    try:
        return set(_fields_read(game))
    except InputError:
        return None


@on_disk
def _fields_read(game: Game) -> list[str]:
    with game.in_force():
        reads = compiler.Analysis(compiler.Program(game), list(game.agents)).of(play_fight).places_read
    return [place.name for place in reads if place.owner == "fighter"]


def _no_player(scenario: Scenario) -> Iterator[str]:
    entries = scenario.written["fighters"]
    if any(fighter["player"] for fighter in scenario.world["fighters"]) or any("player" in each for each in entries):
        return
    key = character_shape(scenario.game).words.local("player").lower()
    if _reads_player(scenario):
        yield msg(
            "nobody is a player character, and the rules treat those differently; give the heroes {key} = true", key=key
        )
    elif len(entries) > len(scenario.sides):
        yield msg(
            "nobody is a player character, so the first side is taken for the party; give the heroes {key} = true",
            key=key,
        )


def _reads_player(scenario: Scenario) -> bool:
    """Whether a short trial fight looks at `player`: with the field taken away, that raises."""
    table = SeededTable(scenario.game, scenario.world, Generator(0, 0))
    for fighter in table.fighters:
        del fighter.player
    try:
        play_fight(table, min(scenario.max_rounds, _ROUNDS_TRIED))
    except Exception as error:  # any other error is left for the real fights to report
        return isinstance(error, AttributeError) and "'player'" in str(error)
    return False


class _EnoughSeenError(Exception):
    pass


class _ChoiceWatcher(SeededTable):
    """Plays as usual, and notes the answers of the `watched` fighters, and those that each other agent would give."""

    def __init__(self, scenario: Scenario, watched: Collection[int]) -> None:
        self._scenario, self._watched, self._answers_left = scenario, watched, _ANSWERS_WATCHED
        self.given = set[tuple[int, str, Any]]()
        self.passed_over = defaultdict[tuple[int, str, Any], set[str]](set)
        """The agents that would have given an answer, by fighter, question and answer."""
        optional = (spec for spec in fields_of(scenario.game.fighter).values() if spec.role is Role.TRAIT)
        self._blank_traits = {spec.name: spec.kind.decode(spec.blank()) for spec in optional if not spec.required}

    def watch(self) -> None:
        # An error in a rule or an agent is left for the real fights to report.
        with suppress(Exception):
            for fight in range(_FIGHTS_WATCHED):
                super().__init__(self._scenario.game, self._scenario.world, Generator(0, fight))
                play_fight(self, self._scenario.max_rounds)

    def answer(self, question: Question[Any, ...], who: Any, context: tuple[Any, ...]) -> Any:
        self._answers_left -= 1
        if self._answers_left < 0:
            raise _EnoughSeenError
        answer = super().answer(question, who, context)
        if who.index in self._watched and question.option.kind.members and not (question.gm or question.is_listed):
            self.given.add((who.index, question.id, answer))
            for option, agents in self._other_answers(question, who, context, answer).items():
                if who.player or option is True or self._needs_its_traits(question, who, option, context):
                    self.passed_over[who.index, question.id, option] |= agents
        return answer

    def _other_answers(
        self, question: Question[Any, ...], who: Any, context: tuple[Any, ...], answer: Any
    ) -> dict[Any, set[str]]:
        """The agents that would give each other answer. A yes that is allowed is listed even if none would."""
        others = defaultdict[Any, set[str]](set)
        if answer is False and question(self, who, True, *context) is None:
            others[True] = set()
        for id, agent in self.game.agents.items():
            with suppress(Exception):
                if (
                    question.id in agent.answers
                    and (other := agent.answers[question.id](self, who, *context)) != answer
                ):
                    others[other].add(id)
        return others

    def _needs_its_traits(self, question: Question[Any, ...], who: Any, option: Any, context: tuple[Any, ...]) -> bool:
        """Whether an option would be refused to the same fighter with blank traits, as a shot is without a bow."""
        blank = copy(who)
        for name, value in self._blank_traits.items():
            setattr(blank, name, value)
        # Less health than it has lost would refuse it anything.
        return not self.game.turns.is_out(blank) and question(self, blank, option, *context) is not None


def _default_agent(scenario: Scenario) -> Iterator[str]:
    """A warning of the choices that the default agent never makes.

    For a player character, any choice counts. For the others, only a yes, or what their traits allow.
    """
    given, passed_over = set[tuple[str, str, Any]](), defaultdict[tuple[str, str, Any], set[str]](set)
    for fight in scenario.fights:
        entries = [entry for entry in fight.written["fighters"] for _ in range(entry.get("count", 1))]
        if watched := {index for index, entry in enumerate(entries) if "agent" not in entry}:
            watcher = _ChoiceWatcher(fight, watched)
            watcher.watch()
            given |= {(fight.names[at], question, option) for at, question, option in watcher.given}
            for (at, question, option), ids in watcher.passed_over.items():
                passed_over[fight.names[at], question, option] |= ids
    never = {choice: agents for choice, agents in passed_over.items() if choice not in given}
    if not never:
        return
    game, shape = scenario.game, character_shape(scenario.game)
    choosers = defaultdict[str, set[str]](set)
    for (_, question, option), ids in never.items():
        choosers[_choice_in_words(game, question, option)] |= ids
    agents = {choice: ", ".join(agent_word(game, id) for id in sorted(ids)) for choice, ids in choosers.items()}
    choices = some_of(f"{choice} ({ids})" if ids else choice for choice, ids in sorted(agents.items()))
    bands = (
        e["name"] for fight in scenario.fights for e in fight.written["fighters"] for _ in range(e.get("count", 1))
    )
    everyone, idle = (name for fight in scenario.fights for name in fight.names), {choice[0] for choice in never}
    names = some_of(dict.fromkeys(band for band, name in zip(bands, everyone, strict=True) if name in idle))
    key, default = quoted(shape.words.local("agent")), agent_word(game, next(iter(game.agents)))
    yield msg(
        "no {key} is given for {names}, so {default} plays. It passes up what another would choose: {choices}",
        key=key,
        names=names,
        default=default,
        choices=choices,
    )


def _choice_in_words(game: Game, question: str, option: Any) -> str:
    """A yes goes by its question's name, and any other answer by its own."""
    texts, kind = game.texts(), game.questions[question].option.kind
    if isinstance(option, bool):
        alias = texts.entries.get(f"alias.question.{question}", question.replace("_", " ")).partition(",")[0]
        word = texts.get(f"label.{question}") or alias
        return word if option else f"{word} ({texts.value(kind, option)})"
    return texts.value(kind, kind.encode(option))


def unread_lists(game: Game, entries: list[Plain]) -> Iterator[str]:
    """A warning if these characters have lists, such as talents, that no fight reads.

    What a copy of one of the game's own characters came with is none of the user's doing, and is passed over.
    """
    specs = fields_of(game.fighter)
    lists = [id for id, spec in specs.items() if spec.kind.is_sequence and spec.role is Role.TRAIT]
    filled = [id for id in lists if any(entry.get(id) for entry in entries)]
    if not filled or (read := _fields_read_in_fights(_first_copy(game))) is None:
        return
    shape, texts = character_shape(game), game.texts()
    unread = [id for id in filled if id not in read]
    ready = ready_entries(game) if unread else {}
    for id in unread:
        given = {(name, _entry_name(each)) for name, entry in ready.items() for each in entry.get(id, ())}
        held = ((entry.get("name"), _entry_name(each)) for entry in entries for each in entry.get(id, ()))
        if not (words := [word for name, word in held if (name, word) not in given]):
            continue
        label, listed = quoted(texts[f"field.fighter.{id}"]), some_of(dict.fromkeys(words), 4)
        cause = msg("no simulated fight uses {label} ({listed})", label=label, listed=listed)
        # An entry may spell a field, and a sheet's tick may stand for one.
        meant = [*map(shape.words.find, words), *(tick.sets for tick in game.sheet.ticks if tick.field == id)]
        if fields := [quoted(texts[f"field.fighter.{each}"]) for each in dict.fromkeys(meant) if each in read]:
            instead = some_of(fields)
            cause += msg("; what counts in a fight is {instead}", instead=instead)
        yield cause


def _entry_name(entry: Any) -> str:
    return str(entry.get("name", next(iter(entry.values()), "")) if isinstance(entry, dict) else entry)


def _items_without_numbers(game: Game, entries: list[Plain]) -> Iterator[str]:
    """A warning for items that have only the name of a ready item, since its numbers do not come with it."""
    for spec in (each for each in item_fields(game).values() if each.kind.fields):
        named = {entry[spec.name]["name"] for entry in entries if list(entry.get(spec.name, ())) == ["name"]}
        if not named:
            continue
        ready = (each.plain for content in ready_content(game).values() for each in content.items.get(spec.name, ()))
        blank = spec.kind.blank()
        richer = {fold_name(each["name"]) for each in ready if each | {"name": blank["name"]} != blank}
        if listed := some_of(quoted(name) for name in sorted(named) if fold_name(name) in richer):
            yield msg(
                "a name alone does not bring the numbers of the game’s own {listed}; write them too", listed=listed
            )
