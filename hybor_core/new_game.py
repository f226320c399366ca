"""Writing a user's own game, from the starter or from a built-in game."""

import re
import unicodedata
from pathlib import Path

from hybor_core.errors import InputError
from hybor_core.files.loading import built_in_game, built_in_games
from hybor_core.files.toml_writing import toml_value
from hybor_core.locale import msg
from hybor_core.parsing.problems import system_cause
from hybor_core.parsing.spelling import not_among
from hybor_core.writing import locked, mend, real_path, write_together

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
        raise InputError(msg("--keep-id needs --from GAME"))
    mend(folder)
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise InputError(msg("{folder}: something is already there", folder=folder))
    source, title = built_in_game(based_on).folder if based_on else _STARTER, real_path(folder).name
    files = _files_in(source) | {"tests" / path: content for path, content in _files_in(_STARTER / "tests").items()}
    if not keep_id:
        old_id, id = based_on or "starter", _id_from(title)
        files = {path: _renamed(path, content, old_id, id, title) for path, content in files.items()}
    try:
        with locked([folder]):
            write_together({folder: {folder / path: content for path, content in files.items()}})
    except OSError as error:
        raise InputError(f"{folder}: {system_cause(error)}") from None
    return folder


def _files_in(folder: Path) -> dict[Path, bytes]:
    paths = (each.relative_to(folder) for each in sorted(folder.rglob("*")) if each.is_file())
    return {path: (folder / path).read_bytes() for path in paths if "__pycache__" not in path.parts}


def _id_from(name: str) -> str:
    letters = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode().lower()
    id = "-".join(re.findall(r"[a-z0-9]+", letters))
    if not id[:1].isalpha():
        raise InputError(msg("{name}: a game’s name starts with a letter", name=name))
    if id in built_in_games():
        raise InputError(
            msg(
                "{name}: a built-in game has this name. Choose another, or use --from {id} --keep-id.", name=name, id=id
            )
        )
    return id


def _renamed(path: Path, content: bytes, old_id: str, id: str, title: str) -> bytes:
    for applies, pattern, new in (
        (path == Path("__init__.py"), rf'^    "{old_id}",', f'    "{id}",'),
        (path.suffix == ".toml", rf'^game = "{old_id}"', f'game = "{id}"'),
        (path.match("texts/*.toml"), r"^title = [^\r\n]*", f"title = {toml_value(title)}"),
    ):
        if applies and (found := re.search(pattern.encode(), content, re.MULTILINE)):
            content = content[: found.start()] + new.encode() + content[found.end() :]
    return content
