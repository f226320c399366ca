"""Writing a user's own game, from the starter or from a built-in game."""

import re
import shutil
import tempfile
import unicodedata
from pathlib import Path

from hybor_core.errors import InputError
from hybor_core.files.problems import system_cause
from hybor_core.files.spelling import not_among
from hybor_core.files.toml_writing import toml_value
from hybor_core.language import tr
from hybor_core.loading import built_in_game, built_in_games

_STARTER = Path(__file__).parent / "starter"


def new_game(folder: str | Path, *, based_on: str | None = None, keep_id: bool = False) -> Path:
    """Write a working game in a new or empty folder, whose name gives its id and title.

    Args:
        based_on: A built-in game to copy, in place of the starter.
        keep_id: Keep that game's id and title, so that worlds and files made with it still open.
    """
    folder = Path(folder)
    if based_on is not None and based_on not in built_in_games():
        raise InputError(f"--from: {not_among(based_on, built_in_games())}")
    if keep_id and based_on is None:
        raise InputError(tr("--keep-id needs --from GAME", "--keep-id demande --from JEU"))
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise InputError(tr(f"{folder}: something is already there", f"{folder} : il y a déjà quelque chose ici"))
    source, title = built_in_game(based_on).folder if based_on else _STARTER, folder.resolve().name
    id = None if keep_id else _id_from(title)
    try:
        with tempfile.TemporaryDirectory() as scratch:
            game = Path(scratch) / "game"
            for part, origin in ((game, source), (game / "tests", _STARTER / "tests")):
                # The modes are left behind, since an installed package may be read-only.
                ignored = shutil.ignore_patterns("__pycache__")
                shutil.copytree(origin, part, ignore=ignored, copy_function=shutil.copyfile, dirs_exist_ok=True)
            if id:
                _rename(game, based_on or "starter", id, title)
            shutil.copytree(game, folder, dirs_exist_ok=True)
    except OSError as error:
        raise InputError(f"{folder}: {system_cause(error)}") from None
    return folder


def _id_from(name: str) -> str:
    letters = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode().lower()
    id = "-".join(re.findall(r"[a-z0-9]+", letters))
    if not id[:1].isalpha():
        raise InputError(
            tr(f"{name}: a game’s name starts with a letter", f"{name} : un nom de jeu commence par une lettre")
        )
    if id in built_in_games():
        raise InputError(
            tr(
                f"{name}: a built-in game has this name. Choose another, or use --from {id} --keep-id.",
                f"{name} : un jeu fourni porte ce nom. Choisissez-en un autre, ou utilisez --from {id} --keep-id.",
            )
        )
    return id


def _rename(game: Path, old_id: str, id: str, title: str) -> None:
    def change(pattern: str, path_pattern: str, new: str) -> None:
        for path in game.glob(path_pattern):
            text = re.sub(pattern, lambda _: new, path.read_text(encoding="utf-8"), count=1, flags=re.MULTILINE)
            path.write_bytes(text.encode())

    change(rf'^    "{old_id}",', "__init__.py", f'    "{id}",')
    change(rf'^game = "{old_id}"', "**/*.toml", f'game = "{id}"')
    change(r"^title = .*", "texts/*.toml", f"title = {toml_value(title)}")
