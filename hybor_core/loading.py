"""Finding a game: a built-in one by its id, or a user's own by its path."""

import importlib
import importlib.util
import itertools
import sys
import traceback
import warnings
from collections.abc import Iterator
from pathlib import Path

from hybor_core.engine.game import Game
from hybor_core.engine.needed_texts import placeholders
from hybor_core.engine.texts import PLACEHOLDER, Texts, load_texts
from hybor_core.errors import GameError, HyborWarning, InputError
from hybor_core.files.house_rules import read_house_rules
from hybor_core.language import LANGUAGES, tr
from hybor_core.writing import real_path

_KEYS_NAMED = 12
_IN_FRENCH = {
    ZeroDivisionError: "division par zéro",
    UnboundLocalError: "ce nom n’a pas encore de valeur",
    NameError: "ce nom n’est pas défini",
    AttributeError: "ce champ n’existe pas",
    ImportError: "cet import est introuvable",
    IndexError: "cet indice sort de la liste",
    KeyError: "cette clé n’existe pas",
    RecursionError: "une fonction s’appelle sans fin",
    TypeError: "un argument ou un type ne convient pas",
    ValueError: "une valeur ne convient pas",
}
_loads = itertools.count(1)


def built_in_games() -> list[str]:
    return sorted(path.parent.name for path in (Path(__file__).parent / "games").glob("*/__init__.py"))


def load_game(game: str | Path | Game, rules: str | Path | None = None) -> Game:
    """Load a built-in game by its id, or a user's by its folder, with a house-rules file if one is given."""
    if not isinstance(game, Game):
        game = built_in_game(game) if isinstance(game, str) and game in built_in_games() else _users_game(Path(game))
    return game if rules is None else read_house_rules(game, Path(rules))


def built_in_game(id: str) -> Game:
    game: Game = importlib.import_module(f"hybor_core.games.{id}").GAME
    return game


def is_built_in(game: Game) -> bool:
    """A user's copy of a built-in game may have kept its id."""
    return game.id in built_in_games() and built_in_game(game.id).folder == game.folder


def game_named_in(place: str, id: str, given: str | Path | Game | None) -> Game:
    """The game that a data file names. A data file never makes us import a user's Python: `given` does."""
    if given is not None:
        return load_game(given)
    if id not in built_in_games():
        known = ", ".join(built_in_games())
        raise InputError(
            tr(
                f"{place}: “{id}” is not a built-in game ({known}). For a game of your own, add --game PATH.",
                f"{place} : « {id} » n’est pas un jeu fourni ({known}). Pour votre propre jeu, ajoutez --game CHEMIN.",
            )
        )
    return built_in_game(id)


def _users_game(folder: Path) -> Game:
    entry = real_path(folder) / "__init__.py"
    if not entry.is_file():
        known = ", ".join(built_in_games())
        raise InputError(
            tr(
                f"{folder}: this is neither a built-in game ({known}) nor a folder with an __init__.py.",
                f"{folder} : ce n’est ni un jeu fourni ({known}) ni un dossier contenant un __init__.py.",
            )
        )
    load_texts.cache_clear()  # the spellings of its keys may have been edited too
    # A new name each time, so that loading again reads the files again.
    spec = importlib.util.spec_from_file_location(f"_hybor_game_{next(_loads)}", entry)
    assert spec and spec.loader
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    # Cached bytecode misses an edit of the same size in the same second, which the compiler would see.
    caching, sys.dont_write_bytecode = sys.dont_write_bytecode, True
    try:
        spec.loader.exec_module(module)
    except InputError:
        raise
    except Exception as error:
        raise blame(error, entry.parent) from error
    finally:
        sys.dont_write_bytecode = caching
    game = getattr(module, "GAME", None)
    if not isinstance(game, Game):
        raise GameError(tr(f"{entry}: it must define `GAME = Game(...)`.", f"{entry} : il y faut `GAME = Game(...)`."))
    _warn_of_texts(game)
    return game


def _warn_of_texts(game: Game) -> None:
    for language in LANGUAGES:
        file = game.folder / "texts" / f"{language}.toml"
        if missing := game.missing_texts(language):
            keys = ", ".join(missing[:_KEYS_NAMED]) + (f"… ({len(missing)})" if len(missing) > _KEYS_NAMED else "")
            message = tr(
                f"{file} lacks {keys}. Players will read the other language, or else the key’s name.",
                f"{file} n’a pas {keys}. Les joueurs liront l’autre langue ou, à défaut, le nom de la clé.",
            )
            warnings.warn(message, HyborWarning, stacklevel=2)
        for key, name, known in _unfilled(game, game.texts(language)):
            message = tr(
                f"{file}: {key}: nothing fills {{{name}}}. This text can use: {known}",
                f"{file} : {key} : rien ne remplit {{{name}}}. Ce texte dispose de : {known}",
            )
            warnings.warn(message, HyborWarning, stacklevel=2)


def _unfilled(game: Game, texts: Texts) -> Iterator[tuple[str, str, str]]:
    """Each placeholder that players would see in braces: its text's key, its name, and those that would do."""
    for key, names in placeholders(game).items():
        for name in PLACEHOLDER.findall(texts.entries.get(key, "")):
            if name not in names:
                yield key, name, ", ".join(f"{{{each}}}" for each in names) or "—"


def blame(error: Exception, folder: Path) -> GameError:
    """An error raised by a game's code, placed at the last line that ran in its folder."""
    place = str(folder)
    if isinstance(error, SyntaxError):
        said = tr(error.msg, f"erreur de syntaxe ({error.msg})")
        return GameError(f"{error.filename}:{error.lineno}: {said}")
    for frame in traceback.extract_tb(error.__traceback__):
        if Path(frame.filename).is_relative_to(folder):
            place = f"{frame.filename}:{frame.lineno}"
    return GameError(f"{place}: {_in_words(error)}")


def _in_words(error: Exception) -> str:
    """Python's own words are in English. They stay, to be searched for, after what they mean."""
    # Pydantic's `message` leaves out a link to its manual.
    said = f"{type(error).__name__}: {getattr(error, 'message', error)}"
    meaning = next((french for kind, french in _IN_FRENCH.items() if isinstance(error, kind)), None)
    return tr(said, f"{meaning} ({said})" if meaning else said)
