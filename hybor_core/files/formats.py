"""The keys that files have whatever their game. Their spellings and descriptions are in `texts/`."""

from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

from hybor_core.engine.game import Game
from hybor_core.files.limits import MAX_FIGHTERS, MAX_ROUNDS
from hybor_core.files.problems import Problems
from hybor_core.files.shapes import Choice, Group, Key, Later, MapOf, Number, Shape, Switch, Text, whole_number
from hybor_core.files.spelling import Words, quoted, same_word
from hybor_core.files.vocabulary import Vocabulary, shape_of, vocabulary_of
from hybor_core.language import tr

FORMAT = 1
_NOT_A_FORMAT = 10**6  # so large a number is a slip, which no update would read
DEFAULT_ROUNDS = 100
# The key of a plain fighter that holds its sheet's notes, if it has any. No field of a game can have this name.
NOTES = "#notes"
WORDING = Vocabulary(Path(__file__).parent)


def keys(table: str, **shapes: Shape) -> dict[str, Key]:
    return {id: WORDING.key(f"{table}.{id}", shape, labelled=False) for id, shape in shapes.items()}


HEADING = Group(keys("file", format=Number(1, FORMAT), game=Text()))
SIDE = Group(keys("side", yields_after=Number(0, MAX_FIGHTERS), yields_with_leader=Switch(), focus_fire=Switch()))
ROSTER = Group({**HEADING.keys, **keys("file", fighters=Later())})
SCENARIO = Group(
    {
        **HEADING.keys,
        **keys("file", max_rounds=Number(1, MAX_ROUNDS), roster=Text(), rules=Later(), scene=Later()),
        **keys("file", sides=MapOf(SIDE), fighters=Later(), script=Later(), expect=Later()),
    }
)


@cache
def _seat_keys() -> dict[str, Key]:
    """The keys of a `[[fighters]]` entry that concern this fight rather than the character."""
    return keys(
        "seat",
        character=Text(),
        roster=Text(),
        side=Text(),
        count=Number(1, MAX_FIGHTERS),
        arrives=Number(0, MAX_ROUNDS),
        leader=Switch(),
        target=Text(),
    )


def character_shape(game: Game) -> Group:
    """A roster's entry."""
    vocabulary = vocabulary_of(game)
    agents = Choice(Words({id: vocabulary.aliases(f"agent.{id}") for id in game.agents}))
    own = dict(shape_of(game, game.fighter).keys)
    own["player"] = replace(own["player"], spellings=(*own["player"].spellings, *WORDING.aliases("common.player")))
    return Group(own | keys("seat", agent=agents))


def entry_shape(game: Game) -> Group:
    """A scenario's entry. A game's own field wins over one of ours of the same name."""
    own = character_shape(game).keys
    return Group({**own, **{id: key for id, key in _seat_keys().items() if id not in own}})


def check_format(written: Any, problems: Problems) -> None:
    """A newer file is refused before anything else is said of it."""
    version = whole_number(HEADING.given(written, "format"))
    if version is not None and FORMAT < version < _NOT_A_FORMAT:
        cause = tr(
            f"this file is in format {version}, and this Hybor reads up to format {FORMAT}: update Hybor",
            f"ce fichier est au format {version}, et ce Hybor lit jusqu’au format {FORMAT} : mettez Hybor à jour",
        )
        raise problems.fatal("format", cause)


def check_game(game: Game, named: Any, problems: Problems) -> None:
    """Another game's file would only give a heap of unknown keys."""
    if isinstance(named, str) and not same_word(named, game.id):
        theirs, ours = quoted(named), quoted(game.id)
        cause = tr(f"this file is for {theirs}, not {ours}", f"ce fichier est pour {theirs}, pas pour {ours}")
        raise problems.fatal("game", cause)
